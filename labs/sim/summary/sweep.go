package summary

import (
	"fmt"
	"slices"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
)

// sweepColumns are the measures that a sweep shows, under headings short enough
// to stand side by side.
var sweepColumns = [...]struct{ measure, heading string }{
	{"Score", "Score"}, {"Survived, s", "Survived, s"},
	{"Fruit sliced, %", "Sliced, %"}, {"Share of slices, %", "Share, %"}, {"Accuracy, %", "Accuracy, %"},
}

// A Sweep gathers Tables that were played on the same seeds with different settings.
type Sweep struct {
	Flags []string // that were varied

	matches     int
	first, last game.Seed
	lines       []sweepLine
}

// A sweepLine is one player in one combination.
type sweepLine struct {
	labels []string
	cells  [len(measures)]string
}

// Add takes in the matches of one combination, which has a value for each flag.
func (s *Sweep) Add(values []string, t *Table) {
	s.matches, s.first, s.last = t.matches, t.first.Seed, t.last
	for _, p := range t.first.Players {
		var line sweepLine
		for _, label := range append(slices.Clip(values), p.Name) {
			line.labels = append(line.labels, game.CleanText(label))
		}
		for i, m := range measures {
			line.cells[i] = "-"
			if m.shown == nil || m.shown(t.first) {
				line.cells[i] = cell(stats.Summarise(t.values[i][p.Seat]))
			}
		}
		s.lines = append(s.lines, line)
	}
}

// String returns a table with a row for each player in each combination.
func (s *Sweep) String() string {
	heading := fmt.Sprintf("One match for each combination, seed %d.", s.first)
	if s.matches > 1 {
		heading = fmt.Sprintf("%d matches for each combination, seeds %d to %d: means, with 95%% confidence intervals.", s.matches, s.first, s.last)
	}
	rows := [][]string{append(slices.Clone(s.Flags), "Player")}
	for _, line := range s.lines {
		rows = append(rows, slices.Clone(line.labels))
	}
	for _, column := range sweepColumns {
		i := slices.IndexFunc(measures[:], func(m measure) bool { return m.name == column.measure })
		if !slices.ContainsFunc(s.lines, func(line sweepLine) bool { return line.cells[i] != "-" }) {
			continue
		}
		rows[0] = append(rows[0], column.heading)
		for row, line := range s.lines {
			rows[row+1] = append(rows[row+1], line.cells[i])
		}
	}
	return layOut(heading, rows, len(s.Flags)+1)
}
