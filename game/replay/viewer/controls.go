package viewer

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/internal/typed"
	"github.com/fruitninjas/fruitninjas/game/view/split"
)

var speeds = [...]game.Percent{10, 25, 50, 100, 200, 400, 800}

const (
	normalSpeed = 3 // an index into speeds
	seekStep    = 5 * time.Second
)

var keys = [...][2]string{
	{"space", "pause or play"},
	{", .", "step a tick back or on"},
	{"left right", "seek 5 seconds; or click the bar"},
	{"home end", "go to the start or the end"},
	{"down up", "slower or faster"},
	{"v", "next view; or its number, from 0"},
	{split.Key, "side by side, with the messages in flight"},
	{"g", "ghosts of where the server has things"},
	{"m", "the next miss, and its reason"},
	{"?", "close this"},
	{"q", "quit"},
}

func (v *viewer) press(key string) {
	key = typed.Fold(key)
	if v.hidden && key != "q" {
		return
	}
	if v.clip != nil && v.pressInClip(key) {
		return
	}
	switch key {
	case " ":
		v.paused = !v.paused
		if !v.paused && v.at == v.film.Length() {
			v.seek(0)
		}
	case ".":
		v.paused, v.at = true, min((engine.TicksIn(v.at)+1).Duration(), v.film.Length())
	case ",":
		v.paused = true
		v.seek(engine.TicksIn(v.at - 1).Duration())
	case "right":
		v.seek(v.at + seekStep)
	case "left":
		v.seek(v.at - seekStep)
	case "home":
		v.seek(0)
	case "end":
		v.seek(v.film.Length())
	case "up", "+", "=":
		v.speed = min(v.speed+1, len(speeds)-1)
	case "down", "-":
		v.speed = max(v.speed-1, 0)
	case "v", "tab":
		v.choose((v.view + 1) % len(v.views))
	case "0", "1", "2", "3", "4", "5", "6", "7", "8":
		v.choose(int(key[0] - '0'))
	case "r":
		v.approachStop()
	case "m":
		v.nextMiss()
	case "n":
		v.noteHidden = !v.noteHidden
	case split.Key:
		v.toggleSplit()
	case "g":
		v.ghosts = !v.ghosts
	case "?":
		v.help = !v.help
	case "esc":
		v.help = false
	case "q":
		v.leaving = true
	}
}

func (v *viewer) choose(view int) {
	if view < len(v.views) {
		v.view, v.picture = view, nil
	}
}

var (
	paper  = engine.RGB(0x10101c)
	plain  = engine.Pen{Fg: engine.RGB(0xf0f0f0), Bg: paper}
	dim    = engine.Pen{Fg: engine.RGB(0x9a9ab0), Bg: paper}
	accent = engine.Pen{Fg: engine.RGB(0xffd23c), Bg: paper, Bold: true}
)

// A track is the cells of the seek bar.
type track struct{ x, y, width int }

func (t track) timeAt(x, y int, length time.Duration) (time.Duration, bool) {
	if y != t.y || x < t.x || x >= t.x+t.width {
		return 0, false
	}
	return length * time.Duration(x-t.x) / time.Duration(max(t.width-1, 1)), true
}

// drawBar draws the controls' state just above the scores.
func (v *viewer) drawBar(c *engine.Canvas, scene *client.Scene) {
	const scoresPerRow = 4
	width, height := c.Size()
	y := height - 2 - (len(scene.Players)-1)/scoresPerRow
	if v.split {
		y = height - 1
	}
	c.Fill(0, y, width, 1, paper)

	state := fmt.Sprintf("Play %gx", float64(speeds[v.speed])/100)
	if v.paused {
		state = "Paused"
	}
	x := c.Text(1, y, fmt.Sprintf("%-11s", state), accent)
	x = c.Text(x, y, clock(v.at)+"/"+clock(v.film.Length())+" ", plain)

	// Room is kept for the longest name, so that the bar stays put.
	longest := 0
	for _, name := range v.views {
		longest = max(longest, engine.TextWidth(name))
	}
	labels := fmt.Sprintf(" tick %-5d View: ", scene.Tick)
	v.track = track{x, y, max(width-x-len(labels)-longest-1, 1)}
	played, ahead := "━", "─"
	if c.Display.ASCII {
		played, ahead = "=", "-"
	}
	done := int(time.Duration(v.track.width) * v.at / max(v.film.Length(), 1))
	x = c.Text(x, y, strings.Repeat(played, done), accent)
	x = c.Text(x, y, strings.Repeat(ahead, v.track.width-done), dim)
	c.Text(c.Text(x, y, labels, dim), y, v.views[v.view], accent)
}

func (v *viewer) noteLines(c *engine.Canvas) []string {
	const maxLines = 8
	width, _ := c.Size()
	lines := strings.Split(ansi.Wrap(v.stop.Note, width-2, ""), "\n")
	return lines[:min(len(lines), maxLines)]
}

// drawNote draws the Stop's note just above the bar.
func (v *viewer) drawNote(c *engine.Canvas) {
	width, _ := c.Size()
	lines := v.noteLines(c)
	top := v.track.y - len(lines) - 1
	c.Fill(0, top, width, len(lines)+1, paper)
	for i, line := range lines {
		c.Text(1, top+i, line, plain)
	}
	keys := "r see it again   , . step   n hide this note   space play on   q quit"
	if v.clip != nil {
		keys = clipKeys
	}
	c.Text(1, v.track.y-1, keys, dim)
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}

func drawHelp(c *engine.Canvas) {
	const inside, keyColumn = 56, 13
	width, height := c.Size()
	x, y := (width-inside)/2-1, (height-len(keys))/2-1
	edge := engine.Pen{Fg: engine.RGB(0x7c6cd0), Bg: paper}
	c.Text(x, y, "╭"+strings.Repeat("─", inside)+"╮", edge)
	c.Text(x+inside/2-2, y, " KEYS ", accent)
	for _, key := range keys {
		y++
		c.Text(x, y, "│"+strings.Repeat(" ", inside)+"│", edge)
		c.Text(x+3, y, key[0], accent)
		c.Text(x+3+keyColumn, y, key[1], plain)
	}
	c.Text(x, y+1, "╰"+strings.Repeat("─", inside)+"╯", edge)
}
