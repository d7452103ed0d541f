package report

import (
	"fmt"
	"slices"

	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/analysis"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/chart"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

// mostPanels is how many charts of one kind a metric gets for one side.
const mostPanels = 12

// A view says which factor a chart has across, and which gives its lines. Any
// others give panels. They are places among the factors, and lines may be -1.
type view struct{ across, lines int }

// view puts latency across, or else a number, and leaves a trait to the panels.
func (r *Report) view() view {
	factors := r.set.Factors
	claim := func(f *data.Factor) int {
		switch {
		case f.Latency:
			return 0
		case f.Trait:
			return 4
		case f.Numeric:
			return 1
		case f.Key == data.Netcode:
			return 3
		}
		return 2
	}
	order := make([]int, len(factors))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return claim(factors[i]) - claim(factors[j]) })
	if len(order) == 1 {
		return view{order[0], -1}
	}
	if i := slices.IndexFunc(factors, func(f *data.Factor) bool { return f.Key == data.Netcode }); i >= 0 && i != order[0] {
		return view{order[0], i}
	}
	return view{order[0], order[1]}
}

// A panel is one of several charts that share their axes.
type panel struct {
	title  string
	series []chart.Series
}

// byFactors draws a metric against one factor, with a line for each level of another.
func (r *Report) byFactors(result analysis.Result) []doc.Figure {
	if len(result.Grids) == 0 {
		return nil
	}
	var panels []panel
	for _, g := range result.Grids {
		panels = append(panels, r.panels(result, r.view(), g.Side, g.Side, g.Points, nil)...)
	}
	return r.drawPanels(result, r.view(), panels)
}

// byTrait draws the main chart again for each level of the participants' trait.
func (r *Report) byTrait(result analysis.Result) []doc.Figure {
	trait := r.set.Trait
	place := slices.Index(r.set.Factors, trait)
	if trait == nil || place >= 0 && len(r.set.Factors) != 2 { // with more factors, the main chart has these panels
		return nil
	}
	var panels []panel
	var figures []doc.Figure
	var all []chart.Row
	var rows [][]chart.Row
	for level := range trait.Levels {
		theirs := func(row int) bool { return trait.Level(row) == level }
		for _, g := range result.Grids {
			points := analysis.Points(r.set, result.Metric, g.Side, theirs)
			title := joined(traitTitle(trait, level), g.Side)
			panels = append(panels, r.panels(result, r.traitView(), g.Side, title, points, theirs)...)
		}
		rows = append(rows, nil)
		for _, c := range result.Cells {
			if result.Grids != nil {
				break
			}
			sample := analysis.Take(r.set, result.Metric, slices.DeleteFunc(slices.Clone(c.Rows), func(row int) bool { return !theirs(row) }))
			if sample.N > 0 {
				rows[level] = append(rows[level], chart.Row{Name: c.Name, Lagged: r.lagged(c.Rows[0]), Summary: sample.Summary, Values: sample.Means})
			}
		}
		all = append(all, rows[level]...)
	}
	if result.Grids != nil {
		return r.drawPanels(result, r.traitView(), panels)
	}
	axis := axisOf(result.Metric).HoldingRows(all)
	for level, rows := range rows {
		if title := traitTitle(trait, level); rows != nil {
			caption := fmt.Sprintf("%s by condition (%s)%s", subject(result.Metric), title, intervals(result.LargestN()))
			figures = append(figures, figure(result.Metric.Key+"-by-condition-"+title, caption, chart.Means(axis, rows, nil).Titled(title))...)
		}
	}
	return figures
}

func traitTitle(trait *data.Factor, level int) string {
	return trait.Title + ": " + trait.Levels[level].Text
}

// traitView is the main view, but that the trait gives no lines.
func (r *Report) traitView() view {
	v := r.view()
	switch place := slices.Index(r.set.Factors, r.set.Trait); {
	case place < 0:
		return v
	case place == v.across:
		return view{v.lines, -1}
	}
	return view{v.across, -1}
}

