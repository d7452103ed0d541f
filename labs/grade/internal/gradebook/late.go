package gradebook

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/grade/internal/late"
	"github.com/fruitninjas/fruitninjas/logs"
)

// The columns of a rubric that has a due date. Each follows from the one
// before, and the instructor may type over any of them.
const (
	handedIn    = "handed_in"
	daysLate    = "days_late"
	latePenalty = "late_penalty"
)

var lateColumns = []string{handedIn, daysLate, latePenalty}

// A lateness is what is known of when a row's work was due.
type lateness struct {
	due     time.Time
	doubt   string // why due may be somebody else's
	assumed string // what its days rest on, if not on a time that is sure
}

// grantExtensions gives each row its due date.
func (b *Book) grantExtensions(rows []*row) {
	policy := b.Layout.Late
	if policy == nil {
		return
	}
	for _, r := range rows {
		r.due = policy.Due
	}
	for _, e := range policy.Extensions {
		named := b.namedBy(e, rows)
		switch len(named) {
		case 0:
			b.say("The extension for %q names nobody in the gradebook. If it is misspelt, that student may have a penalty: use their ID, or their name as the submission column has it.", e.Student)
		case 1:
			if e.Due.After(named[0].due) {
				named[0].due = e.Due
			}
		default:
			b.say("The extension for %q fits %d students. Name one by ID.", e.Student, len(named))
			for _, r := range named {
				r.doubt = fmt.Sprintf("the extension for %q fits several students", e.Student)
			}
		}
	}
}

// namedBy returns the rows that have an extension's ID, or else its name.
func (b *Book) namedBy(e late.Extension, rows []*row) []*row {
	var byID, byName []*row
	for _, r := range rows {
		enrolled, _ := b.student(r)
		names := []string{r.cells[submission], path.Base(r.cells[submission]), enrolled.Name}
		if r.record != nil {
			names = append(names, r.record.Shared)
		}
		if e.Names(r.cells[canvasID], r.cells[studentID]) {
			byID = append(byID, r)
		} else if e.Names(names...) {
			byName = append(byName, r)
		}
	}
	if byID != nil {
		return byID
	}
	return byName
}

// setPenalty fills in the late columns, and returns why they give no penalty, if so.
func (m *merger) setPenalty() (points float64, lacks []string) {
	policy := m.book.Layout.Late
	if policy == nil {
		return 0, nil
	}
	days, lacks := m.countDays(policy)
	if m.set(daysLate, ifComplete(days, lacks)) {
		m.assumed = ""
		days, lacks = m.atLeastZero(daysLate)
		if days != math.Trunc(days) {
			lacks = []string{daysLate + " must be a whole number"}
		}
	}
	points = policy.Penalty(days, m.book.Layout.OutOf())
	if m.set(latePenalty, ifComplete(points, lacks)) {
		m.assumed = ""
		return m.atLeastZero(latePenalty)
	}
	return points, lacks
}

func (r *row) atLeastZero(heading string) (float64, []string) {
	if n, ok := number(r.cells[heading]); ok && n >= 0 {
		return n, nil
	}
	return 0, []string{fmt.Sprintf("%s is %.20q, and must be a number from 0 up", heading, r.cells[heading])}
}

// countDays works out how late the work is. A file's date or a commit's is
// never evidence, since a student can set both.
func (m *merger) countDays(policy *late.Policy) (days float64, lacks []string) {
	const remedy = ", so type " + handedIn + " or " + daysLate
	downloaded := ""
	if m.record != nil {
		if at, err := policy.Zone.Parse(m.record.HandedIn); err == nil {
			downloaded = policy.Zone.Format(at)
		}
	}
	if !m.set(handedIn, downloaded) && downloaded != "" {
		m.assumed = "Times in the download that were taken to be in " + policy.Zone.String()
	}
	at, err := policy.Zone.Parse(m.cells[handedIn])
	switch mark := m.cells[Late]; {
	case err == nil && m.doubt != "" && policy.Days(m.due, at) > 0:
		return 0, []string{m.doubt}
	case err == nil:
		return float64(policy.Days(m.due, at)), nil
	case m.cells[handedIn] != "":
		m.book.say("%s: %s cannot be read: %v. If your spreadsheet rewrites times, add the offset, as in %q.",
			m.label(), handedIn, err, policy.Zone.Format(policy.Due))
		return 0, []string{handedIn + ": " + err.Error()}
	case strings.EqualFold(mark, "no"):
		m.assumed = "Taken as on time by Canvas's own due date, which should be the rubric's"
		return 0, nil
	case mark != "":
		return 0, []string{"late, but Canvas does not say by how much" + remedy}
	case policy.UndatedOnTime && m.cells[score] != "":
		m.assumed = "Taken as on time, as the rubric says of work with no time"
		return 0, nil
	}
	return 0, []string{"it is not known when this was handed in" + remedy}
}

// reportLateness names whoever has a penalty or waits for one, and says what was assumed.
func (b *Book) reportLateness(rows []*row) {
	if b.Layout.Late == nil {
		return
	}
	var penalised, unknown []string
	assumed := map[string]int{}
	for _, r := range rows {
		if points, _ := number(r.cells[latePenalty]); points > 0 && !r.typedTotal {
			penalised = append(penalised, r.label()+" loses "+logs.Float(points))
		} else if r.cells[latePenalty] == "" && r.cells[score] != "" && r.grade == "" {
			unknown = append(unknown, r.label())
		}
		if r.assumed != "" {
			assumed[r.assumed]++
		}
	}
	for _, what := range slices.Sorted(maps.Keys(assumed)) {
		b.say("%s: %d.", what, assumed[what])
	}
	b.list("Late", penalised)
	b.list("No total until it is known how late the work is (the status column says what to type)", unknown)
}

// lateFeedback returns the lines that explain a row's penalty to the student.
func (b *Book) lateFeedback(r *row) (lines []string) {
	policy := b.Layout.Late
	if policy == nil || r.typedTotal {
		return nil
	}
	due := "Due: " + policy.Zone.Format(r.due)
	if r.due.After(policy.Due) {
		due += ", with your extension"
	}
	lines = append(lines, due)
	if r.cells[handedIn] != "" {
		lines = append(lines, "Handed in: "+r.cells[handedIn])
	}
	if days, _ := number(r.cells[daysLate]); days > 0 {
		lines = append(lines, "Days late: "+r.cells[daysLate])
	}
	switch points := r.cells[latePenalty]; points {
	case "":
		return append(lines, "Late penalty: not decided yet")
	case "0":
		return append(lines, "Late penalty: none")
	default:
		return append(lines, "Late penalty: "+points+" points")
	}
}
