// Package spec reads a match's settings from a TOML table. Scripts and studies
// share these keys, which have the names of the match flags.
package spec

import (
	"strings"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/netcode/adaptivedelay"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// Setup returns s with whichever of these keys t gives: mode, duration, speed,
// rewind_limit and opponent_latency.
func Setup(t *tomlfile.Table, s server.Setup) server.Setup {
	// Checking after each key puts a mistake down to the right one.
	check := func(key string) {
		if t.Has(key) {
			t.Check(key, s.Check())
		}
	}
	opponent := s.Opponent
	s.Opponent = 0
	s.Rules.Mode = tomlfile.Value(t, "mode", s.Rules.Mode, game.ParseMode)
	s.Rules.Length = tomlfile.Value(t, "duration", s.Rules.Length, game.ParseLength)
	check("duration")
	s.Rules.Speed = tomlfile.Value(t, "speed", s.Rules.Speed, parsePercent)
	check("speed")
	s.RewindLimit = engine.TicksNear(tomlfile.Value(t, "rewind_limit", s.RewindLimit.Duration(), game.ParseDelay))
	check("rewind_limit")
	s.Opponent = tomlfile.Value(t, "opponent_latency", opponent, game.ParseDelay)
	t.Check("opponent_latency", s.Check())
	return s
}

func parsePercent(text string) (game.Percent, error) {
	n, err := tomlfile.Number(0, 10_000)(strings.TrimSuffix(strings.TrimSpace(text), "%"))
	return game.Percent(n), err
}

// Treatment returns m with whichever of these keys t gives: latency, jitter,
// jitter_dist, loss, direction, netcode, delay_base, delay_target, delay_rise
// and delay_fall.
func Treatment(t *tomlfile.Table, m server.Treatment) server.Treatment {
	link := &m.Link
	link.Latency = tomlfile.Value(t, "latency", link.Latency, game.ParseDelay)
	t.Check("latency", link.Check())
	link.Jitter = tomlfile.Value(t, "jitter", link.Jitter, game.ParseDelay)
	t.Check("jitter", link.Check())
	link.Loss = tomlfile.Value(t, "loss", link.Loss, game.ParseLoss)
	t.Check("loss", link.Check())
	link.Distribution = tomlfile.Value(t, "jitter_dist", link.Distribution, netmgr.ParseDistribution)
	link.Direction = tomlfile.Value(t, "direction", link.Direction, netmgr.ParseDirection)

	if t.Has("netcode") {
		var err error
		m.Netcode, err = netcode.Parse(strings.Join(t.Texts("netcode"), ","))
		t.Check("netcode", err)
	}

	const maxRate = 1_000_000
	a := &m.Adaptive
	a.Base = tomlfile.Value(t, "delay_base", a.Base, game.ParseDelay)
	a.Target = tomlfile.Value(t, "delay_target", a.Target, game.ParseDelay)
	a.Rise = adaptivedelay.Rate(t.Int("delay_rise", int(a.Rise), 1, maxRate))
	a.Fall = adaptivedelay.Rate(t.Int("delay_fall", int(a.Fall), 1, maxRate))
	key := "delay_base"
	if t.Has("delay_target") {
		key = "delay_target"
	}
	t.Check(key, a.Check())
	return m
}
