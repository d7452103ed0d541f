package ui

import (
	"io"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

type filmFrame struct {
	scene   client.Scene
	effects []client.Effect
}

// film returns each tick of a match between four bots, as the first sees it.
func film(mode game.Mode) (frames []filmFrame) {
	config := server.Config{Setup: server.DefaultSetup(1), Treatments: server.Everyone(server.DefaultTreatment()), Seats: 4}
	config.Setup.Rules.Mode = mode
	room := server.NewRoom(wire.NewPort(), config)
	connect := func() *netmgr.Conn {
		near, far := netmgr.Pipe()
		room.Accept(0, far)
		return near
	}
	watcher := client.New(0, connect(), client.Config{Watch: true})
	var bots []*bot.Bot
	for i := range config.Seats {
		bots = append(bots, bot.New(0, connect(), bot.Average, i, client.Config{Seed: 1}))
	}
	for tick := engine.Tick(0); watcher.Phase() != client.Over; tick++ {
		now := tick.Duration()
		for _, b := range bots {
			b.Update(now)
		}
		room.Update(now)
		watcher.Update(now)
		effects, s := slices.Clone(watcher.Effects()), *watcher.Scene(now)
		s.You, s.Fruit, s.Swords, s.Players = 0, slices.Clone(s.Fruit), slices.Clone(s.Swords), slices.Clone(s.Players)
		frames = append(frames, filmFrame{s, effects})
	}
	return frames
}

// A scale reports the size of each write.
type scale struct {
	io.Reader
	sizes chan int
}

func (s scale) Write(p []byte) (int, error) {
	s.sizes <- len(p)
	return len(p), nil
}

// project shows a film on an 80×24 terminal, and returns the mean bytes of a frame.
func project(tb testing.TB, frames []filmFrame, depth engine.Depth) int {
	keys, keyboard := io.Pipe()
	defer keyboard.Close()
	link := scale{keys, make(chan int, 100)}
	terminal, err := term.Open(link, term.Config{Display: engine.Display{Depth: depth}})
	if err != nil {
		tb.Fatal(err)
	}
	defer terminal.Close()
	for len(link.sizes) > 0 {
		<-link.sizes
	}
	v, total := view.New(0), 0
	for i := range frames {
		// The hint changes, so that every frame is written.
		v.Draw(terminal.Frame(), engine.Tick(i).Duration(), &frames[i].scene, frames[i].effects, view.Options{Hint: strconv.Itoa(i % 2)})
		terminal.Show()
		total += <-link.sizes
	}
	return total / len(frames)
}

func TestFourPlayerFramesFitTheirBudget(t *testing.T) {
	const budget = 2400
	for _, mode := range []game.Mode{game.Classic, game.Arcade, game.Duel} {
		if size := project(t, film(mode), engine.TrueColour); size > budget {
			t.Errorf("a frame of %v averages %d bytes, over %d", mode, size, budget)
		}
	}
}

// BenchmarkFrame draws and encodes a four-player match at 80×24.
func BenchmarkFrame(b *testing.B) {
	frames := film(game.Classic)
	for _, depth := range []engine.Depth{engine.TrueColour, engine.Colours256} {
		b.Run(depthNames[depth], func(b *testing.B) {
			var size int
			for b.Loop() {
				size = project(b, frames, depth)
			}
			b.ReportMetric(float64(size), "bytes/frame")
			b.ReportMetric(float64(b.Elapsed()/time.Microsecond)/float64(b.N*len(frames)), "µs/frame")
		})
	}
}
