// Package student is the course as a student meets it: the labs checked in their
// own copy of the source, and the zip that they hand in.
package student

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/starter"
)

// DefaultSeed decides the latencies that a student sees, unless they ask for others.
const DefaultSeed game.Seed = 1

// A Work is a student's copy of the source. It belongs to one goroutine.
type Work struct {
	// Studies are run folders to look at, besides those in logs/runs.
	Studies []string

	tree    runner.Tree
	seed    game.Seed
	program *runner.Runner // nil until it is needed
	notes   []string       // on the files that it leaves out
	reports map[string]labs.Report
	sensor  *printSensor

	assignment *labs.Assignment // nil if the starter was made without a rubric
}

// Open returns the work that holds dir. What its lab files print goes to output,
// which may be nil. The caller closes it.
func Open(dir string, seed game.Seed, output io.Writer) (*Work, error) {
	tree, err := runner.Find(dir)
	if err != nil {
		return nil, err
	}
	assignment, err := starter.Assignment(tree.Dir)
	if err != nil {
		return nil, err
	}
	sensor := new(printSensor)
	tree.Output = sensor
	if output != nil {
		tree.Output = io.MultiWriter(sensor, output)
	}
	return &Work{tree: tree, seed: seed, sensor: sensor, assignment: assignment, reports: make(map[string]labs.Report)}, nil
}

// Close deletes what was built.
func (w *Work) Close() {
	if w.program != nil {
		w.program.Close()
	}
}

// Started reports whether the student has changed any of a lab's files or added
// one, or for the evaluation, has any data.
func (w *Work) Started(lab labs.Lab) bool {
	if lab.Name == labs.Evaluation {
		return len(w.studyTables()) > 0
	}
	for _, name := range lab.Files {
		source, _ := os.ReadFile(filepath.Join(w.tree.Dir, name)) // a missing file has certainly been changed
		stub, err := starter.Stub(name, source)
		if err != nil || !bytes.Equal(stub, bytes.ReplaceAll(source, []byte("\r"), nil)) {
			return true
		}
	}
	for name := range w.readCode().marked {
		samePackage := func(file string) bool { return path.Dir(file) == path.Dir(name) }
		if !slices.Contains(labfiles.All(), name) && slices.ContainsFunc(lab.Files, samePackage) {
			return true
		}
	}
	return false
}

// Name returns the name of the work's folder.
func (w *Work) Name() string { return filepath.Base(w.tree.Dir) }

// Notes says which files the checks so far have left out, and why.
func (w *Work) Notes() []string { return w.notes }

// IsFault reports whether an error of [Work.Check] is in the student's code, and not in the machine.
func IsFault(err error) bool { return errors.As(err, new(*runner.Fault)) }

// A Status is how one lab stands.
type Status struct {
	Lab labs.Lab
	// Unmet are the labs that it needs and that fail.
	Unmet []string
	// Blocked means that one of those does not work at all. This lab's checks
	// would then say nothing, so its Report is empty.
	Blocked bool
	// Partial means that only one of its checks was run, so there is no score.
	Partial bool
	labs.Report

	assignment *labs.Assignment
}

// Check runs a lab's checks on the source as it is now. It returns an error if
// that does not build, or uses what the grader would refuse.
func (w *Work) Check(ctx context.Context, lab labs.Lab) (status Status, err error) {
	status.Lab, status.assignment = lab, w.assignment
	needs := lab.Needs
	if lab.Name == labs.Evaluation && w.Started(lab) {
		needs = nil // data is judged by itself, as the grader does
	}
	for _, name := range needs {
		needed, _ := labs.Find(name) // it is from the catalogue
		report, err := w.report(ctx, needed)
		if err != nil {
			return status, err
		}
		if !report.Passed() {
			status.Unmet = append(status.Unmet, name)
			// Sessions run every lab's code, so a crash there may be this lab's own.
			status.Blocked = status.Blocked || report.Err == nil && report.Score(1) == 0
		}
	}
	if !status.Blocked {
		status.Report, err = w.report(ctx, lab)
	}
	return status, err
}

// CheckOne is Check for a lab from [labs.Lab.Only].
func (w *Work) CheckOne(ctx context.Context, lab labs.Lab) (Status, error) {
	delete(w.reports, lab.Name)
	defer delete(w.reports, lab.Name) // it must not be taken for the whole lab's
	status, err := w.Check(ctx, lab)
	status.Partial = true
	for i, r := range status.Results {
		if r.Idle { // no other check was given the chance to pass
			status.Results[i].Passed, status.Results[i].Idle, status.Results[i].Diagnosis = true, false, ""
		}
	}
	return status, err
}

func (w *Work) report(ctx context.Context, lab labs.Lab) (labs.Report, error) {
	if lab.Name == labs.Evaluation {
		return labs.CheckStudy(w.studyTables()), nil
	}
	if report, ok := w.reports[lab.Name]; ok {
		return report, nil
	}
	if err := w.build(ctx); err != nil {
		return labs.Report{}, err
	}
	w.reports[lab.Name] = lab.CheckWith(ctx, w.seed, w.program.Play, w.program.Call)
	return w.reports[lab.Name], ctx.Err()
}

// build hands the runner just what the grader will take, to be vetted as it will be.
func (w *Work) build(ctx context.Context) error {
	if w.program != nil {
		return nil
	}
	code := w.readCode()
	if code.err != nil {
		return code.err
	}
	tree, files := w.tree, maps.Clone(code.marked)
	tree.Hidden = code.present
	maps.Copy(files, code.restored)
	program, err := tree.Build(ctx, files)
	if err != nil && code.notes != nil { // one of them may be the reason
		return fmt.Errorf("%w\n%s", err, strings.Join(code.notes, "\n"))
	}
	w.program, w.notes = program, code.notes
	return err
}
