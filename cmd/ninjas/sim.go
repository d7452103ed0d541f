package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/replay/viewer"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/sim"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func init() { commands = append(commands, simCommand) }

const maxRuns = 1_000_000

type simFlags struct {
	match           matchFlags
	runs            int
	out, example    string
	json, list, tcp bool
	watch, ticks    bool
	vary            []string
	view            string
	player          playerFlags
}

func simCommand() *cobra.Command {
	var f simFlags
	cmd := &cobra.Command{
		Use:   "sim [SCRIPT.toml...]",
		Short: "Play matches in virtual time, with bots or from scripts",
		Long: "Run the real server and clients on a virtual clock, far faster than real time.\n" +
			"Without a script, one bot plays for each value of --latency. With scripts, sim\n" +
			"plays each one and checks its expectations. A flag such as --latency then replaces\n" +
			"the script's own setting. With --vary, sim plays every combination of the values\n" +
			"that you give.",
		Example: "  ninjas sim --latency 0,500ms --netcode fair --runs 200\n" +
			"  ninjas sim --vary latency=0,100/0,250 --vary netcode=none/sword,fruit --runs 20 --out sweep\n" +
			"  ninjas sim contested --watch              # an example: --list names them all\n" +
			"  ninjas sim --example contested > mine.toml\n" +
			"  ninjas sim mine.toml --out logs/runs/mine",
		RunE: f.sim,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"toml"}, cobra.ShellCompDirectiveFilterFileExt
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&f.runs, "runs", 1, "how many matches to play, each with the next seed")
	flags.StringVar(&f.out, "out", "", "write CSV records and replays to this `folder`")
	flags.StringArrayVar(&f.vary, "vary", nil, "play each of a flag's values, given as `FLAG=V/V/V` (repeatable); a value that has a slash needs \"quotes\"")
	flags.BoolVar(&f.ticks, "ticks", false, "with --vary and --out, also write ticks.csv, which is large")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each match")
	flags.BoolVar(&f.watch, "watch", false, "show the script on screen, as each player saw it")
	flags.StringVar(&f.view, "view", "", "with --watch, the `name` of the player to start with")
	flags.BoolVar(&f.player.ascii, "ascii", false, "with --watch, draw with ASCII characters only")
	flags.BoolVar(&f.tcp, "tcp", false, "play the scripts in real time, over loopback sockets of each player's transport")
	flags.BoolVar(&f.list, "list", false, "list the example scripts")
	flags.StringVar(&f.example, "example", "", "print the example script of this `name`")
	_ = cmd.RegisterFlagCompletionFunc("example", cobra.FixedCompletions(script.Examples(), cobra.ShellCompDirectiveNoFileComp))
	f.match.register(cmd)
	return cmd
}

func (f *simFlags) sim(cmd *cobra.Command, paths []string) error {
	switch {
	case f.list:
		return listExamples(cmd)
	case f.example != "":
		text, err := script.Example(f.example)
		if err != nil {
			return usageError{err}
		}
		_, err = cmd.OutOrStdout().Write(text)
		return err
	case f.runs < 1 || f.runs > maxRuns:
		return usageError{fmt.Errorf("--runs: %d is out of range: use 1 to %d", f.runs, maxRuns)}
	case len(paths) == 0 && f.tcp:
		return usageError{errors.New("--tcp needs a script")}
	case f.watch && len(paths) != 1:
		return usageError{errors.New("--watch needs one script: to watch bots, write a replay with --out")}
	case len(f.vary) > 0 && (f.watch || f.tcp || len(paths) > 1):
		return usageError{errors.New("--vary plays bots or one script, in virtual time: it cannot go with --watch, --tcp or several scripts")}
	}
	factors, err := parseFactors(cmd, f.vary)
	if err != nil {
		return usageError{err}
	}
	batches, err := f.combine(cmd, factors, paths)
	if err != nil {
		return usageError{err}
	}
	var seats []setting.Seat
	for _, b := range batches {
		if b.script == nil { // a script has warnings of its own
			seats = append(seats, b.seats...)
		}
	}
	warnOfSeats(cmd, seats)
	warnUnless(cmd, f.out != "", "--out", "ticks")
	warnUnless(cmd, f.watch, "--watch", "view", "ascii")
	if f.watch {
		if err := f.show(cmd, batches[0].script); err != nil {
			return err
		}
	}
	out := simOutput{cmd: cmd, json: f.json, runs: f.runs, layout: f.layout(factors)}
	return out.playAll(batches, f.out)
}

