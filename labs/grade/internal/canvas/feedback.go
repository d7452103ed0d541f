package canvas

import (
	"maps"
	"path"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/zipfile"
)

// Carrier chooses the upload whose name the feedback will have, or "" if none
// will do. Canvas finds the student by the IDs in that name, and gives them the
// feedback under it, so it must be of a kind that can hold text.
func Carrier(uploads []string) string {
	for _, kind := range []string{".zip", ".txt", ".md", ".go", ".csv"} {
		for _, name := range uploads {
			if strings.EqualFold(path.Ext(name), kind) {
				return path.Base(name)
			}
		}
	}
	return ""
}

// FeedbackZip returns the zip for "Re-Upload Submissions", from each text by its carrier.
func FeedbackZip(feedback map[string][]byte) ([]byte, error) {
	files := maps.Clone(feedback)
	for name, text := range feedback {
		if strings.EqualFold(path.Ext(name), ".zip") {
			inner, err := zipfile.Pack(map[string][]byte{"feedback.txt": text}, zipfile.FixedDate)
			if err != nil {
				return nil, err
			}
			files[name] = inner
		}
	}
	return zipfile.Pack(files, zipfile.FixedDate)
}
