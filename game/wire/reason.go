package wire

import (
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
)

// A Cause is why a stroke that looked good earned nothing.
type Cause uint8

// The causes. Earlier and later are by the clock on the wall.
const (
	Unexplained Cause = iota // the server did not say
	Moved                    // the server had the fruit elsewhere
	Outrun                   // another player struck later, but was heard first
	Beaten                   // another player struck earlier
	Stunned                  // a bomb had stopped the sword, and the screen did not show that yet
)

func (c Cause) String() string {
	if c > Stunned {
		c = Unexplained // it is from a later release
	}
	return [...]string{"unexplained", "moved", "outrun", "beaten", "stunned"}[c]
}

// Reason tells a player why a stroke through a fruit on their screen earned nothing.
type Reason struct {
	Fruit   game.FruitID
	Cause   Cause
	Netcode netcode.Set // that was in force for the player

	Drawn, Judged engine.Vec // where the screen had the fruit, and where the server did
	Overshot      bool       // Drawn is the further along the fruit's path

	By     game.Seat     // who got the fruit, or Nobody
	Margin time.Duration // between the two strokes
}

func (*Reason) kind() Kind { return KindReason }
func (m *Reason) fields(c *coder) {
	unsigned(c, &m.Fruit, math.MaxUint16)
	unsigned(c, &m.Cause, math.MaxUint8)
	unsigned(c, &m.Netcode, math.MaxUint16)
	c.vec(&m.Drawn)
	c.vec(&m.Judged)
	c.flag(&m.Overshot)
	unsigned(c, &m.By, game.Nobody)
	unsigned(c, &m.Margin, maxDelay)
}

// Cells returns how far apart the screen and the server had the fruit.
func (m *Reason) Cells() float64 { return m.Judged.Sub(m.Drawn).Len().Cells() }
