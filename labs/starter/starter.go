// Package starter makes the copy of the source that students are given.
//
// It takes only what is known to be needed: the files that the program is built
// from, with a stub for each lab file, and a few pages of the manual. Tests,
// their data, and whatever else is lying in the checkout stay behind.
package starter

import (
	"context"
	_ "embed" // the README
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/internal/writeup"
	"github.com/fruitninjas/fruitninjas/logs"
)

// README is the starter's own.
//
//go:embed README.md.txt
var README string

// These two are for a student who hands in through git.
var (
	//go:embed gitignore.txt
	gitignore []byte
	//go:embed workflow.yml.txt
	workflow []byte
)

// extras go into the starter if the source has them. The other pages of the
// manual explain the solutions, or how they are marked.
var extras = []string{
	"labs/labs_test.go",
	"docs/playing.md", "docs/lessons.md", "docs/scripts.md", "docs/studies.md", "docs/reports.md", "docs/hosting.md",
	"docs/links.md", "docs/records.md", "docs/protocol.md", "docs/survival.md",
}

// A PlaceError means that there is no source where a starter was asked for, or
// that it cannot go where it was asked to. Nothing was changed.
type PlaceError struct{ error }

// Write makes a starter in dir, from the source that holds the folder from.
func Write(ctx context.Context, from, dir string) error { return WriteFor(ctx, from, dir, nil) }

// WriteFor is [Write] for a starter that sets only an assignment's labs, unless that is nil.
// The other labs are stubs too: the game needs their files, and their solutions stay secret.
func WriteFor(ctx context.Context, from, dir string, assignment *labs.Assignment) error {
	tree, err := runner.Find(from)
	if err == nil {
		err = checkPlace(tree.Dir, dir)
	}
	if err != nil {
		return PlaceError{err}
	}
	files, err := gather(ctx, tree)
	if err != nil {
		return err
	}
	if assignment != nil {
		dropUsualPoints(files)
	}
	files[manifestFile], err = encodeManifest(files, assignment)
	if err != nil {
		return err
	}
	return logs.WriteFiles(dir, files)
}

var usualPoints = regexp.MustCompile(`\A(# .*) \(\d+ points.*\)| \(\d+\s+points\)`)

// dropUsualPoints takes the course's points out of the handouts, since lab list has the rubric's.
func dropUsualPoints(files map[string][]byte) {
	for _, lab := range labs.Names() {
		name := "labs/handouts/" + lab + ".md"
		files[name] = usualPoints.ReplaceAll(files[name], []byte("$1"))
	}
}

// checkPlace keeps a starter out of the checkout, whose git history it would share.
func checkPlace(source, dir string) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s has files in it: a starter needs a new or empty folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	above, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for ; above != filepath.Dir(above); above = filepath.Dir(above) {
		if actual, err := filepath.EvalSymlinks(above); err == nil {
			if rel, err := filepath.Rel(source, actual); err == nil && filepath.IsLocal(rel) {
				return fmt.Errorf("%s is inside the source, whose history holds the solutions: choose a folder outside it, such as ../starter", dir)
			}
			break
		}
	}
	return nil
}

func gather(ctx context.Context, tree runner.Tree) (map[string][]byte, error) {
	names, err := tree.Sources(ctx, "cmd/ninjas", "labs/rescue", runner.Headless)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"README.md": []byte(README), writeup.Name: []byte(writeup.Template)}
	files[".gitignore"], files[".github/workflows/labs.yml"] = gitignore, workflow
	for _, name := range slices.Concat(names, extras) {
		data, err := os.ReadFile(filepath.Join(tree.Dir, name))
		if err == nil {
			files[name] = data
		} else if !slices.Contains(extras, name) {
			return nil, err
		}
	}
	for _, name := range labfiles.All() {
		files[name], err = Stub(name, files[name])
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Concat(labfiles.All(), labfiles.Given()) {
		files[labfiles.Original(name)] = files[name]
	}
	for name, data := range files {
		if strings.HasPrefix(name, "docs/") {
			files[name] = unlink(data, files)
		}
	}
	return files, nil
}

var pageLink = regexp.MustCompile(`\[([^\]]*)\]\(([^):#]+)(#[^)]*)?\)`)

// unlink leaves only the words of a page's links to files that stayed behind.
func unlink(page []byte, files map[string][]byte) []byte {
	return pageLink.ReplaceAllFunc(page, func(link []byte) []byte {
		parts := pageLink.FindSubmatch(link)
		if _, kept := files[path.Join("docs", string(parts[2]))]; kept {
			return link
		}
		return parts[1]
	})
}
