package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs/grade"
)

func init() { commands = append(commands, gradeCommand) }

// graderFlags are the flags of a command that marks by a rubric.
type graderFlags struct{ rubric, source string }

func (f *graderFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.rubric, "rubric", "", "a TOML `file` of points, labs, scripts and the seed (default: the core labs)")
	cmd.Flags().StringVar(&f.source, "source", ".", "a `folder` in a checkout of Fruit Ninjas, with its solutions")
}

// grader returns a grader whose source earns full marks by its rubric.
func (f *graderFlags) grader(cmd *cobra.Command) (*grade.Grader, *grade.Rubric, error) {
	rubric, err := grade.LoadRubric(f.rubric)
	if err != nil {
		return nil, nil, usageError{err}
	}
	grader, err := grade.New(f.source, rubric)
	if err != nil {
		return nil, nil, usageError{err}
	}
	cmd.PrintErrf("Checking the solutions in %s, with seed %d\n", grader.Source(), grader.Seed())
	err = grader.Verify(cmd.Context())
	if errors.Is(err, grade.ErrUnsound) {
		err = usageError{err}
	}
	return grader, rubric, err
}

type gradeFlags struct {
	graderFlags
	out, roster, assignment string
	json                    bool
}

func gradeCommand() *cobra.Command {
	var f gradeFlags
	cmd := &cobra.Command{
		Use:   "grade [SUBMISSION...]",
		Short: "Mark students' labs, and write a gradebook and feedback",
		Long: `Grade marks folders and zips. Each may hold one student's work, or the work of a
whole class, such as a download from Canvas. It needs Go, and a checkout with
the solutions. Each lab is tried together with our solutions of the other labs,
so a mistake in one lab costs nothing in another.

Students' code runs on your machine. docs/grading.md says what is and is not
protected, and how to write a rubric.

What you type into the gradebook is kept. After you edit it, run grade with no
submissions. That updates the totals, the feedback and the files for Canvas.`,
		Example: `  ninjas grade submissions.zip
  ninjas grade ada.zip late/grace --rubric autumn.toml --out marks
  ninjas grade submissions --json
  ninjas grade --out marks --roster export.csv --assignment "Lab 3"`,
		Args: cobra.ArbitraryArgs,
		RunE: f.grade,
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", "write to this `folder` (default: logs/runs/grades in the checkout)")
	cmd.Flags().StringVar(&f.roster, "roster", "", "a gradebook `file` exported from Canvas; writes canvas.csv and canvas-feedback.zip")
	cmd.Flags().StringVar(&f.assignment, "assignment", "", "the `title` or ID of the assignment in the roster, if it has several")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a line of JSON for each submission")
	return cmd
}

func (f *gradeFlags) grade(cmd *cobra.Command, paths []string) error {
	if f.assignment != "" && f.roster == "" {
		return usageError{errors.New("--assignment needs --roster")}
	}
	if len(paths) == 0 {
		return f.update(cmd)
	}
	batch, err := grade.Open(paths)
	if err != nil {
		return usageError{err}
	}
	defer batch.Close()
	grader, rubric, err := f.grader(cmd)
	if err != nil {
		return err
	}
	book, err := f.book(grader, rubric)
	if err != nil {
		return err
	}

	cmd.PrintErrln("Submissions to mark:", batch.Len())
	done := 0
	err = grader.Grade(cmd.Context(), batch, func(r grade.Result) (err error) {
		done++
		count := fmt.Sprintf("[%*d/%d] ", len(fmt.Sprint(batch.Len())), done, batch.Len())
		if !f.json && isTerminal(cmd.OutOrStdout()) {
			cmd.PrintErr(count) // the result completes the line
		} else {
			cmd.PrintErrln(count + r.Submission)
		}
		if f.json {
			err = json.NewEncoder(cmd.OutOrStdout()).Encode(r)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), r.Summary())
		}
		return errors.Join(err, book.Add(r))
	})
	if cmd.Context().Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		return fmt.Errorf("%w\nThe gradebook and the feedback in %s are unchanged", err, f.out)
	}
	return f.save(cmd, book)
}

// update takes in what was typed into the gradebook, and builds nothing.
func (f *gradeFlags) update(cmd *cobra.Command) error {
	rubric, err := grade.LoadRubric(f.rubric)
	var grader *grade.Grader
	if err == nil && f.out == "" {
		grader, err = grade.New(f.source, rubric)
	}
	if err != nil {
		return usageError{err}
	}
	if f.rubric == "" {
		rubric = nil // the last run's
	}
	book, err := f.book(grader, rubric)
	if err != nil {
		return err
	}
	return f.save(cmd, book)
}

// book opens the folder of marks. It needs the grader only if there is no --out.
func (f *gradeFlags) book(grader *grade.Grader, rubric *grade.Rubric) (*grade.Book, error) {
	if f.out == "" {
		f.out = filepath.Join(grader.Source(), "logs", "runs", "grades")
	}
	book, err := grade.NewBook(f.out, rubric)
	if err != nil {
		return nil, usageError{fmt.Errorf("--out: %w", err)}
	}
	if f.roster != "" {
		if err := book.UseRoster(f.roster, f.assignment); err != nil {
			return nil, usageError{fmt.Errorf("--roster %s: %w", f.roster, err)}
		}
	}
	return book, nil
}

func (f *gradeFlags) save(cmd *cobra.Command, book *grade.Book) error {
	notices, err := book.Save()
	for _, notice := range notices {
		cmd.PrintErrln(notice)
	}
	if err == nil {
		cmd.PrintErrln("Wrote gradebook.csv, feedback/ and work/ to", f.out)
	}
	return err
}
