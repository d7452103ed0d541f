package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/netcode/adaptivedelay"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// linkFlags are the flags that describe network conditions.
type linkFlags struct {
	cmd                     *cobra.Command
	latency, jitter, loss   string
	distribution, direction string
}

func (f *linkFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.latency, "latency", "0", "added round trip `time`: 250ms, 250, 0.25s or 8t (ticks)")
	flags.StringVar(&f.jitter, "jitter", "0", "the round trip varies within plus or minus this `time`")
	flags.StringVar(&f.loss, "loss", "0%", "`percent` of messages that come a retransmission late")
	choiceFlag(cmd, &f.distribution, "jitter-dist", "shape of the jitter", "uniform", "normal")
	choiceFlag(cmd, &f.direction, "direction", "where the conditions apply", "both", "up", "down")
}

// choiceFlag adds a flag whose default is its first choice.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, choices[0], usage+": `"+strings.Join(choices, "|")+"`")
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// apply changes each seat's link by the flags that were given.
func (f *linkFlags) apply(p *flagParser, treatments *server.Treatments) {
	latency := perSeat(p, "latency", f.latency, game.ParseDelay)
	jitter := perSeat(p, "jitter", f.jitter, game.ParseDelay)
	loss := perSeat(p, "loss", f.loss, game.ParseLoss)
	for seat := range treatments {
		link := &treatments[seat].Link
		set(f, "latency", &link.Latency, latency[seat])
		set(f, "jitter", &link.Jitter, jitter[seat])
		set(f, "loss", &link.Loss, loss[seat])
		set(f, "jitter-dist", &link.Distribution, parseFlag(p, "jitter-dist", f.distribution, netmgr.ParseDistribution))
		set(f, "direction", &link.Direction, parseFlag(p, "direction", f.direction, netmgr.ParseDirection))
		p.check(link.Check())
	}
}

// set stores a flag's value, if the flag was given.
func set[T comparable](f *linkFlags, name string, field *T, value T) {
	if f.cmd.Flags().Changed(name) {
		*field = value
	}
}

// link returns the link of a command that has only one.
func (f *linkFlags) link() (netmgr.Link, error) {
	if strings.Contains(f.latency+f.jitter+f.loss, ",") {
		return netmgr.Link{}, usageError{errors.New("there is one link here, so --latency, --jitter and --loss take one value each")}
	}
	var p flagParser
	var treatments server.Treatments
	f.apply(&p, &treatments)
	return treatments[0].Link, p.err
}

// matchFlags are the flags that describe a match.
type matchFlags struct {
	linkFlags
	mode, duration, skill string
	netcode               string
	seed                  uint64
	speed                 uint16
	rewindLimit, opponent string
	base, target          string
	rise, fall            int32
}

func (f *matchFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	choiceFlag(cmd, &f.mode, "mode", "the game", game.ModeNames()...)
	flags.Uint64Var(&f.seed, "seed", 0, "decides the fruit and all other chance (default random; in sim, 1)")
	flags.StringVar(&f.duration, "duration", "50s", "`time` that the five waves take")
	flags.Uint16Var(&f.speed, "speed", 100, "speed of the fruit, in `percent`")
	flags.StringVar(&f.netcode, "netcode", netcode.Default().String(), "none, or a `list` of "+strings.ReplaceAll(netcode.Built().String(), ",", ", "))
	f.linkFlags.register(cmd)
	flags.Lookup("latency").Usage += "; a list gives one for each player"
	choiceFlag(cmd, &f.skill, "skill", "how well bots play", "average", "novice", "expert")
	flags.StringVar(&f.rewindLimit, "rewind-limit", "1s", "longest `time` that one player's lag can hold up the others")
	flags.StringVar(&f.opponent, "opponent-latency", "0", "round trip `time` of an imagined opponent in a solo duel")
	flags.StringVar(&f.base, "delay-base", "0", "`time` that adaptive-delay adds between contests")
	flags.StringVar(&f.target, "delay-target", "0", "`time` that it adds during them; 0 matches the slowest player")
	flags.Int32Var(&f.rise, "delay-rise", int32(adaptivedelay.DefaultRate), "how fast it rises, in `ms` a second")
	flags.Int32Var(&f.fall, "delay-fall", int32(adaptivedelay.DefaultRate), "how fast it falls, in `ms` a second")
}

