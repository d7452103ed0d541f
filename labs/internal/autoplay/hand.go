// Package autoplay moves the pointer for the client of the protocol lab.
package autoplay

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/protocol"
)

// A Hand points at fruit. The zero value is in the top left corner.
type Hand struct{ at engine.Vec }

// Aim returns where to point: at the oldest fruit that the client sees on the
// field and that anyone may slice. It makes no allowance for latency.
func (h *Hand) Aim(now time.Duration, client *protocol.Client) engine.Vec {
	tick, _ := client.Tick(now)
	var target game.FruitID
	for _, f := range client.Fruit() {
		at := f.Path.At(tick)
		onField := at.X >= 0 && at.Y >= 0 && at.X < game.Field().Max.X && at.Y < game.Field().Max.Y
		if onField && f.Shared() && tick >= f.Path.Start && (target == 0 || f.ID < target) {
			target, h.at = f.ID, at
		}
	}
	return h.at
}
