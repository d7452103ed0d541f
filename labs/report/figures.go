package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/chart"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

const noLatency = "no latency"

// Each function here returns no figure if the data has nothing for it to show.

func figure(name, caption string, c *chart.Chart) []doc.Figure {
	return []doc.Figure{{Name: name, Caption: caption, Chart: c}}
}

func axisOf(metric *data.Column) chart.Axis {
	return chart.Axis{Title: metric.Title, Low: metric.Low, High: metric.High, Signed: metric.Signed}
}

// subject is a metric's title without its "(%)", to start a caption.
func subject(metric *data.Column) string { return strings.TrimSuffix(metric.Title, " (%)") }

// intervals ends the caption of a chart of means.
func intervals(largestN int) string {
	if largestN < 2 {
		return "."
	}
	return ", with 95% intervals."
}

// rows gives each group's values: single runs where participants are few, and
// otherwise their means. It also says which, for a caption.
func (r *Report) rows(result analysis.Result) (rows []chart.Row, people []string, values string) {
	few := result.LargestN() <= fewPeople
	values = plural(r.unit()) + "' means"
	if few {
		values = "single runs"
		if n := len(r.set.Participants); n > 1 && n <= chart.MaxPeople && !r.set.Simulated {
			people = r.set.Participants
		}
	}
	for _, c := range result.Cells {
		row := chart.Row{Name: c.Name, Lagged: r.lagged(c.Rows[0]), Summary: c.Summary, Values: c.Means}
		if few {
			row.Values = slices.Concat(c.Runs...)
			for i, person := range c.People {
				row.Owners = append(row.Owners, slices.Repeat([]int{slices.Index(people, person)}, len(c.Runs[i]))...)
			}
		}
		rows = append(rows, row)
	}
	return rows, people, values
}

func (r *Report) byCondition(result analysis.Result) []doc.Figure {
	if len(result.Cells) > mostRows {
		return nil
	}
	rows, people, values := r.rows(result)
	what := subject(result.Metric)
	if result.Metric.Key == data.Share {
		what = "Each player's share of the slices,"
	}
	caption := fmt.Sprintf("%s by condition%s Large dots are means, and small marks are %s.", what, intervals(result.LargestN()), values)
	return figure(result.Metric.Key+"-by-condition", caption, chart.Means(axisOf(result.Metric), rows, people))
}

func (r *Report) boxes(result analysis.Result) []doc.Figure {
	rows, _, values := r.rows(result)
	if result.Metric.Key == data.Acceptable || len(rows) > mostRows || !slices.ContainsFunc(rows, func(row chart.Row) bool { return len(row.Values) > 1 }) {
		return nil
	}
	caption := fmt.Sprintf("%s: median and quartiles of %s. Whiskers reach at most 1.5 box lengths.", subject(result.Metric), values)
	return figure(result.Metric.Key+"-boxes", caption, chart.Boxes(axisOf(result.Metric), rows))
}

// againstLatency is for conditions that are not factors crossed. It draws a chart
// for each number of players, with a series for each netcode. Where the set latency
// never changes, the added delay may.
func (r *Report) againstLatency(result analysis.Result) []doc.Figure {
	if r.set.Plan.ByFactor || slices.ContainsFunc(r.set.Factors, func(f *data.Factor) bool { return f.Latency }) {
		return nil
	}
	var figures []doc.Figure
	sizes, cells := result.ByPlayers()
	for _, size := range sizes {
		for _, key := range []string{data.Latency, data.Opponent, data.AddedDelay, data.Ping} {
			delay := r.set.Column(key)
			if delay == nil || delay == result.Metric {
				continue
			}
			series := r.latencySeries(cells[size], delay)
			if series == nil {
				continue
			}
			opponents := slices.ContainsFunc(series, func(s chart.Series) bool { return s.Apart })
			if opponents && len(series) > 1 {
				break // they would stand in a few heaps, and the chart by condition has each on a row
			}
			name, caption := result.Metric.Key+"-by-latency", subject(result.Metric)+" against "+strings.ToLower(strings.TrimSuffix(delay.Title, " (ms)"))
			if len(sizes) > 1 {
				name, caption = name+"-"+company(size), caption+", "+company(size)
			}
			caption += intervals(result.LargestN())
			if opponents {
				caption += " No line joins players who met in one match."
			}
			figures = append(figures, figure(name, caption, chart.Trend(axisOf(delay), axisOf(result.Metric), series))...)
			break
		}
	}
	return figures
}

