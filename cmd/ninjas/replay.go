package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game/replay"
	"github.com/fruitninjas/fruitninjas/game/replay/viewer"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/ui"
)

func init() { commands = append(commands, replayCommand) }

type replayFlags struct {
	player                playerFlags
	view                  string
	verify, explain, json bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Watch a recorded match, verify it, or explain its misses",
		Long: "Watch a match again, as the server had it or as any player saw it. You can\n" +
			"pause, step, seek, and change the speed and the view. Press ? for the keys.\n\n" +
			"FILE is a .replay file, or a folder that holds one. The commands play and serve\n" +
			"say where they keep their replays.",
		Example: "  ninjas replay match.replay\n" +
			"  ninjas replay match.replay --view 1     # as the first player saw it\n" +
			"  ninjas replay match.replay --explain    # why good strokes earned nothing\n" +
			"  ninjas replay match.replay --verify",
		Args: cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"replay"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := replay.Open(args[0])
			switch {
			case err != nil:
				return usageError{err}
			case f.explain:
				warnUnless(cmd, false, "watching, which --explain leaves out", "view", "ascii")
				return f.listMisses(cmd, r, args[0])
			case f.verify || f.json:
				warnUnless(cmd, false, "watching, which --verify and --json leave out", "view", "ascii")
				return f.check(cmd, r, args[0])
			}
			return f.watch(cmd, r, args[0])
		},
	}
	cmd.Flags().BoolVar(&f.verify, "verify", false, "play the match again without showing it, and check that the result is the same")
	cmd.Flags().BoolVar(&f.explain, "explain", false, "list each stroke that looked good and earned nothing, with the reason")
	cmd.Flags().BoolVar(&f.json, "json", false, "verify, and print the result as one line of JSON; with --explain, a line for each stroke")
	cmd.Flags().StringVar(&f.view, "view", "server", "whose view to start with: server, or a player's `name` or number")
	cmd.Flags().BoolVar(&f.player.ascii, "ascii", false, "draw with ASCII characters only")
	return cmd
}

func (f *replayFlags) check(cmd *cobra.Command, r *replay.Replay, path string) error {
	result, err := r.Verify()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sVerified: seed %d gives checksum %v, as recorded\n", ui.FormatResult(result), result.Seed, result.Checksum)
	return err
}

func (f *replayFlags) watch(cmd *cobra.Command, r *replay.Replay, path string) error {
	film := replay.NewPlayback(&r.Recording)
	var options viewer.Options
	var err error
	options.View, err = findView(film.Views(), f.view)
	if err != nil {
		return err
	}
	if needTerminal() != nil {
		return usageError{fmt.Errorf("watching needs a terminal: to check the file without one, use ninjas replay %s --verify", path)}
	}
	if _, problem := r.Verify(); problem != nil {
		defer fmt.Fprintf(cmd.ErrOrStderr(), "ninjas: warning: %s: %v\n", path, problem)
		options.Caption = func(_ int, at time.Duration) string { return replayWarning(r, server.StartTime()+at) }
	}
	options.Misses = viewer.MissesOf(&r.Recording)
	return f.player.session(func(s *ui.Session) error { return viewer.Show(cmd.Context(), s.Terminal, film, options) })
}

// replayWarning captions the countdown and the end of a file that does not verify.
func replayWarning(r *replay.Replay, clock time.Duration) string {
	switch {
	case 0 <= clock && clock < r.End:
		return ""
	case r.CutOff:
		return "This file is cut off: it plays as far as it goes"
	}
	return "This file does not verify: the match may differ from the one played"
}

func findView(views []string, want string) (int, error) {
	if i := slices.IndexFunc(views, func(name string) bool { return strings.EqualFold(name, want) }); i >= 0 {
		return i, nil
	}
	if i, err := strconv.Atoi(want); err == nil && 0 <= i && i < len(views) {
		return i, nil
	}
	return 0, usageError{fmt.Errorf("--view: %.40q is not in this match: use %s, or 0 to %d", want, strings.Join(views, ", "), len(views)-1)}
}
