package student

import (
	"io"
	"log/slog"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func TestJoinPlaysAMatchOnARealServer(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays in real time")
	}
	t.Parallel()
	listener, err := netmgr.ListenAll("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	rules := game.DefaultRules()
	rules.Length = engine.TicksIn(3 * time.Second)
	room := host.Open(host.MatchOptions{Rules: rules}.Solo(1))
	defer room.Close("")
	go host.Serve(t.Context(), listener, func(*wire.Hello) (*host.Room, error) { return room, nil }, slog.New(slog.DiscardHandler))

	conn, err := net.Dial("tcp", listener.Addr())
	if err != nil {
		t.Fatal(err)
	}
	var out, dump strings.Builder
	if err := Join(t.Context(), conn, "Ada", &out, &dump); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"The match is on", "sliced! That makes 1.", "The match is over"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("it does not say %q:\n%s", want, &out)
		}
	}
	if hello, rest, _ := strings.Cut(dump.String(), "\n"); !strings.Contains(hello, "41 64 61") || !strings.HasPrefix(rest, "< ") {
		t.Errorf("the bytes do not begin with Ada's hello and its answer:\n%.200s", &dump)
	}
}

func TestJoinSaysWhyItStopped(t *testing.T) {
	for want, answer := range map[string]func(net.Conn){
		"the server has said nothing":      func(net.Conn) {},
		"the server closed the connection": func(c net.Conn) { _ = c.Close() },
		"your client stopped":              func(c net.Conn) { _, _ = c.Write([]byte{0}) }, // no frame has a length of 0
	} {
		synctest.Test(t, func(t *testing.T) {
			client, server := net.Pipe()
			go func() {
				_, _ = server.Read(make([]byte, 100)) // the hello
				time.Sleep(time.Millisecond)
				answer(server)
			}()
			if err := Join(t.Context(), client, "Ada", io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
