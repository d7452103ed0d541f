package data

import (
	"slices"

	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
)

// A form is how a column's cells are written.
type form int

const (
	unknown form = iota // to be judged from the cells
	numeric
	yesNo
	name // one line
	prose
	level // of a factor: numeric if every cell is, and otherwise a name
)

// A spec is what is known about a column before its cells are read.
type spec struct {
	Column
	form form
}

// known lists the columns of rounds.csv that a report uses, in the order shown.
var known = slices.Concat([]spec{
	{Column{Key: Sliced, Title: "Fruit sliced (%)", Role: Outcome, High: 100}, numeric},
	{Column{Key: Score, Title: "Score", Role: Outcome}, numeric},
	{Column{Key: Rating, Title: "Rating", Role: Outcome, Low: 1, High: 5}, numeric},
	{Column{Key: Acceptable, Title: "Acceptable (%)", Role: Outcome, High: 100}, yesNo},
	{Column{Key: Share, Title: "Share of slices (%)", Role: Outcome, High: 100}, numeric},
	{Column{Key: Accuracy, Title: "Accuracy (%)", Role: Outcome, High: 100}, numeric},
	{Column{Key: Survived, Title: "Time survived (s)", Role: Outcome}, numeric},

	{Column{Key: Ping, Title: "Ping (ms)", Role: Detail}, numeric},
	{Column{Key: AddedDelay, Title: "Added delay (ms)", Role: Detail}, numeric},
	{Column{Key: "ssh_rtt_ms", Title: "SSH round trip (ms)", Role: Detail}, numeric},
	{Column{Key: "fruit", Title: "Fruit", Role: Detail}, numeric},
	{Column{Key: "missed", Title: "Missed", Role: Detail}, numeric},
	{Column{Key: "slices", Title: "Slices", Role: Detail}, numeric},
	{Column{Key: "shared_slices", Title: "Shared slices", Role: Detail}, numeric},
	{Column{Key: "strokes", Title: "Strokes", Role: Detail}, numeric},
	{Column{Key: "strokes_hit", Title: "Strokes that hit", Role: Detail}, numeric},
	{Column{Key: "lives_left", Title: "Lives left", Role: Detail}, numeric},
	{Column{Key: "lost_to_misses", Title: "Lives lost to misses", Role: Detail}, numeric},
	{Column{Key: "lost_to_bombs", Title: "Lives lost to bombs", Role: Detail}, numeric},
	{Column{Key: "best_combo", Title: "Best combo", Role: Detail}, numeric},
	{Column{Key: "final_place", Title: "Place", Role: Detail}, numeric},

	{Column{Key: Players, Title: "Players", Role: Setting}, numeric},
	{Column{Key: Bots, Title: "Bots", Role: Setting}, numeric},
}, linkSpecs(), []spec{
	{Column{Key: Opponent, Title: "Opponent's latency (ms)", Role: Setting}, numeric},
	{Column{Key: DelayBase, Title: "Base delay (ms)", Role: Setting}, numeric},
	{Column{Key: DelayTarget, Title: "Target delay (ms)", Role: Setting}, numeric},
	{Column{Key: DelayRise, Title: "Rise (ms/s)", Role: Setting, Usual: "2000"}, numeric},
	{Column{Key: DelayFall, Title: "Fall (ms/s)", Role: Setting, Usual: "2000"}, numeric},
	{Column{Key: Netcode, Title: "Netcode", Role: Setting}, name},
	{Column{Key: Mode, Title: "Mode", Role: Setting}, name},
	{Column{Key: "speed_pct", Title: "Speed (%)", Role: Setting, Usual: "100"}, numeric},
	{Column{Key: Duration, Title: "Length (s)", Role: Setting}, numeric},

	{Column{Key: Participant}, name},
	{Column{Key: Condition}, name},
	{Column{Key: StartedAt}, name},
	{Column{Key: Round, Title: "Round"}, numeric},
})

func linkSpecs() (specs []spec) {
	for _, s := range setting.Link() {
		link := spec{Column{Key: s.Column, Title: s.Title, Role: Setting}, numeric}
		if usual := s.Cell(server.DefaultTreatment()); usual != "0" {
			link.Usual = usual
		}
		if s.Choices != nil || s.SetTrace != nil {
			link.form = name
		}
		specs = append(specs, link)
	}
	return specs
}

// rareDefaults has the default of each column that a table of ours may leave out.
var rareDefaults = func() map[string]string {
	defaults := map[string]string{}
	for _, s := range setting.Link() {
		if s.Rare {
			defaults[s.Column] = s.Cell(server.DefaultTreatment())
		}
	}
	return defaults
}()

// lateColumns came after the first release, whose studies may have questions of these names.
var lateColumns = wordSet(Accuracy + " strokes strokes_hit")

// bookkeeping names the columns that measure nothing, though many are numbers.
var bookkeeping = map[string]bool{
	"": true, "format_version": true, "study": true, "session": true, "bot": true, "practice": true,
	"repeat": true, "seat": true, "seed": true, "match": true, "finished": true, "checksum": true, "run": true, "trial": true,
	"attempt": true,
}

// asked gives the role and form of the answers to each kind of question.
var asked = map[string]spec{
	"scale":  {Column{Role: Outcome, Low: 1, High: 5}, numeric},
	"slider": {Column{Role: Outcome, Low: 1, High: 5}, numeric},
	"number": {Column{Role: Outcome}, numeric},
	"yesno":  {Column{Role: Outcome, High: 100}, yesNo},
	"choice": {Column{Role: Choice}, name},
	"text":   {Column{Role: FreeText}, prose},
}
