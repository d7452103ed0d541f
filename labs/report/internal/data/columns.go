package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/course"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// A text column of unknown kind is a choice if it repeats a few short answers.
const (
	maxChoices     = 8
	maxChoiceBytes = 30
)

// readColumns decides what each column is, and reads it.
func (s *Set) readColumns(sources []*source, records []record) error {
	specs, err := listColumns(sources, s.request)
	if err != nil {
		return err
	}
	ours := slices.ContainsFunc(sources, (*source).ours)
	specs = s.request.apply(specs, ours)
	if len(specs)*len(records) > sheet.MaxCells {
		return fmt.Errorf("more than the limit of %d cells in all", sheet.MaxCells)
	}
	rows := s.AllRows()
	matches := !slices.ContainsFunc(sources, func(s *source) bool { return !s.matches || !s.ours() })
	var unnamed []*Column // numeric, and known neither to us nor to the design
	var identifiers []string
	for _, c := range specs {
		further, named := c.form == unknown, s.request.names(c.Key)
		if further && named || c.form == level {
			c.judgeNamed(records, ours)
		} else if further {
			s.judge(&c, records, ours)
		}
		if further && !named && c.form == numeric && !matches && namesRows(c.Key) {
			identifiers = append(identifiers, c.Key)
			continue
		}
		empty, filled, err := c.read(records)
		if err != nil {
			return err
		}
		switch {
		case named:
		case matches && further && c.form != numeric:
			continue
		case matches && further:
			c.Role = Detail
		case !ours && len(s.request.Metrics) == 0 && (c.Role == Detail || c.Role == Setting && c.form == numeric && c.looksMeasured(records)):
			c.Role = Outcome
		}
		// Our own tables leave empty what does not apply, such as a bot's rating.
		applies := !ours || c.Role != Detail && c.Role != Setting && (filled > 0 || !s.Bots)
		if empty > 0 && applies {
			s.Empty[c.Key] = empty
		}
		if filled > 0 {
			c.Varies = c.Common(rows) == ""
			c.Rated = c.Role == Outcome && c.form == numeric && (c.Low == 1 && c.High == 5 || isRating(c.Key) || slices.Contains(s.request.Ratings, c.Key))
			if c.form == yesNo && !strings.HasSuffix(c.Title, ")") {
				c.Title += " (%)" // its means are the share of yes
			}
			s.Columns = append(s.Columns, &c.Column)
		}
		if filled > 0 && further && c.form == numeric && !ours {
			c.judgeRange(records)
			if !named {
				unnamed = append(unnamed, &c.Column)
			}
		}
		if broken := c.errorCells(records); len(broken) > 0 {
			s.note("Cells of %s that hold a spreadsheet's error, and count as empty: %d (%s).", c.Key, len(broken), s.where(broken))
		}
	}
	if len(identifiers) > 0 {
		s.note("Columns taken for identifiers, and not for metrics: %s. To test one, rename it.", strings.Join(identifiers, ", "))
	}
	for _, key := range slices.Concat(s.request.Metrics, s.request.Ratings) {
		if s.Column(key) == nil {
			return noSuchColumn(key, sources[0])
		}
	}
	if len(s.request.Metrics) == 0 {
		s.deriveSliced()
	}
	s.setAsideNumbering(unnamed)
	s.dropLoneShares()
	if ours && len(s.request.Metrics) == 0 {
		s.orderMetrics()
	}
	if len(s.outcomes()) == 0 {
		return errors.New(strings.Join(append([]string{"no column holds results as numbers; a report needs one besides participant and condition."}, s.Notes...), " "))
	}
	return nil
}

// orderMetrics puts what people said before the share, which mostly repeats the
// lead metric, and the accuracy.
func (s *Set) orderMetrics() {
	// In survival a few misses end the round, so everybody slices nearly all of their
	// fruit. The time says more, unless it stopped because the last rival was out.
	lead, survived := s.Column(Sliced), s.Column(Survived)
	if lead != nil && survived != nil && s.Column(Mode).Common(s.AllRows()) == game.Survival.String() && s.Column(Players).Common(s.AllRows()) == "1" {
		i, j := slices.Index(s.Columns, lead), slices.Index(s.Columns, survived)
		s.Columns[i], s.Columns[j] = survived, lead
	}
	for _, last := range []*Column{s.Column(Share), s.Column(Accuracy)} {
		if last != nil {
			s.Columns = append(slices.DeleteFunc(s.Columns, func(c *Column) bool { return c == last }), last)
		}
	}
}

