package netmgr

import (
	"errors"
	"io"
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/netmgr/delay"
)

// atOnce is a deadline that has always passed.
const atOnce time.Duration = math.MinInt64

// A socket is a Manager's state for one connection.
type socket struct {
	id      Socket
	conn    *Conn
	buffers *pool
	in, out lane
	partial []byte // bytes that are not yet a whole frame
	frames  []byte // scratch for one write
	heard   time.Duration
	traffic Traffic

	ended    error // why nothing more will be read
	reported bool  // the owner knows that it is over
	closed   bool  // nothing more will be sent
}

func (s *socket) send(now time.Duration, payload []byte) {
	switch {
	case s.closed:
	case len(payload) > MaxMessage:
		s.fail(ErrTooLarge)
	case s.out.full():
		s.fail(ErrBacklog)
	default:
		s.out.push(now, s.buffers.copy(payload))
	}
}

func (s *socket) fail(err error) {
	if s.closed = true; s.ended == nil {
		s.ended = err
	}
}

func (s *socket) poll(now, silence time.Duration, events []Event) []Event {
	if s.reported {
		return events
	}
	if s.readable() {
		s.read(now)
	} else if s.in.full() {
		s.heard = now // it is we who are not listening
	}
	if s.ended == nil && silence > 0 && now-s.heard >= silence {
		s.ended = ErrSilent
	}
	for _, payload := range s.in.release(now) {
		events = append(events, Event{Socket: s.id, Payload: payload})
	}
	// The end waits its turn behind the messages that came before it.
	if s.ended != nil && s.in.empty() {
		s.reported = true
		events = append(events, Event{Socket: s.id, Closed: s.ended})
	}
	return events
}

func (s *socket) readable() bool {
	return s.ended == nil && !s.in.full() && s.conn.in.news.Load()
}

func (s *socket) read(now time.Duration) {
	s.partial, s.ended = s.conn.in.take(s.partial)
	rest := s.partial
	for {
		payload, size, err := cutFrame(rest)
		if err != nil {
			s.ended = err
		}
		if size == 0 {
			break
		}
		// Only a whole message breaks the silence, or a trickle would do.
		s.heard = now
		s.traffic.Received += int64(size)
		s.in.push(now, s.buffers.copy(payload))
		rest = rest[size:]
	}
	s.partial = append(s.partial[:0], rest...)
	if len(rest) > 0 && errors.Is(s.ended, io.EOF) {
		s.ended = io.ErrUnexpectedEOF
	}
}

func (s *socket) flush(now time.Duration) {
	// The owner has had its chance of a last word. If broadcasts were still
	// taken, a delayed socket would never be empty, and so would never end.
	s.closed = s.closed || s.reported
	s.frames = s.frames[:0]
	for _, payload := range s.out.release(now) {
		s.frames = appendFrame(s.frames, payload)
		s.buffers.put(payload)
	}
	if len(s.frames) == 0 {
		return
	}
	s.traffic.Sent += int64(len(s.frames))
	if err := s.conn.write(s.frames); err != nil {
		s.fail(err)
		s.out = lane{} // what follows a gap in the stream must not be sent
	}
}

// finished reports whether there is nothing left to tell the owner or the peer.
// A peer that has only stopped sending still gets what is queued for it.
func (s *socket) finished() bool { return s.reported && s.out.empty() }

func (s *socket) deadline(silence time.Duration) time.Duration {
	deadline := s.out.next()
	switch {
	case s.finished():
		return atOnce
	case s.reported:
		return deadline
	case s.readable() || s.ended != nil && s.in.empty():
		return atOnce
	case s.ended == nil && silence > 0:
		deadline = min(deadline, s.heard+silence)
	}
	return min(deadline, s.in.next())
}

// A lane is one direction of a socket: a delay queue under some Conditions.
type lane struct {
	queue    delay.Queue[[]byte]
	shaper   shaper
	floor    time.Duration // from SetDelay
	load     int
	released [][]byte
}

// overhead is what a queued message costs beyond its bytes, so that a flood of
// empty messages is bounded too.
const overhead = 32

func (l *lane) setFloor(floor time.Duration) {
	l.floor = floor
	l.queue.SetDelay(l.floor + l.shaper.Delay)
}

func (l *lane) setConditions(c Conditions) {
	l.shaper = newShaper(c)
	l.queue.SetDelay(l.floor + l.shaper.Delay)
}

func (l *lane) push(now time.Duration, payload []byte) {
	l.load += len(payload) + overhead
	l.queue.Push(now+l.shaper.extra(), payload)
}

// release returns what is due, in a slice that the next call reuses.
func (l *lane) release(now time.Duration) [][]byte {
	l.released = l.queue.Release(now, l.released[:0])
	for _, payload := range l.released {
		l.load -= len(payload) + overhead
	}
	return l.released
}

func (l *lane) next() time.Duration {
	if due, ok := l.queue.Next(); ok {
		return due
	}
	return Never
}

func (l *lane) empty() bool { return l.next() == Never }
func (l *lane) full() bool  { return l.load >= maxBacklog }

// A pool recycles small buffers, so that steady traffic allocates nothing.
type pool struct{ free [][]byte }

const (
	pooledSize = 64
	maxPooled  = 1024
)

func (p *pool) copy(payload []byte) []byte {
	n := len(p.free)
	if n == 0 || len(payload) > pooledSize {
		return append(make([]byte, 0, max(len(payload), pooledSize)), payload...)
	}
	buf := p.free[n-1]
	p.free = p.free[:n-1]
	return append(buf[:0], payload...)
}

func (p *pool) put(buf []byte) {
	if cap(buf) == pooledSize && len(p.free) < maxPooled {
		p.free = append(p.free, buf)
	}
}
