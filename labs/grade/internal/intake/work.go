package intake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
)

// maxCopies is how many files are looked into for one lab file.
const maxCopies = 100

// A Work is an opened submission.
type Work struct {
	// Problems are the archives in it that could not be read, and why.
	Problems []string

	entries []entry // with each zip replaced by what is in it
	budget  budget
}

// Open lists the submission's files, and those in its zips.
func (s Submission) Open() *Work {
	w := &Work{budget: maxExpanded}
	if s.unreadable != nil {
		w.Problems = []string{s.unreadable.Error()}
	}
	w.add("", s.entries, 0)
	return w
}

var otherArchive = regexp.MustCompile(`(?i)\.(rar|7z|tar|tgz|tar\.\w+)$`)

func (w *Work) add(within string, entries []entry, nesting int) {
	for _, e := range entries {
		e.path = within + e.path
		var inner []entry
		var err error
		switch {
		case len(w.entries) >= maxEntries:
			w.problem(e, fmt.Errorf("more than the limit of %d files", maxEntries))
			return
		case e.err != nil:
			err = e.err
		case otherArchive.MatchString(e.path):
			err = errors.New("only zips and folders are read")
		case !e.isZip():
			w.entries = append(w.entries, e)
		case nesting > maxNesting:
			err = fmt.Errorf("zips may be nested only %d deep", maxNesting)
		default:
			inner, err = w.budget.unzip(e)
			w.add(e.path+"/", inner, nesting+1)
		}
		if err != nil {
			w.problem(e, err)
		}
	}
}

func (w *Work) problem(e entry, err error) {
	const maxProblems = 5
	if len(w.Problems) < maxProblems {
		w.Problems = append(w.Problems, fmt.Sprintf("%s: %v", label(e.path), err))
	}
}

func label(name string) string { return game.CleanText(fmt.Sprintf("%.200s", name)) }

// A File is a student's copy of a lab file.
type File struct {
	Source []byte // in UTF-8, with Unix line ends
	Note   string // which copy this is, if there was a choice
	// Further are the student's other files of its package, by their paths in the source tree.
	Further map[string][]byte
	LeftOut []string // a note on each that is not among them
}

// FileAmong finds the lab file that belongs at a path in the source tree. The
// others are built with its package in any case, and are never taken from the student.
func (w *Work) FileAmong(want string, others map[string][]byte) (File, error) {
	copies := w.copies(want)
	if len(copies) == 0 {
		return File{}, fmt.Errorf("%s is missing", want)
	}
	best := slices.MinFunc(copies, compareCopies)
	if best.err != nil {
		return File{}, fmt.Errorf("%s cannot be read: %w", label(best.path), best.err)
	}
	fixed := map[string][]byte{}
	maps.Copy(fixed, others)
	fixed[want] = best.source
	file := File{Source: best.source}
	file.Further, file.LeftOut = labfiles.Further(path.Dir(want), fixed, w.beside(best.path, want))

	marked := append(slices.Collect(maps.Values(file.Further)), best.source) // ping_stats.go is no copy of ping.go
	unmarked := func(c candidate) bool {
		return !slices.ContainsFunc(marked, func(source []byte) bool { return bytes.Equal(source, c.source) })
	}
	if i := slices.IndexFunc(copies, unmarked); i >= 0 {
		file.Note = fmt.Sprintf("graded %s, and not %s, which differs", label(best.path), label(copies[i].path))
	}
	return file, nil
}

// beside returns the other source files in the folder of a copy of a lab file.
func (w *Work) beside(chosen, want string) (files []labfiles.File) {
	for _, e := range w.entries {
		if e.path == chosen || path.Dir(e.path) != path.Dir(chosen) || len(files) == maxCopies {
			continue
		}
		f := labfiles.File{Name: path.Base(e.path)}
		if path.Ext(chosen) == ".txt" { // some upload forms take nothing else
			f.Name = strings.TrimSuffix(f.Name, ".txt")
		}
		if labfiles.IsSource(f.Name) {
			f.Attempt = attemptOf(strings.ToLower(e.path), want)
			f.Source, f.Err = w.text(e)
			files = append(files, f)
		}
	}
	return files
}

