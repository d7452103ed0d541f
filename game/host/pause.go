package host

import (
	"sync"
	"time"

	"github.com/fruitninjas/fruitninjas/game/server"
)

// A pause stops the room's clock. The room, its bots and its links are all handed
// the time, so none of them needs to know: for them, no time passes.

// A clock is the real time, less the time spent paused, plus any that was skipped.
type clock struct {
	mu        sync.Mutex
	lost      time.Duration // in pauses that have ended
	stoppedAt time.Duration
	restarted chan struct{} // nil unless it is stopped
}

func (c *clock) read() (now time.Duration, stopped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restarted != nil {
		return c.stoppedAt, true
	}
	return Now() - c.lost, false
}

func (c *clock) stop() (restarted <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restarted == nil {
		c.stoppedAt, c.restarted = Now()-c.lost, make(chan struct{})
	}
	return c.restarted
}

func (c *clock) restart() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restarted != nil {
		close(c.restarted)
		c.lost, c.restarted = Now()-c.stoppedAt, nil
	}
}

// skipTo moves a stopped clock on. It reports false if the clock is running.
func (c *clock) skipTo(t time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.restarted != nil {
		c.stoppedAt = max(c.stoppedAt, t)
	}
	return c.restarted != nil
}

// Clock returns the room's time, which is Now until the room is first paused.
func (r *Room) Clock() time.Duration {
	now, _ := r.clock.read()
	return now
}

// Pause stops the match, if it has one player and nobody else but the room's own
// bots. That player's client must run on the room's Clock, so that it stops too.
//
// The channel closes when the match goes on: at Resume, when somebody else
// connects, or when the room closes. It is nil if the room cannot be paused.
func (r *Room) Pause() (resumed <-chan struct{}) {
	r.Do(func(room *server.Room) {
		players, visitors := room.Headcount()
		alone := players == 1 && visitors == 1 && r.port.Len() == 1+len(r.bots) && r.Clock() >= r.expected
		if alone && room.Status().Playing {
			resumed = r.clock.stop()
		}
	})
	return resumed
}

// Step plays a paused match on in virtual time. It moves the Clock to the room's next
// deadline, or to the player's if that comes first, and does what is due. The player
// must then update their client. It reports false if the match is not paused.
func (r *Room) Step(playersDeadline time.Duration) (stepped bool) {
	r.Do(func(*server.Room) {
		stepped = r.clock.skipTo(min(r.update(r.Clock()), playersDeadline))
		r.update(r.Clock())
	})
	return stepped
}

// Resume ends a pause, if there is one.
func (r *Room) Resume() { r.Do(func(*server.Room) { r.clock.restart() }) }
