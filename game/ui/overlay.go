package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// An overlay is the card over the field, and what it was made from. Laying one
// out takes a millisecond or more, so it is done only when those change.
type overlay struct {
	card    card
	state   overlayState
	members []wire.Member
}

type overlayState struct {
	made, help  bool
	paused      bool
	maySkip     bool
	phase       client.Phase
	tuning      wire.Tune
	best        target
	secondsLeft int // to reconnect in
}

func (p *play) card(scene *client.Scene) card {
	o, state := &p.overlay, overlayState{made: true, help: p.help, phase: scene.Phase, best: p.best}
	state.paused, state.maySkip = p.paused() && !p.pause.skip, p.maySkip(scene) && !p.paused()
	state.tuning, _ = p.client.Tuning()
	state.secondsLeft = int((scene.Reconnecting + time.Second - 1) / time.Second)
	if state == o.state && slices.Equal(o.members, scene.Room.Members) {
		return o.card
	}
	*o = overlay{state: state, members: slices.Clone(scene.Room.Members)}
	switch {
	case scene.Reconnecting > 0:
		o.card = newCard(panel("CONNECTION LOST", fmt.Sprintf("Reconnecting. Your place is kept for %2d s", state.secondsLeft), "", hints("q", "give up")))
	case p.help:
		o.card = newCard(p.helpPanel())
	case state.paused:
		o.card = newCard(pausePanel())
	case state.maySkip:
		o.card = skipCard()
	case scene.Phase == client.Connecting:
		o.card = newCard(panel("JOINING", hints("q", "give up")))
	case scene.Phase == client.Waiting:
		o.card = newCard(p.waitingPanel(scene))
	case scene.Phase == client.Over && !p.options.Once:
		o.card = newCard(p.gameOver(scene).panel())
	}
	return o.card
}

func (p *play) waitingPanel(scene *client.Scene) string {
	var lines []string
	for _, m := range scene.Room.Members {
		state := dim.Render("not ready")
		if m.Ready {
			state = "ready"
		}
		name := view.Label(m.Name, m.Bot)
		if m.Seat == scene.You {
			name += " (you)"
		}
		lines = append(lines, seatStyle(m.Seat).Render(fmt.Sprintf("%d %s", m.Seat+1, pad(name, nameColumn)))+state)
	}
	switch empty := scene.Room.Seats - len(scene.Room.Members); {
	case empty == 1:
		lines = append(lines, dim.Render("· an empty seat"))
	case empty > 1:
		lines = append(lines, dim.Render(fmt.Sprintf("· %d empty seats", empty)))
	}
	title, keys := "WAITING ROOM", readiness(scene, "ready")
	if room := p.options.Client.Room; room != "" {
		title += ": " + room
	}
	if p.options.addBot != nil {
		keys += "   " + hints("b", "add a bot")
	}
	return panel(title, append(lines, "", keys)...)
}

// ready reports whether the player has asked for the next match. A watcher need not.
func ready(scene *client.Scene) bool {
	return !slices.ContainsFunc(scene.Room.Members, func(m wire.Member) bool { return m.Seat == scene.You && !m.Ready })
}

// readiness returns the key that asks for a match, or whom the match waits for.
// Other keys come after it.
func readiness(scene *client.Scene, ask string, others ...string) string {
	rest := hints(append(others, "q", "quit")...)
	if !ready(scene) {
		return hints("Enter", ask) + "   " + rest
	}
	return "Waiting for the others   " + rest
}

// verdict names the winner, if there was a contest.
func verdict(r game.Result, you game.Seat) string {
	if len(r.Players) < 2 {
		return ""
	}
	best, shared := r.Players[0], false
	for _, p := range r.Players[1:] {
		if order := r.Compare(p, best); order <= 0 {
			best, shared = p, order == 0
		}
	}
	switch {
	case shared:
		return ": a draw"
	case best.Seat == you && !best.Left:
		return ": you win!"
	}
	return ": " + view.Label(best.Name, best.Bot) + " wins"
}
