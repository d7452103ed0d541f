package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/sshd/sshtest"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

var soakFor = flag.Duration("soak", 0, "how long TestSoak lasts; it is skipped by default")

const (
	// soakPatience is the longest that an honest player may wait for a match to finish.
	soakPatience = time.Minute
	// soakFreeze is long enough for the server to give up on any kind of player.
	soakFreeze = 40 * time.Second
	// soakLoss is what UDP players lose in each direction.
	soakLoss = 10 * netmgr.LossPercent
)

// TestSoak has honest players share a server of its own with others who come,
// go, freeze, vanish and send garbage. Some lose their connection, and rejoin:
//
//	go test ./cmd/ninjas -run Soak -soak 10m -timeout 15m -v
func TestSoak(t *testing.T) {
	if *soakFor < 2*time.Minute {
		t.Skip("give -soak, of at least 2m")
	}
	server := buildBinary(t, "").host(t, []string{"NINJAS_LOG=debug"}, "--players", "8", "--duration", "10s", "--latency", "100ms", "--netcode", "fair")
	ctx, cancel := context.WithTimeout(t.Context(), *soakFor)
	defer cancel()
	s := soak{ctx: ctx, server: server}

	cast := []struct {
		role  string
		count int
		act   func(*visit) error
		tally
	}{
		{role: "honest TCP players", count: 2, act: s.honest(netmgr.TCP)},
		{role: "honest UDP players, with loss", count: 1, act: s.honest(netmgr.UDP)},
		{role: "TCP players who are cut off in each match", count: 1, act: s.rejoining(netmgr.TCP)},
		{role: "UDP players who are cut off in each match", count: 1, act: s.rejoining(netmgr.UDP)},
		{role: "honest SSH players", count: 6, act: s.honestSSH},
		{role: "TCP and UDP players who leave, or find no seat", count: 2, act: s.leaving},
		{role: "TCP and UDP players who freeze, or find no seat", count: 1, act: s.frozen},
		{role: "TCP and UDP players who vanish while their seat is kept", count: 3, act: s.vanishing},
		{role: "connections of garbage", count: 2, act: s.garbage},
		{role: "runs of garbage datagrams", count: 2, act: s.garbageDatagrams},
		{role: "SSH players who mash keys and leave", count: 4, act: s.mashingSSH},
		{role: "SSH players who freeze", count: 3, act: s.frozenSSH},
	}
	var players sync.WaitGroup
	for i := range cast {
		for n := range cast[i].count {
			players.Go(func() {
				v := &visit{rand.New(rand.NewPCG(uint64(i), uint64(n))), fmt.Sprintf("soak %d.%d", i, n), &cast[i].tally}
				for err := cast[i].act(v); ctx.Err() == nil; err = cast[i].act(v) {
					if err != nil {
						t.Errorf("%s: %v", cast[i].role, err)
						return
					}
					v.visits.Add(1)
				}
			})
		}
		time.Sleep(time.Second / 4) // so that the honest players have their seats
	}
	players.Wait()
	t.Log("matches rejoins  visits")
	for i := range cast {
		t.Logf("%7d %7d %7d  %s", cast[i].matches.Load(), cast[i].rejoins.Load(), cast[i].visits.Load(), cast[i].role)
	}

	time.Sleep(soakFreeze) // for the seats that are still kept
	peak := residentMB(t, server.cmd.Process.Pid, "VmHWM")
	if err := errors.Join(server.cmd.Process.Signal(syscall.SIGTERM), server.cmd.Wait()); err != nil {
		t.Errorf("the server ended with %v", err)
	}
	log := server.log(t)
	t.Logf("resident memory peaked at %.0f MB", peak)
	if strings.Contains(log, "level=ERROR") {
		t.Error("the server logged an error:", regexp.MustCompile(`level=ERROR.*`).FindString(log))
	}
	drops := regexp.MustCompile(`datagrams dropped.*`).FindAllString(log, -1)
	if len(drops) == 0 {
		t.Fatal("the server counted none of the garbage datagrams")
	}
	t.Log(drops[len(drops)-1])
	wantFlat(t, log, "heap_kb")
	if goroutines := wantFlat(t, log, "goroutines"); goroutines[len(goroutines)-1] > 20 {
		t.Error("goroutines outlived the players")
	}
}

// wantFlat checks that a logged figure ends about where it was once the soak
// had warmed up, and returns its values.
func wantFlat(t *testing.T, log, figure string) (values []int) {
	for _, match := range regexp.MustCompile(figure+`=(\d+)`).FindAllStringSubmatch(log, -1) {
		value, _ := strconv.Atoi(match[1])
		values = append(values, value)
	}
	var medians []int
	for fifth := range slices.Chunk(values, (len(values)+4)/5) {
		medians = append(medians, slices.Sorted(slices.Values(fifth))[len(fifth)/2])
	}
	t.Logf("%s: %d at the start, medians of %v by fifths, %d at the end", figure, values[0], medians, values[len(values)-1])
	if medians[len(medians)-1] > medians[1]*5/4 {
		t.Errorf("%s grew", figure)
	}
	return values
}

