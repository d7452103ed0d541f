// Package labfiles decides which of a student's files are marked with a lab
// file. The student's commands and the grader share it, so that they agree.
package labfiles

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// maxFurther is how many further files one package may have.
const maxFurther = 20

// All lists the files that students write, in the order of the labs.
func All() (names []string) {
	for _, lab := range labs.All() {
		names = append(names, lab.Files...)
	}
	return names
}

// Given lists the files that are ours, although they are in a lab's package. A
// student's tree cannot tell them from the student's own.
func Given() []string {
	return []string{
		"game/netcode/adaptivedelay/config.go",
		"game/netcode/dejitter/average.go",
		"game/netcode/fair/ledger.go",
		"game/netcode/interpolate/timeline.go",
		"game/netcode/ping/types.go",
		"game/wire/uplink/bits.go",
		"game/wire/uplink/types.go",
		"netmgr/acks/types.go",
		"netmgr/channel/types.go",
	}
}

// Original returns where a starter keeps a second copy of a stub or a given file.
// The student may edit the first, and the checks, lab reset and labs/rescue need it as it came.
func Original(name string) string { return "labs/starter/given/" + name + ".txt" }

// Read returns a source file in UTF-8, with Unix line ends.
func Read(r io.Reader) ([]byte, error) {
	text, err := sheet.ReadText(r, runner.MaxFileBytes)
	return []byte(text), err
}

// ReadFile is [Read] for a file on disk.
func ReadFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(f)
}

// IsSource reports whether a file's name is that of Go source, and not of a test.
func IsSource(name string) bool {
	stem, isGo := strings.CutSuffix(strings.ToLower(path.Base(name)), ".go")
	return isGo && !strings.HasSuffix(stem, "_test") && strings.IndexAny(stem, "._") != 0
}

var spare = regexp.MustCompile(`(?i)(^|[^a-z])(old|backups?|bak|copy|orig|original|starter)([^a-z]|$)`)

// IsSpare reports whether a path is named like something that was not meant to be marked.
func IsSpare(name string) bool { return spare.MatchString(name) }

// A File is a source file that lies beside a lab file.
type File struct {
	Name    string // with no folder
	Attempt int    // higher for a later upload of the same name
	Source  []byte
	Err     error // why it could not be read
}

// InFolder returns the source files in one folder of a tree.
func InFolder(root, dir string) ([]File, error) {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	var files []File
	for _, e := range entries {
		if !e.IsDir() && IsSource(e.Name()) {
			f := File{Name: e.Name()}
			f.Source, f.Err = ReadFile(filepath.Join(root, dir, f.Name))
			files = append(files, f)
		}
	}
	return files, err
}

// Further chooses among the files beside a lab file. It returns those to build,
// by their paths in the tree, and a note on each of the package's that it leaves out.
// Dir is the package's folder in the tree, and fixed holds, by path, the files
// that are built in any case: the lab files, and ours.
//
// A file is taken if the package needs it, and it declares nothing a second
// time. So neither a backup nor a forgotten experiment can break a sound lab.
func Further(dir string, fixed map[string][]byte, beside []File) (taken map[string][]byte, notes []string) {
	built := outline{declares: set{}, mentions: set{}}
	for name, source := range fixed {
		if path.Dir(name) == dir {
			built.add(outlineOf(source))
		}
	}
	leaveOut := func(name string, why error) {
		notes = append(notes, game.CleanText(fmt.Sprintf("%.200s is not marked: %.300s", name, strings.Split(why.Error(), "\n")[0])))
	}

	var waiting []candidate
	for _, f := range beside {
		c := candidate{File: f, path: path.Join(dir, portable(f.Name)), outline: outlineOf(f.Source)}
		switch _, isFixed := fixed[c.path]; {
		case isFixed || !IsSource(f.Name):
		case f.Err != nil:
			leaveOut(f.Name, f.Err)
		case c.pkg == path.Base(dir):
			c.fault = runner.Vet(c.path, f.Source)
			waiting = append(waiting, c)
		}
	}
	slices.SortStableFunc(waiting, compare)

	taken = map[string][]byte{}
	objection := func(c candidate) error {
		if _, twice := taken[c.path]; twice {
			return errors.New("another file has the same name")
		}
		return c.objection(built)
	}
	for len(taken) < maxFurther {
		i := slices.IndexFunc(waiting, func(c candidate) bool { return objection(c) == nil })
		if i < 0 {
			break
		}
		taken[waiting[i].path] = waiting[i].Source
		built.add(waiting[i].outline)
		waiting = slices.Delete(waiting, i, i+1)
	}
	for _, c := range waiting {
		leaveOut(c.Name, cmp.Or(objection(c), fmt.Errorf("a package may have only %d further files", maxFurther)))
	}
	return taken, notes
}

type candidate struct {
	File
	outline
	path  string
	fault error // of Vet
}

// objection says why a file is not built with some others, or is nil if it is.
func (c candidate) objection(built outline) error {
	names := slices.Sorted(maps.Keys(c.declares))
	if i := slices.IndexFunc(names, func(name string) bool { return built.declares[name] }); i >= 0 {
		return fmt.Errorf("it declares %s a second time", names[i])
	}
	switch used := slices.ContainsFunc(names, func(name string) bool { return built.mentions[bare(name)] }); {
	case used: // even with a fault, which the student must then be shown
		return nil
	case c.fault != nil:
		return c.fault
	case c.public && !IsSpare(c.Name):
		return nil
	}
	return errors.New("nothing uses it")
}

// compare puts first the file to prefer, of two that declare the same thing.
func compare(a, b candidate) int {
	return cmp.Or(falseFirst(IsSpare(a.Name), IsSpare(b.Name)), b.Attempt-a.Attempt,
		falseFirst(a.fault != nil, b.fault != nil), len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

var unportable = regexp.MustCompile(`[^a-z0-9_-]+`)

// portable returns a name under which Go builds a file on every system.
func portable(name string) string {
	stem := strings.Trim(unportable.ReplaceAllString(strings.TrimSuffix(strings.ToLower(name), ".go"), "-"), "_-")
	name = fmt.Sprintf("%.100s.go", cmp.Or(stem, fmt.Sprintf("file-%x", name)))
	noSystem := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewBufferString("package p")), nil }}
	if built, _ := noSystem.MatchFile("", name); !built { // as for ring_windows.go
		return strings.ReplaceAll(name, "_", "-")
	}
	return name
}
