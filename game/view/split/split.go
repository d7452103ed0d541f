// Package split draws a match side by side: the players' screens, the server's
// world, and the messages on the links between them.
//
//	two players                        one player
//	┌ Ana ───────┐ ┌ Ben ───────┐      ┌ Ana ───────┐ ┌ Server ────┐
//	└────────────┘ └────────────┘      └────────────┘ └────────────┘
//	┃ ► ► ►┌ Server ────┐◄ ◄ ◄ ┃       ┃  ►    ►    ►    ►    ►    ┃
//	┃ ◄ ◄ ◄└────────────┘► ► ► ┃       ┃    ◄    ◄    ◄    ◄    ◄  ┃
package split

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/view"
)

// Key is the key that switches the view on and off, wherever there is one.
const Key = "x"

// maxFooter is the most rows that the smallest window can spare.
const maxFooter = 8

var (
	paper = engine.RGB(0x10101c)
	ink   = engine.RGB(0x000000)
	white = engine.RGB(0xf0f0f0)
	grey  = engine.RGB(0xa8a8c0)
	faint = engine.RGB(0x50506c)
)

// Options vary a frame.
type Options struct {
	Footer  int    // rows at the bottom that are left blank, for the caller to draw in
	Caption string // a line that takes the place of the legend
	Hint    string // a few words at the right of that line
	Ghosts  bool   // draw those that the players' scenes have
}

// A View draws one moment after another. After a jump in time, make a new one.
type View struct {
	server  pane
	players [2]pane
}

type rect struct{ x, y, width, height int }

// A pane is one screen, under its title.
type pane struct {
	rect
	picture *view.View
	canvas  engine.Canvas
}

// New returns a view whose animations start at now.
func New(now time.Duration) *View {
	v := new(View)
	for _, p := range []*pane{&v.server, &v.players[0], &v.players[1]} {
		p.picture = view.New(now)
	}
	return v
}

// Draw covers c with a moment. The animations follow now, so they pause when it does.
func (v *View) Draw(c *engine.Canvas, now time.Duration, m *tap.Moment, options Options) {
	width, height := c.Size()
	c.Fill(0, 0, width, height, paper)
	legend := max(height-min(max(options.Footer, 0), height-game.FieldHeight+maxFooter)-1, 0)
	links := v.layOut(width, legend, len(m.Players))

	v.server.draw(c, now, m.Server, false)
	v.server.drawTitle(c, "Server", white, serverStatus(m.Server.Scene), timeOf(m.Server.Scene, v.server.width))
	for i, p := range m.Players {
		pane := &v.players[i]
		pane.draw(c, now, p.Screen, options.Ghosts)
		pane.drawTitle(c, fmt.Sprint(p.Seat+1, " ", game.CleanText(p.Name)), view.SeatColour(p.Seat), playerStatus(p), techniquesOf(p.Scene))
		links[i].draw(c, p)
	}
	drawLegend(c, legend, m, options)
	if !view.Fits(c) {
		c.Fill(0, 0, width, height, 0)
		view.DrawTooSmall(c)
	}
}

// PointAt returns the place on the field that a cell shows, on the first player's
// screen. A cell outside that screen gives the nearest place on its edge.
func (v *View) PointAt(x, y int) engine.Vec {
	p := &v.players[0]
	width, height := p.canvas.Size()
	if width == 0 {
		return game.Field().Centre()
	}
	return p.canvas.PointAt(min(max(x-p.x, 0), width-1), min(max(y-p.y-1, 0), height-1))
}

// layOut places the panes in the top rows of a window, and returns the links.
func (v *View) layOut(width, rows, players int) [2]link {
	const gap = 2
	half := (width - gap) / 2
	// A screen is never much taller than the field's own shape.
	top := min(rows-max(rows*9/20, minLinkRows), 1+half*3/8)
	below := min(rows-top, top+minLinkRows)
	left, right := rect{0, 0, half, top}, rect{width - half, 0, half, top}
	v.players[0].rect = left
	if players < 2 {
		v.server.rect = right
		return [2]link{{rect: rect{0, top, width, below}}}
	}
	side := width * 8 / 25
	v.players[1].rect, v.server.rect = right, rect{side, top, width - 2*side, below}
	return [2]link{{rect: rect{0, top, side, below}}, {rect: rect{width - side, top, side, below}, mirrored: true}}
}

