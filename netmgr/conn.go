package netmgr

import (
	"io"
	"sync"
	"sync/atomic"
)

// A Conn is one end of a reliable byte stream, over TCP or in memory. Hand it
// to a Manager, which reads and writes it without ever blocking.
type Conn struct {
	in, out *stream
	tcp     *tcpLink // nil in memory
}

// Pipe returns the two ends of an in-memory connection. They may belong to
// different goroutines.
func Pipe() (*Conn, *Conn) {
	a, b := new(stream), new(stream)
	return &Conn{in: a, out: b}, &Conn{in: b, out: a}
}

// Close ends the connection once what was written has been sent. A Manager
// closes its own Conns, but a second Close is harmless.
func (c *Conn) Close() {
	c.out.end(io.EOF)
	c.in.abandon()
	if c.tcp != nil {
		c.tcp.linger()
	}
}

// Wait blocks until a closed Conn has sent its last byte, or has given up. Call
// it before the process exits.
func (c *Conn) Wait() {
	if c.tcp != nil {
		<-c.tcp.done
	}
}

func (c *Conn) write(p []byte) error {
	if c.tcp != nil && c.out.idle() {
		// Waking the writing goroutine would cost more than the write.
		p = p[c.tcp.writeNow(p):]
	}
	if len(p) == 0 {
		return nil
	}
	return c.out.put(p)
}

// A stream is a bounded buffer from one writer to one reader.
type stream struct {
	news atomic.Bool // take has something to return

	mu        sync.Mutex
	buf       []byte
	err       error // why the writer stopped
	abandoned bool  // the reader stopped
	inHand    bool  // the reader may still be working on what it took
	onPut     chan<- struct{}
	onTake    chan<- struct{}
}

func (s *stream) put(p []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.abandoned || s.err != nil:
		return nil // the writer learns of the end from its own reading side
	case len(s.buf)+len(p) > maxBacklog:
		return ErrBacklog
	}
	s.buf = append(s.buf, p...)
	s.announce()
	return nil
}

// take appends all that is buffered to p. The error says that no more will come.
func (s *stream) take(p []byte) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.Store(false)
	s.inHand = len(s.buf) > 0
	p, s.buf = append(p, s.buf...), s.buf[:0]
	signal(s.onTake)
	return p, s.err
}

func (s *stream) end(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
		s.announce()
	}
}

func (s *stream) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.abandoned, s.buf = true, nil
	signal(s.onTake)
}

// notify has wake signalled whenever there is something to take.
func (s *stream) notify(wake chan<- struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.onPut = wake; s.news.Load() {
		signal(wake)
	}
}

func (s *stream) buffered() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.buf)
}

func (s *stream) idle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.buf) == 0 && !s.inHand && s.err == nil
}

func (s *stream) announce() {
	if !s.news.Swap(true) {
		signal(s.onPut)
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