// panels sorts a side's points into charts and lines. If keep is given, the
// points are of the rows that it accepts: those of one level of the trait.
func (r *Report) panels(result analysis.Result, v view, side, title string, points []analysis.Point, keep func(row int) bool) []panel {
	factors := r.set.Factors
	points = slices.DeleteFunc(slices.Clone(points), func(p analysis.Point) bool { return p.N == 0 })
	drawn := []int{v.across, v.lines}
	if keep != nil {
		drawn = append(drawn, slices.Index(factors, r.set.Trait))
	}
	names, members := data.Split(points, func(p analysis.Point) string { return analysis.CellName(factors, p.Levels, drawn...) })
	var panels []panel
	for _, name := range names {
		series := []chart.Series{{}}
		if v.lines >= 0 { // every level, so that each looks the same in every panel
			series = nil
			for _, level := range factors[v.lines].Levels {
				series = append(series, chart.Series{Name: level.Name, Technique: technique(factors[v.lines], level)})
			}
		}
		lines, onLine := data.Split(members[name], func(p analysis.Point) int {
			if v.lines < 0 {
				return 0
			}
			return p.Levels[v.lines]
		})
		for _, line := range lines {
			series[line].Apart = analysis.Opponents(r.set, onLine[line]) || v.lines < 0 && !factors[v.across].Numeric
			for _, p := range onLine[line] {
				series[line].Points = append(series[line].Points, chart.Point{X: position(factors[v.across], p.Levels[v.across]), Y: p.Summary})
			}
		}
		theirs := keep
		if trait := slices.Index(factors, r.set.Trait); trait >= 0 && !slices.Contains(drawn, trait) { // this panel is of one of its levels
			level := members[name][0].Levels[trait]
			theirs = func(row int) bool { return r.set.Trait.Level(row) == level }
			name = joined(traitTitle(r.set.Trait, level), analysis.CellName(factors, members[name][0].Levels, v.across, v.lines, trait))
		}
		series = append(series, r.outsiders(result, factors[v.across], side, theirs)...)
		for part := range slices.Chunk(series, chart.MaxLines) {
			if slices.ContainsFunc(part, func(s chart.Series) bool { return s.Points != nil }) {
				panels = append(panels, panel{joined(title, name), part})
			}
		}
	}
	return panels[:min(len(panels), mostPanels+1)] // one more shows that some are left out
}

// outsiders gives a point of its own to a control that stands outside the factors.
func (r *Report) outsiders(result analysis.Result, across *data.Factor, side string, keep func(row int) bool) (series []chart.Series) {
	for _, c := range result.Cells {
		if c.Levels != nil || c.Side != side {
			continue
		}
		rows := slices.DeleteFunc(slices.Clone(c.Rows), func(row int) bool { return keep != nil && !keep(row) })
		levels, _ := data.Split(rows, across.Level)
		if sample := analysis.Take(r.set, result.Metric, rows); sample.N > 0 && len(levels) == 1 && levels[0] >= 0 {
			s := chart.Series{Name: c.Name, Points: []chart.Point{{X: position(across, levels[0]), Y: sample.Summary}}}
			series = append(series, r.coloured(s, rows))
		}
	}
	return series
}

func position(f *data.Factor, level int) float64 {
	if f.Numeric {
		return f.Levels[level].Value
	}
	return float64(level)
}

// technique returns a level's netcode, spelt as the game does, if that is what it is.
func technique(f *data.Factor, level data.Level) string {
	if f.Key != data.Netcode {
		return ""
	}
	return spelt(level.Text)
}

func spelt(techniques string) string {
	if set, err := netcode.Parse(techniques); err == nil {
		return set.String()
	}
	return techniques
}

