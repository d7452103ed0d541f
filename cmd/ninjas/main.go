// Command ninjas is Fruit Ninjas: a multiplayer terminal game for learning,
// teaching and studying game netcode. This package holds flags and wiring only.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit statuses other than 0.
const (
	exitFailed = 1 // a check failed or the run broke
	exitUsage  = 2 // wrong usage or input

	exitBrokenPipe = 141 // what a shell reports after SIGPIPE
)

// commands makes the subcommands. Each file adds its own.
var commands []func() *cobra.Command

func main() { os.Exit(run()) }

func run() int {
	root := commandTree()
	if cmd, _, err := root.Find(os.Args[1:]); err == nil {
		guard(cmd)
	}
	var status exitStatus
	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case outputWasClosed(err):
		return exitBrokenPipe
	}
	fmt.Fprintln(root.ErrOrStderr(), "ninjas:", err)
	if errors.As(err, new(failure)) && !errors.As(err, new(usageError)) {
		return exitFailed
	}
	return exitUsage
}

// outputWasClosed reports whether a reader such as head has had enough, which needs no message.
func outputWasClosed(err error) bool {
	write, ok := errors.AsType[*os.PathError](err)
	return ok && write.Path == "/dev/stdout" && errors.Is(write, syscall.EPIPE)
}

func commandTree() *cobra.Command {
	root := rootCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	for _, command := range commands {
		root.AddCommand(command())
	}
	addBuiltIns(root)
	wrapFlagHelp(root, terminalWidth(os.Stdout))
	markFailures(root)
	return root
}

// wrapFlagHelp keeps the description of each flag in its own column, in a window of
// some width. With a width of 0, each flag has one line, which suits grep.
func wrapFlagHelp(root *cobra.Command, width int) {
	if width > 0 {
		root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", width)))
	}
}

// A usageError is the user's to mend: a wrong flag, or a mistake in a file.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// An exitStatus is that of a child process, which has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// A failure came from running a command. Cobra's own errors are all about usage.
type failure struct{ error }

func (e failure) Unwrap() error { return e.error }

func markFailures(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := run(cmd, args); err != nil {
				return failure{err}
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
}
