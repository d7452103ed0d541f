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

// fewPeople is the most participants for which a report shows single runs,
// because their means alone would say too little.
const fewPeople = 2

// design describes the study as the data shows it.
func (r *Report) design() []doc.Block {
	text := r.counts() + r.factorList()
	table := &doc.Table{Caption: "The conditions, as they were played.", Header: []string{"Condition"}}
	conditions, rows := r.conditions()
	for _, g := range conditions {
		table.Rows = append(table.Rows, []string{g.Condition})
	}
	add := func(title string, cell func(*data.Group) string) {
		table.Header = append(table.Header, title)
		for i, g := range conditions {
			table.Rows[i] = append(table.Rows[i], cell(g))
		}
	}
	if slices.ContainsFunc(conditions, func(g *data.Group) bool { return g.Description != "" }) {
		add("Description", func(g *data.Group) string { return g.Description })
	}

	var constant []string
	for _, column := range r.set.Columns {
		if column.Role != data.Setting || column.Swept() && column.Varies {
			continue
		}
		switch value := column.Common(r.set.AllRows()); {
		case !slices.ContainsFunc(column.Values(r.set.AllRows()), func(v string) bool { return v != "0" && v != column.Usual }):
		case value == "" && r.set.Plan.ByFactor && table.Header[len(table.Header)-1] == "Condition" && r.explained(column):
		case value == "":
			add(column.Title, func(g *data.Group) string { return listOrRange(column.Values(rows[g.Condition])) })
		case column.Key == data.Players:
			constant = append(constant, "played "+company(value))
		case column.Key == data.Bots:
			constant = append(constant, "bots in "+value+" of the seats")
		default:
			constant = append(constant, phrase(column.Title, value))
		}
	}
	if len(constant) > 0 {
		text += " Throughout: " + strings.Join(constant, ", ") + "."
	}
	if len(conditions) < len(r.set.Groups) {
		text += " Where players in one condition had different settings, each setting is reported apart."
	}

	blocks := []doc.Block{{Heading: "Design"}, {Paragraph: text}}
	table.WordColumns = len(table.Header)
	if table.WordColumns > 1 && len(table.Rows) <= mostRows {
		blocks = append(blocks, doc.Block{Table: table})
	}
	var asked []string
	for _, result := range r.results {
		if q := result.Metric.Question; q != "" {
			asked = append(asked, subject(result.Metric)+": "+q)
		}
	}
	if len(asked) > 0 {
		blocks = append(blocks, doc.Block{Small: "Asked after each round. " + strings.Join(asked, " · ")})
	}
	return blocks
}

// explained reports whether the factors, or a simulation's sides, say all that a setting would.
func (r *Report) explained(setting *data.Column) bool {
	return r.set.Simulated || slices.ContainsFunc(r.set.Factors, func(f *data.Factor) bool { return f.Key == setting.Key })
}

// conditions returns the first group of each condition, and the rows of all its groups.
func (r *Report) conditions() (first []*data.Group, rows map[string][]int) {
	rows = map[string][]int{}
	for _, g := range r.set.Groups {
		if rows[g.Condition] == nil {
			first = append(first, g)
		}
		rows[g.Condition] = append(rows[g.Condition], g.Rows...)
	}
	return first, rows
}

// counts says who played how much.
func (r *Report) counts() string {
	conditions, rows := r.conditions()
	if r.set.Simulated {
		return r.matchCounts(conditions, rows)
	}
	var repeats []int
	for _, g := range conditions {
		people, theirs := data.Split(rows[g.Condition], r.set.Column(data.Participant).Text)
		for _, person := range people {
			repeats = append(repeats, len(theirs[person]))
		}
	}
	n, each := len(r.set.Participants), countRange(repeats, "run")
	text := fmt.Sprintf("%s played %s in %s, with %s per %s and condition.",
		count(n, r.who()), count(r.set.Rows, "run"), count(len(conditions), "condition"), each, r.who())
	switch {
	case n == 1 || len(conditions) == 1:
	case len(repeats) == n*len(conditions):
		text += " Everyone met every condition."
	case len(repeats) == n:
		text += " Each met one condition only."
	default:
		text += " Not everyone met every condition."
	}
	if r.set.Practice > 0 {
		text += fmt.Sprintf(" Practice (%s) is left out.", count(r.set.Practice, "run"))
	}
	return text
}

func (r *Report) matchCounts(conditions []*data.Group, rows map[string][]int) string {
	var matches []int
	for _, g := range conditions {
		matches = append(matches, len(r.set.Unit.Values(rows[g.Condition])))
	}
	each := countRange(matches, "simulated match")
	return fmt.Sprintf("%s, with %s in each. Here n counts matches, and those with the same seed are paired.", count(len(conditions), "condition"), each)
}

// unit is what n counts.
func (r *Report) unit() string {
	if r.set.Simulated {
		return "match"
	}
	return r.who()
}

func (r *Report) who() string {
	if r.set.Bots {
		return "bot"
	}
	return "participant"
}

