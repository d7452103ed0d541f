package ui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game/client"
)

// A pauseState is the player's side of a pause.
//
// A pause stops the room's clock, which the play loop shares. So a stamp that was
// sent before the pause, and is answered after it, still gives the true round trip.
type pauseState struct {
	asked   bool            // by its key. The list of keys asks for one too
	skip    bool            // the pause is for skipping to the end
	tried   bool            // the room has had the present request
	resumed <-chan struct{} // nil unless the match is paused
}

func (p *play) paused() bool { return p.pause.resumed != nil }

// mayPause reports whether the room is one to ask. It still refuses if others are in it.
func (p *play) mayPause() bool { return p.options.room != nil && !p.options.Blind }

// syncPause pauses or resumes the room, if the player's wish has changed.
func (p *play) syncPause() {
	playing := p.client.Phase() == client.Playing
	p.pause.asked = p.pause.asked && playing
	switch wanted := playing && (p.pause.asked || p.help); {
	case !wanted:
		p.resume()
	case !p.pause.tried && p.mayPause():
		p.pause.tried, p.pause.resumed = true, p.options.room.Pause()
	}
	if p.pause.asked && !p.paused() {
		switch {
		case p.pause.skip:
			p.say("You cannot skip while other people are in the room")
		case p.mayPause():
			p.say("There is no pause while other people are in the room")
		default:
			p.say("This match cannot be paused")
		}
		p.pause = pauseState{tried: p.help}
	}
}

func (p *play) resume() {
	if p.paused() {
		p.options.room.Resume()
	}
	p.pause = pauseState{}
}

// waitWhilePaused stands in for the play loop, whose alarms would never come.
func (p *play) waitWhilePaused(ctx context.Context, gap time.Duration, events <-chan tea.Msg) error {
	for p.syncPause(); p.paused() && !p.leaving; p.syncPause() {
		p.update(p.now()) // the keys that change the network still work
		p.draw(p.now())
		time.Sleep(gap)
		if p.pause.skip && len(events) == 0 && ctx.Err() == nil && p.skipAhead() {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.pause.resumed:
			p.pause, p.help = pauseState{}, false
			p.say("Somebody has come in, so the match goes on")
		case <-p.client.Wake():
		case msg, open := <-events:
			if !open {
				return term.ErrClosed
			}
			p.handle(msg)
			if !p.handleWaiting(events) {
				return term.ErrClosed
			}
		}
	}
	return nil
}

func pausePanel() string { return panel("PAUSED", hints("p", "go on", "?", "keys", "q", "quit")) }