// seriesName is what, besides latency, sets a cell apart.
func (r *Report) seriesName(c analysis.Cell) string {
	keys := []string{data.Netcode, data.Mode, data.Jitter, data.Loss, "speed_pct", "direction", "jitter_dist", data.Bots}
	for _, s := range setting.Link() {
		if s.Rare {
			keys = append(keys, s.Column)
		}
	}
	var parts []string
	for _, key := range keys {
		if column := r.set.Column(key); column != nil && column.Role == data.Setting && column.Varies {
			if value := column.Common(c.Rows); value != "" {
				parts = append(parts, strings.TrimPrefix(phrase(column.Title, value), "netcode "))
			}
		}
	}
	return strings.Join(parts, ", ")
}

// latencySeries places each cell at its mean delay, unless the delays hardly differ.
func (r *Report) latencySeries(cells []analysis.Cell, delay *data.Column) []chart.Series {
	const leastRange = 10 // ms
	seriesName := r.seriesName
	// The parts of one condition belong together.
	if slices.ContainsFunc(cells, func(c analysis.Cell) bool { return c.Name != c.Condition }) {
		seriesName = func(c analysis.Cell) string { return c.Condition }
	}
	names, members := data.Split(cells, seriesName)
	var series []chart.Series
	low, high := math.Inf(1), math.Inf(-1)
	for _, name := range names {
		s := chart.Series{Name: name}
		var parts [][]int
		for _, c := range members[name] {
			parts = append(parts, c.Rows)
			if name == "" && len(names) > 1 {
				s.Name = strings.TrimPrefix(s.Name+", "+c.Name, ", ")
			}
			if x := analysis.Take(r.set, delay, c.Rows); x.N > 0 {
				s.Points = append(s.Points, chart.Point{X: math.Round(x.Mean), Y: c.Summary})
				low, high = min(low, x.Mean), max(high, x.Mean)
			}
		}
		// Opponents are not doses: what one gains, the other has lost.
		s.Apart = r.set.Opponents(parts)
		series = append(series, r.coloured(s, slices.Concat(parts...)))
	}
	if high-low < leastRange {
		return nil
	}
	return series
}

// coloured gives a series its technique, in a study that has several.
func (r *Report) coloured(s chart.Series, rows []int) chart.Series {
	if column := r.set.Column(data.Netcode); column != nil && column.Role == data.Setting && column.Varies {
		if name := column.Common(rows); name != "" {
			s.Technique = spelt(name)
		}
	}
	return s
}

// ratingSpread shows how often each rating was given, each participant counting alike.
// A slider's answers are not rounded to fit it, and have the cumulative chart alone.
func (r *Report) ratingSpread(result analysis.Result) []doc.Figure {
	if result.Metric.Low != 1 || result.Metric.High != 5 || len(result.Cells) > mostRows {
		return nil
	}
	var rows []chart.Row
	for _, c := range result.Cells {
		shares := make([]float64, 5)
		for _, runs := range c.Runs {
			for _, rating := range runs {
				if rating != math.Round(rating) {
					return nil
				}
				shares[int(rating)-1] += 100 / float64(len(runs)*c.N)
			}
		}
		rows = append(rows, chart.Row{Name: c.Name, Values: shares})
	}
	return figure(result.Metric.Key+"-distribution", subject(result.Metric)+": how often each was given.", chart.Ratings(rows))
}

func (r *Report) acceptance(result analysis.Result) []doc.Figure {
	if result.Metric.Key != data.Acceptable {
		return nil
	}
	c, largestN := r.against(result.Metric, r.set.Column(data.Rating), r.set.AllRows(), func(int) string { return "" })
	if c == nil {
		return nil
	}
	return figure("acceptance-by-rating", "Rounds called acceptable, against their rounded rating"+intervals(largestN), c)
}

