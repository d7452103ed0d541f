package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// A Group is the rows of a condition that were played with the same settings.
// A condition in which one player has latency and the other none makes two, as
// their average would describe nobody.
type Group struct {
	Name        string // "B", or "B2 (250 ms)" for a part of a condition
	Condition   string
	Description string // of the condition, if the design gives one
	Part        string // what sets it apart within its condition: "250 ms"
	Rows        []int

	Levels []int  // its place in each factor; nil if it stands outside them, as a control may
	Side   string // only groups on one side are compared by their factors
}

// dividers are the settings that split a condition, and how each names a part.
var dividers = slices.Concat([]divider{
	{Latency, "%s ms"}, {DelayBase, "base %s ms"}, {DelayTarget, "target %s ms"}, {Netcode, "%s"},
	{DelayRise, "rise %s"}, {DelayFall, "fall %s"}, {Jitter, "jitter %s ms"}, {Loss, "loss %s%%"},
}, linkDividers(), []divider{{Mode, "%s"}, {Players, "%s playing"}, {Bots, "bots: %s"}})

type divider struct{ key, format string }

// linkDividers covers the rest of the link. One that has divided already finds nothing more.
func linkDividers() (dividers []divider) {
	for _, s := range setting.Link() {
		format := "%s"
		if s.Choices == nil {
			format = s.Name + " %s"
		}
		dividers = append(dividers, divider{s.Column, format})
	}
	return dividers
}

func (s *Set) groupLimit() int {
	if s.Plan.ByFactor && s.Simulated {
		return maxCells * game.MaxPlayers // as many as a sweep can have
	} else if s.Plan.ByFactor {
		return maxCells
	}
	return maxGroups
}

// places numbers the designs' conditions from 1.
func places(sources []*source) map[string]int {
	place := map[string]int{}
	for _, source := range sources {
		for _, c := range source.design.Conditions {
			if name := OneLine(sheet.Text(c.Name)); place[name] == 0 {
				place[name] = len(place) + 1
			}
		}
	}
	return place
}

// group makes the groups. With sides, which a sweep has, nothing else splits a condition.
func (s *Set) group(sources []*source, sides *Column) error {
	tooMany := fmt.Errorf("more than the limit of %d conditions, counting each latency or other setting within one", s.groupLimit())
	if len(s.Factors) > maxFactors {
		return fmt.Errorf("%d factors are more than the limit of %d", len(s.Factors), maxFactors)
	}
	for _, f := range s.Factors {
		if len(f.Levels) > maxCells {
			return fmt.Errorf("%s has %d different values, and a factor's limit is %d: is it a measurement?", f.Key, len(f.Levels), maxCells)
		}
	}
	conditions, rows := Split(s.AllRows(), s.Column(Condition).Text)
	if len(conditions) > s.groupLimit() {
		return tooMany
	}
	place, description := places(sources), map[string]string{}
	for _, source := range slices.Backward(sources) {
		for _, c := range source.design.Conditions {
			description[OneLine(sheet.Text(c.Name))] = OneLine(c.Description)
		}
	}
	switch {
	case s.unnamed:
		slices.SortStableFunc(conditions, func(a, b string) int {
			for _, f := range s.Factors {
				if order := f.Level(rows[a][0]) - f.Level(rows[b][0]); order != 0 {
					return order
				}
			}
			return 0
		})
	case slices.ContainsFunc(sources, func(s *source) bool { return s.ours() && !s.matches }):
		// Our own rounds are shuffled, so the order of their rows means nothing.
		players := s.Column(Players)
		slices.SortStableFunc(conditions, func(a, b string) int {
			return cmp.Or(
				cmp.Compare(cmp.Or(place[a], len(place)+1), cmp.Or(place[b], len(place)+1)),
				natural(players.Text(rows[a][0]), players.Text(rows[b][0])),
				natural(a, b))
		})
	case !slices.ContainsFunc(sources, (*source).ours):
		conditions = bySize(conditions)
	}

	for _, side := range s.Sides {
		for _, condition := range conditions {
			g := Group{Condition: condition, Side: side, Rows: slices.DeleteFunc(slices.Clone(rows[condition]), func(row int) bool { return sides.Text(row) != side })}
			if len(g.Rows) > 0 {
				s.add(g, side)
			}
		}
	}
	if sides == nil {
		for _, condition := range conditions {
			s.divide(Group{Condition: condition, Description: description[condition], Rows: rows[condition]}, nil, 0)
		}
	}
	if len(s.Groups) > s.groupLimit() {
		return tooMany
	}
	return nil
}

func (s *Set) add(g Group, part string) {
	g.Name, g.Part = g.Condition, part
	if part != "" {
		g.Name += " (" + part + ")"
	}
	s.Groups = append(s.Groups, &g)
}

// divide adds g to the set, split by each divider from next on that varies in it,
// and then by the factors.
func (s *Set) divide(g Group, labels []string, next int) {
	if next == len(dividers)+len(s.Factors) {
		s.add(g, strings.Join(labels, ", "))
		return
	}
	if next >= len(dividers) {
		f := s.Factors[next-len(dividers)]
		levels, rows := Split(g.Rows, f.Level)
		slices.Sort(levels)
		for _, level := range levels {
			part := slices.Clip(labels)
			if len(levels) > 1 && level >= 0 {
				part = append(part, f.Levels[level].Name)
			}
			g.Rows = rows[level]
			s.divide(g, part, next+1)
		}
		return
	}
	divider := dividers[next]
	column := s.Column(divider.key)
	if column == nil {
		s.divide(g, labels, next+1)
		return
	}
	// A table that leaves out a rare setting was played with its default.
	values, rows := Split(g.Rows, func(row int) string { return cmp.Or(column.Text(row), rareDefaults[divider.key]) })
	// An empty cell beside a single value is an omission, not a second setting.
	if len(values) == 1 || column.Role != Setting || len(values) == 2 && rows[""] != nil {
		s.divide(g, labels, next+1)
		return
	}
	values = values[:min(len(values), s.groupLimit()+1)] // enough to be refused
	slices.SortFunc(values, natural)
	for _, value := range values {
		g.Rows = rows[value]
		s.divide(g, append(slices.Clip(labels), fmt.Sprintf(divider.format, cmp.Or(value, "?"))), next+1)
	}
}

// Relative returns each value of a metric less the mean of its group, which
// leaves what the conditions do not explain. It returns nil if some group was
// always the same round, as its place in the order then explains it too.
func (s *Set) Relative(metric *Column) *Column {
	relative := &Column{Key: metric.Key, Title: "Above the condition's mean", Signed: true, numbers: slices.Repeat([]float64{math.NaN()}, s.Rows)}
	for _, g := range s.Groups {
		rows := slices.DeleteFunc(slices.Clone(g.Rows), func(row int) bool { _, ok := metric.Number(row); return !ok })
		if len(rows) > 0 && len(s.Column(Round).Values(rows)) < 2 {
			return nil
		}
		var mean float64
		for _, row := range rows {
			mean += metric.numbers[row] / float64(len(rows))
		}
		for _, row := range rows {
			relative.numbers[row] = metric.numbers[row] - mean
		}
	}
	return relative
}
