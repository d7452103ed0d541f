// Package fruit here leads by the exact round trip, fraction of a tick included.
package fruit

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
)

type Predictor struct{ roundTrip time.Duration }

func (p *Predictor) SetRoundTrip(roundTrip time.Duration) { p.roundTrip = roundTrip }

func (p *Predictor) Position(o *engine.Object, seen engine.Tick) engine.Vec {
	if o.Type == game.SwordType {
		return o.Path.At(seen)
	}
	whole := engine.TicksIn(p.roundTrip)
	from, to := o.Path.At(seen+whole), o.Path.At(seen+whole+1)
	return from.Add(to.Sub(from).Scale(int64(p.roundTrip-whole.Duration()), int64(engine.Tick(1).Duration())))
}
