package adaptivedelay

import (
	"os"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

var mistake = os.Getenv("MISTAKE")

type Ramp struct{ delay time.Duration }

func (r *Ramp) Step(config Config, target time.Duration, quiet engine.Tick) time.Duration {
	climb := engine.Tick((target-config.Base)/config.Rise.PerTick()) + 1
	if mistake == "time-delay/late" {
		climb = 0
	}
	goal := config.Base
	if quiet <= climb || mistake == "time-delay/always" {
		goal = target
	}
	switch {
	case mistake == "time-delay/jumps":
		r.delay = goal
	case r.delay < goal:
		r.delay = min(r.delay+config.Rise.PerTick(), goal)
	default:
		r.delay = max(r.delay-config.Fall.PerTick(), goal)
	}
	return r.delay
}
