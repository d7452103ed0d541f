package main

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/grade"
	"github.com/fruitninjas/fruitninjas/labs/student"
)

// checkJSON is lab check with its result in the form of grade --json. Without a
// name, it checks the labs that are due.
func (f *workFlags) checkJSON(cmd *cobra.Command, names []string) error {
	if len(names) > 1 {
		return usageError{errors.New("--json gives the marks of whole labs, so it cannot take the name of one check")}
	}
	work, err := f.open()
	if err != nil {
		return err
	}
	defer work.Close()
	chosen, err := chooseLabs(names)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(chosen, func(lab labs.Lab) bool { return !work.Due(lab) })
	}

	hundredths := func(points float64) float64 { return math.Round(100*points) / 100 }
	result := grade.Result{Submission: work.Name()}
	var failed []string
	for _, lab := range chosen {
		status, err := work.Check(cmd.Context(), lab)
		if err != nil && !student.IsFault(err) { // the machine's trouble is never turned into a zero
			return err
		}
		mark := grade.Mark{
			Name: lab.Name, Score: status.Score(status.MaxScore()), MaxScore: status.MaxScore(),
			Message: game.CleanLines(markMessage(status, err)), Contest: status.Contest,
		}
		result.Labs = append(result.Labs, mark)
		result.Score, result.MaxScore = hundredths(result.Score+mark.Score), hundredths(result.MaxScore+mark.MaxScore)
		if !status.Passed() {
			failed = append(failed, lab.Name)
		}
	}
	result.Notes = work.Notes()
	if err := json.NewEncoder(cmd.OutOrStdout()).Encode(result); err != nil || failed == nil {
		return err
	}
	return notPassed(failed)
}

func markMessage(status student.Status, fault error) string {
	switch {
	case fault != nil:
		return fault.Error()
	case status.Blocked:
		return "It was not checked, because it " + status.Progress() + "."
	case status.Passed():
		return "Every check passed."
	}
	var failures []string
	for _, r := range status.Results {
		if !r.Passed && !r.Idle {
			failures = append(failures, r.Title+": "+r.Diagnosis)
		}
	}
	return strings.Join(failures, "\n\n")
}
