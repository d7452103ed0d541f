// The program that marks a lab never plays in real time. Without this file it
// has no game/host, which would be compiled again for every student.

//go:build !headless

package script

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/logs/crash"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// CheckLive reports why PlayLive could not follow the script, if it could not.
func (s *Script) CheckLive() error {
	special := func(p player) bool { return p.join != outset || p.leave != never || p.delay != keepDelay }
	if len(s.changes) > 0 || slices.ContainsFunc(s.players, special) {
		return errors.New("a script that a person plays cannot have change, join, leave or delay_ticks")
	}
	return nil
}

// PlayLive plays the script in real time, with a person in the first player's
// seat. It gives the room and their connection to play, and ends when that returns.
func (s *Script) PlayLive(ctx context.Context, play func(context.Context, *host.Room, *netmgr.Conn) error) (err error) {
	room := host.Open(host.Config{Config: server.Config{Setup: s.Setup, Treatments: s.treatments(), Seats: len(s.players)}})
	conn := room.Connect()
	ctx, stop := context.WithCancel(ctx)
	others := make(chan error)
	go func() {
		err := crash.Catch(func() { s.playOthers(ctx, room) })
		if err != nil {
			stop()
		}
		others <- err
	}()
	defer func() {
		stop()
		conn.Close()
		failure := errors.Join(<-others, room.Err())
		room.Close("the player has left")
		if failure != nil {
			err = failure
		}
	}()
	return play(ctx, room, conn)
}

// playOthers plays every part but the first, until ctx ends.
func (s *Script) playOthers(ctx context.Context, room *host.Room) {
	if len(s.players) == 1 {
		return
	}
	var actors []*actor
	defer func() {
		for _, a := range actors {
			a.Close()
		}
	}()
	// Twice a tick is often enough to take every sample, and cheap for a host.
	clock := time.NewTicker(engine.Tick(1).Duration() / 2)
	defer clock.Stop()
	const unknown = netmgr.Never / 2
	origin := unknown
	for {
		select {
		case <-ctx.Done():
			return
		case <-clock.C:
		}
		now := host.Now()
		// Each is seated before the next connects, so that their seats are in the script's order.
		if next := len(actors) + 1; next < len(s.players) && seated(room) == next {
			a := newActor(s.players[next], &origin, new(int))
			s.connect(a, game.Seat(next), now, room.Connect())
			actors = append(actors, a)
		}
		for _, a := range actors {
			a.Update(now)
			if scene := a.Scene(now); origin == unknown && scene.Phase == client.Countdown {
				origin = now - scene.Tick.Duration()
			}
		}
	}
}

func seated(room *host.Room) (n int) {
	room.Do(func(r *server.Room) { n = len(r.Status().Roster.Members) })
	return n
}
