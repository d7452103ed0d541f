package script

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/labs/internal/spec"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// The format's version, and its limits.
const (
	version = 1

	maxLength  engine.Tick = 10 * 60 * engine.TickRate // since a Trace keeps every frame
	maxEntries             = 10_000                    // of each sort
	maxDelay               = int(netmgr.MaxLatency / time.Second * engine.TickRate)
)

// Parse reads a script. The name is for messages.
func Parse(name string, data []byte) (*Script, error) {
	root, err := tomlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return read(name, root, nil)
}

// Load reads the script at path, or else the example of that name. If override
// is not nil, it may change the setup and the treatments that the match starts with.
func Load(path string, override func(*server.Config)) (*Script, error) {
	root, err := open(path)
	if err != nil {
		return nil, err
	}
	return read(path, root, override)
}

// A reader holds what one part of a script needs to know of the others.
type reader struct {
	*Script
	last engine.Tick // the latest tick that the script names
}

func read(name string, root *tomlfile.Table, override func(*server.Config)) (*Script, error) {
	root.Version(version)
	s := build(name, root, root.Table("expect"), override)
	if err := root.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// FromTable reads a script that is part of a larger file, such as a lesson. The
// table use gives its expectations, and treatment keys that replace every
// player's. Mistakes are kept for the file's Err.
func FromTable(name string, script, use *tomlfile.Table) *Script {
	return build(name, script, use.Table("expect"), func(c *server.Config) {
		for seat, t := range c.Treatments {
			c.Treatments[seat] = spec.Treatment(use, t)
		}
	})
}

func build(name string, root, expect *tomlfile.Table, override func(*server.Config)) *Script {
	r := reader{Script: &Script{Name: name, Title: game.CleanText(root.Text("title", ""))}}
	r.Setup = spec.Setup(root, server.DefaultSetup(tomlfile.Value(root, "seed", 1, parseSeed)))
	everyone := spec.Treatment(root, server.DefaultTreatment())
	timed := root.Has("duration")

	for _, t := range root.Tables("player", game.MaxPlayers) {
		r.player(t, everyone)
	}
	if len(r.players) == 0 {
		root.Fail("player", "a script needs at least one [[player]]")
	}
	for _, t := range root.Tables("fruit", server.MaxPlaced) {
		r.fruit(t)
	}
	for _, t := range root.Tables("move", maxEntries) {
		r.move(t)
	}
	r.expectations(expect)

	changes := root.Tables("change", maxEntries)
	ticks := make(map[*tomlfile.Table]engine.Tick)
	for _, t := range changes {
		t.Require("tick")
		ticks[t] = r.tick(t, "tick", outset)
	}
	if !timed && len(r.Setup.Placed) > 0 {
		r.Setup.Rules.Length = min(r.last+engine.TickRate, maxLength)
	}
	if length := r.Setup.Rules.Length; r.last > length+game.Overtime {
		root.Fail("duration", "the match has %d ticks, but the script goes on to tick %d", length, r.last)
	}
	if override != nil {
		r.override(override)
	}
	if r.Setup.Rules.Length > maxLength {
		root.Fail("duration", "a script can last at most %v", maxLength.Duration())
	}

	// Each change builds on those before it.
	slices.SortStableFunc(changes, func(a, b *tomlfile.Table) int { return cmp.Compare(ticks[a], ticks[b]) })
	treatments := r.treatments()
	seats := setting.Seats(r.Setup, treatments, len(r.players))
	for _, t := range changes {
		r.change(t, ticks[t], &treatments)
		seats = append(seats, setting.Seats(r.Setup, treatments, len(r.players))...)
	}
	r.expects = slices.DeleteFunc(r.expects, func(e expectation) bool { return !r.applies(e) })
	r.Warnings = spec.Warnings(name, root, seats)
	return r.Script
}

func (r *reader) override(override func(*server.Config)) {
	config := server.Config{Setup: r.Setup, Treatments: r.treatments()}
	override(&config)
	r.Setup = config.Setup
	for seat := range r.players {
		r.players[seat].treatment = config.Treatments[seat]
	}
}

func (s *Script) treatments() server.Treatments {
	all := server.Everyone(server.DefaultTreatment())
	for seat, p := range s.players {
		all[seat] = p.treatment
	}
	return all
}

func (r *reader) player(t *tomlfile.Table, everyone server.Treatment) {
	t.Require("name")
	p := player{
		name: game.CleanName(t.Text("name", "")), treatment: spec.Treatment(t, everyone), delay: delayTicks(t),
		join: r.tick(t, "join", outset), leave: r.tick(t, "leave", never),
	}
	if t.Has("bot") {
		p.bot = new(tomlfile.Value(t, "bot", bot.Average, bot.ParseSkill))
	}
	taken := func(name string) bool { return strings.EqualFold(name, p.name) }
	switch n := len(r.players); {
	case p.name == "" || taken(nobody) || slices.ContainsFunc(r.names(), taken):
		t.Fail("name", "each player needs a name of their own")
	case n == 0 && p.join != outset:
		t.Fail("join", "the first player is there from the start, or there would be no match to join")
	case n > 0 && p.join < r.players[n-1].join:
		t.Fail("join", "list the players in the order in which they join")
	case p.leave <= p.join:
		t.Fail("leave", "a player must join before leaving")
	}
	r.players = append(r.players, p)
}

func (r *reader) fruit(t *tomlfile.Table) {
	const margin, maxSpeed, maxAcceleration = 20, 10, 1
	var kinds []string
	for kind := range game.Bomb + 1 {
		kinds = append(kinds, kind.String())
	}
	t.Require("from", "velocity")
	placed := r.Setup.Placed
	f := game.Fruit{
		ID:     game.FruitID(len(placed) + 1),
		Kind:   game.Kind(tomlfile.Value(t, "kind", 0, tomlfile.OneOf(kinds...))),
		Owner:  r.seat(t, "owner"),
		Golden: t.Bool("golden", false),
		Path: engine.Trajectory{
			Start: r.tick(t, "tick", 0),
			Pos:   vec(t, "from", -margin, game.FieldWidth+margin),
			Vel:   vec(t, "velocity", -maxSpeed, maxSpeed),
			Acc:   vec(t, "acceleration", -maxAcceleration, maxAcceleration),
		},
	}
	switch n := len(placed); {
	case f.Path.Start < 0:
		t.Fail("tick", "no fruit flies in the countdown")
	case n > 0 && f.Path.Start < placed[n-1].Path.Start:
		t.Fail("tick", "list the fruit in the order of its launch, which is how it is numbered")
	case f.Golden && f.Owner != game.Nobody:
		t.Fail("golden", "golden fruit is open to all, so it has no owner")
	}
	r.Setup.Placed = append(r.Setup.Placed, f)
}

func (r *reader) move(t *tomlfile.Table) {
	keys := []engine.Key{engine.KeyLeft, engine.KeyRight, engine.KeyUp, engine.KeyDown}
	seat := r.whose(t)
	m := move{
		tick: r.tick(t, "tick", outset), over: tomlfile.Value(t, "over", 0, parseTick),
		through: r.fruitID(t, "through"), after: tomlfile.Value(t, "after", 0, game.ParseDelay),
		key: keys[tomlfile.Value(t, "key", 0, tomlfile.OneOf("left", "right", "up", "down"))],
	}
	t.Warn("after", setting.Misread(t.Text("after", "")))
	if t.Has("to") {
		m.to = new(place(t, "to"))
	}
	if t.Has("backdate") {
		m.backdate = new(engine.Tick(t.Int("backdate", 0, -maxDelay, maxDelay)))
	}
	r.last = max(r.last, m.tick+m.over)
	switch {
	case given(t, "to", "through", "key", "backdate") != 1:
		t.Fail("", "a move takes exactly one of to, through, key and backdate")
	case m.through == 0 && t.Has("after"):
		t.Fail("after", "this goes with through")
	case m.to == nil && t.Has("over") || m.over < 0:
		t.Fail("over", "this goes with to, and cannot be negative")
	case !t.Has("after"):
		t.Require("tick")
	}
	if seat == game.Nobody {
		return
	}
	p := &r.players[seat]
	if p.bot != nil {
		t.Fail("player", "%s is a bot, and makes its own moves", p.name)
	}
	if n := len(p.moves); n > 0 && !t.Has("tick") {
		m.tick = p.moves[n-1].tick
	} else if n > 0 && m.tick < p.moves[n-1].tick {
		t.Fail("tick", "list %s's moves in order: the one before is at tick %d", p.name, p.moves[n-1].tick)
	}
	p.moves = append(p.moves, m)
}

func (r *reader) change(t *tomlfile.Table, tick engine.Tick, treatments *server.Treatments) {
	whose := r.seat(t, "player")
	for seat := range game.Seat(len(r.players)) {
		if whose != seat && whose != game.Nobody {
			continue
		}
		if treatment := spec.Treatment(t, treatments[seat]); treatment != treatments[seat] {
			treatments[seat] = treatment
			r.changes = append(r.changes, change{tick, seat, &treatment, keepDelay})
		}
	}
	if delay := delayTicks(t); delay != keepDelay {
		r.changes = append(r.changes, change{tick, whose, nil, delay})
	}
}

func parseSeed(text string) (game.Seed, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a seed: use a whole number from 0 to %d", text, uint64(math.MaxUint64))
	}
	return game.Seed(n), nil
}
