package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

// mostListed is how many runs or answers one cell of a table lists.
const mostListed = 12

// meansTables gives the first groups' means for each result, a few results to a table.
func (r *Report) meansTables(results []analysis.Result, most int) []doc.Block {
	var blocks []doc.Block
	perTable := metricsPerTable
	if len(results) == perTable+1 {
		perTable++ // rather than leave one column by itself
	}
	for results := range slices.Chunk(results, perTable) {
		table := &doc.Table{Caption: meansCaption(results), Header: []string{"Condition", "n"}, WordColumns: 1}
		for _, result := range results {
			table.Header = append(table.Header, result.Metric.Title)
		}
		if len(r.set.Groups) > most {
			table.Caption += fmt.Sprintf(" These are the first %d of %d; report.html has all.", most, len(r.set.Groups))
		}
		for _, group := range r.set.Groups[:min(len(r.set.Groups), most)] {
			n := 0
			for _, result := range results {
				n = max(n, result.Cell(group).N)
			}
			row := []string{group.Name, fmt.Sprint(n)}
			for _, result := range results {
				row = append(row, meanText(result, result.Cell(group), n))
			}
			if n > 0 {
				table.Rows = append(table.Rows, row)
			}
		}
		blocks = append(blocks, doc.Block{Table: table})
	}
	return blocks
}

// meansCaption explains the kinds of interval that a table holds.
func meansCaption(results []analysis.Result) string {
	var even, uneven, negative bool
	for _, result := range results {
		for _, c := range result.Cells {
			even, uneven = even || c.HasInterval() && !c.Uneven, uneven || c.Uneven
			negative = negative || c.Low < 0 && !result.Metric.Signed
		}
	}
	caption := "Means."
	if even {
		caption = "Means, ± half the 95% interval where n is 2 or more."
	}
	if uneven {
		caption += " In brackets are the ends of a 95% interval: Wilson's for yes and no, and otherwise cut at the end of the scale."
	}
	if negative {
		caption += " An interval reaches below 0, though no value does: take it as rough."
	}
	return caption
}

// meanText writes a cell, with its own n if that is not the row's.
func meanText(result analysis.Result, c analysis.Cell, n int) string {
	if c.N == 0 {
		return "–"
	}
	format := numberFormat(result)
	text := format(c.Mean)
	if c.Uneven {
		text += fmt.Sprintf(" [%s, %s]", format(c.Low), format(c.High))
	} else if c.HasInterval() {
		text += " ± " + format(c.Margin())
	}
	if c.N != n {
		text += fmt.Sprintf(" (n = %d)", c.N)
	}
	return text
}

// runsTable lists each run, where participants are few.
func (r *Report) runsTable(result analysis.Result) []doc.Block {
	if result.LargestN() > fewPeople || len(result.Cells) > mostRows {
		return nil
	}
	format, who := numberFormat(result), "Participant"
	if r.set.Simulated {
		who = "Match"
	}
	table := &doc.Table{
		Caption:     result.Metric.Title + ", run by run.",
		Header:      []string{"Condition", who, "Runs", "Mean", "SD of runs"},
		WordColumns: 3,
	}
	for _, c := range result.Cells {
		for i, person := range c.People {
			runs, summary, sd := c.Runs[i], stats.Summarise(c.Runs[i]), "–"
			var listed []string
			if len(runs) > mostListed {
				listed = []string{fmt.Sprintf("%d runs, from %s to %s", len(runs), format(slices.Min(runs)), format(slices.Max(runs)))}
			} else {
				for _, v := range runs {
					listed = append(listed, format(v))
				}
			}
			if summary.HasInterval() {
				sd = format(summary.SD)
			}
			table.Rows = append(table.Rows, []string{c.Name, person, strings.Join(listed, ",  "), format(summary.Mean), sd})
		}
	}
	return []doc.Block{{Table: table}}
}

// testsTable lists a result's first tests, if it has any. They keep the order
// of the conditions, as choosing by p would flatter the study.
func testsTable(result analysis.Result, most int) []doc.Block {
	tested := result.Tested()
	if len(tested) == 0 {
		return nil
	}
	format := numberFormat(result)
	table := &doc.Table{
		Caption:     result.Metric.Title + ": tests of a − b, with * where significant." + caveat(result.Metric),
		Header:      []string{"a", "b", "Test", "n", "a − b", "d", "t", "df", "p", "Holm p"},
		WordColumns: 3,
	}
	if len(tested) > most {
		table.Caption += fmt.Sprintf(" These are the first %d of %d.", most, len(tested))
	}
	leftOut := false
	for _, c := range tested[:min(len(tested), most)] {
		test, n, df := "Welch", fmt.Sprintf("%d, %d", c.NA, c.NB), fixed(c.DF, 1)
		if c.Paired {
			test, n, df = "paired", fmt.Sprint(c.NA), fixed(c.DF, 0)
		}
		if c.LeftOut > 0 {
			n, leftOut = "†"+n, true
		}
		table.Rows = append(table.Rows, []string{c.A, c.B, test, n, format(c.Difference), fixed(c.Effect, 2), fixed(c.T, 2), df, formatP(c.P), starred(c.PHolm)})
	}
	if leftOut {
		table.Caption += " † Only some met both: a paired test uses those, and Welch's the others."
	}
	untested := slices.DeleteFunc(slices.Clone(result.Comparisons), func(c analysis.Comparison) bool { return c.Err == nil })
	reasons, untestedFor := data.Split(untested, func(c analysis.Comparison) string { return reason(c.Err) })
	for _, why := range reasons {
		table.Caption += fmt.Sprintf(" No test is possible for %s (%s).", count(len(untestedFor[why]), "other"), why)
	}
	return []doc.Block{{Table: table}}
}

func reason(noTest error) string {
	if errors.Is(noTest, stats.ErrTooFew) {
		return "too few participants"
	}
	return noTest.Error()
}

func (r *Report) choiceTable(column *data.Column) doc.Block {
	table := &doc.Table{Caption: "How often each answer was given.", Header: []string{"Condition", "Answers"}, WordColumns: 2}
	for _, group := range r.set.Groups {
		if counts := tally(column, group.Rows); counts != "" {
			table.Rows = append(table.Rows, []string{group.Name, counts})
		}
	}
	return doc.Block{Table: table}
}
