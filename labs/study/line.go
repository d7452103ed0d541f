package study

import (
	"errors"
	"time"

	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

const (
	// heartbeat keeps a line alive while somebody thinks over a question.
	heartbeat = wire.Silence / 5
	// backlog is far more messages than either end ever has unanswered.
	backlog = 64
)

// A line is one end of the connection between a study and a participant.
type line struct {
	in  chan wire.Message // closed when the line is
	err error             // why, once it is

	out  chan wire.Message
	done chan struct{}
}

func openLine(conn *netmgr.Conn) *line {
	l := &line{in: make(chan wire.Message, backlog), out: make(chan wire.Message), done: make(chan struct{})}
	go func() {
		defer close(l.done)
		defer close(l.in)
		defer conn.Close()
		l.err = l.pump(conn)
	}()
	return l
}

// send sends a message, unless the line has closed. A nil one closes it.
func (l *line) send(m wire.Message) {
	select {
	case l.out <- m:
	case <-l.done:
	}
}

func (l *line) close() {
	l.send(nil)
	<-l.done
}

func (l *line) pump(conn *netmgr.Conn) error {
	port := wire.NewPort()
	socket := port.Attach(host.Now(), conn)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		for _, e := range port.Poll(host.Now()) {
			if e.Closed != nil {
				return e.Closed
			}
			// A codec of its own, since the message outlives this turn.
			switch m, err := new(wire.Codec).Decode(e.Payload); {
			case err != nil:
				return err
			case len(l.in) == backlog:
				return errors.New("it sent far more messages than a study needs")
			case wire.KindOf(m) != wire.KindPing:
				l.in <- m
			}
		}
		select {
		case <-port.Wake():
		case <-beat.C:
			port.Send(host.Now(), socket, &wire.Ping{})
		case m := <-l.out:
			if m == nil {
				return nil
			}
			port.Send(host.Now(), socket, m)
		}
		port.Flush(host.Now())
	}
}
