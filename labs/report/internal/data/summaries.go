package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
)

// People put averages and totals among a table's rows, and each would count as
// one more participant. They are known by their names, and where a name leaves
// doubt, by working the figures out again.

var (
	// summaryWords are nobody's name.
	summaryWords = wordSet(`total totals subtotal subtotals average averages avg mean means median std stdev stddev deviation
		variance count overall summary minimum maximum summe gesamt gesamtergebnis ergebnis mittelwert durchschnitt
		moyenne somme promedio média totale totaal gemiddelde итого среднее 合计 合計 总计 平均 平均值`)
	// doubtfulWords may also be a name or initials.
	doubtfulWords = wordSet("sum min max sd se sem var n m all everyone result range mode media suma ci")
	// fillerWords go with either, as in "Grand total" and "Std. dev.".
	fillerWords = wordSet("grand sub sous of for per the group condition participants standard dev error s p 95 pct")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// A suspicion is how much a name looks like that of a summary.
type suspicion int

const (
	ordinary suspicion = iota
	odd                // is empty, or unlike the others
	doubtful           // "Max", "Average Joe"
	certain            // "Average", "Grand total"
)

// suspect judges a name. Beside a summary's word may stand what it sums up, as
// in "B Total", so it needs the keys of the table's participants and conditions.
func suspect(name string, names map[string]bool) suspicion {
	if name == "" {
		return odd
	}
	name, _, _ = strings.Cut(name, "=") // as in "n = 12"
	level := ordinary
	var rest []string
	for word := range strings.SplitSeq(sheet.Key(name), "_") {
		switch {
		case summaryWords[word]:
			level = certain
		case doubtfulWords[word]:
			level = max(level, doubtful)
		case !fillerWords[word]:
			rest = append(rest, word)
		}
	}
	switch {
	case len(rest) == 0 || names[strings.Join(rest, "_")]:
		return level
	case level == certain:
		return doubtful
	}
	return ordinary
}

// A label is a name in the column of participants or in that of conditions.
type label struct{ key, name string }

// A claim is the rows under a label that may be a summary's.
type claim struct {
	label
	level suspicion
	rows  []record
}

// withoutSummaries returns a source's rows, less those that sum up others.
func (s *Set) withoutSummaries(source *source) []record {
	all := source.records()
	plain, claims := findClaims(all)
	byID, byCondition, whole := poolBy(plain, Participant), poolBy(plain, Condition), &pool{rows: plain}
	// A real Max can tie with the best score, so an extreme counts only in a table that has summaries.
	anyFigure := slices.ContainsFunc(claims, func(c *claim) bool { return c.level == certain })

	summary := map[int]bool{}
	var doubts []string
	for _, c := range claims {
		matched := matchAll(c.rows, func(r record) int {
			id, condition := r.cell(Participant), r.cell(Condition)
			switch {
			case byID[id] != nil:
				return byID[id].matches(r, anyFigure)
			case byCondition[condition] != nil || id == "" && condition != "":
				return byCondition[condition].matches(r, anyFigure)
			case condition == "" && !digits.MatchString(id):
				return max(whole.matches(r, anyFigure), blockAbove(all, r).matches(r, anyFigure))
			}
			return whole.matches(r, anyFigure)
		})
		switch {
		case c.level == certain, matched > 1, matched == 1 && (c.level == doubtful || c.name == ""):
			for _, r := range c.rows {
				summary[r.row.Number] = true
			}
		case c.level == doubtful, matched == 1, c.name != "" && len(byID) >= 2 && digits.MatchString(plain[0].cell(Participant)):
			doubts = append(doubts, fmt.Sprintf("%.60q (%s) counts as a %s", c.name, s.where(c.rows), c.key))
		}
	}
	if len(doubts) > 0 {
		s.note("%s. Delete any that sums up other rows.", listed(doubts, "; "))
	}
	isSummary := func(r record) bool { return summary[r.row.Number] }
	kept := slices.DeleteFunc(slices.Clone(all), isSummary)
	// An SD that stands below a mean is found only once the mean has gone.
	for pass, more := 0, !source.ours(); more && pass < lastRows; pass++ {
		more = false
		for _, l := range lookalikes(kept, Participant, Condition) {
			if l.matched < beyondChance || digits.MatchString(l.name) {
				continue
			}
			for _, r := range l.rows {
				summary[r.row.Number], more = true, true
			}
		}
		kept = slices.DeleteFunc(kept, isSummary)
	}
	if left := slices.DeleteFunc(all, func(r record) bool { return !isSummary(r) }); len(left) > 0 {
		s.note("Rows of totals, averages or other summaries left out: %d (%s).", len(left), s.where(left))
	}
	if !source.ours() {
		s.noteLookalikes(kept, Participant, Condition)
		s.noteLookalikes(kept, Condition, Participant)
	}
	return kept
}

// findClaims parts the rows that raise no suspicion from the others.
func findClaims(all []record) (plain []record, claims []*claim) {
	ids, _ := Split(all, cellOf(Participant))
	conditions, inCondition := Split(all, cellOf(Condition))
	names, numbered := map[string]bool{}, 0
	for _, name := range slices.Concat(ids, conditions) {
		names[sheet.Key(name)] = true
	}
	for _, id := range ids {
		if digits.MatchString(id) {
			numbered++
		}
	}
	found := map[label]*claim{}
	for _, r := range all {
		if r.ours() && !sheet.Missing(r.cell(Mode)) { // ninjas wrote it, whatever the player's name
			plain = append(plain, r)
			continue
		}
		id, condition := r.cell(Participant), r.cell(Condition)
		ofID, ofCondition := suspect(id, names), suspect(condition, names)
		c := claim{label: label{Participant, id}, level: ofID}
		switch {
		case ofID == certain:
		case sheet.Missing(id) && r.saysSummary(names), condition == "" && sheet.Key(id) == "sum":
			c = claim{level: certain}
		case id == "" || condition == "":
			claims = append(claims, &claim{level: odd, rows: []record{r}}) // each stands or falls alone
			continue
		case ofCondition > ofID: // low, average and high are fair names for conditions
			c = claim{label: label{Condition, condition}, level: doubtful}
		case ofID == doubtful:
		case !digits.MatchString(id) && (numbered >= 2 || len(inCondition[condition]) == 1):
			c.level = odd
		default:
			plain = append(plain, r)
			continue
		}
		if found[c.label] == nil {
			found[c.label], claims = &c, append(claims, &c)
		}
		found[c.label].rows = append(found[c.label].rows, r)
	}
	return plain, claims
}

// saysSummary reports whether a row without a participant is called a summary
// in its condition's cell, or else in a row that has no condition either.
func (r record) saysSummary(names map[string]bool) bool {
	if condition := r.cell(Condition); !sheet.Missing(condition) {
		return suspect(condition, names) == certain
	}
	return slices.ContainsFunc(r.row.Cells, func(cell string) bool { return suspect(cell, names) >= doubtful })
}

// blockAbove pools the complete rows that stand directly above r, if they are few enough.
func blockAbove(all []record, r record) *pool {
	const most = 1000 // keeps the work in proportion to the table
	end, _ := slices.BinarySearchFunc(all, r.row.Number, func(r record, number int) int { return r.row.Number - number })
	for start := end; end-start <= most; start-- {
		if start == 0 || all[start-1].cell(Participant) == "" || all[start-1].cell(Condition) == "" {
			return &pool{rows: all[start:end]}
		}
	}
	return nil
}

const (
	lastRows     = 4 // room for a mean, and for a few other figures below it
	beyondChance = 4 // matching cells, which a real person would hardly have
)

// A lookalike is a participant whose name is like any other, but whose every row
// sums up the rest of its condition. Or it is such a condition.
type lookalike struct {
	name    string
	rows    []record
	matched int // cells
}

// lookalikes finds them among the names in the column key.
func lookalikes(rows []record, key, within string) (found []lookalike) {
	_, parts := Split(rows, cellOf(within))
	matches := func(r record) int {
		if last := len(rows) - 1; key == Participant && rows[last].row.Number == r.row.Number {
			if n := (&pool{rows: rows[:last]}).matches(r, false); n > 0 {
				return n // it sums up the whole table
			}
		}
		part := parts[r.cell(within)]
		if part[0].row.Number == r.row.Number {
			return (&pool{rows: part[1:]}).matches(r, false)
		}
		for i := max(1, len(part)-lastRows); i < len(part); i++ {
			if part[i].row.Number == r.row.Number {
				return (&pool{rows: part[:i]}).matches(r, false)
			}
		}
		return 0
	}
	names, theirs := Split(rows, cellOf(key))
	for _, name := range names {
		if n := matchAll(theirs[name], matches); n > 1 || n == 1 && key == Participant && !digits.MatchString(name) {
			found = append(found, lookalike{name, theirs[name], n})
		}
	}
	return found
}

// noteLookalikes points out those that stay, since their figures can be chance.
func (s *Set) noteLookalikes(rows []record, key, within string) {
	var found []string
	for _, l := range lookalikes(rows, key, within) {
		found = append(found, fmt.Sprintf("%.60q (%s)", l.name, s.where(l.rows)))
	}
	if len(found) > 0 {
		s.note("%s counts as a %s, but has the mean, sum or SD of other rows. If it is a summary, delete it.", listed(found, " and "), key)
	}
}

// matchAll adds up the matching cells of some rows, or gives 0 if a row has none.
func matchAll(rows []record, matches func(record) int) int {
	total := 0
	for _, r := range rows {
		n := matches(r)
		if n == 0 {
			return 0
		}
		total += n
	}
	return total
}

// A pool is some rows of one table that another row may sum up.
type pool struct {
	rows    []record
	columns map[int]figures // worked out when first needed
}

// figures are what a spreadsheet's user works out from a column.
type figures struct {
	usual, others []float64
	varies        bool
}

func poolBy(rows []record, key string) map[string]*pool {
	_, parts := Split(rows, cellOf(key))
	pools := map[string]*pool{}
	for name, rows := range parts {
		pools[name] = &pool{rows: rows}
	}
	return pools
}

// matches counts the cells of r that sum up the pool. It gives 0 if any does not.
func (p *pool) matches(r record, anyFigure bool) int {
	if p == nil || len(p.rows) < 2 {
		return 0
	}
	count := 0
	for i, cell := range r.row.Cells {
		value, err := r.table.Number(cell)
		if err != nil {
			continue
		}
		if key := sheet.Key(r.table.Header[i]); key == Participant || key == Condition || bookkeeping[key] || namesRows(key) {
			continue
		}
		f, slack := p.figures(i), rounding(cell, value)
		near := func(figure float64) bool { return math.Abs(figure-value) <= slack }
		switch {
		case !f.varies: // any row would match
		case slices.ContainsFunc(f.usual, near), anyFigure && slices.ContainsFunc(f.others, near):
			count++
		default:
			return 0
		}
	}
	return count
}

// rounding is how far a figure may be from the cell that shows it. The limit of
// 4% keeps a rating of 4 from passing for a mean of 3.6.
func rounding(cell string, value float64) float64 {
	decimals := 0
	if mark := strings.LastIndexAny(cell, ".,"); mark >= 0 {
		decimals = len(digits.FindString(cell[mark:]))
	}
	return min(0.5*math.Pow10(-decimals), 0.04*math.Abs(value)) + 1e-9*math.Abs(value)
}

func (p *pool) figures(column int) figures {
	if f, ok := p.columns[column]; ok {
		return f
	}
	var values []float64
	for _, r := range p.rows {
		if value, err := r.table.Number(r.row.Cell(column)); err == nil {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	var f figures
	if n := len(values); n > 1 && values[0] < values[n-1] {
		mean, sd := stat.MeanStdDev(values, nil)
		f = figures{
			usual:  []float64{mean, floats.Sum(values), sd},
			others: []float64{stats.Median(values), values[0], values[n-1], values[n-1] - values[0], float64(n), sd * sd, sd / math.Sqrt(float64(n)), stat.PopStdDev(values, nil)},
			varies: true,
		}
	}
	if p.columns == nil {
		p.columns = map[int]figures{}
	}
	p.columns[column] = f
	return f
}
