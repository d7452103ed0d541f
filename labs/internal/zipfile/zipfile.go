// Package zipfile makes a zip from files that are in memory.
package zipfile

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"time"
)

// FixedDate is for a zip that must be the same whenever its files are the same.
var FixedDate = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// Pack returns a zip of files, which are given by their paths in it. All have the
// one date, and those named in executable may be run.
func Pack(files map[string][]byte, modified time.Time, executable ...string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
		header.SetMode(0o644)
		if slices.Contains(executable, name) {
			header.SetMode(0o755)
		}
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