// findings says in words what each result shows, and no more.
func (r *Report) findings(results []analysis.Result) []doc.Block {
	blocks := []doc.Block{{Heading: "Results"}}
	anyTest := slices.ContainsFunc(r.results, func(x analysis.Result) bool { return len(x.Tested()) > 0 })
	for _, result := range results {
		text := extremes(result) + factorFindings(result)
		if tested := result.Tested(); len(tested) > 0 {
			significant := slices.DeleteFunc(slices.Clone(tested), func(c analysis.Comparison) bool { return c.PHolm >= 0.05 })
			text += fmt.Sprintf(" Significant differences: %d of %s.", len(significant), count(len(tested), "test")) + caveat(result.Metric)
		} else if anyTest {
			text += " " + r.whyNoTest(result)
		}
		blocks = append(blocks, doc.Block{Item: text})
	}
	switch lead := results[0]; {
	case !anyTest:
		blocks = append(blocks, doc.Block{Item: r.whyNoTest(lead) + " The figures describe these runs only."})
	case lead.LargestN() <= fewPeople:
		blocks = append(blocks, doc.Block{Item: fmt.Sprintf(
			"Two %s are too few for firm conclusions: the intervals are very wide, and a test that finds no difference is no evidence that there is none.", plural(r.unit()))})
	}
	return blocks
}

// caveat is what a reader should know about a metric's t-tests.
func caveat(metric *data.Column) string {
	if metric.Yes == 0 {
		return ""
	}
	return " A t-test of yes and no is only approximate, above all with few answers."
}

// extremes names the highest and lowest means among like numbers of players.
func extremes(result analysis.Result) string {
	format := numberFormat(result)
	byMean := func(a, b analysis.Cell) int { return cmp.Compare(a.Mean, b.Mean) }
	sizes, cells := result.ByPlayers()
	var parts []string
	for _, size := range sizes {
		high, low := slices.MaxFunc(cells[size], byMean), slices.MinFunc(cells[size], byMean)
		part := fmt.Sprintf("from %s in %s down to %s in %s", format(high.Mean), high.Name, format(low.Mean), low.Name)
		if len(cells[size]) == 1 {
			part = fmt.Sprintf("%s in %s", format(high.Mean), high.Name)
		} else if format(high.Mean) == format(low.Mean) {
			part = format(high.Mean) + " in every condition"
		}
		if len(sizes) > 1 {
			part = company(size) + ", " + part
		}
		parts = append(parts, part)
	}
	return result.Metric.Title + ": " + strings.Join(parts, "; ") + "."
}

// company says how many played at once.
func company(players string) string {
	switch players {
	case "1":
		return "alone"
	case "2":
		return "in pairs"
	}
	return "with " + cmp.Or(players, "any number of") + " players"
}

func (r *Report) whyNoTest(result analysis.Result) string {
	switch {
	case len(result.Comparisons) == 0 && result.LargestN() > 1:
		return "No test is possible: there are no two conditions to compare."
	case slices.ContainsFunc(result.Comparisons, func(c analysis.Comparison) bool { return errors.Is(c.Err, stats.ErrNoVariance) }):
		return "No test is possible: the values, or their differences, are the same for everyone."
	}
	for _, c := range result.Comparisons {
		if c.Err != nil && !errors.Is(c.Err, stats.ErrTooFew) {
			return "No test is possible: " + c.Err.Error() + "."
		}
	}
	if r.set.Simulated {
		return "No test is possible: there are too few matches, as a test needs two in each condition. ninjas sim --runs plays more."
	}
	return "No test is possible: there are too few participants, as a test needs two in each condition."
}

func (r *Report) method() string {
	text := fmt.Sprintf("Each %s's runs in a condition are averaged first, so n counts %s. Intervals are 95%% confidence intervals by Student's t, cut to the metric's scale, or Wilson's for yes and no; in a chart, an arrowhead marks one that runs off the scale.", r.unit(), plural(r.unit()))
	if r.results[0].Metric.Key == data.Sliced {
		text += " The share of fruit sliced leads, because kudos and the floor at 0 distort the score."
	}
	text += r.factorMethod()
	if !slices.ContainsFunc(r.results, func(x analysis.Result) bool { return len(x.Tested()) > 0 }) {
		return text
	}
	text += " Tests are two-sided t-tests: paired where the same people met both conditions, and Welch's otherwise." +
		" The effect size d is the difference over the standard deviation of the differences (paired) or the root mean variance (Welch)." +
		" Significant means p < 0.05 after Holm's adjustment over all of a metric's tests." + r.family()
	if r.set.Simulated {
		return strings.Replace(text, "the same people", "the same seeds", 1)
	}
	if slices.ContainsFunc(r.results[0].Cells, func(c analysis.Cell) bool { return c.Players != "" && c.Players != "1" }) {
		text += " Only conditions with the same number of players are compared. Players in one match compete for fruit, which the tests do not model."
	}
	return text
}
