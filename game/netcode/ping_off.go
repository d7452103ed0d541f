//go:build no_ping_display

package netcode

import (
	"time"

	"github.com/fruitninjas/fruitninjas/game/netcode/ping"
)

const builtPingDisplay = false

// PingDisplay shows nothing in this build. The round trip is still measured.
func PingDisplay(time.Duration, bool) (string, ping.Colour) { return "", ping.Grey }
