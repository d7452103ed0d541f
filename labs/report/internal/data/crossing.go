package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Plan says which groups a report compares. Without one, it compares every two.
type Plan struct {
	Comparisons []Planned // those of the design
	Control     string    // the name of a condition, or ""

	// If the control is a level, these are its factor and its place there.
	ControlFactor *Factor
	ControlLevel  int

	Pool     *Factor // the one to pool over, or nil
	ByFactor bool    // whether the factors were named, so that like is compared with like
}

// A Planned comparison has one or more conditions on each side, which are pooled.
type Planned struct{ A, B []string }

// arrange sorts the rows into groups, and gives each its level of every factor.
func (s *Set) arrange(sources []*source, records []record) error {
	var d design
	for _, source := range slices.Backward(sources) {
		if source.design.Factors != nil || source.design.Control != "" || source.design.Comparisons != nil {
			d = source.design
		}
	}
	sides, err := s.nameFactors(sources, records, d)
	if err != nil {
		return err
	}
	s.Plan.ByFactor = len(s.Factors) > 0
	if err := s.group(sources, sides); err != nil {
		return err
	}
	control := cmp.Or(OneLine(s.request.Control), OneLine(d.Control))
	if !s.Plan.ByFactor {
		s.inferFactors(cmp.Or(control, "control"))
	}
	s.cross(cmp.Or(control, "control"))
	if sides == nil {
		s.findSides()
	}
	s.findTrait()
	return s.plan(d, control)
}

// nameFactors takes the factors from a sweep, the request or the design. For a
// sweep whose seats differ, it returns each row's side.
func (s *Set) nameFactors(sources []*source, records []record, d design) (sides *Column, err error) {
	if slices.ContainsFunc(s.Columns, (*Column).Swept) {
		return s.sweep(sources, records)
	}
	// In our own tables the order of the rows is shuffled, and the design's is not.
	rows, place := s.AllRows(), places(sources)
	conditions := s.Column(Condition).texts
	slices.SortStableFunc(rows, func(a, b int) int { return place[conditions[a]] - place[conditions[b]] })

	for _, key := range s.request.Factors {
		column := cmp.Or(s.Column(key), s.trait(key))
		if column == nil {
			return nil, noSuchColumn(key, sources[0])
		}
		if column == s.Column(key) && column.texts != nil && key != Condition {
			s.unify(key, Participant, records)
		}
		s.addFactor(newFactor(column, rows))
	}
	// A trait alone is crossed with what was played, and does not replace it.
	if !slices.ContainsFunc(s.Factors, func(f *Factor) bool { return !f.Trait }) && (len(s.request.Factors) == 0 || s.Factors != nil) {
		traits := s.Factors
		s.Factors = nil
		for _, key := range d.Factors {
			if column := s.Column(key); column != nil && column.Role == Setting && !slices.Contains(s.request.Factors, key) {
				s.addFactor(newFactor(column, rows))
			}
		}
		if s.Factors == nil && traits != nil && !s.keptByEach(s.Column(Condition)) && !s.unnamed {
			s.addFactor(newFactor(s.Column(Condition), rows))
		}
		if len(s.Factors) > 0 || traits == nil {
			s.Factors = append(s.Factors, traits...)
			return nil, nil
		}
		s.Factors = traits
	}
	cells, members := Split(rows, s.cellName)
	pooled := slices.ContainsFunc(cells, func(cell string) bool { return s.Column(Condition).Common(members[cell]) == "" })
	if len(s.Factors) > 0 && (pooled || s.unnamed) {
		if !s.unnamed {
			s.note("The factors leave some of the table's conditions alike, so those are pooled, and named by the factors.")
		}
		s.nameByFactors()
	}
	return nil, nil
}

func (s *Set) addFactor(f *Factor) {
	if len(f.Levels) < 2 {
		s.note("%s has only one level here, so it is not a factor.", f.Title)
		return
	}
	isSetting := slices.ContainsFunc(known, func(c spec) bool { return c.Key == f.Key })
	f.Trait = !isSetting && !f.Latency && !s.Simulated && s.keptByEach(f.column)
	if subject, _ := splitUnit(f.Title); f.Millis > 0 && subject == f.Title && f.column.numbers != nil {
		s.note("%s has no unit in its name, and is taken to be in ms.", f.Title)
	}
	s.Factors = append(s.Factors, f)
}

