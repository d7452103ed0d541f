package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

// factorTables gives a metric's analysis of variance, its trends and, for a
// rating, the rank tests of its factors. What has no test gets its reason.
func (r *Report) factorTables(result analysis.Result, mostTrends int) []doc.Block {
	var blocks []doc.Block
	for _, g := range result.Grids {
		what := joined(result.Metric.Title, g.Side)
		blocks = slices.Concat(blocks, r.anovaTable(what, g), rankingTable(what, g), r.trendTable(what, result, g, mostTrends))
	}
	for _, u := range r.unfit(result) {
		blocks = append(blocks, doc.Block{Small: fmt.Sprintf("%s: no %s, because %s.", joined(result.Metric.Title, u.Side), u.words, u.Reason)})
	}
	return blocks
}

// anovaForm names an analysis by who met its factors.
func anovaForm(g analysis.Grid) string {
	switch {
	case !slices.ContainsFunc(g.Effects, func(e analysis.Effect) bool { return !e.Within }):
		return "repeated-measures"
	case slices.ContainsFunc(g.Effects, func(e analysis.Effect) bool { return e.Within }):
		return "mixed"
	}
	return "between-groups"
}

func (r *Report) anovaTable(what string, g analysis.Grid) []doc.Block {
	table := &doc.Table{
		Caption:     fmt.Sprintf("%s: %s ANOVA, n = %d%s, with * where significant.", what, anovaForm(g), g.N, without(g.LeftOut)),
		Header:      []string{"Effect", "F", "df", "p", "ε", "GG p", "Partial η²", "Gen. η²"},
		WordColumns: 1,
	}
	for _, c := range r.set.Groups {
		if c.Levels == nil {
			table.Caption += fmt.Sprintf(" It leaves out “%s”.", c.Condition)
			break
		}
	}
	for _, e := range g.Effects {
		if e.Err != nil {
			continue
		}
		p, epsilon, corrected := formatP(e.P), fixed(e.Epsilon, 2), starred(e.PGG)
		if !e.Within {
			p, epsilon, corrected = starred(e.P), "–", "–"
		}
		table.Rows = append(table.Rows, []string{
			effectTitle(e), fixed(e.F, 2), fmt.Sprintf("%d, %d", e.DF1, e.DF2), p, epsilon, corrected, fixed(e.Partial, 3), fixed(e.Generalised, 3),
		})
	}
	return unlessEmpty(table)
}

func effectTitle(e analysis.Effect) string {
	var titles []string
	for _, f := range e.Of {
		titles = append(titles, bare(f.Title))
	}
	return strings.Join(titles, " × ")
}

func without(leftOut int) string {
	if leftOut == 0 {
		return ""
	}
	return fmt.Sprintf(" (without %d who lack a value)", leftOut)
}

// keepFirst cuts a table to its first rows, and says so.
func keepFirst(table *doc.Table, most int) {
	if len(table.Rows) > most {
		table.Caption += fmt.Sprintf(" These are the first %d of %d.", most, len(table.Rows))
		table.Rows = table.Rows[:most]
	}
}

func unlessEmpty(table *doc.Table) []doc.Block {
	if table.Rows == nil {
		return nil
	}
	return []doc.Block{{Table: table}}
}

func rankingTable(what string, g analysis.Grid) []doc.Block {
	table := &doc.Table{
		Caption:     what + ": rank tests of each factor. The effect size is Kendall's W for Friedman's test, and otherwise ε².",
		Header:      []string{"Factor", "Test", "χ²", "df", "p", "Effect size"},
		WordColumns: 2,
	}
	for _, r := range g.Ranks {
		test := "Kruskal-Wallis"
		if r.Within {
			test = "Friedman"
		}
		if r.Err == nil {
			table.Rows = append(table.Rows, []string{bare(r.Of.Title), test, fixed(r.Statistic, 2), fmt.Sprint(r.DF), starred(r.P), fixed(r.Effect, 2)})
		}
	}
	return unlessEmpty(table)
}

func (r *Report) trendTable(what string, result analysis.Result, g analysis.Grid, most int) []doc.Block {
	format := numberFormat(result)
	table := &doc.Table{
		Caption:     what + ": the straight line against latency. R² is of the means, and then of each " + r.unit() + "'s values.",
		Header:      []string{"Against", "n", "Per 100 ms", "95% interval", "p", "R²", "R², all"},
		WordColumns: 1,
	}
	for _, t := range g.Trends {
		n := fmt.Sprint(t.N)
		if t.LeftOut > 0 {
			n += fmt.Sprintf(" of %d", t.N+t.LeftOut)
		}
		if t.Err == nil {
			table.Rows = append(table.Rows, []string{
				joined(bare(t.Of.Title), t.At), n, format(t.Slope), format(t.Low) + " to " + format(t.High), formatP(t.P), fixed(t.R2, 2), fixed(t.R2All, 2),
			})
		}
	}
	keepFirst(table, most)
	return unlessEmpty(table)
}

