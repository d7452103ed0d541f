package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/labs/linktrace"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// addSettings adds a flag for each of some settings.
func addSettings[T setting.Target](cmd *cobra.Command, settings []setting.Setting[T]) {
	for _, s := range settings {
		if s.Choices != nil {
			choiceFlag(cmd, new(string), s.Name, s.Usage, s.Choices...)
		} else {
			cmd.Flags().String(s.Name, s.Default, s.Usage)
		}
	}
}

// choiceFlag adds a flag whose default is its first choice.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	last := len(choices) - 1
	usage += fmt.Sprintf("; the `choice` is %s or %s", strings.Join(choices[:last], ", "), choices[last])
	cmd.Flags().StringVar(value, name, choices[0], usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// applySettings changes each target by the flags that were given. With a list
// of values, one for each seat, the seats past its end get the default.
func applySettings[T setting.Target](cmd *cobra.Command, settings []setting.Setting[T], targets []T) error {
	var p flagParser
	for _, s := range settings {
		if !cmd.Flags().Changed(s.Name) {
			continue
		}
		values := []string{cmd.Flag(s.Name).Value.String()}
		if s.PerSeat {
			values = strings.Split(values[0], ",")
		}
		switch {
		case len(values) == 1:
			values = slices.Repeat(values, len(targets))
		case len(targets) == 1:
			p.check(fmt.Errorf("--%s: there is one link here, so latency, jitter and loss take one value each", s.Name))
		case len(values) > len(targets):
			p.check(fmt.Errorf("--%s: %d values are too many for %d players", s.Name, len(values), len(targets)))
		}
		for i := range targets {
			text := s.Default
			if i < len(values) {
				text = values[i]
			}
			if err := set(s, &targets[i], text); err != nil {
				p.check(fmt.Errorf("--%s: %w", s.Name, err))
			}
		}
	}
	for _, target := range targets {
		p.check(target.Check())
	}
	return p.err
}

// set calls a setting's Set. For a trace, it reads the file.
func set[T setting.Target](s setting.Setting[T], target *T, text string) (err error) {
	if s.SetTrace == nil {
		return s.Set(target, text)
	}
	var trace netmgr.Trace
	if text != linktrace.None {
		trace, err = linktrace.Load(text)
	}
	s.SetTrace(target, trace)
	return err
}

// linkFromFlags returns the link of a command that has only one.
func linkFromFlags(cmd *cobra.Command) (netmgr.Link, error) {
	only := []server.Treatment{server.DefaultTreatment()}
	err := applySettings(cmd, setting.Link(), only)
	if err == nil {
		warnOfValues(cmd, setting.Link(), 1)
		warnOfSeats(cmd, []setting.Seat{{Setup: server.DefaultSetup(0), Treatment: only[0]}})
	}
	return only[0].Link, err
}

// matchFlags are the flags that describe a match.
type matchFlags struct {
	cmd   *cobra.Command
	seed  uint64
	skill string
}

func (f *matchFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Uint64Var(&f.seed, "seed", 0, "the `number` that decides the fruit and all other chance (default random; in sim, 1)")
	choiceFlag(cmd, &f.skill, "skill", "how well bots play", "average", "novice", "expert")
	addSettings(cmd, setting.Setup())
	addSettings(cmd, setting.Treatment())
	flags.Lookup("latency").Usage += "; a list gives one for each player"
}

// config returns a room's Setup and Treatments.
func (f *matchFlags) config() (server.Config, error) {
	seed := game.Seed(rand.Uint32N(1_000_000)) // short enough to type again
	config := server.Config{Setup: server.DefaultSetup(seed), Treatments: server.Everyone(server.DefaultTreatment()), Explain: true}
	err := f.apply(&config)
	return config, err
}

// apply changes a room's Setup and Treatments by the flags that were given.
func (f *matchFlags) apply(config *server.Config) error {
	if f.cmd.Flags().Changed("seed") {
		config.Setup.Seed = game.Seed(f.seed)
	}
	setups := []server.Setup{config.Setup}
	err := applySettings(f.cmd, setting.Setup(), setups)
	config.Setup = setups[0]
	return cmp.Or(err, applySettings(f.cmd, setting.Treatment(), config.Treatments[:]))
}

// latencies returns how many values --latency has.
func (f *matchFlags) latencies() int {
	return strings.Count(f.cmd.Flag("latency").Value.String(), ",") + 1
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