// show plays a script on screen.
func (f *simFlags) show(cmd *cobra.Command, s *script.Script) error {
	if needTerminal() != nil {
		return usageError{errors.New("--watch needs a terminal: leave it out to check the script without one")}
	}
	letWarningsBeRead(cmd)
	trace, err := s.Play()
	if err != nil {
		return err
	}
	film := s.Film(trace)
	options := viewer.Options{Caption: film.Caption, Misses: missesIn(film, trace)}
	view := "0"
	if failure, at, failed := film.FirstFailure(); failed {
		note := fmt.Sprintf("Expected at the server's tick %d: %s\nSeen: %s", failure.Tick, failure.Expected, failure.Seen)
		options.Stop = &viewer.Stop{At: at, Note: note}
		view = fmt.Sprint(firstNamed(film.Views(), failure.Seen+" "+failure.Expected))
	}
	options.View, err = findView(film.Views(), cmp.Or(f.view, view))
	if err != nil {
		return err
	}
	return f.player.session(func(s *ui.Session) error { return viewer.Show(cmd.Context(), s.Terminal, film, options) })
}

// missesIn returns a trace's misses for the views of its film. A replay's views
// differ from those, since they begin with the server's.
func missesIn(film *script.Film, trace *script.Trace) (misses []viewer.Miss) {
	for _, miss := range viewer.MissesOf(trace.Outcome.Recording) {
		seat := trace.Outcome.Players[miss.View-1].Seat
		miss.View = slices.Index(film.Views(), trace.Views[seat].Name)
		if miss.View >= 0 {
			misses = append(misses, miss)
		}
	}
	return misses
}

// firstNamed returns the index of the player whom a text names first, or else 0.
func firstNamed(players []string, text string) int {
	first, earliest := 0, len(text)
	for i, name := range players {
		if at := strings.Index(text, name); at >= 0 && at < earliest {
			first, earliest = i, at
		}
	}
	return first
}

// rejoin has a script that lab check saved be judged by its check.
func (f *simFlags) rejoin(cmd *cobra.Command, s *script.Script) {
	if info, err := os.Stat(s.Name); err != nil || !info.Mode().IsRegular() || f.runs > 1 || f.tcp {
		return // an example or a pipe, or played otherwise than a check plays
	}
	file, err := os.ReadFile(s.Name)
	if err == nil {
		err = labs.Rejoin(s, file)
	}
	if err != nil {
		warn(cmd, fmt.Sprintf("%s: %v", game.CleanText(s.Name), err))
	}
}

func listExamples(cmd *cobra.Command) error {
	for _, name := range script.Examples() {
		text, _ := script.Example(name)
		s, err := script.Parse(name, text)
		if err != nil { // this build lacks a technique that it uses
			continue
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%-12s %s\n", name, s.Title)
	}
	return nil
}

// batches returns one batch for each script, or else one for the bots.
func (f *simFlags) batches(cmd *cobra.Command, paths []string) ([]batch, error) {
	if len(paths) == 0 {
		b, err := f.botBatch()
		return []batch{b}, err
	}
	var batches []batch
	for i, path := range paths {
		s, treatments, err := f.load(path)
		if err != nil {
			return nil, err
		}
		f.match.warn(s.Players(), 0)
		warn(cmd, s.Warnings...)
		f.rejoin(cmd, s)
		b := batch{script: s, seats: setting.Seats(s.Setup, treatments, s.Players())}
		if len(paths) > 1 {
			b.prefix = fmt.Sprintf("script-%d-", i+1)
		}
		b.play = func(run game.Seed) (sim.Outcome, []script.Failure, error) {
			seeded := *s
			seeded.Setup.Seed += run
			trace, err := f.trace(cmd, &seeded)
			if err != nil {
				return sim.Outcome{}, nil, err
			}
			return trace.Outcome, seeded.Check(trace), nil
		}
		batches = append(batches, b)
	}
	return batches, nil
}

// load returns a script, and how its players are treated at the start.
func (f *simFlags) load(path string) (*script.Script, server.Treatments, error) {
	var flagErr error
	var treatments server.Treatments
	s, err := script.Load(path, func(c *server.Config) {
		flagErr = f.match.apply(c)
		treatments = c.Treatments
	})
	return s, treatments, cmp.Or(err, flagErr) // a mistake in the script can upset the flags' checks too
}

func (f *simFlags) trace(cmd *cobra.Command, s *script.Script) (*script.Trace, error) {
	if f.tcp {
		return s.PlayTCP(cmd.Context())
	}
	return s.Play()
}

func (f *simFlags) botBatch() (batch, error) {
	config := server.Config{Setup: server.DefaultSetup(1), Treatments: server.Everyone(server.DefaultTreatment())}
	if err := f.match.apply(&config); err != nil {
		return batch{}, err
	}
	skills, err := f.match.bots(f.match.latencies(), game.MaxPlayers)
	if err != nil {
		return batch{}, err
	}
	f.match.warn(len(skills), len(skills))
	seats := setting.Seats(config.Setup, config.Treatments, len(skills))
	return batch{seats: seats, skill: skills[0], play: func(run game.Seed) (sim.Outcome, []script.Failure, error) {
		setup := config.Setup
		setup.Seed += run
		outcome, err := sim.Play(setup, config.Treatments, skills)
		return outcome, nil, err
	}}, nil
}
