package host

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// maxConnections bounds the TCP connections of one server.
const maxConnections = 1000

// A Router chooses the room for a client. Its error is told to the client.
type Router func(*wire.Hello) (*Room, error)

// Serve hands the listener's connections to their rooms until ctx ends. It
// returns once they have all closed, so close the rooms when ctx ends too.
func Serve(ctx context.Context, listener *netmgr.Listener, route Router, log *slog.Logger) {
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
		default:
			refuse(conn, "the server has too many connections")
			continue
		}
		open.Go(func() {
			defer func() { <-slots }()
			if room, err := usher(ctx, conn, route); err != nil {
				log.Warn("refused", "why", err.Error())
				refuse(conn, err.Error())
			} else {
				room.Accept(conn)
			}
			conn.Wait()
		})
	}
}

// usher reads a connection's hello, and finds its room.
func usher(ctx context.Context, conn *netmgr.Conn, route Router) (*Room, error) {
	ctx, cancel := context.WithTimeout(ctx, server.HelloTimeout)
	defer cancel()
	payload, err := conn.Peek(ctx)
	if err != nil {
		return nil, fmt.Errorf("no hello came: %w", err)
	}
	msg, err := new(wire.Codec).Decode(payload)
	if err != nil {
		return nil, err
	}
	hello, err := server.CheckHello(msg)
	if err != nil {
		return nil, err
	}
	return route(hello)
}

func refuse(conn *netmgr.Conn, reason string) {
	port := wire.NewPort()
	port.Send(0, port.Attach(0, conn), &wire.Bye{Reason: reason})
	port.Close(netmgr.All)
	port.Flush(0)
}
