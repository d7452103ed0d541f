package adaptivedelay

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

// A Rate is how fast a delay changes, in milliseconds a second.
type Rate int32

// The range of a Config.
const (
	DefaultRate Rate = 2000

	maxRate  Rate = 1_000_000
	maxDelay      = 3 * time.Second
)

// PerTick returns the most that a delay may change in one tick.
func (r Rate) PerTick() time.Duration {
	return time.Duration(r) * time.Millisecond / engine.TickRate
}

// Config shapes one player's delay.
type Config struct {
	Base       time.Duration // added while players do not interact
	Target     time.Duration // added while they do; 0 means enough to match the slowest
	Rise, Fall Rate
}

// Default returns the Config that matches the slowest player, and adds nothing
// in between.
func Default() Config { return Config{Rise: DefaultRate, Fall: DefaultRate} }

// Check reports what, if anything, is out of range.
func (c Config) Check() error {
	switch {
	case min(c.Base, c.Target) < 0 || max(c.Base, c.Target) > maxDelay:
		return fmt.Errorf("adaptive delay's base and target must be from 0 to %v", maxDelay)
	case c.Target != 0 && c.Target < c.Base:
		return fmt.Errorf("adaptive delay's target, %v, is below its base, %v", c.Target, c.Base)
	case min(c.Rise, c.Fall) < 1 || max(c.Rise, c.Fall) > maxRate:
		return fmt.Errorf("adaptive delay's rise and fall must be from 1 to %d ms a second", maxRate)
	}
	return nil
}
