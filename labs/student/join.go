package student

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/autoplay"
	"github.com/fruitninjas/fruitninjas/labs/internal/protocol"
)

// Join plays one match over conn with the client of the protocol lab, and says on
// out what happens. Each read and write is listed on dump. It closes conn.
func Join(ctx context.Context, conn net.Conn, name string, out, dump io.Writer) error {
	defer conn.Close()
	s := session{conn: conn, out: out, dump: dump, began: time.Now()}
	hello := s.client.Hello(name)
	if len(hello) == 0 {
		return errors.New("your Hello gave no bytes, and a server waits for them. See what to write: " + labs.Command + " lab show protocol")
	}
	fmt.Fprintln(out, "Saying hello, and waiting for a match.")
	err := s.write(hello)
	for next := time.Duration(0); err == nil && !s.over && ctx.Err() == nil; {
		if now := s.now(); now < next {
			err = s.read(next)
		} else {
			next = (engine.TicksIn(now) + 1).Duration()
			err = s.write(s.client.Sample(now, s.hand.Aim(now, &s.client)))
		}
	}
	return err
}

// A session is the I/O that a protocol.Client leaves to its caller.
type session struct {
	conn      net.Conn
	out, dump io.Writer
	began     time.Time
	heard     time.Duration

	client        protocol.Client
	hand          autoplay.Hand
	playing, over bool
	slices        int
}

func (s *session) now() time.Duration { return time.Since(s.began) }

func (s *session) write(frames []byte) error {
	if len(frames) == 0 {
		return nil
	}
	fmt.Fprintf(s.dump, "> % x\n", frames)
	if err := s.conn.SetWriteDeadline(time.Now().Add(wire.Silence)); err != nil {
		return err
	}
	_, err := s.conn.Write(frames)
	return err
}

// read hands the client what one read gives, if that is before the deadline.
func (s *session) read(deadline time.Duration) error {
	if err := s.conn.SetReadDeadline(s.began.Add(deadline)); err != nil {
		return err
	}
	var buf [4096]byte
	n, err := s.conn.Read(buf[:])
	switch quiet := errors.Is(err, os.ErrDeadlineExceeded); {
	case quiet && s.now()-s.heard > wire.Silence:
		return fmt.Errorf("the server has said nothing for %v", wire.Silence)
	case quiet:
		return nil
	case err != nil:
		return fmt.Errorf("the server closed the connection, and your client reported no bye: %w", err)
	}
	s.heard = s.now()
	fmt.Fprintf(s.dump, "< % x\n", buf[:n])
	reply, err := s.client.Receive(s.heard, buf[:n])
	s.report()
	if err != nil && !s.over {
		return errors.New("your client stopped: " + game.CleanText(err.Error()))
	}
	return s.write(reply)
}

func (s *session) report() {
	tick, playing := s.client.Tick(s.heard)
	slices := s.client.Slices()
	switch {
	case playing && !s.playing:
		fmt.Fprintf(s.out, "The match is on, at tick %d.\n", tick)
	case !playing && s.playing:
		fmt.Fprintf(s.out, "The match is over. Your client sliced %d fruit.\n", slices)
		s.over = true
	case slices > s.slices:
		fmt.Fprintf(s.out, "Tick %d: sliced! That makes %d.\n", tick, slices)
	}
	s.playing, s.slices = playing, slices
}
