package host

import (
	"slices"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A Wish is the match that a player would like.
type Wish struct {
	Rules   game.Rules
	Link    netmgr.Link
	Netcode netcode.Set
	Bots    int
	Skill   bot.Skill
}

// Solo returns a room for one player and the bots, all behind the same link.
func (w Wish) Solo(seed game.Seed) Config {
	setup, treatment := server.DefaultSetup(seed), server.DefaultTreatment()
	setup.Rules, treatment.Link, treatment.Netcode = w.Rules, w.Link, w.Netcode
	return Config{
		Config: server.Config{Setup: setup, Treatments: server.Everyone(treatment), Seats: 1 + w.Bots},
		Bots:   w.bots(),
	}
}

func (w Wish) bots() []bot.Skill { return slices.Repeat([]bot.Skill{w.Skill}, w.Bots) }
