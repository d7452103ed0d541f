package study

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/record"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/study/internal/folder"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A round is one attempt by a group at its next match.
type round struct {
	step    folder.Step
	tickets map[string]ticket // by ID
	abandon context.CancelCauseFunc
	done    chan struct{}
	stored  bool // once it is done
}

// A ticket lets one connection take one participant's seat in a round.
type ticket struct {
	code    string
	holder  *visit
	arrival chan *netmgr.Conn
}

// play takes a participant through one attempt at their next round.
func (v *visit) play(step folder.Step) error {
	h := v.host
	if _, err := v.ask(v.readyPrompt(step)); err != nil {
		return err
	}
	h.update(func() { v.ready = true })
	err := v.await(func() string { return v.muster(step) })
	var r *round
	h.update(func() { r, v.round, v.ready = v.round, nil, false })
	if r == nil {
		return err
	}

	if err == nil {
		v.serial++
		v.line.send(&wire.Summons{Serial: v.serial, Name: v.id, Room: r.tickets[v.id].code, ShowPing: step.Group.Condition(step.Index).ShowPing})
		_, err = v.listen(r.done)
	}
	// This changes nothing if the match is over. Staying until the round is
	// settled means that nobody can come back and start it a second time.
	r.abandon(fmt.Errorf("%s left it", v.id))
	<-r.done
	v.interrupted = !r.stored
	return err
}

func (v *visit) readyPrompt(step folder.Step) wire.Prompt {
	p := wire.Prompt{Form: wire.FormNotice, Title: v.title("ROUND %d OF %d", step.Played+1, v.host.rounds)}
	if v.interrupted {
		p.Text = "That round was interrupted, so it will be played again.\n\n"
	} else if step.Played == 0 {
		p.Text = "Your ID is " + v.id + ". Make a note of it, in case you need to come back.\n\n"
	}
	if step.Group.Rounds[step.Index].Practice {
		p.Text += "This round is practice, and does not count. "
	}
	p.Text += "Press Enter when you are ready."
	return p
}

// muster starts the round if the whole group is ready, or says whom it waits
// for. It is called under the lock.
func (v *visit) muster(step folder.Step) string {
	h := v.host
	if v.round != nil {
		return ""
	}
	for _, id := range step.Group.Members {
		if other := h.present[id]; other == nil {
			return fmt.Sprintf("Waiting for %s to come back.\n\n%s", id, v.invitation)
		} else if !other.ready {
			return fmt.Sprintf("Waiting for %s to be ready.", id)
		}
	}
	h.stored(h.folder.Begin(step.Group))
	ctx, abandon := context.WithCancelCause(h.ctx)
	r := &round{step: step, tickets: map[string]ticket{}, abandon: abandon, done: make(chan struct{})}
	for _, id := range step.Group.Members {
		t := ticket{code: rand.Text()[:game.MaxNameWidth], holder: h.present[id], arrival: make(chan *netmgr.Conn, 1)}
		r.tickets[id], h.tickets[t.code] = t, t
		t.holder.round, t.holder.ready = r, false
	}
	h.announce()
	h.running.Go(func() { h.conduct(ctx, r) })
	return ""
}

func (h *Host) redeem(hello *wire.Hello, conn *netmgr.Conn) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	t, ok := h.tickets[hello.Room]
	if !ok || hello.Name != t.holder.id {
		return errors.New("this server hosts a study, and has no such room: join without --room")
	}
	delete(h.tickets, t.code)
	t.arrival <- conn
	return nil
}

// conduct plays a round, and stores it or notes why it was abandoned.
func (h *Host) conduct(ctx context.Context, r *round) {
	defer close(r.done)
	g, index := r.step.Group, r.step.Index
	what := fmt.Sprintf("round %d of %d (%s)", r.step.Played+1, h.rounds, g.Condition(index).Name)
	match, ssh, err := r.run(ctx)
	var played folder.Played
	if err == nil {
		played = g.Render(index, match, ssh)
	} else if h.ctx.Err() != nil {
		err = errors.New("the study stopped")
	}
	h.update(func() {
		for _, t := range r.tickets {
			if delete(h.tickets, t.code); len(t.arrival) > 0 {
				(<-t.arrival).Close()
			}
		}
		if err != nil {
			h.stored(h.folder.Interrupt(g, err.Error()))
			h.note("%s must play %s again: %v", names(g.Members), what, err)
			return
		}
		err = h.folder.Store(played)
		h.stored(err)
		if r.stored = err == nil; r.stored {
			h.note("%s: %s", what, sliced(g, match.Result))
		}
	})
}

// run plays the match in a room of its own. It also returns each member's mean
// SSH round trip.
func (r *round) run(ctx context.Context) (match record.Match, ssh map[string]time.Duration, err error) {
	g, over := r.step.Group, make(chan *server.Recording, 1)
	l := lineupOf(g, r.step.Index)
	room := host.Open(host.Config{Bots: l.bots, Config: server.Config{
		Setup: l.setup, Treatments: l.treatments, Seats: len(g.Members) + len(l.bots),
		OnOver: func(rec *server.Recording) {
			select {
			case over <- rec:
				r.abandon(errors.New("a player was cut off")) // which is the reason only if it is unfinished
			default: // a client has asked for a rematch
			}
		},
	}})
	if r.seat(ctx, room) {
		match.Started = time.Now()
		ssh = r.watchSSH(ctx)
	}
	room.Close("the round is over")

	if len(over) == 0 {
		return match, nil, context.Cause(ctx)
	}
	match.Recording = <-over
	for seat, id := range g.Members {
		if p, _ := match.Result.Player(game.Seat(seat)); !match.Result.Finished || p.Left || p.Name != id {
			return match, nil, context.Cause(ctx)
		}
	}
	return match, ssh, nil
}

// seat lets the members in one by one, since a room gives out seats in that order.
func (r *round) seat(ctx context.Context, room *host.Room) bool {
	late := time.After(server.HelloTimeout)
	for _, id := range r.step.Group.Members {
		select {
		case conn := <-r.tickets[id].arrival:
			room.Accept(conn)
		case <-late:
			r.abandon(fmt.Errorf("%s could not connect to it", id))
			return false
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// watchSSH samples the members' SSH round trips until ctx ends, and returns their means.
func (r *round) watchSSH(ctx context.Context) map[string]time.Duration {
	means := map[string]time.Duration{}
	each := time.NewTicker(time.Second)
	defer each.Stop()
	for n := time.Duration(1); ; n++ {
		for id, t := range r.tickets {
			means[id] += (t.holder.sshRoundTrip() - means[id]) / n
		}
		select {
		case <-each.C:
		case <-ctx.Done():
			return means
		}
	}
}
