package engine

import (
	"slices"
	"testing"
)

func newTestWorld() *World { return NewWorld(Box{Max: V(20, 10)}, 0) }

func TestSolidness(t *testing.T) {
	for solidness, want := range map[Solidness]struct {
		events int
		end    Vec
	}{Spectral: {0, V(10, 5)}, Soft: {2, V(10, 5)}, Hard: {2, V(0, 5)}} {
		w, events := newTestWorld(), 0
		wall := w.Insert(&Object{Path: Trajectory{Pos: V(5, 5)}, Size: V(1, 1), Solidness: solidness})
		ball := w.Insert(&Object{Path: Trajectory{Pos: V(0, 5), Vel: V(10, 0)}, Solidness: Soft})
		for _, o := range []*Object{wall, ball} {
			w.OnCollision.Register(o, func(e CollisionEvent) {
				if e.Mover == ball && e.Hit == wall {
					events++
				}
			})
		}
		w.Step()
		if end := ball.Path.At(w.Tick()); events != want.events || end != want.end {
			t.Errorf("solidness %d: %d events and the ball at %v, want %v", solidness, events, end, want)
		}
	}
}

func TestOutIsSentOnceAndOnlyOnLeaving(t *testing.T) {
	w := newTestWorld()
	o := w.Insert(&Object{Path: Trajectory{Pos: V(-10, 5), Vel: V(4, 0)}, Size: V(2, 2)})
	var out []Tick
	w.OnOut.Register(o, func(e OutEvent) { out = append(out, e.Tick) })
	for range 20 {
		w.Step()
	}
	if !slices.Equal(out, []Tick{8}) {
		t.Errorf("out at ticks %v, want 8 only", out)
	}
}

func TestDeletionIsDeferredButSilencesAtOnce(t *testing.T) {
	w := newTestWorld()
	first, second := w.Insert(&Object{}), w.Insert(&Object{})
	w.OnStep.Register(first, func(StepEvent) { w.MarkForDelete(second) })
	w.OnStep.Register(second, func(StepEvent) { t.Error("a deleted object got an event") })
	w.Step()
	if len(w.objects) != 1 || len(w.OnStep.handlers) != 1 || !second.Deleted() {
		t.Errorf("%d objects and %d handlers are left, want 1 of each", len(w.objects), len(w.OnStep.handlers))
	}
}

func TestEventsGoToTheInterestedInOrder(t *testing.T) {
	w := newTestWorld()
	var got []int
	for id := range 3 {
		o := w.Insert(&Object{ID: id})
		if id != 1 {
			w.OnMouse.Register(o, func(MouseEvent) { got = append(got, o.ID) })
		}
	}
	w.OnKeyboard.Send(KeyboardEvent{})
	w.OnMouse.Send(MouseEvent{})
	if !slices.Equal(got, []int{0, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestSweepAsksAboutAnyTick(t *testing.T) {
	w := newTestWorld()
	w.Insert(&Object{Path: Trajectory{Pos: V(0, 5), Vel: V(1, 0)}, Size: V(2, 2), Solidness: Soft})
	count := func(path Segment, tick Tick) int { return len(slices.Collect(w.Sweep(path, tick))) }
	cut, still := Segment{V(10, 0), V(10, 9)}, Segment{V(10, 5), V(10, 5)}
	if now, later, unmoved := count(cut, 0), count(cut, 10), count(still, 10); now != 0 || later != 1 || unmoved != 0 {
		t.Errorf("hits now, later and without moving: %d, %d, %d", now, later, unmoved)
	}
}
