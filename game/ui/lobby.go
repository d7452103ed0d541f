package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// Visit is the menu of a visitor to a server. Nothing in it names a file or
// reaches an address: every connection is in memory, to a room of the lobby.
func (s *Session) Visit(ctx context.Context, lobby *host.Lobby) error {
	s.Settings.Wish = lobby.Usual()
	return guest{s, localVenue{lobby}}.menu(ctx)
}

// ErrNoRooms means that an upstream has no rooms to offer. It may host a study or a lecture.
var ErrNoRooms = errors.New("the upstream host has no rooms")

// VisitUpstream is Visit on an edge host. The only address that it reaches is the upstream's.
func (s *Session) VisitUpstream(ctx context.Context, upstream *host.Upstream) error {
	var service host.Service
	var usual host.MatchOptions
	done, err := s.await(ctx, "CONNECTING", "Asking the upstream host what is on", func(ctx context.Context) (err error) {
		service, usual, err = upstream.Probe(ctx)
		return err
	})
	switch g := (guest{s, upstreamVenue{upstream}}); {
	case !done:
		return err
	case service == host.WholeLobby:
		s.Settings.Wish = usual
		return g.menu(ctx)
	case service == host.RoomsByName:
		return g.lesserMenu(ctx)
	}
	return ErrNoRooms
}

// A guest is a session in a lobby.
type guest struct {
	*Session
	venue venue
}

func (g guest) menu(ctx context.Context) error {
	return g.Menu(ctx,
		Entry{"Quick match", "Slice fruit now, against whoever is here or a bot", g.quickMatch},
		LessonsEntry(),
		Entry{"Rooms", "Join a room, or open your own and set its lag", func(ctx context.Context, _ *Session) error { return g.browse(ctx, joinRoom) }},
		Entry{"Watch", "See somebody else's match", func(ctx context.Context, _ *Session) error { return g.browse(ctx, watchRoom) }},
		SettingsEntry(), ResultsEntry(), DailyEntry(g.venue.keep), BestsEntry(),
	)
}

// lesserMenu is for an upstream that only lets clients into its rooms.
func (g guest) lesserMenu(ctx context.Context) error {
	g.venue = roomsByName{g.venue}
	do := func(action roomAction) func(context.Context, *Session) error {
		return func(ctx context.Context, _ *Session) error { return g.act(ctx, action, host.MainRoom) }
	}
	return g.Menu(ctx,
		Entry{"Main room", "The upstream host is an older release, with no quick match or list of rooms", do(joinRoom)},
		LessonsEntry(),
		Entry{"Join by name", "Join a room whose name you know", do(nameRoom)},
		Entry{"Watch", "See the match in the main room", do(watchRoom)},
		SettingsEntry(), ResultsEntry(), DailyEntry(g.venue.keep), BestsEntry(),
	)
}

type roomsByName struct{ venue }

func (roomsByName) AddBot(context.Context, string, bot.Skill) error {
	return errors.New("the upstream host is an older release")
}

const lookingForCompany = "Looking for company. If nobody comes, a bot will"

// rematchWait is how long a quick match waits for a stranger to want another.
const rematchWait = 4 * time.Second

func (g guest) quickMatch(ctx context.Context, _ *Session) error {
	for again := true; again; {
		var w way
		found, err := g.await(ctx, "QUICK MATCH", lookingForCompany, func(ctx context.Context) (err error) {
			w, err = g.venue.seek(ctx, g.Settings.Wish, g.ownRoundTrip())
			return err
		})
		if !found {
			if w.conn != nil {
				w.conn.Close()
			}
			return err
		}
		again = false
		var content time.Duration // when the player was last not kept waiting
		w.direct = func(now time.Duration, c *client.Client) (string, bool) {
			if c.Phase() != client.Over || !ready(c.Scene(now)) {
				content = now
			}
			again = now-content > rematchWait
			if c.Phase() == client.Waiting {
				return lookingForCompany, false
			}
			return "", again
		}
		if _, err := g.Play(ctx, w.conn, w.PlayOptions); err != nil {
			return err
		}
	}
	return nil
}

// ownRoundTrip returns the real round trip from the visitor's terminal to this host.
func (g guest) ownRoundTrip() time.Duration {
	if g.SSHRoundTrip == nil {
		return 0
	}
	return g.SSHRoundTrip()
}

// browse lists the rooms, and returns to the list after each. Enter does usual.
func (g guest) browse(ctx context.Context, usual roomAction) error {
	list := &roomList{usual: usual}
	for {
		if err := list.run(ctx, g.Session, g.venue); err != nil || list.action == leaveList {
			return err
		}
		switch err := g.act(ctx, list.action, list.chosen); {
		case endsVisit(ctx, err):
			return err
		case err != nil:
			list.problem = game.CleanText(err.Error())
		}
	}
}

func (g guest) act(ctx context.Context, action roomAction, name string) (err error) {
	switch action {
	case createRoom:
		return g.create(ctx)
	case nameRoom:
		name, err = g.Ask(ctx, "JOIN A ROOM", "Its name", "")
		if name == "" {
			return err
		}
	}
	w, err := g.venue.join(ctx, game.CleanName(name))
	if err != nil {
		return err
	}
	w.Client.Watch = action == watchRoom
	return g.enter(ctx, w)
}

func (g guest) create(ctx context.Context) error {
	draft := g.Settings
	draft.Bots = 0
	form := g.form("NEW ROOM", &draft)
	if err := g.show(ctx, form, nil); err != nil || !form.confirmed {
		return err
	}
	w, err := g.venue.create(ctx, game.CleanName(draft.Name), draft.Wish)
	if err != nil {
		return err
	}
	return g.enter(ctx, w)
}

func (g guest) enter(ctx context.Context, w way) error {
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	w.direct = hurry()
	if !w.Client.Watch && w.Client.Room != host.MainRoom {
		w.addBot = g.botAdder(ctx, w.Client.Room)
	}
	_, err := g.Play(ctx, w.conn, w.PlayOptions)
	return err
}

// A botAdder asks for bots in the background, so that play never waits for a far upstream.
type botAdder struct {
	wanted   chan struct{}
	refusals chan error
}

func (g guest) botAdder(ctx context.Context, room string) *botAdder {
	a, skill := &botAdder{make(chan struct{}, game.MaxPlayers), make(chan error, 1)}, g.Settings.Skill
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-a.wanted:
			}
			if err := g.venue.AddBot(ctx, room, skill); err != nil && len(a.refusals) == 0 {
				a.refusals <- err
			}
		}
	}()
	return a
}

func (a *botAdder) ask() {
	if len(a.wanted) < cap(a.wanted) {
		a.wanted <- struct{}{}
	}
}

// readyWait is how long a visitor can keep the rest of a room waiting.
const readyWait = 15 * time.Second

// hurry returns a director that says "ready" for a visitor who has frozen or
// walked away. A room's creator may take as long as they like.
func hurry() func(time.Duration, *client.Client) (string, bool) {
	var due time.Duration
	return func(now time.Duration, c *client.Client) (string, bool) {
		scene := c.Scene(now)
		awaited := !ready(scene) && slices.ContainsFunc(scene.Room.Members, func(m wire.Member) bool { return m.Ready && !m.Bot })
		switch _, creator := c.Tuning(); {
		case creator || !awaited:
		case now < due:
			return fmt.Sprintf("Others are ready. You will be in %d s", (due-now)/time.Second+1), false
		default:
			c.Ready()
		}
		due = now + readyWait
		return "", false
	}
}