// cellName names a row's combination of levels.
func (s *Set) cellName(row int) string {
	names := make([]string, len(s.Factors))
	for i, f := range s.Factors {
		names[i] = "?"
		if level := f.Level(row); level >= 0 {
			names[i] = f.Levels[level].Name
		}
	}
	return strings.Join(names, " / ")
}

// nameByFactors makes each combination of levels a condition.
func (s *Set) nameByFactors() {
	names := make([]string, s.Rows)
	for row := range names {
		names[row] = s.cellName(row)
	}
	// A new column, as the old one may be a factor's.
	s.Columns[slices.Index(s.Columns, s.Column(Condition))] = &Column{Key: Condition, texts: names}
	s.unnamed = true
}

// inferFactors finds one or two settings that are crossed in full, and are all
// that sets the groups apart, but for a control.
func (s *Set) inferFactors(control string) {
	var rows []int // one of each group
	var parts [][]int
	for _, g := range s.Groups {
		rows, parts = append(rows, g.Rows[0]), append(parts, g.Rows)
	}
	var found []*Factor
	for _, c := range s.Columns {
		// Time delay's own settings come and go with the technique.
		if c.Role != Setting || !c.Varies || strings.HasPrefix(c.Key, "delay_") && s.Column(Netcode) != nil && s.Column(Netcode).Varies {
			continue
		}
		if !slices.ContainsFunc(s.Groups, func(g *Group) bool { return c.Common(g.Rows) == "" }) {
			found = append(found, newFactor(c, rows))
		}
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(f *Factor) bool { return f.Key == Players }) || s.Opponents(parts) {
		return
	}
	for _, factors := range [][]*Factor{found, append(slices.Clip(found), newFactor(s.Column(Condition), rows))} {
		s.Factors = factors
		if len(factors) <= 2 && s.cross(control) {
			return
		}
	}
	s.Factors = nil
}

// cross gives each group its levels, and reports whether each combination of
// them has exactly one group. A control that alone spoils this stands outside.
func (s *Set) cross(control string) bool {
	var others []*Group
	for _, g := range s.Groups {
		g.Levels = nil
		for _, f := range s.Factors {
			place, ok := f.places[f.column.Common(g.Rows)]
			if !ok {
				g.Levels = nil
				break
			}
			g.Levels = append(g.Levels, place)
		}
		if !strings.EqualFold(g.Condition, control) {
			others = append(others, g)
		}
	}
	if s.crossed(s.Groups, func(g *Group) string { return g.Condition }) || !s.crossed(others, func(g *Group) string { return g.Condition }) {
		return s.crossed(s.Groups, func(g *Group) string { return g.Name })
	}
	for _, g := range s.Groups {
		if strings.EqualFold(g.Condition, control) {
			g.Levels = nil
		}
	}
	return s.crossed(others, func(g *Group) string { return g.Name })
}

// crossed reports whether every combination of the groups' levels is there, under one name.
func (s *Set) crossed(groups []*Group, name func(*Group) string) bool {
	cells, members := Split(groups, func(g *Group) string { return fmt.Sprint(g.Levels) })
	if len(s.Factors) == 0 || slices.ContainsFunc(groups, func(g *Group) bool { return g.Levels == nil || name(g) != name(members[fmt.Sprint(g.Levels)][0]) }) {
		return false
	}
	combinations := 1
	for i := range s.Factors {
		levels, _ := Split(groups, func(g *Group) int { return g.Levels[i] })
		if len(levels) < 2 {
			return false
		}
		combinations = min(combinations*len(levels), len(groups)+1)
	}
	return combinations == len(cells)
}