// config returns a room's Setup and Treatments.
func (f *matchFlags) config() (server.Config, error) {
	seed := game.Seed(rand.Uint32N(1_000_000)) // short enough to type again
	config := server.Config{Setup: server.DefaultSetup(seed), Treatments: server.Everyone(server.DefaultTreatment())}
	err := f.apply(&config)
	return config, err
}

// apply changes a room's Setup and Treatments by the flags that were given.
func (f *matchFlags) apply(config *server.Config) error {
	var p flagParser
	flags, setup := &f.linkFlags, &config.Setup
	set(flags, "seed", &setup.Seed, game.Seed(f.seed))
	set(flags, "mode", &setup.Rules.Mode, parseFlag(&p, "mode", f.mode, game.ParseMode))
	set(flags, "duration", &setup.Rules.Length, parseFlag(&p, "duration", f.duration, game.ParseLength))
	set(flags, "speed", &setup.Rules.Speed, game.Percent(f.speed))
	set(flags, "rewind-limit", &setup.RewindLimit, engine.TicksNear(parseFlag(&p, "rewind-limit", f.rewindLimit, game.ParseDelay)))
	set(flags, "opponent-latency", &setup.Opponent, parseFlag(&p, "opponent-latency", f.opponent, game.ParseDelay))
	p.check(setup.Check())

	flags.apply(&p, &config.Treatments)
	for seat := range config.Treatments {
		t := &config.Treatments[seat]
		set(flags, "netcode", &t.Netcode, parseFlag(&p, "netcode", f.netcode, netcode.Parse))
		set(flags, "delay-base", &t.Adaptive.Base, parseFlag(&p, "delay-base", f.base, game.ParseDelay))
		set(flags, "delay-target", &t.Adaptive.Target, parseFlag(&p, "delay-target", f.target, game.ParseDelay))
		set(flags, "delay-rise", &t.Adaptive.Rise, adaptivedelay.Rate(f.rise))
		set(flags, "delay-fall", &t.Adaptive.Fall, adaptivedelay.Rate(f.fall))
		p.check(t.Check())
	}
	return p.err
}

// bots returns n bots of the chosen skill, where there is room for at most limit.
func (f *matchFlags) bots(n, limit int) ([]bot.Skill, error) {
	var p flagParser
	skill := parseFlag(&p, "skill", f.skill, bot.ParseSkill)
	if n < 0 || n > limit {
		return nil, usageError{fmt.Errorf("--bots: %d is out of range: there is room for 0 to %d", n, limit)}
	}
	return slices.Repeat([]bot.Skill{skill}, n), p.err
}

// A flagParser keeps the first error of several flags, as a usage error.
type flagParser struct{ err error }

func (p *flagParser) check(err error) {
	if p.err == nil && err != nil {
		p.err = usageError{err}
	}
}

func parseFlag[T comparable](p *flagParser, name, text string, parse func(string) (T, error)) T {
	value, err := parse(text)
	if err != nil {
		p.check(fmt.Errorf("--%s: %w", name, err))
	}
	return value
}

// perSeat parses one value for every seat, or a list in which the seats past
// its end get none.
func perSeat[T time.Duration | netmgr.Loss](p *flagParser, name, list string, parse func(string) (T, error)) (values [game.MaxPlayers]T) {
	items := strings.Split(list, ",")
	if len(items) > len(values) {
		p.check(fmt.Errorf("--%s: %d values are too many for %d players", name, len(items), len(values)))
	}
	for seat := range values {
		if len(items) == 1 {
			values[seat] = parseFlag(p, name, items[0], parse)
		} else if seat < len(items) {
			values[seat] = parseFlag(p, name, items[seat], parse)
		}
	}
	return values
}
