package ui

import (
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/internal/typed"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/view/split"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

var steering = map[string]engine.Key{
	"up": engine.KeyUp, "down": engine.KeyDown, "left": engine.KeyLeft, "right": engine.KeyRight,
	"w": engine.KeyUp, "s": engine.KeyDown, "a": engine.KeyLeft, "d": engine.KeyRight,
}

// keyName returns a key's name, whether or not Caps Lock or a full-width input
// method is on. A paste has the name of no key.
func keyName(key tea.KeyMsg) string { return typed.Fold(key.String()) }

// A quitKey tells a q that is pressed from one in a paste that came as keys.
type quitKey struct {
	quiet   time.Duration // when there will have been a lull
	pressed bool
}

func (q *quitKey) note(now time.Duration, key string) {
	q.pressed, q.quiet = key == "q" && (q.pressed || now >= q.quiet), now+shortLull
}

func (q *quitKey) due(now time.Duration) bool { return q.pressed && now >= q.quiet }

func (p *play) press(key string) {
	if p.options.Blind && p.client.Phase() == client.Playing { // leaving would spoil a study's round
		p.quit.note(p.now(), key)
		if key == "q" {
			return
		}
	}
	if key != "q" && !view.Fits(p.canvas) {
		return
	}
	if way, ok := steering[key]; ok && !p.paused() {
		p.pointer.steered = true
		p.client.Press(way)
		return
	}
	switch key {
	case "q":
		p.leaving = true
	case "?":
		p.help, p.pause.skip = !p.help, false
	case "p", " ":
		p.pause.asked, p.pause.skip = !p.paused(), false
		p.help = p.help && !p.paused()
	case "esc":
		p.help, p.pause.asked, p.pause.skip = false, false, false
	case split.Key:
		p.toggleSplit()
	case replayKey:
		p.wantsReplay = p.offersReplay() && p.client.Phase() == client.Over
	case "b":
		if p.options.addBot != nil {
			p.options.addBot.ask()
		}
	case "enter", "r":
		if phase := p.client.Phase(); phase == client.Waiting || phase == client.Over {
			p.client.Ready()
		} else if key == "enter" && p.maySkip(p.client.Scene(p.now())) {
			p.pause.asked, p.pause.skip, p.help = true, true, false
		}
	default:
		if !p.options.Blind {
			p.inspect(key)
		}
	}
}

// inspect handles the keys that show the netcode, or change it.
func (p *play) inspect(key string) {
	switch key {
	case "l":
		p.lagometer = !p.lagometer
	case "g":
		p.ghosts = !p.ghosts
		p.client.ShowGhosts(p.ghosts)
		p.say("Ghosts off")
		if p.ghosts {
			p.say("Ghosts: where the server has the fruit, and your sword (o)")
		}
	case "]", "+", "=":
		p.tune(func(t *wire.Tune) string { return changeLatency(t, 1) })
	case "[", "-":
		p.tune(func(t *wire.Tune) string { return changeLatency(t, -1) })
	}
	for _, tech := range netcode.Techniques() {
		if key == tech.Key {
			p.tune(func(t *wire.Tune) string { return toggle(t, tech.Set, tech.About) })
		}
	}
}

func (p *play) tune(change func(*wire.Tune) (notice string)) {
	t, allowed := p.client.Tuning()
	if !allowed {
		p.say("The latency and the techniques are not yours to change here")
		return
	}
	p.say(change(&t))
	p.client.Tune(t)
}

func changeLatency(t *wire.Tune, by int) string {
	t.Link.Latency = notch(latencies, t.Link.Latency, by)
	return fmt.Sprintf("Added latency: %v", game.Millis(t.Link.Latency))
}

func toggle(t *wire.Tune, technique netcode.Set, about string) string {
	t.Netcode = t.Netcode.Toggle(technique)
	switch {
	case netcode.Built()&technique == 0:
		return fmt.Sprintf("%v is not in this build", technique)
	case (t.Netcode &^ technique).Has(technique):
		return fmt.Sprintf("%v is part of fair", technique)
	case t.Netcode.Has(technique):
		return fmt.Sprintf("%v on: %s", technique, about)
	}
	return fmt.Sprintf("%v off", technique)
}

func (p *play) say(notice string) { p.notice, p.noticeEnds = notice, p.now()+2500*time.Millisecond }

// helpPanel lists the keys that this player can use.
func (p *play) helpPanel() string {
	row := func(keys, does string) string { return accent.Render(pad(keys, 6)) + does }
	lines := []string{row("mouse", "move through fruit to slice it; arrows and WASD steer")}
	if !p.options.Blind {
		lagometer := row("l", "lagometer")
		if p.options.own != nil { // on one line, since the list only just fits in 24
			lagometer += "    " + accent.Render(split.Key) + "  side by side with the server"
		}
		lines = append(lines, lagometer, row("g", "ghosts of where the server has things"))
	}
	if p.options.addBot != nil {
		lines = append(lines, row("b", "add a bot"))
	}
	if t, allowed := p.client.Tuning(); allowed && !p.options.Blind {
		lines = append(lines, row("[ ]", fmt.Sprintf("less or more latency (now %v)", game.Millis(t.Link.Latency))))
		for _, tech := range netcode.Techniques() {
			lines = append(lines, accent.Render(tech.Key)+" "+checkbox(t.Netcode, tech.Set)+" "+pad(tech.Set.String(), 15)+dim.Render(tech.About))
		}
	}
	if p.session.SSHRoundTrip != nil && !p.options.HidePing {
		lines = append(lines, "SSH, under the ping, is real lag. No technique can hide it.")
	}
	title, keys := "KEYS", hints("?", "close", "q", "quit")
	if p.paused() {
		title, keys = "KEYS (the match is paused)", hints("?", "close", "p", "pause or go on", "q", "quit")
	}
	return panel(title, append(lines, "", keys)...)
}
