package split

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A look is how the messages in one state are drawn. Each differs in shape too,
// for displays and eyes without colour.
type look struct {
	marks, ascii  string // going right, and going left
	colour        engine.Colour
	word, meaning string
}

var looks = [...]look{
	tap.Repeated:   {"••", "..", engine.RGB(0x8888b0), "repeat", "repeated, in case of a loss"},
	tap.Travelling: {"►◄", "><", white, "", ""},
	tap.Held:       {"○○", "oo", engine.RGB(0xb9a0ff), "held", "held back on purpose"},
	tap.Stuck:      {"■■", "##", engine.RGB(0xffb02e), "stuck", "stuck behind an earlier message"},
	tap.Resent:     {"»«", "}{", engine.RGB(0x5fff5f), "resent", "sent again"},
	tap.Lost:       {"XX", "XX", engine.RGB(0xff4d4d), "lost", "lost"},
}

func (l look) mark(display engine.Display, rightward bool) string {
	marks := []rune(l.marks)
	if display.ASCII {
		marks = []rune(l.ascii)
	}
	if rightward {
		return string(marks[0])
	}
	return string(marks[1])
}

// A lane is one row of a link. Messages are sorted into lanes only so that the
// rare ones can be read: all those of one direction share one queue.
type lane struct {
	up    bool
	name  string // of the steady stream, in the first lane of a direction
	about string
	kinds []wire.Kind // nil for all that the lanes before it leave
}

var lanes = [...]lane{
	{true, "sample", "where the hand is", []wire.Kind{wire.KindSample}},
	{true, "", "timing, and requests", nil},
	{false, "snapshot", "the tick, and the other swords", []wire.Kind{wire.KindSnapshot}},
	{false, "", "your own sword, and which samples are judged", []wire.Kind{wire.KindEcho, wire.KindAck, wire.KindKnock}},
	{false, "", "timing", []wire.Kind{wire.KindPong, wire.KindProbe, wire.KindSynced, wire.KindDelay}},
	{false, "", "fruit, verdicts and scores", nil},
}

func laneOf(m tap.Message) int {
	return slices.IndexFunc(lanes[:], func(l lane) bool { return l.up == m.Up && (l.kinds == nil || slices.Contains(l.kinds, m.Kind)) })
}

// minLinkRows holds a heading for each direction, and the lanes.
const minLinkRows = 2 + len(lanes)

// wordyWidth is what a link needs to say what each lane is for.
const wordyWidth = 48

// A link is the space between a player, who is at its left unless it is mirrored, and the server.
type link struct {
	rect
	mirrored bool
}

func (l link) draw(c *engine.Canvas, p tap.Player) {
	colour := view.SeatColour(p.Seat)
	playerEnd, serverEnd := l.x, l.x+l.width-1
	if l.mirrored {
		playerEnd, serverEnd = serverEnd, playerEnd
	}
	for y := l.y; y < l.y+l.height; y++ {
		c.Text(playerEnd, y, "┃", engine.Pen{Fg: colour})
		c.Text(serverEnd, y, "┃", engine.Pen{Fg: white})
	}

	// With more rows, a lane gains one for tags below it, and then one for its purpose above.
	pitch := min(max((l.height-3)/len(lanes), 1), 3)
	if l.width < wordyWidth {
		pitch = min(pitch, 2)
	}
	spare := max(l.height-3-pitch*len(lanes), 0)
	x, y, width := l.x+1, l.y+spare/3, l.width-2
	if l.height > minLinkRows {
		title := ansi.Truncate(describe(p.Link, width-2), width, "…")
		c.Text(x+(width-engine.TextWidth(title))/2, y, title, engine.Pen{Fg: colour, Bold: true})
		y++
	}

	var byLane [len(lanes)][]tap.Message
	for _, m := range p.Messages {
		byLane[laneOf(m)] = append(byLane[laneOf(m)], m)
	}
	for i, lane := range lanes {
		r := rail{x: x, width: width, rightward: lane.up != l.mirrored, colour: white, tags: pitch > 1, named: lane.name != ""}
		if lane.up {
			r.colour = colour
		}
		if lane.name != "" {
			y += spare / 3
			if !lane.up && spare%3 > 0 {
				y++
			}
			r.y = y
			r.drawHeading(c, lane, p, pitch == 3)
			y++
		}
		if pitch == 3 {
			c.Text(x+1, y, ansi.Truncate(strings.TrimPrefix(lane.name+": "+lane.about, ": "), width-2, "…"), engine.Pen{Fg: grey})
		}
		r.y = y + pitch/3
		r.draw(c, byLane[i])
		y += pitch
	}
}

// describe names a link, in more words if there is room for them.
func describe(l netmgr.Link, room int) string {
	name, latency := strings.ToUpper(l.Transport.String()), game.Millis(l.Latency).String()
	short, long := name+" "+latency, name+", round trip "+latency
	if l.Trace.Len() > 0 {
		short, long = short+" +trace", long+" and a trace"
	}
	if l.Jitter > 0 {
		long += fmt.Sprint(", jitter ", game.Millis(l.Jitter))
	}
	if l.Loss > 0 {
		loss := l.Loss.String() + " loss"
		short, long = short+" "+loss, long+", "+loss
	}
	if len(long) > room {
		return short
	}
	return long
}

func usesUDP(m *tap.Moment) bool {
	return slices.ContainsFunc(m.Players, func(p tap.Player) bool { return p.Link.Transport == netmgr.UDP })
}
