package host

import (
	"slices"

	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
)

// What a player in this process can have of a room, beyond a connection to it.

// BotSkills returns the skills of the bots that the room has seated.
func (r *Room) BotSkills() (skills []bot.Skill) {
	r.Do(func(*server.Room) { skills = slices.Clone(r.skills) })
	return skills
}

// Keep has a room outside the lobby log and record its matches as the lobby's do.
func (l *Lobby) Keep(config *server.Config) { config.Log, config.OnOver = l.main.Log, l.main.OnOver }
