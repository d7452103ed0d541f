package gradebook

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
	"github.com/fruitninjas/fruitninjas/logs"
)

// The columns whose cells a Record brings, beside the labs'.
const (
	Late     = "late"
	MaxScore = "max_score"
	Study    = "study_data"
	Problems = "problems"
)

// The other columns that every rubric has.
const (
	submission = "submission"
	canvasID   = "canvas_id"
	studentID  = "student_id"
	score      = "score"
	adjustment = "adjustment"
	total      = "total"
	comment    = "comment"
	status     = "status"
	format     = "version"
	asMarked   = "as_marked"
)

// A table is the gradebook, in the instructor's order of rows and columns.
type table struct {
	source   []byte // nil if there was none
	headings []string
	rows     []*row
}

type row struct {
	number  int               // in the spreadsheet, or 0 if it is new
	cells   map[string]string // by heading
	written url.Values        // what the grader last wrote here; nil if that is unknown
	record  *Record           // nil if nothing was marked

	lateness
	feedback   []byte
	typedTotal bool
	grade      string // the total, if it is fit to hand back
}

// label names a row in a notice.
func (r *row) label() string {
	name := cmp.Or(r.cells[submission], fmt.Sprint("row ", r.number))
	if id := cmp.Or(r.cells[canvasID], r.cells[studentID]); id != "" {
		return name + " (" + id + ")"
	}
	return name
}

func names(parts []Part, name func(Part) string) (all []string) {
	for _, p := range parts {
		all = append(all, name(p))
	}
	return all
}

func (l Layout) labNames() []string { return names(l.Labs, func(p Part) string { return p.Name }) }

// numeric returns the headings of the columns that hold points.
func (l Layout) numeric() []string {
	return slices.Concat(l.labNames(), names(l.ByHand, Part.heading), []string{score, MaxScore, adjustment, daysLate, latePenalty, total})
}

// headings returns the grader's columns, in their usual order.
func (l Layout) headings() []string {
	var lateness []string
	if l.Late != nil {
		lateness = lateColumns
	}
	return slices.Concat([]string{submission, canvasID, studentID, Late}, l.labNames(), []string{score, MaxScore, Study},
		names(l.ByHand, Part.heading), []string{adjustment}, lateness, []string{total, comment, status, Problems, format, asMarked})
}

// CheckByHand says why a hand-marked column cannot be added, if it could be taken for another.
func (l Layout) CheckByHand(p Part) error {
	letters := func(name string) string { return strings.ReplaceAll(sheet.Key(name), "_", "") }
	for _, other := range slices.Concat(l.headings(), lateColumns, labs.Names(), names(l.ByHand, func(p Part) string { return p.Name })) {
		if letters(other) == letters(p.Name) || sheet.Key(other) == sheet.Key(p.heading()) {
			return fmt.Errorf("this is too like the column %q: spell it so, if it is in by_hand, or choose another name", other)
		}
	}
	return nil
}

// withPoints matches the heading of a hand-marked column.
var withPoints = regexp.MustCompile(`^(.*?) *\([\d.,]+\)$`)

// wholeWithPoint matches an ID that a program has saved as a number, such as 4103.0.
var wholeWithPoint = regexp.MustCompile(`^(\d+)[.,]00?$`)

// unnamed starts the key of a column that has no heading.
const unnamed = "\x00"

// load reads the gradebook, and links its rows to the records.
func (b *Book) load() (*table, error) {
	source, err := b.read(sheetFile)
	t := &table{source: source}
	if err == nil && source != nil {
		err = b.parse(t)
	}
	if err == nil {
		err = b.link(t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is unchanged, and must be mended first: %w", b.path(sheetFile), err)
	}
	return t, nil
}

func (b *Book) parse(t *table) error {
	file, err := sheet.Read(bytes.NewReader(t.source), submission)
	if err != nil {
		return err
	}
	for i := range file.Header {
		t.headings = append(t.headings, b.heading(file, i, t.headings))
	}
	numeric := b.Layout.numeric()
	for _, line := range file.Rows {
		r := &row{number: line.Number, cells: map[string]string{}}
		for i, heading := range t.headings {
			cell := sheet.Text(line.Cell(i))
			if n, err := file.Number(cell); err == nil && slices.Contains(numeric, heading) && !strings.Contains(cell, "%") {
				cell = strconv.FormatFloat(n, 'f', -1, 64)
			}
			if heading == canvasID {
				cell = wholeWithPoint.ReplaceAllString(cell, "$1")
			}
			r.cells[heading] = cell
		}
		// Filling a column downwards counts up, so only a row with no note can be trusted on this.
		if written, err := url.ParseQuery(r.cells[asMarked]); err == nil && written.Has(fileKey) {
			r.written = written
		} else if n, _ := file.Number(r.cells[format]); n > version {
			return fmt.Errorf("row %d is of version %v, and needs a newer ninjas", r.number, n)
		}
		t.rows = append(t.rows, r)
	}
	return nil
}

// heading returns the grader's spelling of a column's heading, or the instructor's own.
func (b *Book) heading(file *sheet.Table, column int, before []string) string {
	typed := sheet.Text(file.Header[column])
	if typed == "" {
		return unnamed + strconv.Itoa(column)
	}
	for _, heading := range b.Layout.headings() {
		if key := sheet.Key(heading); key == sheet.Key(typed) || key+"s" == sheet.Key(typed) && file.Column(key) < 0 {
			return heading
		}
	}
	for _, p := range b.Layout.ByHand {
		taken := file.Column(sheet.Key(p.heading())) >= 0 || slices.Contains(before, p.heading())
		if !taken && sheet.Key(withPoints.ReplaceAllString(typed, "$1")) == sheet.Key(p.Name) {
			b.say("The column %q is now %q. Its marks are as you typed them, and were not scaled.", typed, p.heading())
			return p.heading()
		}
	}
	if _, err := file.Number(firstCell(file, column)); err == nil {
		b.say("The column %q is kept, but is not in the rubric and does not count in the total.", typed)
	}
	return typed
}

func firstCell(file *sheet.Table, column int) string {
	for _, line := range file.Rows {
		if cell := line.Cell(column); cell != "" {
			return cell
		}
	}
	return ""
}

// encode puts each column that the gradebook lacks after the one that it usually follows.
func (b *Book) encode(t *table) []byte {
	headings, next := slices.Clone(t.headings), 0
	for _, heading := range b.Layout.headings() {
		optional := slices.Contains([]string{canvasID, studentID, Late, Study}, heading)
		if at := slices.Index(headings, heading); at >= 0 {
			next = at + 1
		} else if !optional || slices.ContainsFunc(t.rows, func(r *row) bool { return r.cells[heading] != "" }) {
			headings = slices.Insert(headings, next, heading)
			next++
		}
	}
	var columns logs.Table[*row]
	for _, heading := range headings {
		column := logs.Column[*row]{Name: heading, Value: func(r *row) string { return guard(r.cells[heading]) }}
		if strings.HasPrefix(heading, unnamed) {
			column.Name = ""
		}
		columns = append(columns, column)
	}
	return append(columns.Header(), columns.Rows(t.rows)...)
}

var signedNumber = regexp.MustCompile(`^[-+][\d.,]+%?$`)

// guard keeps a cell from being a formula, and leaves a penalty of -2 a number.
func guard(cell string) string {
	if signedNumber.MatchString(cell) {
		return cell
	}
	return logs.Text(cell)
}
