package doc

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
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

func wrap(text string) string { return ansi.Wrap(text, terminalWidth, "") }

func (t *Table) text() string {
	rows := append([][]string{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	lines := []string{wrap(t.Caption)}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if gap := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)); i < t.WordColumns {
				line += "  " + cell + gap
			} else {
				line += "  " + gap + cell
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}
