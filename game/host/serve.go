package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// maxConnections bounds the connections of one server.
const maxConnections = 1000

// ErrShutdown is what players and visitors are told when their server stops.
var ErrShutdown = errors.New("the server is shutting down")

// A Router chooses the room for a client. Its error is told to the client.
type Router func(*wire.Hello) (*Room, error)

// Serve hands the listener's connections to their rooms until ctx ends. It
// returns once they have all closed, so close the rooms when ctx ends too.
func Serve(ctx context.Context, listener *netmgr.Listener, route Router, log *slog.Logger) {
	serve(ctx, listener, log, func(conn *netmgr.Conn) {
		hello, err := AwaitHello(ctx, conn)
		admit(conn, hello, err, route, log)
	})
}

// admit hands a connection to the room that its hello names, unless there is an error.
func admit(conn *netmgr.Conn, hello *wire.Hello, err error, route Router, log *slog.Logger) {
	var room *Room
	if err == nil {
		room, err = route(hello)
	}
	if err != nil {
		log.Warn("refused", "why", err.Error())
		Refuse(conn, err.Error())
		return
	}
	room.Accept(conn)
}

func serve(ctx context.Context, listener *netmgr.Listener, log *slog.Logger, take func(*netmgr.Conn)) {
	var watching sync.WaitGroup
	defer watching.Wait()
	watch, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() {
		WatchDrops(watch, listener, func(d netmgr.Drops) {
			log.Info("datagrams dropped", "malformed", d.Malformed, "stray", d.Stray, "stale", d.Stale)
		})
	})
	AcceptAll(ctx, listener, take)
}

// AcceptAll calls take for each connection, on a goroutine of its own, until ctx
// ends. It returns once they have all closed.
func AcceptAll(ctx context.Context, listener *netmgr.Listener, take func(*netmgr.Conn)) {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	var open sync.WaitGroup
	defer open.Wait()
	slots := make(chan struct{}, maxConnections)
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		select {
		case slots <- struct{}{}:
			open.Go(func() {
				defer func() { <-slots }()
				take(conn)
				conn.Wait()
			})
		default:
			Refuse(conn, "the server has too many connections")
		}
	}
}

// AwaitHello returns a connection's hello, and leaves it there for a room to read.
func AwaitHello(ctx context.Context, conn *netmgr.Conn) (*wire.Hello, error) {
	msg, err := awaitFirst(ctx, conn)
	if err != nil {
		return nil, err
	}
	return server.CheckHello(msg)
}

func awaitFirst(ctx context.Context, conn *netmgr.Conn) (wire.Message, error) {
	ctx, cancel := context.WithTimeout(ctx, server.HelloTimeout)
	defer cancel()
	payload, err := conn.Peek(ctx)
	if errors.Is(err, context.Canceled) {
		return nil, ErrShutdown
	} else if err != nil {
		return nil, fmt.Errorf("no hello came: %w", err)
	}
	return new(wire.Codec).Decode(payload)
}

// Refuse tells a client why it cannot come in, and closes its connection.
func Refuse(conn *netmgr.Conn, reason string) {
	port := wire.NewPort()
	port.Attach(0, conn)
	port.Abort(0, new(wire.Codec).Encode(&wire.Bye{Reason: reason}))
}
