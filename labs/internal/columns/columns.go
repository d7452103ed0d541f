// Package columns lines up a table for a terminal.
package columns

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Align returns a line for each row, with a gap between its cells. The first
// labels columns go to the left, and the rest to the right. It pads by the width
// on screen, which text/tabwriter does not know.
func Align(rows [][]string, labels int, gap string) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if pad := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); i < labels {
				cells[i] = cell + pad
			} else {
				cells[i] = pad + cell
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(cells, gap), " "))
	}
	return lines
}
