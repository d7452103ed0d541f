package main

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// loadVariable lists each room's address, and makes this test binary their players.
const loadVariable = "NINJAS_TEST_LOAD"

// BenchmarkRooms reports the server's CPU time, user and system, for each tick of
// each two-player room over TCP. The players are in a second process, and move
// on every tick. If samples/player-tick is below 1, they could not keep up.
func BenchmarkRooms(b *testing.B) {
	if addrs := os.Getenv(loadVariable); addrs != "" {
		playLoad(b, strings.Fields(addrs))
		return
	}
	for _, rooms := range []int{10, 100, 1000} {
		b.Run(strconv.Itoa(rooms), func(b *testing.B) {
			for b.Loop() {
				serveLoad(b, rooms)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func serveLoad(b *testing.B, n int) {
	const (
		measured engine.Tick = 10 * engine.TickRate
		// A listener takes only so many connections.
		roomsPerListener = 250
	)
	var samples, ticks, pings atomic.Int64
	config := host.Config{Config: server.Config{
		Setup: server.DefaultSetup(1), Treatments: server.Everyone(server.DefaultTreatment()), Seats: 2,
		OnOver: func(rec *server.Recording) {
			pings.Add(int64(rec.Result.Players[0].Ping))
			ticks.Add(int64(engine.TicksIn(rec.End - server.StartTime())))
			samples.Add(int64(len(slices.DeleteFunc(rec.Inputs, func(in server.Input) bool { return in.Kind != server.Sampled }))))
		},
	}}
	ctx, stop := context.WithCancel(b.Context())
	var serving sync.WaitGroup
	rooms, addrs := make([]*host.Room, n), make([]string, n)
	for i := range rooms {
		rooms[i] = host.Open(config)
	}
	finish := sync.OnceFunc(func() {
		stop()
		for _, room := range rooms {
			room.Close("done")
		}
		serving.Wait()
	})
	defer finish()
	route := func(hello *wire.Hello) (*host.Room, error) {
		i, err := strconv.Atoi(hello.Room)
		return rooms[i], err
	}
	for part := range slices.Chunk(addrs, roomsPerListener) {
		listener, err := netmgr.Listen("127.0.0.1:0")
		if err != nil {
			b.Fatal(err)
		}
		copy(part, slices.Repeat([]string{listener.Addr()}, len(part)))
		serving.Go(func() { host.Serve(ctx, listener, route, slog.New(slog.DiscardHandler)) })
	}

	players := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkRooms$")
	players.Env, players.Stderr = append(os.Environ(), loadVariable+"="+strings.Join(addrs, " ")), os.Stderr
	if err := players.Start(); err != nil {
		b.Fatal(err)
	}
	playing := func() (count int) {
		for _, room := range rooms {
			room.Do(func(r *server.Room) {
				if status := r.Status(); status.Playing && len(status.Roster.Members) == 2 {
					count++
				}
			})
		}
		return count
	}
	for limit := time.Now().Add(30 * time.Second); playing() < n && time.Now().Before(limit); {
		time.Sleep(100 * time.Millisecond)
	}
	time.Sleep(game.Countdown.Duration())

	start, before := time.Now(), cpuTime(b, os.Getpid())
	time.Sleep(measured.Duration())
	used, roomTicks := cpuTime(b, os.Getpid())-before, float64(n)*time.Since(start).Seconds()*engine.TickRate
	if count := playing(); count < n {
		b.Fatalf("only %d of %d rooms were playing", count, n)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	finish()
	if err := players.Wait(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(used.Seconds()*1000/roomTicks, "ms/room-tick")
	b.ReportMetric(float64(memory.HeapAlloc+memory.StackInuse)/1024/float64(n), "KiB/room")
	b.ReportMetric(time.Duration(pings.Load()).Seconds()*1000/float64(n), "ms-ping")
	b.ReportMetric(float64(samples.Load())/float64(2*ticks.Load()), "samples/player-tick")
}

func playLoad(b *testing.B, addrs []string) {
	var playing sync.WaitGroup
	for i := range 2 * len(addrs) {
		playing.Go(func() {
			time.Sleep(time.Duration(i) * time.Second / time.Duration(2*len(addrs))) // people do not all come at once
			conn, err := netmgr.Connect(b.Context(), addrs[i/2])
			if err != nil {
				b.Error(err)
				return
			}
			slash(client.New(host.Now(), conn, client.Config{Room: strconv.Itoa(i / 2)}))
		})
	}
	playing.Wait()
}

// slash sweeps a sword over the field until the server closes.
func slash(c *client.Client) {
	alarm := time.NewTimer(0)
	for c.Phase() != client.Closed {
		select {
		case <-alarm.C:
		case <-c.Wake():
		}
		now := host.Now()
		tick := int(engine.TicksIn(now))
		c.Point(engine.V(3*tick%game.FieldWidth, tick%game.FieldHeight))
		c.Update(now)
		alarm.Reset(max(c.Deadline(), now) - host.Now())
	}
}
