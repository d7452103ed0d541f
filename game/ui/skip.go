package ui

import (
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// A player who is out of a survival match need not watch the bots. The match is
// paused, and the rest of it is played in virtual time. So it ends just as a match
// ends in real time, and its records and its replay are whole.

// skipPerFrame is how much of the match is played between two frames.
const skipPerFrame = time.Second

// maySkip reports whether the player is out, and has only bots to wait for. A single
// bot has won already.
func (p *play) maySkip(scene *client.Scene) bool {
	otherPerson := func(m wire.Member) bool { return !m.Bot && m.Seat != scene.You }
	return scene.Phase == client.Playing && scene.Out(scene.You) && p.mayPause() &&
		len(scene.Room.Members) > 2 && !slices.ContainsFunc(scene.Room.Members, otherPerson)
}

// skipAhead plays one frame's worth of a paused match. It reports false if the pause has ended.
func (p *play) skipAhead() bool {
	for until := p.now() + skipPerFrame; p.now() < until && p.client.Phase() == client.Playing; {
		if !p.options.room.Step(p.start + min(p.client.Deadline(), until)) {
			return false
		}
		p.client.Update(p.now())
	}
	return true
}

// skipCard lies near the top, so that the player can still watch the field.
func skipCard() card {
	k := newCard(" " + hints("Enter", "skip to the end") + " ")
	k.top = 4
	return k
}