type soak struct {
	ctx    context.Context
	server sshHost
}

// A tally is what the players of one role have done.
type tally struct{ matches, rejoins, visits atomic.Int64 }

// A visit is what one player keeps from each connection to the next.
type visit struct {
	*rand.Rand
	name string
	*tally
}

func (v *visit) upTo(d time.Duration) time.Duration { return time.Duration(v.Int64N(int64(d))) }

func (v *visit) anyTransport() netmgr.Transport {
	return []netmgr.Transport{netmgr.TCP, netmgr.UDP}[v.IntN(2)]
}

func (s soak) pause(d time.Duration) bool {
	select {
	case <-s.ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// A soakPlayer is a client that connects again whenever it asks to.
type soakPlayer struct {
	*client.Client
	soak      soak
	transport netmgr.Transport
	conn      *netmgr.Conn // the latest
}

func (s soak) join(transport netmgr.Transport, config client.Config) (*soakPlayer, error) {
	conn, err := transport.Connect(s.ctx, s.server.tcp)
	if err != nil {
		return nil, err
	}
	if transport == netmgr.UDP {
		config.Link.Loss = soakLoss
	}
	return &soakPlayer{client.New(host.Now(), conn, config), s, transport, conn}, nil
}

// playUntil slashes about until done says so. It fails if that takes too long.
func (p *soakPlayer) playUntil(what string, done func(*client.Scene) bool) error {
	for i, end := 0, time.Now().Add(soakPatience); !done(p.Scene(host.Now())); i++ {
		switch {
		case p.Phase() == client.Closed:
			return fmt.Errorf("waiting for %s: %w", what, p.Err())
		case time.Now().After(end) || !p.soak.pause(30*time.Millisecond):
			return fmt.Errorf("%s did not come", what)
		case p.NeedsConn():
			p.conn, _ = p.transport.Connect(p.soak.ctx, p.soak.server.tcp) // after a failure, it asks again
			p.Reconnect(host.Now(), p.conn)
		}
		p.Point(engine.V(i*3%80, i%24))
		p.Update(host.Now())
	}
	return nil
}

func (p *soakPlayer) playInto(tick engine.Tick) error {
	return p.playUntil("a match", func(s *client.Scene) bool {
		return s.Phase == client.Playing && s.Tick >= tick && s.Reconnecting == 0
	})
}

// finish plays to the end of the match, and asks for another.
func (p *soakPlayer) finish(v *visit) (game.Result, error) {
	err := p.playUntil("game over", func(s *client.Scene) bool { return s.Phase == client.Over })
	result, _ := p.Result()
	if err == nil && result.Finished {
		v.matches.Add(1)
	}
	p.Ready()
	return result, err
}

func (s soak) honest(transport netmgr.Transport) func(*visit) error {
	return func(v *visit) error {
		p, err := s.join(transport, client.Config{Name: v.name})
		if err != nil {
			return err
		}
		defer p.Close()
		for err == nil {
			if err := p.playInto(0); err != nil {
				return err
			}
			_, err = p.finish(v)
		}
		return err
	}
}

func (s soak) rejoining(transport netmgr.Transport) func(*visit) error {
	return func(v *visit) error {
		p, err := s.join(transport, client.Config{Name: v.name, Rejoin: true})
		if err != nil {
			return err
		}
		defer p.Close()
		for err == nil {
			err = p.playThroughOutage(v)
		}
		return err
	}
}

// playThroughOutage plays one match, in which the connection closes or falls silent.
func (p *soakPlayer) playThroughOutage(v *visit) error {
	if err := p.playInto(engine.TicksIn(v.upTo(3 * time.Second))); err != nil {
		return err
	}
	scene := p.Scene(host.Now())
	seat, end := scene.You, time.Now().Add((scene.Rules.Length - scene.Tick).Duration())
	sofar, _ := p.Result()
	before, _ := sofar.Player(seat)
	if v.IntN(2) == 0 {
		p.conn.Close()
	} else {
		p.soak.pause(wire.Patience(time.Second / 2))
	}
	if err := p.playUntil("the outage", func(s *client.Scene) bool { return s.Reconnecting > 0 }); err != nil {
		return err
	}
	if err := p.playUntil("the seat", func(s *client.Scene) bool { return s.Reconnecting == 0 }); err != nil {
		return err
	}
	inTime := time.Now().Before(end) // or else the match may have ended without us
	result, err := p.finish(v)
	if err != nil {
		return err
	}
	if after, _ := result.Player(seat); after.Name != v.name || inTime && (after.Left || after.Slices < before.Slices) {
		return fmt.Errorf("seat %d was not given back: it had %+v, and ended with %+v", seat, before, after)
	}
	v.rejoins.Add(1)
	return nil
}

// dropIn plays in the main room for a while, and then waits before it hangs up.
func (s soak) dropIn(v *visit, play, freeze time.Duration) error {
	p, err := s.join(v.anyTransport(), client.Config{})
	if err != nil {
		return err
	}
	defer p.Close()
	end := time.Now().Add(play)
	err = p.playUntil("the time to go", func(*client.Scene) bool { return time.Now().After(end) })
	if why, ok := errors.AsType[client.Dismissal](err); ok && strings.Contains(why.Error(), "full") {
		s.pause(time.Second)
		return nil
	}
	s.pause(freeze)
	return err
}

func (s soak) leaving(v *visit) error { return s.dropIn(v, v.upTo(8*time.Second), 0) }

func (s soak) frozen(v *visit) error { return s.dropIn(v, v.upTo(4*time.Second), soakFreeze) }

// vanishing opens a room, and says no more in the middle of its match. The room's
// name is free for the next visit only if the server has given up the seat.
func (s soak) vanishing(v *visit) error {
	lobby := host.NewUpstream(func(ctx context.Context) (*netmgr.Conn, error) { return netmgr.Connect(ctx, s.server.tcp) })
	if err := lobby.Create(s.ctx, v.name, host.MatchOptions{Rules: game.DefaultRules()}); err != nil {
		return err
	}
	p, err := s.join(v.anyTransport(), client.Config{Room: v.name, Rejoin: true})
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.playUntil("a seat", func(s *client.Scene) bool { return s.Phase != client.Connecting }); err != nil {
		return err
	}
	p.Ready()
	err = p.playInto(engine.TicksIn(v.upTo(4 * time.Second)))
	s.pause(soakFreeze)
	return err
}

func (v *visit) noise(most int) []byte {
	junk := make([]byte, v.IntN(most))
	for i := range junk {
		junk[i] = byte(v.Uint32())
	}
	return junk
}

func (s soak) garbage(v *visit) error {
	conn, err := net.Dial("tcp", []string{s.server.tcp, s.server.ssh}[v.IntN(2)])
	if err != nil {
		return err
	}
	defer conn.Close()
	_, _ = conn.Write(append([]byte([]string{"", "SSH-2.0-junk\r\n"}[v.IntN(2)]), v.noise(64<<10)...))
	s.pause(v.upTo(2 * time.Second))
	return nil
}

// garbageDatagrams sends noise, and noise in the form of a handshake. Then it
// opens a real session, and says nothing in it.
func (s soak) garbageDatagrams(v *visit) error {
	conn, err := net.Dial("udp", s.server.tcp)
	if err != nil {
		return err
	}
	defer conn.Close()
	for n := v.IntN(100); n > 0 && s.pause(20*time.Millisecond); n-- {
		junk := v.noise(1500)
		if v.IntN(2) == 0 && len(junk) >= 42 {
			junk = append([]byte{0, 0, 0, 0, 1, byte(v.IntN(7))}, junk[6:42]...)
		}
		if _, err := conn.Write(junk); err != nil {
			return err
		}
	}
	silent, err := netmgr.UDP.Connect(s.ctx, s.server.tcp)
	if err != nil {
		return err
	}
	defer silent.Close()
	s.pause(v.upTo(12 * time.Second))
	return nil
}

func (s soak) overSSH(screen io.Writer, play func(*sshtest.Client) error) error {
	c, err := sshtest.Dial(s.server.ssh, sshtest.Options{User: "soak"})
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Start(screen); err != nil {
		return err
	}
	return play(c)
}

// A gameOver is a terminal that notices only the standings.
type gameOver struct{ atomic.Bool }

func (g *gameOver) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("Slices")) {
		g.Store(true)
	}
	return len(p), nil
}

