//go:build no_fruit_prediction

package netcode

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

const builtFruit = false

// FruitPredictor stands in for the one that this build leaves out.
type FruitPredictor struct{}

// SetRoundTrip does nothing.
func (*FruitPredictor) SetRoundTrip(time.Duration) {}

// Position returns where the server last had o.
func (*FruitPredictor) Position(o *engine.Object, seen engine.Tick) engine.Vec {
	return o.Path.At(seen)
}
