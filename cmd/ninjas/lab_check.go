package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs"
)

type checkFlags struct {
	workFlags
	watch, prints, json bool
}

func labCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [LAB [CHECK]]",
		Short: "Build your source, and run a lab's checks",
		Long: `Check builds your code as it is now. It tests the code by calling it, and by
playing short matches with it. It explains the first check that fails, and shows
what your code printed in that check.

With no LAB, it checks all the labs that are set. With the name of a CHECK, it
runs only that check. The exit status is 1 unless every check passes.`,
		Example:           "  ninjas lab check ping\n  ninjas lab check ping display --watch\n  ninjas lab check --seed 7",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeCheck,
		RunE:              f.run,
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.watch, "watch", false, "check again each time that you save a lab file")
	cmd.Flags().BoolVar(&f.prints, "prints", false, "show what your code printed in every check, even one that passes")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the marks as a line of JSON, as grade --json does")
	return cmd
}

func completeCheck(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		names = labs.Names()
	} else if lab, err := labs.Find(args[0]); err == nil && len(args) == 1 {
		names = lab.CheckNames()
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// chooseLabs returns the labs that the arguments of lab check name.
func chooseLabs(args []string) ([]labs.Lab, error) {
	if len(args) == 0 {
		return labs.All(), nil
	}
	lab, err := labs.Find(args[0])
	if err == nil && len(args) > 1 {
		lab, err = lab.Only(args[1])
	}
	if err != nil {
		return nil, usageError{err}
	}
	return []labs.Lab{lab}, nil
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case f.json && (f.watch || f.prints):
		return usageError{errors.New("--json prints the marks once and nothing else, so it cannot go with --watch or --prints")}
	case f.json:
		return f.checkJSON(cmd, args)
	case f.watch:
		return f.checkOnSave(cmd, args)
	}
	return f.check(cmd, args)
}

// checkOnSave checks now, and after each change until it is stopped.
func (f *checkFlags) checkOnSave(cmd *cobra.Command, args []string) error {
	const clearScreen = "\x1b[H\x1b[2J"
	if _, err := chooseLabs(args); err != nil {
		return err
	}
	work, err := f.open()
	if err != nil {
		return err
	}
	defer work.Close()
	for {
		awaitChange := work.Changed() // first, so that a save during the check counts
		if isTerminal(cmd.ErrOrStderr()) {
			cmd.PrintErr(clearScreen)
		}
		cmd.PrintErrf("Checking at %s\n", time.Now().Format(time.TimeOnly))
		err := f.check(cmd, args)
		switch {
		case cmd.Context().Err() != nil:
			return nil
		case errors.As(err, new(usageError)) || outputWasClosed(err):
			return err
		case err != nil:
			cmd.PrintErrln("ninjas:", err)
		}
		cmd.PrintErrln("Save a lab file to check again. Ctrl-C stops.")
		if !awaitChange(cmd.Context()) {
			return nil
		}
	}
}

func (f *checkFlags) check(cmd *cobra.Command, args []string) error {
	chosen, err := chooseLabs(args)
	if err != nil {
		return err
	}
	work, err := f.open()
	if err != nil {
		return err
	}
	defer work.Close()
	check := work.Check
	if len(args) > 1 {
		check = work.CheckOne
	}

	var failed []string
	var explanation, prints string
	for _, lab := range chosen {
		if len(args) == 0 && !work.Due(lab) {
			continue
		}
		status, err := check(cmd.Context(), lab)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "%-12s %s\n", lab.Name, status.Progress())
		}
		if !status.Passed() {
			failed = append(failed, lab.Name)
		}
		if len(args) > 0 {
			explanation = work.ExplainContext(cmd.Context(), status)
		} else if len(failed) > 0 && explanation == "" {
			explanation = "\n" + work.ExplainContext(cmd.Context(), status)
		}
		if f.prints {
			prints += work.Prints(cmd.Context(), status)
		}
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), explanation, prints); err != nil || failed == nil {
		return err
	}
	return notPassed(failed)
}

func notPassed(names []string) error {
	return errors.New("not passed yet: " + strings.Join(names, ", "))
}