// attemptOf is higher for a later upload of a loose file. In the package's own
// folder, a number marks a spare copy instead, which lab check does not build.
func attemptOf(name, want string) int {
	_, attempt := plainStem(strings.TrimSuffix(strings.TrimSuffix(path.Base(name), ".txt"), ".go"))
	if sharedFolders(name, want) > 0 {
		return -attempt
	}
	return attempt
}

// Tables returns every CSV file of that name, by its path.
func (w *Work) Tables(want string) (map[string][]byte, error) {
	const maxBytes = 8 << 20 // of them all
	tables, room := map[string][]byte{}, budget(maxBytes)
	for _, e := range w.entries {
		name := strings.ToLower(e.path)
		stem, isTable := strings.CutSuffix(path.Base(name), ".csv")
		if !isTable || supplied.MatchString(name) {
			continue
		}
		stem, _ = plainStem(stem)
		if stem+".csv" != want {
			continue
		}
		if e.size > int64(room) || len(tables) == maxCopies {
			return nil, fmt.Errorf("the files called %s are over the limit of %d files or %d MiB", want, maxCopies, maxBytes>>20)
		}
		data, err := room.read(e)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", label(e.path), err)
		}
		tables[label(e.path)] = data
	}
	return tables, nil
}

// A candidate is a file that may be the one that is wanted.
type candidate struct {
	path   string
	source []byte
	err    error
	// flaws count against it, the gravest first.
	flaws [5]int
}

var (
	// supplied matches the path of something that came with the source.
	supplied = regexp.MustCompile(`(^|/)(testdata|starter/stubs|starter/given)/`)
	// numbered matches what Canvas and browsers add to a name that is taken.
	numbered = regexp.MustCompile(`(-| ?\()(\d{1,3})\)?$`)
)

func (w *Work) copies(want string) []candidate {
	wantStem, wantPackage := strings.TrimSuffix(path.Base(want), ".go"), path.Base(path.Dir(want))
	var copies []candidate
	opened := 0
	for _, e := range w.entries {
		name := strings.ToLower(e.path)
		stem, isGo := strings.CutSuffix(strings.TrimSuffix(path.Base(name), ".txt"), ".go")
		if !isGo || !strings.Contains(stem, wantStem) || strings.HasSuffix(stem, "_test") || supplied.MatchString(name) || opened == maxCopies {
			continue
		}
		opened++
		c := candidate{path: e.path}
		c.source, c.err = w.text(e)
		stem, _ = plainStem(stem)
		shared := sharedFolders(name, want)
		// The game has other files with these names, so a name is not enough.
		declared := packageOf(c.source)
		named := stem == wantStem && (shared > 0 || declared == "" || declared == "main")
		if declared == wantPackage || named {
			c.flaws = [...]int{count(labfiles.IsSpare(name)), count(stem != wantStem), -shared, strings.Count(name, ".zip/"), -attemptOf(name, want)}
			copies = append(copies, c)
		}
	}
	return copies
}

func compareCopies(a, b candidate) int {
	return cmp.Or(slices.Compare(a.flaws[:], b.flaws[:]),
		strings.Count(a.path, "/")-strings.Count(b.path, "/"),
		strings.Compare(b.path, a.path)) // lab3 is later than lab2
}

func count(flaw bool) int {
	if flaw {
		return 1
	}
	return 0
}

// plainStem undoes what Canvas does to a file's name. A later upload has a higher attempt.
func plainStem(stem string) (plain string, attempt int) {
	stem = canvasName.ReplaceAllString(stem, "")
	if m := numbered.FindStringSubmatch(stem); m != nil {
		_, _ = fmt.Sscan(m[2], &attempt) // it is all digits
		stem = strings.TrimSuffix(stem, m[0])
	}
	return stem, attempt
}

// sharedFolders counts the folders that two paths share, from the files upwards.
func sharedFolders(a, b string) (n int) {
	for a, b = path.Dir(a), path.Dir(b); b != "." && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		n++
	}
	return n
}

func (w *Work) text(e entry) ([]byte, error) {
	if e.size > runner.MaxFileBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", runner.MaxFileBytes>>10)
	}
	data, err := w.budget.read(e)
	if err != nil {
		return nil, err
	}
	return labfiles.Read(bytes.NewReader(data))
}

// packageOf returns the package that source declares, or "".
func packageOf(source []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", string(source), parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return file.Name.Name
}