// listColumns returns the known columns and then the others of all the sources.
func listColumns(sources []*source, request Request) ([]spec, error) {
	// The names of rare settings are not reserved: a question, or another program, may have used one.
	specs := slices.DeleteFunc(slices.Clone(known), func(c spec) bool {
		return (rareDefaults[c.Key] != "" || lateColumns[c.Key]) && slices.ContainsFunc(sources, func(s *source) bool {
			asked := slices.ContainsFunc(s.design.Questions, func(q question) bool { return q.ID == c.Key })
			return s.table.Column(c.Key) >= 0 && (!s.ours() || asked && s.table.Column(c.Key+"_answer") < 0)
		})
	})
	find := func(key string) int { return slices.IndexFunc(specs, func(c spec) bool { return c.Key == key }) }
	for _, source := range sources {
		for i, title := range source.table.Header {
			key := sheet.Key(OneLine(title))
			switch {
			case len(title) > maxNameBytes || key != sheet.Key(title):
				return nil, fmt.Errorf("%s: column %d: its name has control codes, or is longer than the limit of %d bytes", source.path, i+1, maxNameBytes)
			case len(specs) > len(known)+sheet.MaxColumns:
				return nil, fmt.Errorf("%s: more than the limit of %d columns in all", source.path, sheet.MaxColumns)
			case (key == markColumn || key == course.Column) && !slices.ContainsFunc(source.design.Questions, func(q question) bool { return q.ID == key }):
			case (!bookkeeping[key] || request.names(key)) && find(key) < 0:
				specs = append(specs, spec{Column: Column{Key: key, Title: titleOf(title)}})
			}
		}
		for _, q := range source.design.Questions {
			i := find(sheet.Key(q.ID))
			if i < 0 {
				continue
			}
			if kind, ok := asked[q.Kind]; ok && (specs[i].form == unknown || specs[i].Role == Outcome && specs[i].form != kind.form) {
				kind.Key, kind.Title = specs[i].Key, specs[i].Title
				specs[i] = kind
			}
			specs[i].Question = q.wording()
		}
	}
	return specs, nil
}

// titleOf turns "felt_lag" into "Felt lag".
func titleOf(header string) string {
	title := []rune(strings.ReplaceAll(OneLine(header), "_", " "))
	title[0] = unicode.ToUpper(title[0])
	return string(title)
}

// judge works out a column's form from its cells. A column of mostly numbers is
// numeric, so that a slip in it is refused; but in our own tables, where nobody
// types numbers by hand, it is free text that some answered with a number.
func (s *Set) judge(c *spec, records []record, ours bool) {
	var numbers, yesNos, words, withDigits, longest int
	var firstWord, firstOther record // the first that is no number, and that is neither yes nor no
	answers := map[string]bool{}
	for _, r := range records {
		cell := r.cell(c.Key)
		if sheet.Missing(cell) {
			continue
		}
		if _, err := sheet.Bool(cell); err == nil {
			yesNos++
		} else if firstOther.source == nil {
			firstOther = r
		}
		if _, err := r.table.Number(cell); !errors.Is(err, sheet.ErrNotNumber) {
			numbers++
		} else {
			words++
			if words == 1 {
				firstWord = r
			}
		}
		if strings.ContainsAny(cell, "0123456789") {
			withDigits++
		}
		answers[cell], longest = true, max(longest, len(cell))
	}

	filled, kind := numbers+words, "text"
	switch {
	case words > 0 && yesNos == filled:
		kind = "yesno"
	case words == 0 || !ours && numbers > words:
		kind = "number"
	case len(answers) <= min(maxChoices, filled/2) && longest <= maxChoiceBytes:
		kind = "choice"
	}
	c.Role, c.form, c.High = asked[kind].Role, asked[kind].form, asked[kind].High
	if c.Role != Outcome && (numbers > words || !ours && withDigits*2 >= filled) {
		s.note("The column %s is read as text, because row %d has %.40q.", c.Key, firstWord.row.Number, firstWord.cell(c.Key))
	} else if c.Role != Outcome && !ours && yesNos*2 > filled {
		s.note("The column %s is not read as yes and no, because row %d has %.40q.", c.Key, firstOther.row.Number, firstOther.cell(c.Key))
	}
}

// judgeNamed works out the form of a column whose role is known. A metric is
// numeric unless it is yes and no, so that a word in it is refused.
func (c *spec) judgeNamed(records []record, ours bool) {
	cells, holders := Split(records, cellOf(c.Key))
	cells = slices.DeleteFunc(cells, sheet.Missing)
	words := slices.ContainsFunc(cells, func(cell string) bool {
		_, err := holders[cell][0].table.Number(cell)
		return errors.Is(err, sheet.ErrNotNumber)
	})
	switch {
	case c.form == level && (words || ours && c.Swept()): // where 0,100 is a list
		c.form = name
	case words && !slices.ContainsFunc(cells, func(cell string) bool { _, err := sheet.Bool(cell); return err != nil }):
		c.form, c.High = yesNo, 100
	default:
		c.form = numeric
	}
}

