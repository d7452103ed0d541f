package host

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host/internal/grouping"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

const (
	quickSeats = 4
	// quickWait is how long a quick match waits for other players, before bots come.
	quickWait = 2 * time.Second
	// quickJoinTime is how long a visitor is given to take a seat that is meant for them.
	quickJoinTime = 3 * time.Second
	// queueGap is how often a waiting visitor looks for company again.
	queueGap = 100 * time.Millisecond
)

type (
	seeker     = grouping.Seeker[MatchOptions]
	quickTable = grouping.Table[MatchOptions]
)

// An entrance lets a visitor into a room, or reports false if the room has closed.
type entrance func(*lobbyRoom) bool

func newSeeker(options MatchOptions, roundTrip time.Duration) *seeker {
	return &seeker{Wish: options, Seats: min(quickSeats, game.MaxPlayers-options.Bots), RoundTrip: roundTrip, Since: Now()}
}

// Seek waits a few seconds for others who want the same and have a similar round
// trip. It returns a room with them, or else with bots, and a connection to it.
func (l *Lobby) Seek(ctx context.Context, options MatchOptions, roundTrip time.Duration) (room *Room, conn *netmgr.Conn, err error) {
	err = l.seek(ctx, newSeeker(options, roundTrip), func(found *lobbyRoom) (open bool) {
		room = found.Room
		conn, open = found.connect()
		return open
	})
	return room, conn, err
}

// Quick is Seek for a visitor who takes any company. It returns at once, and the
// waiting is done in the room.
func (l *Lobby) Quick(options MatchOptions) (conn *netmgr.Conn, err error) {
	s := newSeeker(options, 0)
	s.Since -= time.Hour // by when their range has no bound
	_, err = l.place(s, 0, func(room *lobbyRoom) (open bool) {
		conn, open = room.connect()
		return open
	})
	return conn, err
}

func (l *Lobby) seek(ctx context.Context, s *seeker, enter entrance) error {
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.queue.Leave(s)
	}()
	for {
		if placed, err := l.place(s, Now()-s.Since, enter); placed || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(queueGap):
		}
	}
}

// place lets a seeker into a room, if it is time to.
func (l *Lobby) place(s *seeker, waited time.Duration, enter entrance) (placed bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed != nil {
		return false, l.closed
	}
	l.forgetClosed()
	// Only a newcomer, since one who has waited may be expected at a table.
	newcomer := waited < queueGap
	if main := l.rooms[0]; newcomer && s.Wish == l.Usual() && Now() >= l.mainPromised && l.needsOnePlayer(main.Room) && enter(main) {
		l.mainPromised = Now() + quickJoinTime
		return true, nil
	}
	table := l.queue.Place(Now(), s)
	if table == nil {
		return false, nil
	}
	for _, room := range l.rooms {
		if room.table == table && enter(room) {
			return true, nil
		}
	}
	botWait := quickWait
	if table.Players() == 1 {
		botWait = max(quickWait-waited, 0)
	}
	room, err := l.openQuick(s.Wish, botWait)
	if err != nil {
		return false, err
	}
	room.table = table
	return enter(room), nil
}

func (l *Lobby) openQuick(options MatchOptions, botWait time.Duration) (*lobbyRoom, error) {
	config := l.configure(options)
	config.Bots = config.Bots[:min(options.Bots, l.spareBots())]
	config.Seats, config.Quorum = min(quickSeats+len(config.Bots), game.MaxPlayers), min(1+len(config.Bots), 2)
	config.botWait = botWait
	var name string
	for n := l.opened + 1; name == "" || l.find(name) != nil; n++ {
		name = fmt.Sprint("quick-", n)
	}
	return l.open(name, config)
}

// needsOnePlayer reports whether somebody in the main room waits for one more player.
func (l *Lobby) needsOnePlayer(main *Room) (needs bool) {
	main.Do(func(room *server.Room) {
		people, _ := room.Headcount()
		status := room.Status()
		unready := slices.ContainsFunc(status.Roster.Members, func(m wire.Member) bool { return !m.Ready })
		needs = people > 0 && people+1 == l.main.Seats-len(l.main.Bots) && !status.Playing && !unready
	})
	return needs
}
