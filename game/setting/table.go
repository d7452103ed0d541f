package setting

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/netcode/adaptivedelay"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/logs"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// Link returns the settings of a player's link.
func Link() []Setting[server.Treatment] {
	type treatment = server.Treatment
	return []Setting[treatment]{{
		Name: "latency", Default: "0", Millis: true, PerSeat: true, Column: "latency_ms", Title: "Latency (ms)",
		Usage: "added round trip `time`: 250ms, 250, 0.25s or 8t (ticks)",
		Set:   parsed(game.ParseDelay, func(t *treatment) *time.Duration { return &t.Link.Latency }),
		Cell:  func(t treatment) string { return logs.Millis(t.Link.Latency) },
	}, {
		Name: "jitter", Default: "0", Millis: true, PerSeat: true, Column: "jitter_ms", Title: "Jitter (ms)",
		Usage: "make the round trip vary by up to this `time`, up or down",
		Set:   parsed(game.ParseDelay, func(t *treatment) *time.Duration { return &t.Link.Jitter }),
		Cell:  func(t treatment) string { return logs.Millis(t.Link.Jitter) },
	}, {
		Name: "jitter-dist", Default: "uniform", Column: "jitter_dist", Title: "Jitter distribution",
		Usage: "how the jitter is distributed", Choices: []string{"uniform", "normal"},
		Set:  parsed(netmgr.ParseDistribution, func(t *treatment) *netmgr.Distribution { return &t.Link.Distribution }),
		Cell: func(t treatment) string { return t.Link.Distribution.String() },
	}, {
		Name: "loss", Default: "0%", PerSeat: true, Column: "loss_pct", Title: "Loss (%)",
		Usage: "`percent` of packets that are lost; over TCP they are sent again, and so come late",
		Set:   parsed(game.ParseLoss, func(t *treatment) *netmgr.Loss { return &t.Link.Loss }),
		Cell:  func(t treatment) string { return logs.Float(t.Link.Loss.Percent()) },
	}, {
		Name: "direction", Default: "both", Column: "direction", Title: "Direction",
		Usage: "which way the link is bad (up is from client to server)", Choices: []string{"both", "up", "down"},
		Set:  parsed(netmgr.ParseDirection, func(t *treatment) *netmgr.Direction { return &t.Link.Direction }),
		Cell: func(t treatment) string { return t.Link.Direction.String() },
	}, {
		Name: "transport", Default: "tcp", PerSeat: true, Column: "transport", Rare: true, Title: "Transport",
		Usage: "the protocol that carries the messages", Choices: []string{"tcp", "udp"},
		Set:  parsed(netmgr.ParseTransport, func(t *treatment) *netmgr.Transport { return &t.Link.Transport }),
		Cell: func(t treatment) string { return t.Link.Transport.String() },
	}, {
		Name: "burst", Default: "1", PerSeat: true, Column: "burst", Rare: true, Title: "Burst (packets)",
		Usage: "losses come in runs of this many `packets` on average, at the same overall rate",
		Set:   parsed(parseBurst, func(t *treatment) *float64 { return &t.Link.Burst }),
		Cell:  func(t treatment) string { return logs.Float(max(t.Link.Burst, 1)) },
	}, {
		Name: "reorder", Default: "0%", PerSeat: true, Column: "reorder_pct", Rare: true, Title: "Reordered (%)",
		Usage: "`percent` of UDP packets that the next one overtakes",
		Set:   parsed(parseChance, func(t *treatment) *netmgr.Loss { return &t.Link.Reorder }),
		Cell:  func(t treatment) string { return logs.Float(t.Link.Reorder.Percent()) },
	}, {
		Name: "duplicate", Default: "0%", PerSeat: true, Column: "duplicate_pct", Rare: true, Title: "Duplicated (%)",
		Usage: "`percent` of UDP packets that come twice",
		Set:   parsed(parseChance, func(t *treatment) *netmgr.Loss { return &t.Link.Duplicate }),
		Cell:  func(t treatment) string { return logs.Float(t.Link.Duplicate.Percent()) },
	}, {
		Name: "trace", Default: "none", PerSeat: true, Column: "trace", Rare: true, Title: "Trace",
		Usage:    "make the link follow the recording in this `file`: a CSV table, or the output of ping",
		Set:      func(*treatment, string) error { return errors.New("a trace cannot be read here") },
		SetTrace: func(t *treatment, trace netmgr.Trace) { t.Link.Trace = trace },
		Cell:     func(t treatment) string { return logs.Text(t.Link.Trace.String()) },
	}}
}

