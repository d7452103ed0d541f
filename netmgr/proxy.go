package netmgr

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
)

// maxProxied is how many connections a Proxy relays at once.
const maxProxied = 256

// A Proxy puts a Link in front of any TCP service. It knows nothing of frames:
// each read counts as one message. Unlike a Manager, it runs in real time.
type Proxy struct {
	To   string // the service's address
	Link Link
	Seed uint64       // for the first connection; each later one takes the next
	Log  *slog.Logger // may be nil
}

// Serve relays the listener's connections until ctx ends, and then closes them
// and the listener.
func (p Proxy) Serve(ctx context.Context, listener *Listener) {
	if p.Log == nil {
		p.Log = slog.New(slog.DiscardHandler)
	}
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	var open sync.WaitGroup
	defer open.Wait()
	slots := make(chan struct{}, maxProxied)
	for n := uint64(0); ; n++ {
		client, err := listener.accept()
		if err != nil {
			return
		}
		log := p.Log.With("client", client.RemoteAddr().String())
		select {
		case slots <- struct{}{}:
			open.Go(func() {
				p.relay(ctx, client, p.Seed+n, log)
				<-slots
			})
		default:
			log.Warn("refused", "why", "too many connections", "limit", maxProxied)
			reset(client)
		}
	}
}

func (p Proxy) relay(ctx context.Context, client *net.TCPConn, seed uint64, log *slog.Logger) {
	server, err := dial(ctx, p.To)
	if err != nil {
		log.Warn("refused", "why", err.Error())
		reset(client)
		return
	}
	log.Info("connected")
	ctx, hangUp := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() {
		client.Close()
		server.Close()
	})

	upward, downward := p.Link.Split(seed)
	up, down := newHose(upward), newHose(downward)
	var filling, draining sync.WaitGroup
	filling.Go(func() { up.fill(ctx, client) })
	filling.Go(func() { down.fill(ctx, server) })
	deliver := func(h *hose, to *net.TCPConn) {
		switch end := h.drain(ctx, to); {
		case errors.Is(end, io.EOF):
			_ = to.CloseWrite() // the other direction carries on
		case end != nil:
			reset(to)
			hangUp()
		}
	}
	draining.Go(func() { deliver(up, server) })
	draining.Go(func() { deliver(down, client) })
	draining.Wait()
	hangUp()
	filling.Wait()
	log.Info("closed", "bytes_up", up.carried, "bytes_down", down.carried)
}

// reset closes a connection in the way that tells the peer that it broke.
func reset(c *net.TCPConn) {
	_ = c.SetLinger(0) // it fails only if the connection has gone already
	c.Close()
}
