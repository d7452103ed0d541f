package ui

import (
	"cmp"
	"fmt"

	"github.com/charmbracelet/lipgloss"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/view"
)

var (
	paper = engine.RGB(0x10101c)

	plain    = term.NewStyle()
	dim      = plain.Foreground(lipgloss.Color("#9a9ab0"))
	accent   = plain.Foreground(lipgloss.Color("#ffd23c")).Bold(true)
	warning  = plain.Foreground(lipgloss.Color("#ff6a6a"))
	selected = accent.Reverse(true)
	frame    = plain.Border(lipgloss.RoundedBorder()).BorderForeground(lipgloss.Color("#7c6cd0")).Padding(0, 2)
)

func seatStyle(seat game.Seat) lipgloss.Style {
	r, g, b := view.SeatColour(seat).Channels()
	return plain.Foreground(lipgloss.Color(fmt.Sprintf("#%02x%02x%02x", r, g, b)))
}

// panel returns lines in a frame, under a title.
func panel(title string, lines ...string) string {
	body := lipgloss.JoinVertical(lipgloss.Left, lines...)
	return frame.Render(lipgloss.JoinVertical(lipgloss.Center, accent.Render(title), "", body))
}

// pad fills text out to a width in cells.
func pad(text string, width int) string { return lipgloss.PlaceHorizontal(width, lipgloss.Left, text) }

// hints returns a line of keys, each followed by what it does.
func hints(pairs ...string) (line string) {
	for i := 0; i < len(pairs); i += 2 {
		if i > 0 {
			line += "   "
		}
		line += accent.Render(pairs[i]) + " " + dim.Render(pairs[i+1])
	}
	return line
}

// A card is a panel turned into cells once, to be laid over any number of frames.
type card struct {
	cells *engine.Canvas
	top   int // its first row, or 0 for the middle of the window
}

func newCard(panel string) card {
	width, height := lipgloss.Size(panel)
	cells := engine.NewCanvas(width, height)
	cells.Fill(0, 0, width, height, paper)
	term.DrawStyled(cells, 0, 0, panel)
	return card{cells: cells}
}

// draw puts the card, if there is one, on c.
func (k card) draw(c *engine.Canvas) {
	if k.cells == nil {
		return
	}
	width, height := k.cells.Size()
	cols, rows := c.Size()
	left, top := max(cols-width, 0)/2, cmp.Or(k.top, max(rows-height, 0)/2)
	c.Fill(left, top, width, height, paper)
	for y := range height {
		for x, g := range k.cells.Row(y) {
			c.Text(left+x, top+y, g.Text, g.Pen)
		}
	}
}
