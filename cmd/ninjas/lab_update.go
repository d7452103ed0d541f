package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/starter"
)

func labUpdateCommand() *cobra.Command {
	var into string
	cmd := &cobra.Command{
		Use:   "update NEW_STARTER",
		Short: "Take a later starter, and keep your work",
		Long: `Update takes a later starter from a folder or a zip. Run it in your own folder.
It keeps your lab files, your documents and your data. If it replaces any other
file that you changed, it keeps your version in .backups. If it is interrupted,
run it again.

If your own folder does not build, or is too old to have this command, run it in
the new starter, and name your folder with --into.`,
		Example: "  ninjas lab update ../week2.zip\n  ninjas lab update . --into ../my-labs",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			change, err := starter.Update(into, args[0])
			if err != nil {
				return starterError(err)
			}
			summary := fmt.Sprintf("Updated. Files written: %d. Files removed: %d.", len(change.Written), len(change.Removed))
			if change.Written == nil && change.Removed == nil {
				summary = "Your folder is up to date already."
			}
			if change.Assignment != nil { // which shows when it was last week's starter
				summary += "\nNow set: " + setLabs(change.Assignment) + "."
			}
			return printChange(cmd.OutOrStdout(), summary+"\nSee how far you have got: "+labs.Command+" lab list", change)
		},
	}
	cmd.Flags().StringVar(&into, "into", ".", "the `folder` with your work")
	return cmd
}

// starterError makes a wrong folder or file a mistake of usage.
func starterError(err error) error {
	if errors.As(err, new(starter.PlaceError)) {
		return usageError{err}
	}
	return err
}

func printChange(w io.Writer, summary string, change *starter.Change) error {
	var b strings.Builder
	list := func(heading string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(&b, "%s\n  %s\n", heading, strings.Join(names, "\n  "))
		}
	}
	list("Kept as you wrote them:", change.Kept)
	for _, name := range slices.Sorted(maps.Keys(change.Renamed)) {
		fmt.Fprintf(&b, "The starter now has a %s, so yours is now %s.\n", name, change.Renamed[name])
	}
	list("Your versions of these are now in "+change.Backup+":", change.Saved)
	_, err := fmt.Fprintln(w, game.CleanLines(b.String()+summary))
	return err
}
