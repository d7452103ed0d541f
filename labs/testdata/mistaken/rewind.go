package rewind

import (
	"os"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

var mistake = os.Getenv("MISTAKE")

const (
	Tolerance             = 200 * time.Millisecond
	Grace     engine.Tick = 15
)

type Referee struct {
	answers []engine.Tick
	late    engine.Tick // samples in a row
}

func (r *Referee) Tick(claim, now engine.Tick, lag time.Duration, limit engine.Tick) engine.Tick {
	estimate := now - engine.TicksIn(lag)
	late := estimate-claim > engine.TicksIn(Tolerance)
	if late {
		r.late++
	} else if mistake != "rewind/unforgiving" {
		r.late = 0
	}
	if r.answers == nil && mistake == "rewind/from-zero" {
		r.answers = []engine.Tick{0}
	}
	switch {
	case mistake == "rewind/trusting":
	case late && r.late > Grace, late && mistake == "rewind/no-grace", mistake == "rewind/estimate":
		claim = estimate
	}
	if mistake != "rewind/no-limit" {
		claim = max(claim, now-limit)
	}
	if mistake != "rewind/future" {
		claim = min(claim, now)
	}
	if len(r.answers) > 0 && mistake != "rewind/backwards" {
		claim = max(claim, r.answers[0])
	}
	r.answers = []engine.Tick{claim}
	return claim
}