// findSides keeps apart what the factors would average, but must not: different
// numbers of players, and settings that differ within one combination of levels.
func (s *Set) findSides() {
	inside := slices.DeleteFunc(slices.Clone(s.Groups), func(g *Group) bool { return g.Levels == nil })
	cells, members := Split(inside, func(g *Group) string { return fmt.Sprint(g.Levels) })
	for _, d := range dividers {
		column := s.Column(d.key)
		if column == nil || column.Role != Setting || slices.ContainsFunc(s.Factors, func(f *Factor) bool { return f.Key == d.key }) {
			continue
		}
		differs := func(groups []*Group) bool { // beyond what the sides so far say
			seen := map[string]string{}
			for _, g := range groups {
				if value := column.Common(g.Rows); value != "" && cmp.Or(seen[g.Side], value) != value {
					return true
				} else if value != "" {
					seen[g.Side] = value
				}
			}
			return false
		}
		if d.key == Players && differs(inside) || slices.ContainsFunc(cells, func(cell string) bool { return differs(members[cell]) }) {
			for _, g := range s.Groups {
				g.Side = strings.TrimPrefix(g.Side+", "+fmt.Sprintf(d.format, cmp.Or(column.Common(g.Rows), "?")), ", ")
			}
		}
	}
	for _, g := range s.Groups {
		if s.unnamed && g.Side != "" { // its levels alone would not say which side it is on
			g.Part, g.Name = g.Side, g.Condition+" ("+g.Side+")"
		}
	}
	s.Sides, _ = Split(inside, func(g *Group) string { return g.Side })
}

// findTrait chooses what to draw panels by: a factor that is a trait, or else experience.
func (s *Set) findTrait() {
	const mostPanels = 12
	if i := slices.IndexFunc(s.Factors, func(f *Factor) bool { return f.Trait }); i >= 0 {
		s.Trait = s.Factors[i]
	} else if column := cmp.Or(s.trait(experience), s.Column(experience)); column != nil && s.keptByEach(column) {
		s.Trait = newFactor(column, s.AllRows())
	}
	if s.Trait != nil && (len(s.Trait.Levels) < 2 || len(s.Trait.Levels) > mostPanels) {
		s.Trait = nil
	}
}

// plan checks what the request and the design say about comparisons.
func (s *Set) plan(d design, control string) error {
	p := &s.Plan
	conditions, _ := Split(s.Groups, func(g *Group) string { return g.Condition })
	if s.unnamed && (d.Comparisons != nil || d.Control != "" && s.request.Control == "") {
		s.note("The design's control and comparisons are not used, since the factors have renamed its conditions.")
		control = OneLine(s.request.Control)
	} else {
		for _, c := range d.Comparisons {
			for _, names := range [][]string{c.A, c.B} {
				for i := range names {
					names[i] = OneLine(names[i])
				}
			}
			p.Comparisons = append(p.Comparisons, c)
		}
	}
	var keys []string
	for _, f := range s.Factors {
		keys = append(keys, f.Key)
		if pool := cmp.Or(s.request.Pool, d.Pool); pool == f.Key || pool == f.column.Key {
			p.Pool = f
		}
	}
	switch {
	case s.request.Pool != "" && p.Pool == nil:
		return fmt.Errorf("--pool: %.60s is not a factor; the factors are: %s", s.request.Pool, cmp.Or(strings.Join(keys, ", "), "none, until --factor names some"))
	case s.request.Pool != "" && len(s.Factors) == 1:
		return errors.New("--pool needs a second factor, whose levels are then compared")
	case len(s.Factors) == 1:
		p.Pool = nil
	}
	if control == "" {
		return nil
	}
	if i := slices.IndexFunc(conditions, func(name string) bool { return strings.EqualFold(name, control) }); i >= 0 {
		p.Control = conditions[i]
		return nil
	}
	if s.request.Control == "" {
		p.Control = control // nobody has played it yet, which each comparison will say
		return nil
	}
	for _, f := range s.Factors {
		i := slices.IndexFunc(f.Levels, func(l Level) bool { return strings.EqualFold(l.Name, control) || strings.EqualFold(l.Text, control) })
		switch {
		case i < 0 || f == p.Pool:
		case p.ControlFactor != nil:
			return fmt.Errorf("--control: %q is a level of two factors; write %q or %q", control, p.ControlFactor.Levels[p.ControlLevel].Name, f.Levels[i].Name)
		default:
			p.ControlFactor, p.ControlLevel = f, i
		}
	}
	if p.ControlFactor == nil {
		return fmt.Errorf("--control: %.60q is neither a condition nor a level of a factor that is compared; the conditions are: %s", control, listed(conditions, "; "))
	}
	return nil
}