func (r *Report) drawPanels(result analysis.Result, v view, panels []panel) []doc.Figure {
	across := r.set.Factors[v.across]
	x, y := chart.Axis{Title: across.Title, Signed: across.Levels[0].Value < 0}, axisOf(result.Metric)
	for _, level := range across.Levels {
		if !across.Numeric {
			x.Names = append(x.Names, level.Text)
		}
	}
	if len(x.Names) > mostNames {
		return nil // the chart by condition has room for them
	}
	for _, p := range panels {
		y = y.Holding(p.series)
	}
	caption := subject(result.Metric) + " against " + lower(across.Title)
	if v.lines >= 0 {
		caption += ", by " + lower(r.set.Factors[v.lines].Title)
	}
	var figures []doc.Figure
	for i, p := range panels[:min(len(panels), mostPanels)] {
		text := caption
		if p.title != "" {
			text += " (" + p.title + ")"
		}
		text += intervals(largestN(p.series))
		if v.lines >= 0 && !across.Numeric {
			text += " The lines only guide the eye."
		}
		if i == mostPanels-1 && len(panels) > mostPanels {
			text += " Further panels are left out."
		}
		name := result.Metric.Key + "-by-" + across.Key
		if across.Latency {
			name = result.Metric.Key + "-by-latency"
		}
		figures = append(figures, figure(name+"-"+p.title, text, chart.Trend(x, y, p.series).Titled(p.title))...)
	}
	return figures
}

// mostNames is how many fit along an axis.
const mostNames = 20

func largestN(series []chart.Series) (n int) {
	for _, s := range series {
		for _, p := range s.Points {
			n = max(n, p.Y.N)
		}
	}
	return n
}

// cumulative draws how a rating is spread, with no rounding: for each level of
// each factor, or else for each condition.
func (r *Report) cumulative(result analysis.Result) []doc.Figure {
	if !result.Metric.Rated {
		return nil
	}
	var figures []doc.Figure
	axis := axisOf(result.Metric) // which all of the charts share
	for _, c := range result.Cells {
		values := slices.Concat(c.Runs...)
		axis = axis.HoldingValues(slices.Min(values), slices.Max(values))
	}
	draw := func(by, title, pooled string, all []chart.Distribution) {
		for part := range slices.Chunk(all, chart.MaxLines) {
			caption := fmt.Sprintf("%s: cumulative distribution by %s%s. Further right is higher, and each %s counts alike.",
				subject(result.Metric), joined(by, title), pooled, r.unit())
			figures = append(figures, figure(result.Metric.Key+"-cumulative-"+by+"-"+title, caption, chart.Cumulative(axis, part).Titled(title))...)
		}
	}
	for _, g := range result.Grids {
		for i, f := range r.set.Factors {
			var all []chart.Distribution
			_, points := data.Split(g.Points, func(p analysis.Point) int { return p.Levels[i] })
			for place, level := range f.Levels {
				var rows []int
				for _, p := range points[place] {
					rows = append(rows, p.Rows...)
				}
				if sample := analysis.Take(r.set, result.Metric, rows); sample.N > 0 {
					all = append(all, distribution(level.Name, technique(f, level), sample))
				}
			}
			pooled := ""
			if len(r.set.Factors) > 1 {
				pooled = ", over all levels of the rest"
			}
			draw(lower(f.Title), g.Side, pooled, all)
		}
	}
	sizes, cells := result.ByPlayers()
	for _, size := range sizes {
		var all []chart.Distribution
		for _, c := range cells[size] {
			all = append(all, distribution(c.Name, "", c.Sample))
		}
		if result.Grids == nil {
			draw("condition", companyAmong(size, sizes), "", all)
		}
	}
	return figures[:min(len(figures), mostPanels)]
}

func distribution(name, technique string, sample analysis.Sample) chart.Distribution {
	d := chart.Distribution{Name: name, Technique: technique}
	for _, runs := range sample.Runs {
		d.Values = append(d.Values, runs...)
		d.Shares = append(d.Shares, slices.Repeat([]float64{1 / float64(len(runs)*sample.N)}, len(runs))...)
	}
	return d
}
