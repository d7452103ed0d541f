package writeup

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// CopyName is the file, beside a report.pdf, that holds the text that is in it.
const CopyName = "report-text.md"

// A Copy is the authors' text as it went into a report. It lets the next report
// keep that text, and tells whether a PDF is out of date. The times of the files
// cannot, once git or a zip has carried them.
type Copy struct {
	From string // the name of the file that it came from
	Text string // "" if the report has none
}

const copyHeader = "<!-- ninjas report, version 1: a copy of the text of %q -->\n"

// Bytes returns the content of the copy's file.
func (c Copy) Bytes() []byte { return fmt.Appendf(nil, copyHeader+"%s\n", c.From, c.Text) }

// ReadCopy returns the copy in a report's folder.
func ReadCopy(dir string) (Copy, error) {
	path := filepath.Join(dir, CopyName)
	content, err := sheet.ReadTextFile(path, 4*maxBytes) // text can grow on its way to UTF-8
	if err != nil {
		return Copy{}, err
	}
	var c Copy
	if _, err := fmt.Sscanf(content, copyHeader, &c.From); err != nil {
		return Copy{}, fmt.Errorf("%s was not written by this version of ninjas report: move it away", path)
	}
	_, text, _ := strings.Cut(content, "\n")
	c.Text = strings.TrimRight(text, "\n")
	return c, nil
}