func (p *pane) draw(c *engine.Canvas, now time.Duration, screen tap.Screen, ghosts bool) {
	scene := *screen.Scene
	if !ghosts {
		scene.GhostFruit, scene.GhostSwords = nil, nil
	}
	p.canvas.Reset(max(p.width, 1), max(p.height-1, 1))
	p.canvas.Display = c.Display
	p.picture.DrawField(&p.canvas, now, &scene, screen.Effects)
	if note := absence(&scene); note != "" {
		p.canvas.Text((p.width-len(note))/2, (p.height-1)/2, note, engine.Pen{Fg: white, Bold: true})
	}
	if view.Fits(c) {
		for row := range p.height - 1 {
			copy(c.Row(p.y + 1 + row)[p.x:], p.canvas.Row(row))
		}
	}
}

// absence says why a field is empty.
func absence(scene *client.Scene) string {
	switch scene.Phase {
	case client.Connecting, client.Waiting:
		return "No match yet"
	case client.Over:
		return "Game over"
	case client.Closed:
		return "Has left"
	}
	return ""
}

// drawTitle writes a pane's top row. The detail gets what room is left.
func (p *pane) drawTitle(c *engine.Canvas, name string, colour engine.Colour, status, detail string) {
	bar := paper.Mix(colour, 1, 5)
	c.Fill(p.x, p.y, p.width, 1, bar)
	x := c.Text(p.x, p.y, " "+ansi.Truncate(name, p.width/2, "…")+" ", chip(colour))
	x = c.Text(x+1, p.y, ansi.Truncate(status, p.x+p.width-x-1, ""), engine.Pen{Fg: white, Bold: true})
	detail = ansi.Truncate(detail, p.x+p.width-x-3, "…")
	c.Text(p.x+p.width-1-engine.TextWidth(detail), p.y, detail, engine.Pen{Fg: white})
}

func serverStatus(scene *client.Scene) string {
	var scores []string
	for _, p := range scene.Players {
		scores = append(scores, fmt.Sprint(int(p.Points)))
	}
	return strings.Join(scores, " : ")
}

// timeOf returns the time that is left in the match, and the tick if the pane is wide.
func timeOf(scene *client.Scene, width int) string {
	left := scene.Rules.Length - min(max(scene.Tick, 0), scene.Rules.Length)
	seconds := (left + engine.TickRate - 1) / engine.TickRate
	clock := fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	if width < game.FieldWidth/2 {
		return clock
	}
	return fmt.Sprintf("tick %-5d %s", scene.Tick, clock)
}

func techniquesOf(scene *client.Scene) string {
	if scene.AddedDelay > 0 {
		return fmt.Sprintf("%v +%v", scene.Netcode, game.Millis(scene.AddedDelay.Round(time.Millisecond)))
	}
	return scene.Netcode.String()
}

func playerStatus(p tap.Player) string {
	for _, standing := range p.Scene.Players {
		if standing.Seat == p.Seat {
			return fmt.Sprint(int(standing.Points), " pts")
		}
	}
	return ""
}

// wideLegend is the width that has room for whole phrases.
const wideLegend = 180

func drawLegend(c *engine.Canvas, y int, m *tap.Moment, options Options) {
	width, _ := c.Size()
	x := 1
	if options.Caption != "" {
		x = c.Text(max(width-engine.TextWidth(options.Caption), 0)/2, y, options.Caption, engine.Pen{Fg: white, Bold: true})
	} else {
		for _, state := range []tap.State{tap.Lost, tap.Resent, tap.Stuck, tap.Held, tap.Repeated} {
			if state == tap.Repeated && !usesUDP(m) {
				continue
			}
			look := looks[state]
			words := look.word
			if width >= wideLegend {
				words = look.meaning
			}
			x = c.Text(x, y, look.mark(c.Display, true), engine.Pen{Fg: look.colour, Bold: true})
			x = c.Text(x+1, y, words, engine.Pen{Fg: grey}) + 2
		}
	}
	hint := options.Hint
	if m.Likeness && width >= wideLegend {
		hint = strings.TrimSpace("The players' screens and links are a likeness  " + hint)
	} else if m.Likeness {
		hint = strings.TrimSpace("players: a likeness  " + hint)
	}
	if at := width - 1 - engine.TextWidth(hint); at >= x {
		c.Text(at, y, hint, engine.Pen{Fg: grey})
	}
}

// chip returns a pen for dark text on a colour, which stands out without colour too.
func chip(colour engine.Colour) engine.Pen {
	return engine.Pen{Fg: colour, Bg: ink, Bold: true, Reverse: true}
}
