package ui

import (
	"time"

	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/view/split"
)

// toggleSplit switches the side-by-side view, or says why there is none.
func (p *play) toggleSplit() {
	switch {
	case p.options.Blind:
		p.say("Side by side is off in a study: it would show the conditions")
	case p.options.own == nil:
		p.say("Side by side would give you an edge here. Use it in a solo match or a replay")
	default:
		p.setSplit(p.split == nil)
	}
}

func (p *play) setSplit(on bool) {
	if p.options.own == nil || p.options.Blind || on == (p.split != nil) {
		return
	}
	if on {
		p.split = split.New(p.now())
	} else {
		p.split, p.view = nil, view.New(p.now())
		p.options.own.StopLooking()
	}
	p.client.Sheathe() // the same cell is now another place, which is no stroke
}

// drawSplit draws the side-by-side view, or reports false if it is off or has no player yet.
func (p *play) drawSplit(now time.Duration, scene *client.Scene, effects []client.Effect, options view.Options) bool {
	if p.split == nil {
		return false
	}
	moment, ok := p.options.own.Look(scene.You, p.client.Held())
	if ok {
		moment.Players[0].Screen = tap.Screen{Scene: scene, Effects: effects}
		p.split.Draw(p.canvas, now, &moment, split.Options{Caption: options.Caption, Hint: options.Hint, Ghosts: p.ghosts})
	}
	return ok
}
