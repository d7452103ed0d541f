package report

import (
	"cmp"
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
	briefFigures    = 6
	briefTests      = 12
	briefPages      = 2
	briefQuotes     = 20
	briefMeans      = 30
	mostRows        = 100 // of a chart or a table that has one for each condition
	fullTests       = 500
	fullQuotes      = 2000
)

const botNotice = "These results are bots', not people's. Bots answer no questions, and say nothing of how latency feels."

// full lays out everything, for the web page.
func (r *Report) full() doc.Document {
	blocks := slices.Concat(r.design(), r.people(fullQuotes), r.findings(r.results), r.meansTables(r.results, len(r.set.Groups)), r.text)
	for i, result := range r.results {
		blocks = append(blocks, doc.Block{Heading: result.Metric.Title})
		if question := result.Metric.Question; question != "" {
			blocks = append(blocks, doc.Block{Paragraph: "Asked: " + question})
		}
		figures := slices.Concat(r.byFactors(result), r.byCondition(result), r.boxes(result), r.againstLatency(result),
			r.byTrait(result), r.ratingSpread(result), r.cumulative(result), r.acceptance(result))
		if i == 0 || result.Metric.Key == data.Score {
			figures = slices.Concat(figures, r.byRound(result), r.learning(result))
		}
		blocks = slices.Concat(blocks, []doc.Block{{Figures: figures}}, r.factorTables(result, fullTests),
			r.runsTable(result), testsTable(result, fullTests), rankTable(result, fullTests))
	}
	if len(r.details) > 0 {
		var figures []doc.Figure
		for _, result := range r.details {
			if r.set.Simulated && result.Metric.Varies {
				figures = append(figures, r.byFactors(result)...)
			}
		}
		blocks = slices.Concat(blocks, []doc.Block{{Heading: "Other measurements"}, {Figures: figures}}, r.meansTables(r.details, len(r.set.Groups)))
	}
	return r.document(blocks, r.answers(fullQuotes), []doc.Block{{Heading: "Method"}, {Paragraph: r.method()}}, r.notes())
}

// mainFigures lists the charts that the PDF may have, the most needed first. A
// design with factors, or with one number of players, is about its chart of lines.
func (r *Report) mainFigures(most int) []doc.Figure {
	lead, second := r.results[0], r.results[min(len(r.results), briefMetrics)-1] // the rating, where there is one
	pair := []analysis.Result{lead}
	if second.Metric != lead.Metric {
		pair = append(pair, second)
	}
	sizes, _ := lead.ByPlayers()
	var first, later []doc.Figure
	for _, result := range pair {
		figures := r.byFactors(result)
		if len(sizes) == 1 {
			figures = append(figures, r.againstLatency(result)...)
		}
		n := min(len(figures), 2)
		first, later = append(first, figures[:n]...), append(later, figures[n:]...)
	}
	if len(r.set.Factors) > 0 && first != nil {
		spread := r.cumulative(second)
		figures := slices.Concat(first, spread[:min(len(spread), 2)], later)
		for _, other := range r.results[1:] {
			if other.Metric != second.Metric && len(figures) < most {
				figures = append(figures, r.byFactors(other)...)
			}
		}
		if len(lead.Cells) <= briefMeans/2 {
			figures = append(figures, r.byCondition(lead)...)
		}
		return append(figures, r.learning(r.learningMetric())...)
	}
	figures, latency := first, r.againstLatency(lead)
	if len(sizes) == 1 {
		latency = nil
	}
	for _, result := range pair {
		figures = append(figures, r.byCondition(result)...)
	}
	learning, spread := r.learning(r.learningMetric()), r.ratingSpread(second)
	if learning == nil {
		learning = r.byRound(r.learningMetric())
	}
	if spread == nil {
		spread = r.cumulative(second)
	}
	figures = slices.Concat(figures, latency[:min(len(latency), 1)], learning, r.boxes(lead), spread, latency[min(len(latency), 1):])
	for _, other := range r.results[1:] {
		if other.Metric != second.Metric && len(figures) < most {
			figures = append(figures, r.byCondition(other)...)
		}
	}
	return figures
}

// mainResults returns those that the short forms keep: the first few, and any time survived.
func (r *Report) mainResults() (main []analysis.Result) {
	for i, result := range r.results {
		if i < briefMetrics || result.Metric.Key == data.Survived {
			main = append(main, result)
		}
	}
	return main
}

// brief lays out what is handed in.
func (r *Report) brief(figures []doc.Figure) doc.Document {
	lead, main := r.results[0], r.mainResults()
	evidence := testsTable(lead, briefTests)
	if evidence == nil {
		evidence = r.runsTable(lead)
	}
	return r.document(r.design(), r.people(briefQuotes), r.findings(main), r.meansTables(r.results, r.briefMeans()), []doc.Block{{Figures: figures}},
		r.factorTables(lead, briefTests), evidence, []doc.Block{{Small: r.method()}}, r.notes(), r.text, r.answers(briefQuotes))
}

// paper renders the brief form with as many figures as two pages have room for.
// Text is never cut, so if none fits it takes the pages that it needs.
func (r *Report) paper() (pdf.File, error) {
	figures := r.mainFigures(briefFigures)
	render := func(most int) (pdf.File, error) { return pdf.Render(r.brief(figures[:min(len(figures), most)])) }
	whole, err := render(briefFigures)
	if err != nil || whole.Pages <= briefPages {
		return whole, err
	}
	for _, most := range []int{4, 2} {
		if file, err := render(most); err != nil || file.Pages <= briefPages {
			return file, err
		}
	}
	return whole, nil
}

// briefMeans is how many groups the short forms list. Where there are factors,
// their charts show the rest.
func (r *Report) briefMeans() int {
	if r.set.Plan.ByFactor {
		return briefMeans
	}
	return len(r.set.Groups)
}

// summary lays out what fits a terminal.
func (r *Report) summary() doc.Document {
	main := r.mainResults()
	return r.document([]doc.Block{{Small: r.counts()}}, r.meansTables(main, r.briefMeans()), r.factorTables(main[0], briefTests),
		testsTable(main[0], briefTests), r.findings(main), r.notes())
}

func (r *Report) document(parts ...[]doc.Block) doc.Document {
	d := doc.Document{Title: r.title, Authors: r.authors, Blocks: slices.Concat(parts...)}
	if r.set.Bots {
		d.Notice = botNotice
	}
	started := r.set.Column(data.StartedAt)
	for row := range r.set.Rows {
		if t, err := time.Parse(time.RFC3339, started.Text(row)); err == nil && t.After(d.Date) && !r.set.Simulated {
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
		blocks = append(blocks, doc.Block{Subheading: cmp.Or(column.Question, column.Title)})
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
