package interpolate

import (
	"os"
	"sort"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

var mistake = os.Getenv("MISTAKE")

const Delay = 100 * time.Millisecond

type Track struct {
	times  []time.Duration
	places []engine.Vec
}

func (t *Track) Add(at time.Duration, pos engine.Vec) {
	t.times, t.places = append(t.times, at), append(t.places, pos)
}

func (t *Track) At(now time.Duration) engine.Vec {
	if mistake != "interpolate/no-delay" {
		now -= Delay
	}
	i := sort.Search(len(t.times), func(i int) bool { return t.times[i] > now })
	if i == len(t.times) && i > 1 && mistake == "interpolate/extrapolates" {
		i--
	}
	if i == 0 || i == len(t.times) || mistake == "interpolate/no-blend" {
		return t.places[max(i-1, 0)]
	}
	span := t.times[i] - t.times[i-1]
	if mistake == "interpolate/even-spacing" {
		span = time.Second / 30
	}
	return t.places[i-1].Add(t.places[i].Sub(t.places[i-1]).Scale(int64(min(now-t.times[i-1], 10*span)), int64(span)))
}
