package logs

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"time"
)

// A Column is one column of a CSV table whose rows are of type Row. Keeping the
// name beside the value means that a header cannot slip against its data.
type Column[Row any] struct {
	Name  string
	Value func(Row) string
}

// A Table is the columns of a CSV file.
type Table[Row any] []Column[Row]

// Header returns the line of names.
func (t Table[Row]) Header() []byte {
	return t.lines(1, func(_ int, c Column[Row]) string { return Text(c.Name) })
}

// Rows returns a line for each row.
func (t Table[Row]) Rows(rows []Row) []byte {
	return t.lines(len(rows), func(i int, c Column[Row]) string { return c.Value(rows[i]) })
}

func (t Table[Row]) lines(n int, cell func(int, Column[Row]) string) []byte {
	var buf bytes.Buffer
	w := csv.NewWriter(&buf)
	cells := make([]string, len(t))
	for i := range n {
		for j, column := range t {
			cells[j] = cell(i, column)
		}
		_ = w.Write(cells) // a Buffer does not fail
	}
	w.Flush()
	return buf.Bytes()
}

// Text returns a cell for text that somebody typed. If a spreadsheet would run
// it as a formula, it gets the leading apostrophe that marks it as text.
func Text(text string) string {
	start := strings.TrimLeft(text, " '")
	if start != "" && strings.ContainsRune("=+-@\t\r\n", rune(start[0])) {
		return "'" + text
	}
	return text
}

// Int returns a cell for a whole number.
func Int[N ~int | ~int32 | ~int64 | ~uint8 | ~uint16](n N) string {
	return strconv.FormatInt(int64(n), 10)
}

// Float returns a cell for a number, to at most two decimal places.
func Float(f float64) string {
	cell := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(f, 'f', 2, 64), "0"), ".")
	if cell == "-0" {
		return "0"
	}
	return cell
}

// Millis returns a cell for a duration, in milliseconds.
func Millis(d time.Duration) string { return Float(float64(d) / float64(time.Millisecond)) }

// Time returns a cell for a moment, in RFC 3339 form to the millisecond, in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z07:00") }

// Percent returns a cell for part as a percentage of whole, empty if that is 0.
func Percent(part, whole int) string {
	if whole == 0 {
		return ""
	}
	return Float(100 * float64(part) / float64(whole))
}
