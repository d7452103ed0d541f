// Package analysis summarises and compares the groups of a data set. The unit
// is the participant: repeats are averaged before anything else, since one
// person's rounds are not independent evidence. In a simulation it is the match,
// which then stands wherever this package says participant or person.
package analysis

import (
	"gonum.org/v1/gonum/stat"

	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
)

// A Sample is one metric over some rows.
type Sample struct {
	stats.Summary // of Means

	People []string
	Runs   [][]float64 // each person's values, in the order played
	Means  []float64   // each person's mean
}

// Take samples a metric from the rows that have a value for it.
func Take(set *data.Set, metric *data.Column, rows []int) Sample {
	var s Sample
	people, theirs := data.Split(rows, set.Unit.Text)
	for _, person := range people {
		var runs []float64
		for _, row := range theirs[person] {
			if value, ok := metric.Number(row); ok {
				runs = append(runs, value)
			}
		}
		if len(runs) > 0 {
			s.People, s.Runs, s.Means = append(s.People, person), append(s.Runs, runs), append(s.Means, stat.Mean(runs, nil))
		}
	}
	s.Summary = stats.Summarise(s.Means)
	if metric.Yes > 0 {
		s.Summary = s.Wilson(metric.Yes)
	} else if low, high := metric.Range(); low < high {
		s.Summary = s.Within(low, high)
	}
	return s
}

// A Cell is one metric in one group.
type Cell struct {
	*data.Group
	Sample
	Players string // how many played at once, if that is known
}

// A Result is all that is known of one metric.
type Result struct {
	Metric      *data.Column
	Cells       []Cell // of the groups that have values
	Comparisons []Comparison
	Grids       []Grid // one for each side, if there are factors
}

// Analyse returns a result for each outcome and detail. With complete, a test of
// the factors goes without those who lack a value that it needs.
func Analyse(set *data.Set, complete bool) []Result {
	players := map[*data.Group]string{}
	for _, group := range set.Groups {
		if column := set.Column(data.Players); column != nil && column.Role == data.Setting {
			players[group] = column.Common(group.Rows)
		}
	}
	compared := pairs(set, players)
	var results []Result
	for _, metric := range set.Columns {
		if metric.Role != data.Outcome && metric.Role != data.Detail {
			continue
		}
		r := Result{Metric: metric}
		for _, group := range set.Groups {
			if sample := Take(set, metric, group.Rows); sample.N > 0 {
				r.Cells = append(r.Cells, Cell{group, sample, players[group]})
			}
		}
		if metric.Role == data.Outcome {
			r.compareAll(compared)
		}
		r.analyseFactors(set, complete)
		results = append(results, r)
	}
	return results
}

// Cell returns the cell of a group, which is empty if the group has no values.
func (r Result) Cell(group *data.Group) Cell {
	for _, c := range r.Cells {
		if c.Group == group {
			return c
		}
	}
	return Cell{Group: group}
}

// ByPlayers sorts the cells by how many played at once.
func (r Result) ByPlayers() (sizes []string, cells map[string][]Cell) {
	return data.Split(r.Cells, func(c Cell) string { return c.Players })
}

// LargestN is the most participants that any group has.
func (r Result) LargestN() int {
	n := 0
	for _, c := range r.Cells {
		n = max(n, c.N)
	}
	return n
}

// Tested returns the comparisons for which a test could be made.
func (r Result) Tested() []Comparison {
	var tested []Comparison
	for _, c := range r.Comparisons {
		if c.Err == nil {
			tested = append(tested, c)
		}
	}
	return tested
}
