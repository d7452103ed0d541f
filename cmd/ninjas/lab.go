package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/student"
)

func init() { commands = append(commands, labCommand) }

func labCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Take the course, or hand it out",
		Long: `In each lab you write one of the game's techniques, and then play with it.
Students begin with list and show. Instructors begin with handout, which makes
the starter: the copy of the source in which students work.`,
		Example: "  ninjas lab list\n  ninjas lab show ping\n  ninjas lab check ping",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(labListCommand(), labShowCommand(), labCheckCommand(), labPackCommand(), labHandoutCommand(), gradescopeCommand())
	cmd.AddCommand(labUpdateCommand(), labResetCommand(), labJoinCommand())
	return cmd
}

// workFlags are the flags of the commands that look at a student's work.
type workFlags struct {
	seed    uint64
	studies []string
}

func (f *workFlags) register(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&f.seed, "seed", uint64(student.DefaultSeed), "this `number` decides the checks' latencies; the grader uses another")
	cmd.Flags().StringArrayVar(&f.studies, "study", nil, "also count the course study's data in this `folder`, if it is not in logs/runs")
}

func (f *workFlags) open() (*student.Work, error) {
	for _, dir := range f.studies {
		if _, err := os.Stat(filepath.Join(dir, labs.StudyFile)); err != nil {
			return nil, usageError{fmt.Errorf("--study: %w", err)}
		}
	}
	work, err := student.Open(".", game.Seed(f.seed), nil)
	if err != nil {
		return nil, usageError{err}
	}
	work.Studies = f.studies
	return work, nil
}
