// Package delay holds messages back, as a slow network does.
//
// Sleeping before each send would stall the game and make delays add up. So
// each message is stamped with a deadline and queued, and whoever owns the
// queue asks it, whenever they like, for what has come due. Every socket has a
// Queue of its own for each direction.
package delay

import "time"

// A Queue releases items no earlier than its delay after they were pushed,
// all of them, and in the order that they were pushed. The zero value is an
// empty queue with no delay.
type Queue[T any] struct {
	delay   time.Duration
	waiting []entry[T] // oldest first
}

type entry[T any] struct {
	due  time.Duration
	item T
}

// SetDelay sets how long the items pushed from now on must wait. Those that
// are already waiting keep their deadlines.
func (q *Queue[T]) SetDelay(delay time.Duration) {
	q.delay = delay
}

// Push adds an item that was sent at the given time.
func (q *Queue[T]) Push(sent time.Duration, item T) {
	q.waiting = append(q.waiting, entry[T]{sent + q.delay, item})
}

// Release removes every item that may go at time now, and appends them to out.
func (q *Queue[T]) Release(now time.Duration, out []T) []T {
	// Only the front may go. An item that is due still waits for those ahead
	// of it, which is what keeps the order when the delay is lowered.
	n := 0
	for n < len(q.waiting) && q.waiting[n].due <= now {
		out = append(out, q.waiting[n].item)
		n++
	}
	if n > 0 {
		q.waiting = append(q.waiting[:0], q.waiting[n:]...)
	}
	return out
}

// Next returns the earliest time at which Release will have something, or
// false if the queue is empty.
func (q *Queue[T]) Next() (time.Duration, bool) {
	if len(q.waiting) == 0 {
		return 0, false
	}
	return q.waiting[0].due, true
}
