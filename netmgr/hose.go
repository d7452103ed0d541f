package netmgr

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
)

const (
	maxChunk = 64 << 10 // bytes in one read
	// maxInFlight is the most bytes that a hose holds. Beyond it the sender
	// must wait, as it would for a full TCP window.
	maxInFlight = 8 << 20
)

// A hose carries one direction of a proxied connection. One goroutine reads and
// another writes, so the wait for one chunk never adds to the next one's.
type hose struct {
	shaper     shaper
	more, room chan struct{}
	carried    int64
	nap        func(time.Duration)

	mu     sync.Mutex
	chunks []chunk
	load   int
}

// A chunk is what one read returned. The stream's end travels as slowly as its bytes.
type chunk struct {
	due  time.Time
	data []byte
	end  error
}

func newHose(c Conditions) *hose {
	return &hose{shaper: newShaper(c), nap: nap, more: make(chan struct{}, 1), room: make(chan struct{}, 1)}
}

func (h *hose) fill(ctx context.Context, from io.Reader) {
	buf := make([]byte, maxChunk)
	for {
		n, err := from.Read(buf)
		due := time.Now().Add(h.shaper.Delay + h.shaper.extra())
		h.put(chunk{due, bytes.Clone(buf[:n]), err})
		if err != nil {
			return
		}
		for h.full() {
			if !await(ctx, h.room) {
				return
			}
		}
	}
}

// drain writes each chunk when it is due. It returns how the stream ended, or
// nil if ctx or the receiver ended first.
func (h *hose) drain(ctx context.Context, to io.Writer) (end error) {
	for {
		c, ok := h.take()
		if !ok && await(ctx, h.more) {
			continue
		}
		if !ok || !h.sleepUntil(ctx, c.due) {
			return nil
		}
		n, err := to.Write(c.data)
		if h.carried += int64(n); err != nil || c.end != nil {
			return c.end
		}
	}
}

func (h *hose) put(c chunk) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.chunks, h.load = append(h.chunks, c), h.load+len(c.data)+overhead
	signal(h.more)
}

func (h *hose) take() (c chunk, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.chunks) == 0 {
		return c, false
	}
	c, h.chunks[0] = h.chunks[0], chunk{}
	h.chunks, h.load = h.chunks[1:], h.load-len(c.data)-overhead
	signal(h.room)
	return c, true
}

func (h *hose) full() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.load >= maxInFlight
}

// await waits for c, or reports false if ctx ends first.
func await[T struct{} | time.Time](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

// sleepUntil reports false if ctx ends first. A timer can be a millisecond late,
// which would be two in a round trip, so the last of the wait is a nap.
func (h *hose) sleepUntil(ctx context.Context, due time.Time) bool {
	const margin = 1200 * time.Microsecond
	if wait := time.Until(due) - margin; wait > 0 && !await(ctx, time.After(wait)) {
		return false
	}
	for time.Now().Before(due) {
		h.nap(time.Until(due))
	}
	return true
}
