package student

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
)

// code is the labs' packages as the grader will see them. Its keys are paths in the tree.
type code struct {
	marked   map[string][]byte // the lab files, and the further ones that go with them
	restored map[string][]byte // the originals of those files of ours that were changed
	present  []string          // the student's files on disk, whether marked or not
	notes    []string          // on what is not marked
	err      error             // why lab files cannot be read
}

func (w *Work) readCode() code {
	c := code{marked: map[string][]byte{}, restored: map[string][]byte{}}
	read := func(name string) ([]byte, error) { return labfiles.ReadFile(filepath.Join(w.tree.Dir, name)) }

	fixed := map[string][]byte{}
	for _, name := range labfiles.Given() {
		fixed[name], _ = read(name) // the compiler will miss it, if it is needed
		if original, err := read(labfiles.Original(name)); err == nil && !bytes.Equal(original, fixed[name]) {
			fixed[name], c.restored[name] = original, original
			c.notes = append(c.notes, "your changes to "+name+" are not marked: put your own code in the lab file, or in a new one")
		}
	}
	folders := map[string]bool{}
	for _, name := range labfiles.All() {
		source, err := read(name)
		if err != nil {
			c.err = errors.Join(c.err, fmt.Errorf("cannot read %s: %w", name, err))
			continue
		}
		fixed[name], c.marked[name], folders[path.Dir(name)] = source, source, true
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		beside, err := labfiles.InFolder(w.tree.Dir, dir)
		c.err = errors.Join(c.err, err)
		further, notes := labfiles.Further(dir, fixed, beside)
		maps.Copy(c.marked, further)
		c.notes = append(c.notes, notes...)
		for _, f := range beside {
			if name := path.Join(dir, f.Name); !slices.Contains(labfiles.Given(), name) {
				c.present = append(c.present, name)
			}
		}
	}
	return c
}
