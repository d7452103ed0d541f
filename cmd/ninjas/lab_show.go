package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs"
)

func labShowCommand() *cobra.Command {
	var hints uint8
	cmd := &cobra.Command{
		Use:   "show LAB",
		Short: "Show a lab's handout",
		Long: `Show prints a lab's handout. On a terminal it is formatted, and you read it a
page at a time with $PAGER or less. A pipe or a file gets plain Markdown.

While a lab file does not compile, run: go run ./labs/rescue lab show LAB`,
		Example:   "  ninjas lab show ping\n  ninjas lab show ping --hints 1",
		Args:      cobra.ExactArgs(1),
		ValidArgs: labs.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			lab, err := labs.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			handout := lab.Handout(int(hints))
			if out, ok := cmd.OutOrStdout().(*os.File); ok && isTerminal(out) && os.Getenv("TERM") != "dumb" {
				return page(out, handout)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), handout)
			return err
		},
	}
	cmd.Flags().Uint8Var(&hints, "hints", 0, "show this `number` of hints, each of which gives more away")
	return cmd
}
