package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/grade"
	"github.com/fruitninjas/fruitninjas/labs/starter"
)

func labHandoutCommand() *cobra.Command {
	var rubricFile string
	cmd := &cobra.Command{
		Use:   "handout DIR",
		Short: "Make the starter that students are given",
		Long: `Handout copies the source to a new folder. Run it in a checkout. In the copy,
each lab file is a stub: it compiles, but does not do its job. The copy builds
and is playable, and holds no solution.

With a rubric, the starter sets only that rubric's labs. The rubric's seed,
scripts and dates stay secret.`,
		Example: "  ninjas lab handout ../starter\n  ninjas lab handout ../week2 --rubric week2.toml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var assignment *labs.Assignment
			if cmd.Flags().Changed("rubric") {
				rubric, err := grade.LoadRubric(rubricFile)
				if err != nil {
					return usageError{err}
				}
				assignment = rubric.Assignment()
			}
			if err := starter.WriteFor(cmd.Context(), ".", args[0], assignment); err != nil {
				return starterError(err)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote the starter to %s. Zip it, or make it a new repository.\n%s", args[0], describeAssignment(assignment))
			return err
		},
	}
	cmd.Flags().StringVar(&rubricFile, "rubric", "", "set only the labs of this TOML `file`, with its points")
	return cmd
}

func setLabs(a *labs.Assignment) string {
	var set []string
	for _, lab := range a.Labs {
		set = append(set, fmt.Sprintf("%s (%s)", lab.Name, setPoints(lab)))
	}
	return strings.Join(set, ", ")
}

func describeAssignment(a *labs.Assignment) string {
	if a == nil {
		return ""
	}
	text := "It sets " + setLabs(a) + ".\n"
	if a.ByHand != nil {
		text += describeByHand(a) + "\n"
	}
	if earlier := earlierLabs(a); earlier != nil {
		text += "Students need their own " + strings.Join(earlier, ", ") + " too, which lab update keeps. The starter has only stubs.\n"
	}
	return text
}
