// Package writeup knows the file in which a student writes up their experiment.
// The starter, the report, the zip and the grader share it, so that they agree.
package writeup

import (
	_ "embed" // the template
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// Name is the file's name, at the top of a starter.
const Name = "WRITEUP.md"

const maxBytes = 256 << 10

// Template is the file as a student first gets it.
//
//go:embed template.md
var Template string

// Read returns the text of a file, without the template's instructions. It
// returns "" if nothing has been added to the template.
func Read(path string) (string, error) {
	text, err := sheet.ReadTextFile(path, maxBytes)
	if err != nil || IsUntouched([]byte(text)) {
		return "", err
	}
	return strings.Trim(strings.TrimRightFunc(withoutInstructions(text), unicode.IsSpace), "\n"), nil
}

// IsUntouched reports whether a file is the template, with nothing written in it.
func IsUntouched(file []byte) bool {
	return words(withoutInstructions(string(file))) == words(withoutInstructions(Template))
}

// Find returns the write-up in a folder, or the nearest above it that is not
// beyond a go.mod. It returns "" if there is none.
func Find(dir string) string {
	for dir, err := filepath.Abs(dir); err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, Name)); err == nil {
			return filepath.Join(dir, Name)
		}
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// Unanswered returns the template's sections that a text lacks, or has added nothing to.
func Unanswered(text string) []string {
	written := make(map[string]string)
	for _, s := range sections(text) {
		written[words(s.title)] += s.words
	}
	var titles []string
	for _, s := range sections(withoutInstructions(Template)) {
		if answer := written[words(s.title)]; answer == "" || answer == s.words {
			titles = append(titles, s.title)
		}
	}
	return titles
}

type section struct{ title, words string }

func sections(text string) []section {
	var all []section
	for _, part := range strings.Split("\n"+text, "\n## ")[1:] {
		title, body, _ := strings.Cut(part, "\n")
		all = append(all, section{strings.TrimSpace(title), words(body)})
	}
	return all
}

var comment = regexp.MustCompile(`(?s)<!--.*?-->`)

// withoutInstructions keeps a comment that is not the template's, since an
// answer may have been typed into it.
func withoutInstructions(text string) string {
	for _, instruction := range comment.FindAllString(Template, -1) {
		text = comment.ReplaceAllStringFunc(text, func(found string) string {
			if words(found) == words(instruction) {
				return ""
			}
			return found
		})
	}
	return text
}

// words keeps only letters and digits, which an editor's reformatting leaves alone.
func words(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
