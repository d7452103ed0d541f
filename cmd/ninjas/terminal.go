package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/ui"
)

// playerFlags are the flags of a command that takes over the terminal.
type playerFlags struct {
	name  string
	ascii bool
}

func (f *playerFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "name", "", "the name that others see (default your user name)")
	cmd.Flags().BoolVar(&f.ascii, "ascii", false, "draw with ASCII characters only")
}

func needTerminal() error {
	if !xterm.IsTerminal(int(os.Stdin.Fd())) {
		return usageError{errors.New("standard input is not a terminal: to play matches without one, use ninjas sim")}
	}
	if os.Getenv("TERM") == "dumb" {
		return usageError{errors.New("this terminal cannot move its cursor (TERM is dumb): use another, or ninjas sim")}
	}
	return nil
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && xterm.IsTerminal(int(f.Fd()))
}

// terminalWidth returns 0 if f is not a terminal.
func terminalWidth(f *os.File) int {
	width, _, err := xterm.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// leaveModes undoes what a session sets: a frame half drawn, colours, the hidden
// cursor, the keypad, wrapping, key, mouse, paste and focus reports, and the second screen.
const leaveModes = "\x1b[?2026l\x1b[m\x1b[?25h\x1b[?1l\x1b>\x1b[?7h\x1b[>4;0m\x1b[<u\x1b[?9001l" +
	"\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?2004l\x1b[?1004l\x1b[?1049l"

// saveTerminal returns a function that puts the terminal back as it is now, for
// when a session has had no chance to. Otherwise it does nothing.
func saveTerminal() (restore func()) {
	fd := int(os.Stdin.Fd())
	saved, err := xterm.GetState(fd)
	if err != nil {
		return func() {}
	}
	stdout := os.Stdout // before prints are diverted
	return func() {
		if now, err := xterm.GetState(fd); err != nil || *now == *saved {
			return
		}
		screen := stdout
		if tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			defer tty.Close()
			screen = tty
		}
		fmt.Fprint(screen, leaveModes)
		_ = xterm.Restore(fd, saved) // it fails only if the terminal has gone
	}
}

// session calls use with this process's terminal, which is restored however
// that ends. Leaving by Ctrl-C or a signal is no error.
func (f *playerFlags) session(use func(*ui.Session) error) error {
	if err := needTerminal(); err != nil {
		return err
	}
	display := term.Detect(os.Getenv)
	display.ASCII = display.ASCII || f.ascii
	terminal, err := term.OpenLocal(os.Getenv("TERM"), display)
	if err != nil {
		return err
	}
	defer terminal.Close()

	name := game.CleanName(cmp.Or(f.name, os.Getenv("USER"), os.Getenv("USERNAME")))
	err = use(&ui.Session{Terminal: terminal, Settings: ui.DefaultSettings(name)})
	if errors.Is(err, term.ErrClosed) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// matchPlayerFlags are the flags of a command that plays a match and prints its result.
type matchPlayerFlags struct {
	playerFlags
	json bool
}

func (f *matchPlayerFlags) register(cmd *cobra.Command) {
	f.playerFlags.register(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "leave at game over, and print the result as one line of JSON")
}

// run calls play in a session, and prints its result once the terminal is restored.
func (f *matchPlayerFlags) run(cmd *cobra.Command, play func(*ui.Session, ui.PlayOptions) (*game.Result, error)) error {
	letWarningsBeRead(cmd)
	var result *game.Result
	err := f.session(func(s *ui.Session) (err error) {
		result, err = play(s, ui.PlayOptions{Once: f.json})
		return err
	})
	var printErr error
	switch {
	case result == nil:
	case f.json:
		printErr = json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	default:
		_, printErr = fmt.Fprint(cmd.OutOrStdout(), ui.FormatResult(*result))
	}
	return errors.Join(err, printErr)
}
