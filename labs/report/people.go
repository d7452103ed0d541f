package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

// people describes the participants by their reaction times and by what they
// answered before the study, quoting up to a number of answers each.
func (r *Report) people(most int) []doc.Block {
	people := r.set.People
	table := &doc.Table{Caption: "The participants, before the study.", Header: []string{"About", "n", "Answers"}, WordColumns: 3}
	var quotes []doc.Block
	for _, column := range people.Columns {
		var rows []int
		for row := range people.IDs {
			if column.Text(row) != "" {
				rows = append(rows, row)
			}
		}
		title := cmp.Or(column.Question, column.Title)
		if column.Role == data.FreeText {
			quotes = slices.Concat(quotes, []doc.Block{{Subheading: title}}, quote(column, rows, most, func(row int) string { return people.IDs[row] }))
		} else {
			table.Rows = append(table.Rows, []string{title, fmt.Sprint(len(rows)), describe(column, rows)})
		}
	}
	if len(table.Rows) == 0 {
		return quotes
	}
	return append([]doc.Block{{Table: table}}, quotes...)
}

// describe sums up the answers in some rows, none of which is empty.
func describe(column *data.Column, rows []int) string {
	if column.Role == data.Choice {
		return tally(column, rows)
	}
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i], _ = column.Number(row)
	}
	summary := stats.Summarise(values)
	if column.High == 100 {
		yes := len(slices.DeleteFunc(values, func(v float64) bool { return v == 0 }))
		return fmt.Sprintf("yes (%d), no (%d)", yes, len(rows)-yes)
	}
	if len(values) <= fewPeople {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = column.Text(row)
		}
		return strings.Join(texts, " and ")
	}
	return fmt.Sprintf("mean %s, SD %s, from %.10g to %.10g", fixed(summary.Mean, 1), fixed(summary.SD, 1), slices.Min(values), slices.Max(values))
}

// tally says how often each answer was given.
func tally(column *data.Column, rows []int) string {
	_, giving := data.Split(rows, column.Text)
	var counts []string
	for i, answer := range column.Values(rows) {
		if i == mostListed {
			counts = append(counts, "and others")
			break
		}
		counts = append(counts, fmt.Sprintf("%s (%d)", answer, len(giving[answer])))
	}
	return strings.Join(counts, ", ")
}

// quote quotes the first of the answers in some rows, none of which is empty.
func quote(column *data.Column, rows []int, most int, by func(row int) string) []doc.Block {
	var blocks []doc.Block
	for _, row := range rows[:min(len(rows), most)] {
		blocks = append(blocks, doc.Block{Quote: &doc.Quote{Text: column.Text(row), By: by(row)}})
	}
	if len(rows) > most {
		blocks = append(blocks, doc.Block{Small: fmt.Sprintf("These are the first %d of %d answers.", most, len(rows))})
	}
	return blocks
}
