package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/ui"
)

func init() { commands = append(commands, playCommand) }

type playFlags struct {
	match  matchFlags
	player matchPlayerFlags
	bots   int
	daily  bool
}

func playCommand() *cobra.Command {
	var f playFlags
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play a match right now",
		Long: "Play a match on this machine, alone or against bots. Sweep the mouse through\n" +
			"the fruit. You can change the latency and the techniques as you play. Press ?\n" +
			"for a list of the keys.",
		Example: "  ninjas play --latency 400ms\n" +
			"  ninjas play --latency 400ms --netcode none     # feel the lag\n" +
			"  ninjas play --mode duel --bots 1\n" +
			"  ninjas play --mode survival                    # three lives",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.play(cmd) },
	}
	f.player.register(cmd)
	cmd.Flags().IntVar(&f.bots, "bots", 0, "how many bots to play against")
	cmd.Flags().BoolVar(&f.daily, "daily", false, "use the day's seed, which is the same for everyone until midnight UTC")
	f.match.register(cmd)
	return cmd
}

func (f *playFlags) play(cmd *cobra.Command) error {
	var p flagParser
	config, err := f.match.config()
	p.check(err)
	bots, err := f.match.bots(f.bots, game.MaxPlayers-1)
	p.check(err)
	if f.daily && cmd.Flags().Changed("seed") {
		p.check(errors.New("--daily and --seed both choose the seed: give only one"))
	}
	if p.err != nil {
		return p.err
	}
	f.match.warn(1+f.bots, f.bots)
	warnOfSeats(cmd, setting.Seats(config.Setup, config.Treatments, 1+f.bots))
	if err := needTerminal(); err != nil {
		return err
	}
	state := openState(nil)
	defer state.close(cmd.ErrOrStderr())
	state.keep(&config)
	state.scores = ui.OpenScores(state.dir, state.log.Logger)
	if f.daily {
		fmt.Fprintln(cmd.ErrOrStderr(), ui.UseDailySeed(&config))
	}
	return f.player.run(cmd, func(s *ui.Session, options ui.PlayOptions) (*game.Result, error) {
		s.Scores = state.scores
		return s.PlaySolo(cmd.Context(), host.Config{Config: config, Bots: bots}, options)
	})
}
