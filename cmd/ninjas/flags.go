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
	latency, jitter, loss   string
	distribution, direction string
}

func (f *linkFlags) register(cmd *cobra.Command) {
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

// links returns the link of each seat.
func (f *linkFlags) links() (links [game.MaxPlayers]netmgr.Link, err error) {
	var p flagParser
	latency := perSeat(&p, "latency", f.latency, game.ParseDelay)
	jitter := perSeat(&p, "jitter", f.jitter, game.ParseDelay)
	loss := perSeat(&p, "loss", f.loss, game.ParseLoss)
	distribution := parseFlag(&p, "jitter-dist", f.distribution, netmgr.ParseDistribution)
	direction := parseFlag(&p, "direction", f.direction, netmgr.ParseDirection)
	for seat := range links {
		links[seat] = netmgr.Link{
			Latency: latency[seat], Jitter: jitter[seat], Loss: loss[seat],
			Distribution: distribution, Direction: direction,
		}
		p.check(links[seat].Check())
	}
	return links, p.err
}

// link returns the link of a command that has only one.
func (f *linkFlags) link() (netmgr.Link, error) {
	if strings.Contains(f.latency+f.jitter+f.loss, ",") {
		return netmgr.Link{}, usageError{errors.New("there is one link here, so --latency, --jitter and --loss take one value each")}
	}
	links, err := f.links()
	return links[0], err
}

// matchFlags are the flags that describe a match.
type matchFlags struct {
	linkFlags
	cmd                   *cobra.Command
	mode, duration, skill string
	netcode               string
	seed                  uint64
	speed                 uint16
	rewindLimit, opponent string
	base, target          string
	rise, fall            int32
}

func (f *matchFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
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
	var p flagParser
	setup := server.DefaultSetup(game.Seed(f.seed))
	if !f.cmd.Flags().Changed("seed") {
		setup.Seed = game.Seed(rand.Uint32N(1_000_000)) // short enough to type again
	}
	setup.Rules = game.Rules{
		Mode:   parseFlag(&p, "mode", f.mode, game.ParseMode),
		Length: parseFlag(&p, "duration", f.duration, game.ParseLength),
		Speed:  game.Percent(f.speed),
	}
	setup.RewindLimit = engine.TicksNear(parseFlag(&p, "rewind-limit", f.rewindLimit, game.ParseDelay))
	setup.Opponent = parseFlag(&p, "opponent-latency", f.opponent, game.ParseDelay)
	p.check(setup.Check())

	treatment := server.Treatment{
		Netcode: parseFlag(&p, "netcode", f.netcode, netcode.Parse),
		Adaptive: adaptivedelay.Config{
			Base:   parseFlag(&p, "delay-base", f.base, game.ParseDelay),
			Target: parseFlag(&p, "delay-target", f.target, game.ParseDelay),
			Rise:   adaptivedelay.Rate(f.rise), Fall: adaptivedelay.Rate(f.fall),
		},
	}
	p.check(treatment.Check())
	links, err := f.links()
	p.check(err)

	config := server.Config{Setup: setup, Treatments: server.Everyone(treatment)}
	for seat, link := range links {
		config.Treatments[seat].Link = link
	}
	return config, p.err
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
