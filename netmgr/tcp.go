package netmgr

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"
)

const (
	connectTimeout = 5 * time.Second
	// lingerTime is how long a closed connection may take to send what is left.
	lingerTime = 2 * time.Second
	// readAhead is how much is read before a Manager must take it. Beyond
	// that, TCP's own flow control slows the sender.
	readAhead = 32 << 10
)

// A Listener accepts TCP connections.
type Listener struct{ tcp net.Listener }

// Listen listens on a TCP address, such as "127.0.0.1:9876".
func Listen(addr string) (*Listener, error) {
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", addr, cause(err))
	}
	return &Listener{l}, nil
}

// Addr returns the address, with the port that was chosen if 0 was asked for.
func (l *Listener) Addr() string { return l.tcp.Addr().String() }

// Close stops listening. Connections that were accepted stay open.
func (l *Listener) Close() error { return l.tcp.Close() }

// Accept waits for a connection. It fails only when the Listener is closed.
func (l *Listener) Accept() (*Conn, error) {
	c, err := l.accept()
	if err != nil {
		return nil, err
	}
	return overTCP(c), nil
}

func (l *Listener) accept() (*net.TCPConn, error) {
	for {
		c, err := l.tcp.Accept()
		switch {
		case err == nil:
			return c.(*net.TCPConn), nil
		case errors.Is(err, net.ErrClosed):
			return nil, err
		}
		time.Sleep(50 * time.Millisecond) // out of descriptors, most likely, which passes
	}
}

// Connect opens a TCP connection.
func Connect(ctx context.Context, addr string) (*Conn, error) {
	c, err := dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	return overTCP(c), nil
}

func dial(ctx context.Context, addr string) (*net.TCPConn, error) {
	c, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", addr, cause(err))
	}
	return c.(*net.TCPConn), nil
}

// cause strips the addresses that package net repeats in its errors.
func cause(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	return err
}

// A tcpLink pumps a TCP connection into and out of a Conn's streams. Its two
// goroutines do all the blocking, so a stuck peer holds up nobody else.
type tcpLink struct {
	direct
	in, out stream
	conn    *net.TCPConn
	done    chan struct{}
	closing sync.Once
}

func overTCP(tcp *net.TCPConn) *Conn {
	// Nagle's algorithm would hold small messages for an acknowledgement. Go
	// turns it off by default, so a failure to say so again changes nothing.
	_ = tcp.SetNoDelay(true)

	taken, written := make(chan struct{}, 1), make(chan struct{}, 1)
	link := &tcpLink{in: stream{onTake: taken}, out: stream{onPut: written}, conn: tcp, done: make(chan struct{})}
	link.init(tcp)
	readDone := make(chan struct{})
	go func() {
		defer close(readDone)
		link.read(taken)
	}()
	go func() {
		defer close(link.done)
		link.write(written)
		// Closing with input unread would reset the connection, and the peer
		// could lose our last messages. So say goodbye, and wait for theirs.
		_ = tcp.CloseWrite()
		<-readDone
		tcp.Close()
	}()
	return &Conn{in: &link.in, out: &link.out, tcp: link}
}

func (l *tcpLink) read(taken <-chan struct{}) {
	buf := make([]byte, 2<<10)
	for {
		n, err := l.readSome(buf)
		if n > 0 {
			_ = l.in.put(buf[:n]) // readAhead keeps it far below its bound
		}
		if err != nil {
			l.in.end(cause(err))
			return
		}
		for l.in.buffered() > readAhead {
			<-taken
		}
	}
}

func (l *tcpLink) write(written <-chan struct{}) {
	var buf []byte
	for {
		var end error
		if buf, end = l.out.take(buf[:0]); len(buf) > 0 {
			if _, err := l.conn.Write(buf); err != nil {
				l.out.abandon()
				return
			}
		} else if end != nil {
			return
		} else {
			<-written
		}
	}
}

func (l *tcpLink) linger() {
	// This fails only if the connection has gone already.
	l.closing.Do(func() { _ = l.conn.SetDeadline(time.Now().Add(lingerTime)) })
}
