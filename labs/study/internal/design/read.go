package design

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/internal/spec"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
)

// The version and the limits of a study file.
const (
	version = 1

	maxConditions  = 100
	maxRounds      = 1000
	maxPractice    = 20
	maxReactions   = 100
	maxQuestions   = 50
	maxName        = 60
	maxTitle       = 100
	maxDescription = 1000
)

var folderName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,59}$`)

// Parse reads the text of a study file. The file's name is for messages, and
// name is the study's if the file gives none.
func Parse(file, name, source string) (*Design, error) {
	root, err := tomlfile.Parse(file, []byte(source))
	if err != nil {
		return nil, err
	}
	root.Version(version)
	d := &Design{Source: source, Name: root.Text("name", name)}
	if !folderName.MatchString(d.Name) {
		root.Fail("name", "%.60q cannot name a folder: use up to 60 letters, digits and hyphens", d.Name)
	}
	d.Title = tomlfile.Value(root, "title", d.Name, label(maxTitle))
	d.Instructions = tomlfile.Value(root, "instructions", "", prose)
	d.Consent = tomlfile.Value(root, "consent", "", prose)
	d.Reactions = root.Int("reaction_trials", 0, 0, maxReactions)
	d.Seed = game.Seed(root.Int("seed", 0, 1, math.MaxInt32))
	d.order = order(tomlfile.Value(root, "order", int(shuffled), tomlfile.OneOf(orderNames...)))
	d.practice = root.Int("practice", 0, 0, maxPractice)
	d.spread = root.Bool("spread", false)
	d.readConditions(root)
	d.readQuestions(root)
	d.readAnalysis(root)
	if err := root.Err(); err != nil {
		return nil, err
	}
	d.warn(file, root)
	return d, nil
}

func (d *Design) warn(file string, root *tomlfile.Table) {
	var seats []setting.Seat
	var bots, sides bool
	for _, c := range d.Conditions {
		seats = append(seats, setting.Seats(c.Setup, c.treatments, c.People+len(c.Bots))...)
		bots, sides = bots || len(c.Bots) > 0, sides || c.People > 1
	}
	if !bots {
		root.Warn("skill", "it does nothing without bots")
	}
	if !sides && root.Bool("swap_sides", false) {
		root.Warn("swap_sides", "it does nothing, since everybody plays alone")
	}
	d.Warnings = spec.Warnings(file, root, seats)
}

// settings are the keys that the top of the file gives for every condition, and
// that a condition may give again.
type settings struct {
	setup                  server.Setup
	treatment              server.Treatment
	skill                  bot.Skill
	players, bots, repeats int
	showPing, swapSides    bool
	timed                  bool // the file gives a duration
}

func (s settings) with(t *tomlfile.Table) settings {
	length := s.setup.Rules.Length
	s.setup, s.treatment = spec.Setup(t, s.setup), spec.Treatment(t, s.treatment)
	if s.timed && !t.Has("duration") {
		s.setup.Rules.Length = length // a mode's usual length gives way to one that the study has set
	}
	s.timed = s.timed || t.Has("duration")
	s.players = t.Int("players", s.players, 1, game.MaxPlayers)
	s.bots = t.Int("bots", s.bots, 0, game.MaxPlayers-1)
	s.skill = tomlfile.Value(t, "skill", s.skill, bot.ParseSkill)
	s.repeats = t.Int("repeats", s.repeats, 1, maxRounds)
	s.showPing, s.swapSides = t.Bool("show_ping", s.showPing), t.Bool("swap_sides", s.swapSides)
	return s
}

func (d *Design) readConditions(root *tomlfile.Table) {
	common := settings{setup: server.DefaultSetup(0), treatment: server.DefaultTreatment(), players: 1, repeats: 1}.with(root)
	rounds := 0
	for _, t := range root.Tables("condition", maxConditions) {
		c := readCondition(t, common.with(t))
		if slices.ContainsFunc(d.Conditions, func(other *Condition) bool { return strings.EqualFold(other.Name, c.Name) }) {
			t.Fail("name", "another condition is called %q", c.Name)
		}
		rounds += c.repeats
		if rounds > maxRounds {
			t.Fail("repeats", "this brings the study past its limit of %d rounds", maxRounds)
		}
		d.Conditions = append(d.Conditions, c)
	}
	if len(d.Conditions) == 0 {
		root.Fail("", "a study needs at least one [[condition]]: ninjas study init writes an example")
	}
}

func readCondition(t *tomlfile.Table, s settings) *Condition {
	t.Require("name")
	c := &Condition{
		Name:        tomlfile.Value(t, "name", "", label(maxName)),
		Description: tomlfile.Value(t, "description", "", line(maxDescription)),
		Setup:       s.setup, People: s.players, Bots: slices.Repeat([]bot.Skill{s.skill}, s.bots),
		ShowPing: s.showPing, repeats: s.repeats, swapSides: s.swapSides,
	}
	players := t.Tables("player", game.MaxPlayers)
	if len(players) > c.People && t.Has("players") {
		t.Fail("players", "this is fewer than the %d player tables", len(players))
	}
	c.People = max(c.People, len(players))
	if c.People+s.bots > game.MaxPlayers {
		t.Fail("bots", "%d players and %d bots are more than the %d seats of a match", c.People, s.bots, game.MaxPlayers)
	}
	if s.bots == 0 {
		t.Warn("skill", "it does nothing without bots")
	}
	// Opponent bots stand for a game's own, which live on the server and have no link.
	opponent := server.DefaultTreatment()
	opponent.Netcode = s.treatment.Netcode
	c.treatments = server.Everyone(opponent)
	for seat := range c.People {
		c.treatments[seat] = s.treatment
		if seat < len(players) {
			c.treatments[seat] = spec.Treatment(players[seat], s.treatment)
		}
	}
	return c
}

// line returns a parser of one line of text.
func line(limit int) func(string) (string, error) {
	return func(text string) (string, error) {
		return within(limit, strings.Join(strings.Fields(game.CleanText(text)), " "))
	}
}

// label is line for text that cannot be left empty.
func label(limit int) func(string) (string, error) {
	return func(text string) (string, error) {
		text, err := line(limit)(text)
		if text == "" {
			return "", errors.New("this is empty")
		}
		return text, err
	}
}

func prose(text string) (string, error) {
	return within(wire.MaxPromptText, strings.TrimSpace(game.CleanLines(text)))
}

func within(limit int, text string) (string, error) {
	if len(text) > limit {
		return text, fmt.Errorf("this is %d bytes long, and the limit is %d", len(text), limit)
	}
	return text, nil
}
