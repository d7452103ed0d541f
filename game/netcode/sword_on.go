//go:build !no_sword_prediction

package netcode

import (
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode/sword"
)

const builtSword = true

// SwordPredictor is [sword.Predictor].
type SwordPredictor = sword.Predictor

// SwordAudience is [sword.Audience].
func SwordAudience(news game.News, owner game.Seat, players game.Seats) game.Seats {
	return sword.Audience(news, owner, players)
}
