// Package summary turns simulated matches into a table for people to read.
package summary

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/labs/internal/columns"
	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/sim"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A measure is one row of the table.
type measure struct {
	name  string
	shown func(sim.Outcome) bool // nil for always
	// value reports false for a match that says nothing about it.
	value func(sim.Outcome, sim.Player) (float64, bool)
}

var measures = [...]measure{
	{"Score", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return float64(p.Score), true }},
	{"Survived, s", survival, func(_ sim.Outcome, p sim.Player) (float64, bool) {
		return p.Survival.Survived.Duration().Seconds(), !p.Survival.Late
	}},
	{"First place, %", func(o sim.Outcome) bool { return rivals(o) && survival(o) }, firstPlace},
	{"Slices", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return float64(p.Slices), true }},
	{"Fruit sliced, %", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return percent(p.Slices, p.Fruit) }},
	{"Share of slices, %", rivals, func(o sim.Outcome, p sim.Player) (float64, bool) { return percent(p.Slices, o.Fruit-o.Missed) }},
	{"Share of golden, %", func(o sim.Outcome) bool { return rivals(o) && o.Mode.HasGolden() }, goldenShare},
	{"Accuracy, %", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return percent(p.StrokesHit, p.Strokes) }},
	{"Ping, ms", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return p.Ping.Float(), true }},
	{"Added delay, ms", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return p.AddedDelay.Float(), true }},
	{"Sword delay, ms", nil, func(_ sim.Outcome, p sim.Player) (float64, bool) { return p.SwordDelay.Float(), true }},
	{"Input late, mean, ms", imperfect, func(_ sim.Outcome, p sim.Player) (float64, bool) { return p.InputLate.Float(), true }},
	{"Input late, p99, ms", imperfect, func(_ sim.Outcome, p sim.Player) (float64, bool) { return p.InputLateP99.Float(), true }},
	{"Bytes down a second", nil, func(o sim.Outcome, p sim.Player) (float64, bool) { return rate(o, p.BytesDown) }},
	{"Bytes up a second", nil, func(o sim.Outcome, p sim.Player) (float64, bool) { return rate(o, p.BytesUp) }},
	{"Up, with headers", imperfect, func(o sim.Outcome, p sim.Player) (float64, bool) { return rate(o, p.WireBytesUp) }},
}

func rivals(o sim.Outcome) bool { return len(o.Players) > 1 }

func survival(o sim.Outcome) bool { return o.Mode == game.Survival }

func firstPlace(_ sim.Outcome, p sim.Player) (float64, bool) {
	if p.Survival.Place == 1 {
		return 100, true
	}
	return 0, p.Survival.Place > 0
}

// imperfect reports whether any link does more than delay TCP's messages evenly.
func imperfect(o sim.Outcome) bool {
	return slices.ContainsFunc(o.Recording.Inputs, func(in server.Input) bool {
		if in.Profile == nil {
			return false
		}
		link := in.Profile.Link
		return link != netmgr.Link{Latency: link.Latency, Direction: link.Direction}
	})
}

func percent(part, whole int) (float64, bool) {
	return 100 * float64(part) / float64(max(whole, 1)), whole > 0
}

func goldenShare(o sim.Outcome, p sim.Player) (float64, bool) {
	all := 0
	for _, other := range o.Players {
		all += other.SharedSlices
	}
	return percent(p.SharedSlices, all)
}

func rate(o sim.Outcome, bytes int64) (float64, bool) {
	return float64(bytes) / max(o.Recording.End-server.StartTime(), time.Second).Seconds(), true
}

// A Table gathers matches that differ only in their seed. The zero value is empty.
type Table struct {
	first   sim.Outcome
	last    game.Seed
	matches int
	values  [len(measures)][game.MaxPlayers][]float64
}

// Add takes in one match.
func (t *Table) Add(o sim.Outcome) {
	t.matches++
	if t.matches == 1 {
		t.first = o
	}
	t.last = o.Seed
	for row, m := range measures {
		for _, p := range o.Players {
			if value, ok := m.value(o, p); ok {
				t.values[row][p.Seat] = append(t.values[row][p.Seat], value)
			}
		}
	}
}

// String returns the table, with a column for each player.
func (t *Table) String() string {
	o := t.first
	heading := fmt.Sprintf("One match of %v, seed %d.", o.Mode, o.Seed)
	if t.matches > 1 {
		heading = fmt.Sprintf("%d matches of %v, seeds %d to %d: means, with 95%% confidence intervals.", t.matches, o.Mode, o.Seed, t.last)
	}
	rows := [][]string{{""}, {"Played by"}, {"Latency"}, {"Netcode"}}
	for _, in := range o.Recording.Inputs {
		if in.Kind != server.Joined {
			continue
		}
		by := "the script"
		if in.Profile.Bot {
			by = "a bot"
		}
		latency := game.Millis(in.Profile.Link.Latency).String()
		if in.Profile.Link.Trace.Len() > 0 {
			latency += " + trace"
		}
		for row, cell := range []string{in.Profile.Name, by, latency, in.Profile.Netcode.String()} {
			rows[row] = append(rows[row], cell)
		}
	}
	for i, m := range measures {
		if m.shown != nil && !m.shown(o) {
			continue
		}
		row := []string{m.name}
		for _, p := range o.Players {
			row = append(row, cell(stats.Summarise(t.values[i][p.Seat])))
		}
		rows = append(rows, row)
	}
	return layOut(heading, rows, 1)
}

func cell(s stats.Summary) string {
	switch {
	case s.N == 0:
		return "-"
	case s.HasInterval():
		return fmt.Sprintf("%.1f ± %.1f", s.Mean, s.Margin())
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", s.Mean), ".0")
}

// layOut returns a table under its heading. The first columns are labels.
func layOut(heading string, rows [][]string, labels int) string {
	return heading + "\n\n" + strings.Join(columns.Align(rows, labels, "   "), "\n") + "\n"
}