// perPerson names a series for each participant where they are few, and
// otherwise one for all.
func (r *Report) perPerson(result analysis.Result) func(row int) string {
	if n := len(r.set.Participants); n > 1 && n <= chart.MaxPeople && result.LargestN() <= fewPeople {
		return r.set.Column(data.Participant).Text
	}
	return func(int) string { return "" }
}

// learning is byRound with the conditions taken out, as they swamp any trend.
func (r *Report) learning(result analysis.Result) []doc.Figure {
	relative := r.set.Relative(result.Metric)
	if relative == nil || len(result.Cells) < 2 {
		return nil
	}
	c, largestN := r.against(relative, r.set.Column(data.Round), r.set.AllRows(), r.perPerson(result))
	if c == nil {
		return nil
	}
	caption := subject(result.Metric) + " by round number, less the mean of each round's condition" + intervals(largestN) + " A steady rise suggests learning."
	return figure(result.Metric.Key+"-learning", caption, c)
}

// byRound has a chart for each number of players, since a pair shares the fruit
// that one player had alone. Nor does it average those with latency together with
// their opponents without.
func (r *Report) byRound(result analysis.Result) []doc.Figure {
	var figures []doc.Figure
	sizes, cells := result.ByPlayers()
	for _, size := range sizes {
		var rows []int
		for _, c := range cells[size] {
			rows = append(rows, c.Rows...)
		}
		slices.Sort(rows)
		series := r.perPerson(result)
		if series(0) == "" && slices.ContainsFunc(cells[size], func(c analysis.Cell) bool { return c.Name != c.Condition && r.lagged(c.Rows[0]) }) {
			series = func(row int) string {
				if r.lagged(row) {
					return "latency"
				}
				return noLatency
			}
		}
		if c, largestN := r.against(result.Metric, r.set.Column(data.Round), rows, series); c != nil {
			title := companyAmong(size, sizes)
			caption := joined(subject(result.Metric)+" by round number", title) + intervals(largestN) + " A steady rise suggests learning; the order of conditions shows here too."
			figures = append(figures, figure(result.Metric.Key+"-by-round-"+title, caption, c.Titled(title))...)
		}
	}
	return figures
}

// companyAmong says how many played at once, if that is not the same throughout.
func companyAmong(size string, sizes []string) string {
	if len(sizes) == 1 {
		return ""
	}
	return company(size)
}

// against charts a metric's means at each whole value of another column, with
// each row in the series named for it. It also returns the largest n of a mean.
func (r *Report) against(metric, by *data.Column, rows []int, seriesOf func(row int) string) (*chart.Chart, int) {
	const mostPoints = 200
	known := slices.DeleteFunc(rows, func(row int) bool { _, ok := by.Number(row); return !ok })
	names, members := data.Split(known, seriesOf)
	if i := slices.Index(names, noLatency); i > 0 { // so that it has the colour that it has elsewhere
		names[0], names[i] = names[i], names[0]
	}
	var series []chart.Series
	largestN, points, first, last := 0, 0, math.Inf(1), math.Inf(-1)
	for _, name := range names {
		s := chart.Series{Name: name}
		xs, rows := data.Split(members[name], func(row int) float64 { x, _ := by.Number(row); return math.Round(x) })
		for _, x := range xs {
			if y := analysis.Take(r.set, metric, rows[x]); y.N > 0 {
				s.Points, largestN = append(s.Points, chart.Point{X: x, Y: y.Summary}), max(largestN, y.N)
				first, last = min(first, x), max(last, x)
			}
		}
		series, points = append(series, s), max(points, len(s.Points))
	}
	if points < 2 || points > mostPoints {
		return nil, 0
	}
	x := axisOf(by)
	x.Whole = true
	if x.Low == x.High { // a part that begins at round 13 starts there
		x.Low, x.High = first, last
	}
	return chart.Trend(x, axisOf(metric), series), largestN
}

func (r *Report) lagged(row int) bool {
	column := r.set.Column(data.Latency)
	latency, _ := column.Number(row)
	return latency > 0 && column.Role == data.Setting
}