// rankTable lists the rank tests of a rating's first comparisons.
func rankTable(result analysis.Result, most int) []doc.Block {
	table := &doc.Table{
		Caption:     result.Metric.Title + ": Wilcoxon's rank tests of a against b. The effect size r is the rank-biserial correlation.",
		Header:      []string{"a", "b", "Test", "V or W", "r", "p", "Holm p"},
		WordColumns: 3,
	}
	for _, c := range result.Comparisons {
		test := "rank sum"
		if c.Paired {
			test = "signed rank"
		}
		if c.Rank != nil {
			table.Rows = append(table.Rows, []string{c.A, c.B, test, fixed(c.Rank.Statistic, 1), fixed(c.Rank.Effect, 2), formatP(c.Rank.P), starred(c.Rank.PHolm)})
		}
	}
	keepFirst(table, most)
	return unlessEmpty(table)
}

// An unfit is a test that the design does not allow.
type unfit struct {
	unfitJSON
	words string
}

// unfit lists a metric's tests of factors that have no number. Trends that lack
// one for the same reason are listed once.
func (r *Report) unfit(result analysis.Result) (all []unfit) {
	for _, g := range result.Grids {
		add := func(test, words, effect string, err error) {
			if err != nil {
				all = append(all, unfit{unfitJSON{effectJSON{result.Metric.Key, effect, g.Side}, test, r.because(err)}, words})
			}
		}
		add("anova", "ANOVA", "", g.Err)
		for _, e := range g.Effects {
			add("anova", "F test of "+effectTitle(e), effectKey(e), e.Err)
		}
		for _, ranking := range g.Ranks {
			add("rank", "rank test of "+bare(ranking.Of.Title), ranking.Of.Key, ranking.Err)
		}
		kinds, trends := data.Split(g.Trends, func(t analysis.Trend) string { return fmt.Sprint(t.Of.Key, t.Err) })
		for _, kind := range kinds {
			t, words := trends[kind][0], "trend"
			if len(kinds) > 1 {
				var lines []string
				for _, t := range trends[kind] {
					lines = append(lines, t.At)
				}
				words += " against " + lower(t.Of.Title) + " for " + strings.Join(lines[:min(len(lines), mostListed)], "; ")
			}
			add("trend", words, t.Of.Key, t.Err)
		}
	}
	return all
}

func (r *Report) because(noTest error) string {
	switch {
	case errors.Is(noTest, stats.ErrTooFew):
		return "there are too few " + plural(r.unit()) + ": each condition needs two"
	case errors.Is(noTest, stats.ErrNoVariance):
		return "there is no variance: the values, or their differences, are the same for every " + r.unit()
	}
	return noTest.Error()
}

// factorFindings says which effects are significant, on the first side.
func factorFindings(result analysis.Result) string {
	if len(result.Grids) == 0 {
		return ""
	}
	g := result.Grids[0]
	tested := slices.DeleteFunc(slices.Clone(g.Effects), func(e analysis.Effect) bool { return e.Err != nil })
	var found []string
	for _, e := range tested {
		if e.PGG < 0.05 {
			found = append(found, effectTitle(e))
		}
	}
	if len(tested) == 0 {
		return ""
	}
	return fmt.Sprintf(" %s: %s.", joined("Significant effects", g.Side), cmp.Or(strings.Join(found, "; "), "none"))
}

// factorList describes the factors, for the design's paragraph.
func (r *Report) factorList() (text string) {
	opening := "One factor"
	for _, f := range r.set.Factors {
		var levels []string
		for _, level := range f.Levels {
			levels = append(levels, level.Text)
		}
		if len(levels) > mostListed {
			levels = append(levels[:3], "…", levels[len(levels)-1])
		}
		text += fmt.Sprintf(" %s is %s: %s.", opening, f.Title, strings.Join(levels, " / "))
		opening = "Another"
	}
	return text
}

// factorMethod explains the tests of factors that the report has.
func (r *Report) factorMethod() (text string) {
	var anova, trend bool
	for _, result := range r.results {
		for _, g := range result.Grids {
			anova = anova || g.Effects != nil
			trend = trend || slices.ContainsFunc(g.Trends, func(t analysis.Trend) bool { return t.Err == nil })
		}
	}
	if anova {
		text += fmt.Sprintf(" ANOVA takes each %s's mean in each combination of levels, with sums of squares of type III. ", r.unit()) +
			"An effect with repeated measures is significant if p < 0.05 after Greenhouse and Geisser's correction (GG), which multiplies both df by ε. " +
			"The effect sizes are partial and generalised η²."
	}
	if trend {
		text += fmt.Sprintf(" A trend's interval is that of the mean of each %s's own slope, or of the ordinary regression where each met one latency.", r.unit())
	}
	return text
}

// family says which comparisons were made, if not all.
func (r *Report) family() (text string) {
	plan := r.set.Plan
	var kinds []string
	if plan.Comparisons != nil {
		kinds = append(kinds, "those that the design plans")
	}
	switch {
	case plan.Control != "":
		kinds = append(kinds, "those against “"+plan.Control+"”")
	case plan.ControlFactor != nil:
		kinds = append(kinds, "those against “"+plan.ControlFactor.Levels[plan.ControlLevel].Name+"”, with all else equal")
	case plan.Pool != nil || plan.ByFactor && kinds == nil:
		kinds = append(kinds, "those that differ in one factor, and for a number or more than eight levels, only against the first")
	}
	if kinds != nil {
		text = " The comparisons are " + strings.Join(kinds, ", and ") + "."
	}
	if plan.Pool != nil {
		text += " They are pooled over " + lower(plan.Pool.Title) + ", each level counting alike."
	}
	return text
}
