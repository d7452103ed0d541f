package ui

import (
	"context"
	"time"

	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A venue is where a visitor's rooms are: on this host, or on the upstream of an edge.
type venue interface {
	List(context.Context) ([]host.Listing, error)
	AddBot(ctx context.Context, room string, skill bot.Skill) error
	seek(ctx context.Context, options host.MatchOptions, roundTrip time.Duration) (way, error)
	create(ctx context.Context, room string, options host.MatchOptions) (way, error)
	join(ctx context.Context, room string) (way, error)
	// keep prepares a room that a visitor has to themselves, on this host.
	keep(*server.Config)
}

// A way is a connection to a room, and how to play over it.
type way struct {
	conn *netmgr.Conn
	PlayOptions
}

func toRoom(name string) PlayOptions { return PlayOptions{Client: client.Config{Room: name}} }

type localVenue struct{ lobby *host.Lobby }

func (v localVenue) List(context.Context) ([]host.Listing, error) { return v.lobby.List(), nil }

func (v localVenue) AddBot(_ context.Context, room string, skill bot.Skill) error {
	return v.lobby.AddBot(room, skill)
}

func (v localVenue) seek(ctx context.Context, options host.MatchOptions, roundTrip time.Duration) (way, error) {
	room, conn, err := v.lobby.Seek(ctx, options, roundTrip)
	return way{conn, PlayOptions{room: room}}, err
}

func (v localVenue) create(_ context.Context, name string, options host.MatchOptions) (way, error) {
	conn, err := v.lobby.Create(name, options)
	w := way{conn, toRoom(name)}
	if err == nil {
		w.room, _ = v.lobby.Route(&wire.Hello{Room: name}) // if it has closed, conn says why
	}
	return w, err
}

func (v localVenue) join(_ context.Context, name string) (way, error) {
	room, err := v.lobby.Route(&wire.Hello{Room: name})
	if err != nil {
		return way{}, err
	}
	w := way{room.Connect(), toRoom(name)}
	w.room = room
	return w, nil
}

func (v localVenue) keep(config *server.Config) { v.lobby.Keep(config) }

type upstreamVenue struct{ *host.Upstream }

func (v upstreamVenue) seek(ctx context.Context, options host.MatchOptions, roundTrip time.Duration) (way, error) {
	room, err := v.Seek(ctx, options, roundTrip)
	if err != nil {
		return way{}, err
	}
	return v.join(ctx, room)
}

func (v upstreamVenue) create(ctx context.Context, room string, options host.MatchOptions) (way, error) {
	if err := v.Create(ctx, room, options); err != nil {
		return way{}, err
	}
	return v.join(ctx, room)
}

func (v upstreamVenue) join(ctx context.Context, room string) (way, error) {
	conn, err := v.Connect(ctx)
	options := toRoom(room)
	options.Redial = v.Connect
	return way{conn, options}, err
}

// keep does nothing, since an edge keeps no records.
func (upstreamVenue) keep(*server.Config) {}
