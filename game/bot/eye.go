package bot

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
)

// An eye remembers what has been on the screen, so that the hand can act on
// what was there a reaction time ago.
type eye struct {
	reaction time.Duration
	luck     luck
	sights   []*sight
}

// A sight is one fruit or bomb, as it has appeared.
type sight struct {
	id       game.FruitID
	kind     game.Kind
	reaction time.Duration
	noticed  time.Duration // when it first sinks in
	shown    time.Duration // when it was last on the screen
	gone     bool
	glimpses []glimpse // oldest first

	swings int
	swung  time.Duration
}

type glimpse struct {
	at  time.Duration
	pos engine.Vec
}

func (e *eye) look(now time.Duration, scene *client.Scene) {
	for _, f := range scene.Fruit {
		if f.Kind != game.Bomb && !f.OpenTo(scene.You) {
			continue
		}
		i := slices.IndexFunc(e.sights, func(s *sight) bool { return s.id == f.ID })
		if i < 0 {
			reaction := e.reaction + time.Duration(e.luck.normal(int64(e.reaction/6)))
			i, e.sights = len(e.sights), append(e.sights, &sight{
				id: f.ID, kind: f.Kind, reaction: reaction, noticed: now + reaction,
				glimpses: make([]glimpse, 0, memory),
			})
		}
		e.sights[i].see(now, f.Pos)
	}
	e.sights = slices.DeleteFunc(e.sights, func(s *sight) bool {
		s.gone = s.shown < now
		return s.forgotten(now)
	})
}

// memory is how many glimpses are kept: more than the slowest reaction needs.
const memory = 32

func (s *sight) see(now time.Duration, pos engine.Vec) {
	s.shown = now
	if n := len(s.glimpses); n > 0 && s.glimpses[n-1].pos == pos {
		return
	}
	if len(s.glimpses) == memory {
		s.glimpses = slices.Delete(s.glimpses, 0, memory/4)
	}
	s.glimpses = append(s.glimpses, glimpse{now, pos})
}

// forgotten reports whether its going has sunk in.
func (s *sight) forgotten(now time.Duration) bool { return s.gone && now > s.shown+s.reaction }

// expect returns where it should be on the screen by now, going by where it was
// a reaction time ago and how it was moving. People do allow for their own delay.
func (s *sight) expect(now time.Duration) engine.Vec {
	const baseline = 4 // glimpses over which speed is judged
	last := len(s.glimpses) - 1
	for last > 0 && s.glimpses[last].at > now-s.reaction {
		last--
	}
	from, to := s.glimpses[max(last-baseline, 0)], s.glimpses[last]
	if to.at-from.at < engine.Tick(1).Duration()/2 {
		return to.pos
	}
	return to.pos.Add(to.pos.Sub(from.pos).Scale(int64(min(now-to.at, time.Second)), int64(to.at-from.at)))
}

type luck struct{ rand *rand.Rand }

// normal returns a roughly normal number with mean 0. It adds three uniform
// ones, which needs no floats and keeps it within three deviations.
func (l luck) normal(deviation int64) int64 {
	var sum int64
	for range 3 {
		sum += l.rand.Int64N(2*deviation+1) - deviation
	}
	return sum
}
