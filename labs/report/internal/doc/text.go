package doc

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/labs/internal/columns"
)

const terminalWidth = 80

// Text returns the document's title, notice, items, small print and tables, for
// a terminal.
func (d Document) Text() string {
	parts := []string{d.Title, d.Notice}
	for _, b := range d.Blocks {
		parts = append(parts, b.Item, b.Small)
		if b.Table != nil {
			parts = append(parts, b.Table.text())
		}
	}
	var text strings.Builder
	for _, part := range parts {
		if part != "" && !strings.Contains(part, "\n") { // a table's lines stay whole
			part = wrap(part)
		}
		if part != "" {
			fmt.Fprintf(&text, "%s\n\n", part)
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// wrap breaks lines only at spaces. ansi.Wrap would also break a flag at its hyphens.
func wrap(text string) string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+" "+word) <= terminalWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

func (t *Table) text() string {
	lines := columns.Align(append([][]string{t.Header}, t.Rows...), t.WordColumns, "  ")
	return wrap(t.Caption) + "\n  " + strings.Join(lines, "\n  ")
}
