package ui

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/server"
)

// PlaySolo is Play in a room of the player's own, which seats them and the bots.
func (s *Session) PlaySolo(ctx context.Context, config host.Config, options PlayOptions) (*game.Result, error) {
	config.Seats, config.Tunable = 1+len(config.Bots), true
	room := host.Open(config)
	options.own, options.room = room, room
	result, err := func() (*game.Result, error) {
		defer room.Close("the player has left")
		conn := room.Connect()
		defer conn.Close() // even if the client panics, or the room would wait for it
		return s.Play(ctx, conn, options)
	}()
	if failure := room.Err(); failure != nil {
		return nil, failure
	}
	// A client that leaves early has only its own tally. The room's result is
	// what the records hold, except that by now everybody has left.
	if official, ok := room.Result(); ok && result != nil && result.Checksum == 0 {
		rec := room.Recording(official)
		official.Players = slices.Clone(official.Players)
		for i, p := range official.Players {
			tallied, _ := result.Player(p.Seat)
			official.Players[i].Left = tallied.Left
		}
		*result, s.played = official, s.played[:len(s.played)-1]
		s.remember(official, rec)
	}
	return result, err
}

// Room returns a room that follows the settings, with a fresh seed.
func (s Settings) Room() host.Config { return s.Solo(freshSeed()) }

// freshSeed returns one that is short enough to type again.
func freshSeed() game.Seed { return game.Seed(rand.Uint32N(1_000_000)) }

// QuickMatchEntry is the menu's way to a solo match. Before each, prepare may
// change the room, for instance to have it keep records.
func QuickMatchEntry(prepare func(*server.Config)) Entry {
	return Entry{"Quick match", "Slice fruit now. In the match, ] adds lag and ? lists the keys", func(ctx context.Context, s *Session) error {
		config := s.Settings.Room()
		prepare(&config.Config)
		_, err := s.PlaySolo(ctx, config, PlayOptions{})
		return err
	}}
}