// Treatment returns all the settings of one player: the techniques, the link,
// and the shape of adaptive delay.
func Treatment() []Setting[server.Treatment] {
	type treatment = server.Treatment
	rate := logs.Int(adaptivedelay.DefaultRate)
	return slices.Concat([]Setting[treatment]{{
		Name: "netcode", Default: netcode.Default().String(), List: true,
		Usage: "the techniques that hide lag: none, or a `list` of " + strings.ReplaceAll(netcode.Built().String(), ",", ", "),
		Set:   parsed(netcode.Parse, func(t *treatment) *netcode.Set { return &t.Netcode }),
	}}, Link(), []Setting[treatment]{{
		Name: "delay-base", Default: "0", Millis: true, Usage: "`time` that adaptive-delay adds while players do not compete for a fruit",
		Set: parsed(game.ParseDelay, func(t *treatment) *time.Duration { return &t.Adaptive.Base }),
	}, {
		Name: "delay-target", Default: "0", Millis: true, Usage: "`time` that adaptive-delay adds while players compete; 0 matches the slowest player",
		Set: parsed(game.ParseDelay, func(t *treatment) *time.Duration { return &t.Adaptive.Target }),
	}, {
		Name: "delay-rise", Default: rate, Usage: "how fast adaptive-delay raises its delay, in `ms` a second",
		Set: parsed(parseRate, func(t *treatment) *adaptivedelay.Rate { return &t.Adaptive.Rise }),
	}, {
		Name: "delay-fall", Default: rate, Usage: "how fast adaptive-delay lowers its delay, in `ms` a second",
		Set: parsed(parseRate, func(t *treatment) *adaptivedelay.Rate { return &t.Adaptive.Fall }),
	}})
}

// Setup returns the settings of the match as a whole.
func Setup() []Setting[server.Setup] {
	type setup = server.Setup
	return []Setting[setup]{{
		Name: "mode", Default: game.Classic.String(), Usage: "the rules of the game", Choices: game.ModeNames(),
		Set: func(s *setup, text string) error {
			mode, err := game.ParseMode(text)
			if err == nil {
				s.Rules = s.Rules.WithMode(mode)
			}
			return err
		},
	}, {
		Name: "duration", Default: "50s", Usage: "`time` that the five waves take; in survival it is the longest length, and 2m unless you set it",
		Set: parsed(game.ParseLength, func(s *setup) *engine.Tick { return &s.Rules.Length }),
	}, {
		Name: "speed", Default: "100", Usage: "speed of the fruit, in `percent`",
		Set: parsed(parsePercent, func(s *setup) *game.Percent { return &s.Rules.Speed }),
	}, {
		Name: "rewind-limit", Default: "1s", Usage: "longest `time` that one player's lag can hold up the others; unless you set it, fair raises it to the slowest round trip, at most 3s",
		Set: func(s *setup, text string) error {
			d, err := game.ParseDelay(text)
			if err == nil {
				s.RewindLimit, s.FollowLink = engine.TicksNear(d), false
			}
			return err
		},
	}, {
		Name: "opponent-latency", Default: "0", Millis: true, Usage: "round trip `time` of an imagined opponent in a solo duel",
		Set: parsed(game.ParseDelay, func(s *setup) *time.Duration { return &s.Opponent }),
	}}
}

func parsePercent(text string) (game.Percent, error) {
	n, err := number(strings.TrimSuffix(strings.TrimSpace(text), "%"), math.MaxUint16)
	return game.Percent(n), err
}

// parseBurst returns 0 for 1, so that a link with the default equals one without it.
func parseBurst(text string) (float64, error) {
	n, err := number(text, math.MaxInt32)
	switch {
	case err != nil || n == 1:
		return 0, err
	case n < 1:
		return 0, fmt.Errorf("%v is out of range: a run has at least 1 packet", n)
	}
	return n, nil
}

func parseChance(text string) (netmgr.Loss, error) {
	chance, err := game.ParseLoss(text)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a share of the packets: write a percentage, like 2%%", text)
	}
	return chance, nil
}

func parseRate(text string) (adaptivedelay.Rate, error) {
	n, err := number(text, math.MaxInt32)
	if n != math.Trunc(n) {
		err = fmt.Errorf("%v is not a whole number", n)
	}
	return adaptivedelay.Rate(n), err
}

// Unusual describes the rare settings of a link that are not at their defaults,
// as in "udp" and "burst 3".
func Unusual(link netmgr.Link) (words []string) {
	for _, s := range Link() {
		switch cell := s.Cell(server.Treatment{Link: link}); {
		case !s.Rare || cell == s.Cell(server.Treatment{}):
		case s.Choices != nil:
			words = append(words, cell)
		case strings.HasSuffix(s.Default, "%"):
			words = append(words, s.Name+" "+cell+"%")
		default:
			words = append(words, s.Name+" "+cell)
		}
	}
	return words
}
