package starter

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the first release's manifest
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
)

const (
	manifestFile    = "labs/starter/manifest.json"
	manifestVersion = 1
)

// A manifest says what a starter held when it was handed out.
type manifest struct {
	Version    int               `json:"version"`
	Assignment *labs.Assignment  `json:"assignment,omitempty"` // nil without a rubric
	Files      map[string]string `json:"files"`                // each one's checksum
	LabFiles   []string          `json:"lab_files,omitempty"`  // those that students edit
}

// firstManifest describes the first release's starter, which came without one.
//
//go:embed first_manifest.json
var firstManifest []byte

// checksum ignores line ends, which git changes on Windows.
func checksum(content []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	return fmt.Sprintf("%x", sum[:16])
}

func encodeManifest(files map[string][]byte, assignment *labs.Assignment) ([]byte, error) {
	m := manifest{Version: manifestVersion, Assignment: assignment, Files: map[string]string{}, LabFiles: labfiles.All()}
	for name, content := range files {
		m.Files[name] = checksum(content)
	}
	data, err := json.MarshalIndent(m, "", "\t")
	return append(data, '\n'), err
}

var errDamaged = errors.New(manifestFile + " is damaged")

func parseManifest(data []byte) (manifest, error) {
	var m manifest
	err := json.Unmarshal(data, &m)
	switch {
	case m.Version > manifestVersion:
		return m, fmt.Errorf("%s is of version %d, which needs a newer ninjas: in the newest starter, run %s", manifestFile, m.Version, updateFromThere)
	case err != nil:
		return m, fmt.Errorf("%w (%w): copy it from the starter again", errDamaged, err)
	case m.Version < 1 || len(m.Files) == 0:
		return m, fmt.Errorf("%w (it lists nothing): copy it from the starter again", errDamaged)
	}
	for name := range m.Files {
		if !filepath.IsLocal(name) {
			return m, fmt.Errorf("%w: %.200q is not a path in a starter", errDamaged, name)
		}
	}
	return m, nil
}

func readManifest(dir string) (manifest, error) {
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if err != nil {
		return manifest{}, err
	}
	return parseManifest(data)
}

// Assignment returns what the starter in dir sets. It is nil if there was no rubric.
func Assignment(dir string) (*labs.Assignment, error) {
	m, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return m.Assignment, err
}

// forStudent reports whether a file is there to be edited: a lab file, or a
// document at the top. It asks the manifest, which may know of newer labs than this program.
func (m manifest) forStudent(name string) bool {
	return slices.Contains(m.LabFiles, name) || path.Dir(name) == "." && path.Ext(name) == ".md"
}

// inLabPackage reports whether a file is in the folder of a lab file.
func (m manifest) inLabPackage(name string) bool {
	return slices.ContainsFunc(m.LabFiles, func(stub string) bool { return path.Dir(stub) == path.Dir(name) })
}