// read fills the column, and counts its empty and filled cells.
func (c *spec) read(records []record) (empty, filled int, err error) {
	isText := c.form == name || c.form == prose
	if isText {
		c.texts = make([]string, len(records))
	} else {
		c.numbers = slices.Repeat([]float64{math.NaN()}, len(records))
	}
	for row, r := range records {
		cell := r.cell(c.Key)
		switch {
		case !r.has(c.Key):
			continue
		case cell == "" || !isText && sheet.Missing(cell):
			empty++
			continue
		case c.form == name:
			c.texts[row] = OneLine(sheet.Text(cell))
			if len(c.texts[row]) > maxNameBytes {
				err = fmt.Errorf("longer than the limit of %d bytes", maxNameBytes)
			}
		case c.form == prose:
			c.texts[row] = clean(sheet.Text(cell))
		case c.form == yesNo:
			c.Yes = 100
			var yes bool
			yes, err = sheet.Bool(cell)
			if yes {
				c.numbers[row] = c.Yes
			} else {
				c.numbers[row] = 0
			}
		default:
			c.numbers[row], err = r.table.Number(cell)
			c.Signed = c.Signed || c.numbers[row] < 0
			if n := c.numbers[row]; n < c.Low || n > c.High {
				c.Low, c.High = 0, 0 // it is on some other scale
			}
		}
		if err != nil {
			return 0, 0, r.fault(c.Key, err)
		}
		filled++
	}
	return empty, filled, nil
}

// errorCells returns the rows in which a formula failed to give a value.
func (c *spec) errorCells(records []record) (broken []record) {
	for _, r := range records {
		if c.numbers != nil && sheet.IsError(r.cell(c.Key)) {
			broken = append(broken, r)
		}
	}
	return broken
}

// changeWords name a percentage that may lie outside 0 to 100.
var changeWords = wordSet("change diff difference delta gain growth increase decrease improvement relative")

// judgeRange recognises yes and no written as 1 and 0, and a percentage.
func (c *spec) judgeRange(records []record) {
	values := slices.DeleteFunc(slices.Clone(c.numbers), math.IsNaN)
	if c.Varies && !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 }) {
		c.Yes = 1
	}
	words := strings.Split(c.Key, "_")
	marked := slices.Contains(words, "pct") || slices.Contains(words, "percent") || slices.Contains(words, "percentage") ||
		slices.ContainsFunc(records, func(r record) bool { return strings.HasSuffix(r.cell(c.Key), "%") })
	c.percent = marked && !c.Signed && slices.Max(values) <= 100 && !slices.ContainsFunc(words, func(w string) bool { return changeWords[w] })
}

// looksMeasured reports whether a column named like a setting is a result in
// somebody else's table: it varies within a condition, and seldom repeats.
func (c *spec) looksMeasured(records []record) bool {
	type level struct{ condition, value string }
	conditions, levels := map[string]bool{}, map[level]bool{}
	for row, r := range records {
		if value := c.Text(row); value != "" {
			conditions[r.cell(Condition)], levels[level{r.cell(Condition), value}] = true, true
		}
	}
	return len(levels) > len(conditions) && 2*len(levels) > len(records) && (c.Key != Latency || len(levels) > 2*len(conditions))
}

// deriveSliced supplies the lead metric to a table that has only its parts.
func (s *Set) deriveSliced() {
	sliced, fruit := s.Column(Sliced), s.Column("fruit")
	if sliced != nil || fruit == nil || s.Column("slices") == nil {
		return
	}
	derived := known[0].Column
	derived.numbers = slices.Repeat([]float64{math.NaN()}, s.Rows)
	for row := range s.Rows {
		cut, ok := s.Column("slices").Number(row)
		if open, _ := fruit.Number(row); ok && open >= 1 {
			derived.numbers[row], sliced = 100*cut/open, &derived
		}
	}
	if sliced != nil {
		s.Columns = slices.Insert(s.Columns, 0, sliced)
	}
}

// dropLoneShares forgets the share of a player who was alone: it is always all.
func (s *Set) dropLoneShares() {
	share, players := s.Column(Share), s.Column(Players)
	if share == nil || share.numbers == nil {
		return
	}
	for row := range s.Rows {
		if n, _ := players.Number(row); n == 1 {
			share.numbers[row] = math.NaN()
		}
	}
	if !slices.ContainsFunc(share.numbers, func(n float64) bool { return !math.IsNaN(n) }) {
		s.Columns = slices.DeleteFunc(s.Columns, func(c *Column) bool { return c == share })
	}
}
