//go:build !no_ping_display

package netcode

import (
	"time"

	"github.com/fruitninjas/fruitninjas/game/netcode/ping"
)

const builtPingDisplay = true

// PingDisplay is [ping.Display].
func PingDisplay(roundTrip time.Duration, known bool) (string, ping.Colour) {
	return ping.Display(roundTrip, known)
}
