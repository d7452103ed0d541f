// Package grade marks what students hand in. docs/grading.md describes it.
//
// Each lab's files are tried by themselves in an otherwise correct source tree,
// so a mistake in one lab costs nothing in another. They run in a process of
// their own, and the marks are worked out in this one.
package grade

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/intake"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/sim"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// A Grader marks submissions by one rubric, in one source tree.
type Grader struct {
	*checkout
	rubric *Rubric
	seed   game.Seed
	cores  chan struct{} // holds a token for each that is busy
}

// A checkout is the source tree that submissions are built in.
type checkout struct {
	tree runner.Tree
	own  map[string][]byte // its files in the labs' packages
}

// New returns a Grader that builds in the source tree that holds dir.
func New(dir string, rubric *Rubric) (*Grader, error) {
	tree, err := runner.Find(dir)
	if err != nil {
		return nil, err
	}
	tree.Time = rubric.time
	g := &Grader{checkout: &checkout{tree: tree}, rubric: rubric, cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
	g.own, err = labPackages(tree)
	if err != nil {
		return nil, err
	}
	if rubric.seed != nil {
		g.seed = *rubric.seed
		return g, nil
	}
	g.seed, err = secretSeed(tree)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// labPackages reads the source of every package that has a lab file.
func labPackages(tree runner.Tree) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, name := range labfiles.All() {
		beside, err := labfiles.InFolder(tree.Dir, path.Dir(name))
		if err != nil {
			return nil, err
		}
		for _, f := range beside {
			files[path.Join(path.Dir(name), f.Name)] = f.Source
		}
	}
	return files, nil
}

// secretSeed is a checksum of the solutions. A constant would be in the
// starter, for every student to read.
func secretSeed(tree runner.Tree) (game.Seed, error) {
	sum := crc32.NewIEEE()
	for _, name := range labfiles.All() {
		source, err := os.ReadFile(filepath.Join(tree.Dir, name))
		if err != nil {
			return 0, err
		}
		sum.Write(bytes.ReplaceAll(source, []byte("\r"), nil))
	}
	return game.Seed(sum.Sum32()), nil
}

// Seed returns the seed that decides the checks' latencies.
func (g *Grader) Seed() game.Seed { return g.seed }

// Source returns the top folder of the source tree.
func (g *Grader) Source() string { return g.tree.Dir }

// ErrUnsound means that the source tree's own solutions do not earn full marks.
var ErrUnsound = errors.New("the source's own solutions must earn full marks before it can mark others")

// Verify marks the source tree itself. That catches a starter in place of a
// checkout, and a script of the instructor's that nobody could pass.
func (g *Grader) Verify(ctx context.Context) error {
	r, err := g.tree.Build(ctx, nil)
	if errors.As(err, new(*runner.Fault)) {
		return fmt.Errorf("%w, but in %s %w", ErrUnsound, g.tree.Dir, err)
	} else if err != nil {
		return err
	}
	defer r.Close()
	for _, it := range g.rubric.items {
		if len(it.lab.Files) == 0 {
			continue
		}
		mark, err := g.try(ctx, it, r)
		if err != nil {
			return err
		}
		if !mark.passed() {
			return fmt.Errorf("%w (is %s a starter, or is a script of the rubric's wrong?), but %s fails:\n%s",
				ErrUnsound, g.tree.Dir, mark.Name, mark.Message)
		}
	}
	return nil
}

// A Batch is the submissions to mark.
type Batch struct{ found *intake.Batch }

// Open finds the submissions in folders and zips. Each path is one student's
// work, or a whole class's.
func Open(paths []string) (Batch, error) {
	found, err := intake.Read(paths, labfiles.All())
	return Batch{found}, err
}

// Len returns the number of submissions.
func (b Batch) Len() int { return len(b.found.Submissions) }

// Close closes the batch's zips.
func (b Batch) Close() { b.found.Close() }

// Grade marks a batch on every core, and hands each result to emit in the
// batch's order. Nothing in a submission makes it fail.
func (g *Grader) Grade(ctx context.Context, b Batch, emit func(Result) error) error {
	return sim.Runs(ctx, b.Len(), func(i int) (Result, error) { return g.grade(ctx, b.found.Submissions[i]) }, emit)
}

func (g *Grader) grade(ctx context.Context, s intake.Submission) (Result, error) {
	result := Result{Submission: s.Name, Late: s.Late, Labs: make([]Mark, len(g.rubric.items)), file: s.FileName(), seed: g.seed}
	result.identify(s)
	group, ctx := errgroup.WithContext(ctx)

	g.cores <- struct{}{} // an open submission can hold much memory
	work := s.Open()
	documents, uncopied := work.Documents()
	result.work, result.Notes = documents, slices.Concat(s.Notes, work.Problems, uncopied)
	for i, it := range g.rubric.items {
		if it.lab.Name == labs.Evaluation {
			result.Labs[i] = markStudy(it, work)
			continue
		}
		files, notes, err := g.labFiles(it.lab, work)
		result.Notes = append(result.Notes, notes...)
		if err != nil {
			result.Labs[i] = notBuilt(it, strings.Join(append([]string{err.Error()}, work.Problems...), "\n"))
			continue
		}
		result.keepCode(files)
		group.Go(func() (err error) {
			g.cores <- struct{}{}
			defer func() { <-g.cores }()
			result.Labs[i], err = g.markCode(ctx, it, files)
			return err
		})
	}
	<-g.cores

	if err := group.Wait(); err != nil {
		return Result{}, fmt.Errorf("while marking %s: %w", s.Name, err)
	}
	for _, mark := range result.Labs {
		result.Score, result.MaxScore = hundredths(result.Score+mark.Score), hundredths(result.MaxScore+mark.MaxScore)
	}
	return result, nil
}

// labFiles returns all that is marked for a lab, by its path in the source tree.
func (g *Grader) labFiles(lab labs.Lab, work *intake.Work) (files map[string][]byte, notes []string, err error) {
	files = map[string][]byte{}
	for _, name := range lab.Files {
		others := maps.Clone(g.own)
		maps.Copy(others, files)
		file, err := work.FileAmong(name, others)
		if err != nil {
			return nil, nil, err
		}
		files[name] = file.Source
		maps.Copy(files, file.Further)
		notes = append(notes, file.LeftOut...)
		if file.Note != "" {
			notes = append(notes, file.Note)
		}
	}
	return files, notes, nil
}

func markStudy(it item, work *intake.Work) Mark {
	tables, err := work.Tables(labs.StudyFile)
	if err != nil {
		return zero(it, err.Error())
	}
	report := labs.CheckStudy(tables)
	return newMark(it, report.Score(it.points), report.Results)
}

func (g *Grader) markCode(ctx context.Context, it item, files map[string][]byte) (Mark, error) {
	tree := g.tree
	tree.CoreOnly = it.lab.Core
	r, err := tree.Build(ctx, files)
	if fault, ok := errors.AsType[*runner.Fault](err); ok {
		return notBuilt(it, fmt.Sprintf("The code %s: %s", fault.Kind, fault.Detail)), nil
	} else if err != nil {
		return Mark{}, err
	}
	defer r.Close()
	return g.try(ctx, it, r)
}

// try runs a lab's checks. Its error is the machine's, and never the student's.
func (g *Grader) try(ctx context.Context, it item, r *runner.Runner) (Mark, error) {
	var trouble error
	noted := func(err error) error {
		if err != nil && !errors.As(err, new(*runner.Fault)) {
			trouble = err
		}
		return err
	}
	play := func(ctx context.Context, text []byte) (*script.Trace, error) {
		trace, err := r.Play(ctx, text)
		return trace, noted(err)
	}
	call := func(ctx context.Context, lab, check string, seed game.Seed) (string, string, error) {
		diagnosis, steps, err := r.Call(ctx, lab, check, seed)
		return diagnosis, steps, noted(err)
	}

	var report labs.Report
	if it.points > 0 {
		report = it.lab.CheckWith(ctx, g.seed, play, call)
	}
	if report.Err != nil {
		crashed, _ := report.FirstFailure()
		mark := zero(it, crashed.Diagnosis)
		mark.script = crashed.Script
		return mark, trouble
	}
	score, checks := report.Score(it.points), report.Results
	for _, own := range it.scripts {
		trace, err := play(ctx, own.text)
		if err != nil {
			return zero(it, fmt.Sprintf("In the instructor's script %s, %v", own.Name, err)), trouble
		}
		check := own.judge(trace)
		checks = append(checks, check)
		if check.Passed {
			score += own.points
		}
	}
	mark := newMark(it, score, checks)
	mark.Contest = report.Contest
	return mark, nil
}

func (s ownScript) judge(trace *script.Trace) labs.Result {
	failures := s.Check(trace)
	check := labs.Result{Title: "the instructor's script " + s.Name, Passed: len(failures) == 0, InScript: len(failures) > 0}
	if s.Title != "" {
		check.Title += ": " + s.Title
	}
	if !check.Passed {
		f := failures[0]
		check.Diagnosis, check.Timeline = fmt.Sprintf("%s, at tick %d. Expected: %s. Seen: %s.", f.Where, f.Tick, f.Expected, f.Seen), f.Timeline
		if f.Why != "" {
			check.Diagnosis += " Why: " + f.Why
		}
	}
	return check
}
