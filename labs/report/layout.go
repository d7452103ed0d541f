package report

import (
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/pdf"
)

// What a table has room for across a page, and what the short forms keep.
const (
	metricsPerTable = 4
	briefMetrics    = 3
	briefTests      = 12
	briefPages      = 2
	briefQuotes     = 20
	fullTests       = 500
	fullQuotes      = 2000
)

const botNotice = "These results are bots', not people's. Bots answer no questions, and say nothing of how latency feels."

// full lays out everything, for the web page.
func (r *Report) full() doc.Document {
	blocks := slices.Concat(r.design(), r.people(fullQuotes), r.findings(r.results), r.meansTables(r.results), r.text)
	for i, result := range r.results {
		blocks = append(blocks, doc.Block{Heading: result.Metric.Title})
		if question := result.Metric.Question; question != "" {
			blocks = append(blocks, doc.Block{Paragraph: "Asked: " + question})
		}
		figures := slices.Concat(r.byCondition(result), r.boxes(result), r.againstLatency(result),
			r.ratingSpread(result), r.acceptance(result))
		if i == 0 || result.Metric.Key == data.Score {
			figures = slices.Concat(figures, r.byRound(result), r.learning(result))
		}
		blocks = slices.Concat(blocks, []doc.Block{{Figures: figures}}, r.runsTable(result), testsTable(result, fullTests))
	}
	if len(r.details) > 0 {
		blocks = slices.Concat(blocks, []doc.Block{{Heading: "Other measurements"}}, r.meansTables(r.details))
	}
	return r.document(blocks, r.answers(fullQuotes), []doc.Block{{Heading: "Method"}, {Paragraph: r.method()}}, r.notes())
}

// brief lays out what is handed in.
func (r *Report) brief(mostFigures int) doc.Document {
	lead, main := r.results[0], r.results[:min(len(r.results), briefMetrics)]
	second := main[len(main)-1] // the rating, where there is one
	figures := r.byCondition(lead)
	if len(main) > 1 {
		figures = append(figures, r.byCondition(second)...)
	}
	latency, learning := r.againstLatency(lead), r.learning(r.learningMetric())
	if learning == nil {
		learning = r.byRound(r.learningMetric())
	}
	figures = slices.Concat(figures, latency[:min(len(latency), 1)], learning, r.boxes(lead), r.ratingSpread(second), latency[min(len(latency), 1):])
	for _, other := range r.results[1:] {
		if other.Metric != second.Metric && len(figures) < mostFigures {
			figures = append(figures, r.byCondition(other)...)
		}
	}
	figures = figures[:min(len(figures), mostFigures)]

	evidence := testsTable(lead, briefTests)
	if evidence == nil {
		evidence = r.runsTable(lead)
	}
	return r.document(r.design(), r.people(briefQuotes), r.findings(main), r.meansTables(r.results), []doc.Block{{Figures: figures}},
		evidence, []doc.Block{{Small: r.method()}}, r.notes(), r.text, r.answers(briefQuotes))
}

// paper renders the brief form with as many figures as two pages have room for.
// Text is never cut, so if none fits it takes the pages that it needs.
func (r *Report) paper() (pdf.File, error) {
	for _, figures := range []int{6, 4, 2} {
		if file, err := pdf.Render(r.brief(figures)); err != nil || file.Pages <= briefPages {
			return file, err
		}
	}
	return pdf.Render(r.brief(6))
}

// summary lays out what fits a terminal.
func (r *Report) summary() doc.Document {
	main := r.results[:min(len(r.results), briefMetrics)]
	return r.document([]doc.Block{{Small: r.counts()}}, r.meansTables(main), testsTable(main[0], briefTests), r.findings(main), r.notes())
}

func (r *Report) document(parts ...[]doc.Block) doc.Document {
	d := doc.Document{Title: r.title, Authors: r.authors, Blocks: slices.Concat(parts...)}
	if r.set.Bots {
		d.Notice = botNotice
	}
	started := r.set.Column(data.StartedAt)
	for row := range r.set.Rows {
		if t, err := time.Parse(time.RFC3339, started.Text(row)); err == nil && t.After(d.Date) {
			d.Date = t
		}
	}
	return d
}

// learningMetric is the score, or else the lead metric.
func (r *Report) learningMetric() analysis.Result {
	return r.results[max(0, slices.IndexFunc(r.results, func(x analysis.Result) bool { return x.Metric.Key == data.Score }))]
}

func (r *Report) notes() []doc.Block {
	var blocks []doc.Block
	for _, note := range r.set.Notes {
		blocks = append(blocks, doc.Block{Small: note})
	}
	return blocks
}

// answers counts the choices, and quotes the free text up to a number of answers each.
func (r *Report) answers(most int) []doc.Block {
	var blocks []doc.Block
	for _, column := range r.set.Columns {
		if column.Role != data.Choice && column.Role != data.FreeText {
			continue
		}
		if blocks == nil {
			blocks = append(blocks, doc.Block{Heading: "Answers"})
		}
		title := column.Title
		if column.Question != "" {
			title = column.Question
		}
		blocks = append(blocks, doc.Block{Subheading: title})
		if column.Role == data.Choice {
			blocks = append(blocks, r.choiceTable(column))
			continue
		}
		var rows []int
		group := map[int]string{}
		for _, g := range r.set.Groups {
			for _, row := range g.Rows {
				if column.Text(row) != "" {
					rows, group[row] = append(rows, row), g.Name
				}
			}
		}
		by := func(row int) string { return r.set.Column(data.Participant).Text(row) + ", " + group[row] }
		blocks = append(blocks, quote(column, rows, most, by)...)
	}
	return blocks
}
