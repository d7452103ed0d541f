package report

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/data"
	"github.com/fruitninjas/fruitninjas/labs/report/internal/doc"
)

const maxTextBytes = 256 << 10

var (
	headingLine = regexp.MustCompile(`^(#{1,6}) (.+)`)
	itemLine    = regexp.MustCompile(`^[-*•] (.+)`)
	stepLine    = regexp.MustCompile(`^\d{1,2}[.)] `)
)

// readText reads the authors' own text.
func readText(path string) ([]doc.Block, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := sheet.ReadText(file, maxTextBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parseText(text), nil
}

// parseText knows paragraphs, "# " headings and "- " items. All else is text.
func parseText(text string) []doc.Block {
	var blocks []doc.Block
	var lines []string // of the paragraph or item being read
	finish := func() {
		joined := strings.Join(lines, " ")
		if item := itemLine.FindStringSubmatch(joined); item != nil {
			blocks = append(blocks, doc.Block{Item: item[1]})
		} else if joined != "" {
			blocks = append(blocks, doc.Block{Paragraph: joined})
		}
		lines = nil
	}
	for line := range strings.Lines(text) {
		line = data.OneLine(line)
		heading := headingLine.FindStringSubmatch(line)
		if line == "" || heading != nil || itemLine.MatchString(line) || stepLine.MatchString(line) {
			finish()
		}
		switch {
		case heading != nil && heading[1] == "#":
			blocks = append(blocks, doc.Block{Heading: heading[2]})
		case heading != nil:
			blocks = append(blocks, doc.Block{Subheading: heading[2]})
		case line != "":
			lines = append(lines, line)
		}
	}
	finish()
	if len(blocks) > 0 && blocks[0].Heading == "" {
		blocks = slices.Insert(blocks, 0, doc.Block{Heading: "Discussion"})
	}
	return blocks
}
