// Package runner runs a student's lab files without trusting them.
//
// It builds a small headless program from a source tree, with the student's
// files in place of the tree's own, and runs each script, and each
// check's direct calls, in a new process under limits.
package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	module = "github.com/fruitninjas/fruitninjas"

	// Headless is the folder of the program that is built, within a tree.
	Headless = "labs/internal/runner/headless"
)

// DefaultTime is the processor time that one script may take.
const DefaultTime = 5 * time.Second

// A Tree is a copy of the game's source: a checkout, or a student's starter.
type Tree struct {
	Dir string
	// Time is the processor time that one script may take, in whole seconds.
	// Unlike time on the clock, it does not depend on what else is running.
	Time time.Duration
	// Output, if it is set, gets whatever the lab files print.
	Output io.Writer
	// Hidden are paths in the tree that are built as if they were not there.
	Hidden []string
	// CoreOnly builds a program that has only the core labs' checks, which is quicker.
	CoreOnly bool

	goTool string
}

// Find returns the tree that holds dir. It fails if Go is not installed.
func Find(dir string) (Tree, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		// The go command knows an overlaid file only by its real path.
		start, err = filepath.EvalSymlinks(start)
	}
	if err != nil {
		return Tree{}, fmt.Errorf("cannot find the Fruit Ninjas source: %w", err)
	}
	for dir = start; !isTree(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return Tree{}, fmt.Errorf("labs are built from the Fruit Ninjas source, which is not in %s or above it: change to the folder that has its go.mod", start)
		}
	}
	goTool, err := exec.LookPath("go")
	if err != nil {
		return Tree{}, errors.New("labs are built with Go, and there is no go command on the PATH: install it from https://go.dev/dl")
	}
	return Tree{Dir: dir, Time: DefaultTime, goTool: goTool}, nil
}

func isTree(dir string) bool {
	_, noModule := os.Stat(filepath.Join(dir, "go.mod"))
	_, noRunner := os.Stat(filepath.Join(dir, Headless))
	return noModule == nil && noRunner == nil
}
