package engine

import (
	"math/rand/v2"
	"testing"
)

func TestCrosses(t *testing.T) {
	box := Box{V(10, 10), V(12, 12)}
	for name, c := range map[string]struct {
		path Segment
		want bool
	}{
		"right through":  {Segment{V(-500, 11), V(500, 11)}, true},
		"inside":         {Segment{V(11, 11), V(11, 11)}, true},
		"along an edge":  {Segment{V(0, 10), V(20, 10)}, true},
		"at a corner":    {Segment{V(8, 12), V(12, 8)}, true},
		"past a corner":  {Segment{V(8, 11), V(11, 8)}, false},
		"stopping short": {Segment{V(0, 11), V(9, 11)}, false},
	} {
		if got := box.Crosses(c.path); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestCrossesMissesNoPointOnTheWay(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	point := func() Vec { return V(random.IntN(30), random.IntN(30)) }
	for range 2000 {
		box, path := BoxAround(point(), V(5, 3)), Segment{point(), point()}
		for i := range int64(65) {
			p := path.From.Add(path.To.Sub(path.From).Scale(i, 64))
			if box.Clamp(p) == p && !box.Crosses(path) {
				t.Fatalf("%v is on %v and in %v", p, path, box)
			}
		}
	}
}

func TestTrajectoryRunsBothWays(t *testing.T) {
	path := Trajectory{Start: 10, Pos: V(5, 5), Vel: V(1, -4), Acc: V(0, 2)}
	for tick, want := range map[Tick]Vec{8: V(3, 17), 10: V(5, 5), 12: V(7, 1), 14: V(9, 5)} {
		if got := path.At(tick); got != want {
			t.Errorf("at tick %d: got %v, want %v", tick, got, want)
		}
	}
}

func TestWithLen(t *testing.T) {
	if got := V(3, -4).WithLen(10 * Cell); got != V(6, -8) {
		t.Errorf("got %v", got)
	}
	if got := (Vec{}).WithLen(Cell); got != (Vec{}) {
		t.Errorf("the zero vector became %v", got)
	}
}
