package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// The upstream's half of serving an edge host. upstream.go has the edge's half.

// Serve is the package's Serve for a lobby. It also answers the requests of edge hosts.
func (l *Lobby) Serve(ctx context.Context, listener *netmgr.Listener) {
	serve(ctx, listener, l.main.Log, func(conn *netmgr.Conn) { l.Accept(ctx, conn) })
}

// Accept waits for a connection's first message. It answers a request, and hands
// a hello to its room.
func (l *Lobby) Accept(ctx context.Context, conn *netmgr.Conn) {
	msg, err := awaitFirst(ctx, conn)
	if request, ok := msg.(*wire.Request); ok {
		l.answer(ctx, conn, request)
		return
	}
	var hello *wire.Hello
	if err == nil {
		hello, err = server.CheckHello(msg)
	}
	admit(conn, hello, err, l.Route, l.main.Log)
}

func (l *Lobby) answer(ctx context.Context, conn *netmgr.Conn, request *wire.Request) {
	room, err := l.meet(ctx, request)
	if err != nil {
		if ctx.Err() != nil {
			err = ErrShutdown
		}
		Refuse(conn, err.Error())
		return
	}
	var codec wire.Codec
	port := wire.NewPort().Manager
	socket := port.Attach(0, conn)
	if request.Verb == wire.AskList {
		const most = 1000 // rooms, which fit in a connection's buffer
		listings := l.List()
		for _, listing := range listings[:min(len(listings), most)] {
			port.Send(0, socket, codec.Encode(listing.message()))
		}
		port.Flush(0)
	}
	port.Abort(0, codec.Encode(&wire.Reply{Room: room, Usual: l.Usual().message()}))
}

// meet does what a request asks, and returns the name of the room to enter, if any.
func (l *Lobby) meet(ctx context.Context, request *wire.Request) (name string, err error) {
	options := optionsFrom(request.Options, l.Usual().Link)
	expect := func(room *lobbyRoom) bool {
		name = room.name
		return room.expect()
	}
	switch request.Verb {
	case wire.AskUsual, wire.AskList:
		return "", nil
	case wire.AskQuick:
		if err := options.check(); err != nil {
			return "", err
		}
		err = l.seek(ctx, newSeeker(options, request.RoundTrip), expect)
		return name, err
	case wire.AskCreate:
		if err := options.check(); err != nil {
			return "", err
		}
		room, err := l.create(request.Room, options)
		if err == nil {
			expect(room)
		}
		return name, err
	case wire.AskBot:
		if err := checkSkill(options.Skill); err != nil {
			return "", err
		}
		return "", l.AddBot(request.Room, options.Skill)
	}
	return "", errors.New("the edge host asked for something that needs a newer release on the upstream host")
}

func (o MatchOptions) check() error {
	return cmp.Or(o.Rules.Check(), o.Link.Check(), o.Netcode.Check(), checkSkill(o.Skill))
}

func checkSkill(skill bot.Skill) error {
	if skill != bot.Novice && skill != bot.Average && skill != bot.Expert {
		return fmt.Errorf("skill %d is unknown", uint8(skill))
	}
	return nil
}

func (o MatchOptions) message() wire.Options {
	return wire.Options{Rules: o.Rules, Tune: wire.Tune{Link: o.Link, Netcode: o.Netcode}, Bots: o.Bots, Skill: uint8(o.Skill)}
}

// optionsFrom takes from base the parameters of the link that a visitor cannot change.
func optionsFrom(m wire.Options, base netmgr.Link) MatchOptions {
	return MatchOptions{Rules: m.Rules, Link: wire.Tunable(m.Tune.Link, base), Netcode: m.Tune.Netcode, Bots: m.Bots, Skill: bot.Skill(m.Skill)}
}

func (l Listing) message() *wire.Listing {
	m := &wire.Listing{
		Room: l.Name, Rules: l.Setup.Rules, Tune: wire.Tune{Link: l.Treatments[0].Link, Netcode: l.Treatments[0].Netcode},
		Traced: l.Traced, Roster: l.Roster, Watchers: l.Watchers, Playing: l.Playing,
	}
	for seat, t := range l.Treatments {
		m.Latencies[seat] = t.Link.Latency
	}
	return m
}

func listingFrom(m *wire.Listing) Listing {
	l := Listing{Name: m.Room, Watchers: m.Watchers, Traced: m.Traced}
	l.Setup.Rules, l.Playing = m.Rules, m.Playing
	l.Roster = wire.Roster{Seats: m.Roster.Seats, Members: slices.Clone(m.Roster.Members)}
	for seat, latency := range m.Latencies {
		t := &l.Treatments[seat]
		t.Link, t.Netcode = m.Tune.Link, m.Tune.Netcode
		t.Link.Latency = latency
	}
	return l
}