func (s soak) honestSSH(v *visit) error {
	var over gameOver
	return s.overSSH(&over, func(c *sshtest.Client) error {
		_, err := io.WriteString(c, "\r")
		for end := time.Now().Add(soakPatience); err == nil && !over.Load() && s.pause(30*time.Millisecond); {
			_, err = fmt.Fprintf(c, "\x1b[<35;%d;%dM", 1+v.IntN(80), 1+v.IntN(24))
			if time.Now().After(end) {
				return errors.New("the match did not finish")
			}
		}
		if over.Load() {
			v.matches.Add(1)
		}
		return err
	})
}

func (s soak) mashingSSH(v *visit) error {
	keys := []string{"\r", "\r", "\r", "j", "j", "k", "c", "b", "v", "n", "]", "0", "l", "g", "?", "q", "\x1b", "\x1b[C", "\x1a"}
	return s.overSSH(io.Discard, func(c *sshtest.Client) error {
		for n := v.IntN(100); n > 0 && s.pause(100*time.Millisecond); n-- {
			switch v.IntN(40) { // the server may hang up at any of these
			case 0:
				_, _ = c.Write(v.noise(200))
			case 1:
				_ = c.Session.WindowChange(v.IntN(100), v.IntN(300))
			default:
				_, _ = io.WriteString(c, keys[v.IntN(len(keys))])
			}
		}
		return nil
	})
}

func (s soak) frozenSSH(v *visit) error {
	return s.overSSH(io.Discard, func(c *sshtest.Client) error {
		_, err := io.WriteString(c, "\r")
		s.pause(v.upTo(8 * time.Second))
		c.Freeze()
		s.pause(soakFreeze)
		return err
	})
}
