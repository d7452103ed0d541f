//go:build no_sword_prediction

package netcode

import "github.com/fruitninjas/fruitninjas/game"

const builtSword = false

// SwordPredictor stands in for the one that this build leaves out.
type SwordPredictor struct{ told game.Sword }

// Step only sends the input.
func (*SwordPredictor) Step(in game.Input, send func(game.Input)) { send(in) }

// Correct notes what the server said.
func (p *SwordPredictor) Correct(s game.Sword) { p.told = s }

// Sword returns what the server last said.
func (p *SwordPredictor) Sword(game.Input) game.Sword { return p.told }

// SwordAudience is everyone in this build.
func SwordAudience(_ game.News, _ game.Seat, players game.Seats) game.Seats { return players }
