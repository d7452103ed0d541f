// Package intake finds students' lab files in folders and zips, as they really
// arrive. It unpacks nothing to disk, so a name in a zip is only ever a label.
package intake

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
)

// maxSubmissions is the size of the largest batch.
const maxSubmissions = 5000

// A Submission is what one student or team handed in.
type Submission struct {
	Name string // no other in the batch has it, in any case
	// Shared is the name before it was numbered, if another in the batch had it too.
	Shared string

	// The rest is known only of work from a system's download.
	System   System
	ID       string    // the student's or the group's; with System, no other in the batch has it
	Late     bool      // only Canvas says
	HandedIn time.Time // by the system's own clock, whatever its zone; Blackboard and Brightspace say
	Uploads  []string  // the whole names of the files given to Canvas, by which it matches feedback
	Notes    []string  // which attempt this is, if there were several

	entries    []entry
	unreadable error
}

// Anonymous reports whether the ID is a code by which Canvas hides a student, and so not their Canvas ID.
func (s Submission) Anonymous() bool { return s.System == Canvas && strings.HasPrefix(s.ID, "anon_") }

// A System is a learning management system, from which a class's work is downloaded.
type System string

// The systems whose downloads are known.
const (
	Canvas      System = "Canvas"
	Moodle      System = "Moodle"
	Blackboard  System = "Blackboard"
	Brightspace System = "Brightspace"
)

// A Batch is submissions, and the zips that they are read from.
type Batch struct {
	Submissions []Submission
	files       []*os.File
}

// Close closes the zips.
func (b *Batch) Close() {
	for _, f := range b.files {
		_ = f.Close() // it was only read
	}
}

// Read finds the submissions at paths. Each is one student's work, or a class's:
// a system's download, or a folder or zip with a folder or zip for each student.
// They are told apart by where the lab files are. With no lab files given, each
// path is one student's. It fails if it cannot tell whose some work is.
func Read(paths, labFiles []string) (*Batch, error) {
	b := new(Batch)
	if err := b.read(paths, labFiles); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Batch) read(paths, labFiles []string) (err error) {
	var pieces []piece
	classes := splitter{labFiles: labFiles}
	for _, p := range paths {
		whole, err := b.list(p)
		if err != nil {
			return err
		}
		members, err := classes.split(whole)
		if err != nil {
			return fmt.Errorf("%s: %w", label(whole.name), err)
		}
		for _, m := range members {
			if len(paths) > 1 && len(members) > 1 && m.system == "" {
				m.name = withoutArchive(whole.name) + "/" + m.name
			}
			pieces = append(pieces, m)
		}
	}
	if slices.ContainsFunc(pieces, func(p piece) bool { return p.system == Brightspace }) { // as the shell expands download/*
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.name == "index.html" })
	}
	b.Submissions, err = gather(pieces)
	nameApart(b.Submissions)
	return err
}

// list returns all that is at a path as one piece.
func (b *Batch) list(p string) (piece, error) {
	p, err := filepath.Abs(p)
	if err != nil {
		return piece{}, err
	}
	info, err := os.Stat(p)
	if err != nil {
		return piece{}, fmt.Errorf("%s: %w", game.CleanText(p), withoutPath(err))
	}
	file := diskEntry(norm.NFC.String(filepath.Base(p)), p)
	whole := newPiece(file.path, nil)
	switch {
	case info.IsDir():
		whole.entries, whole.unreadable = listFolder(p)
	case !info.Mode().IsRegular():
		return piece{}, fmt.Errorf("%s is neither a folder nor a file", game.CleanText(p))
	case file.isZip(): // read in place, since a class's can be large
		var f *os.File
		f, whole.unreadable = os.Open(p)
		if whole.unreadable == nil {
			b.files = append(b.files, f)
			whole.entries, whole.unreadable = listZip(f, info.Size())
		}
	default:
		whole.entries = []entry{file}
	}
	if whole.unreadable != nil {
		whole.unreadable = fmt.Errorf("%s: %w", label(file.path), withoutPath(whole.unreadable))
	}
	return whole, nil
}

func withoutArchive(file string) string {
	if (entry{path: file}).isZip() {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return otherArchive.ReplaceAllString(file, "")
}

// A splitter tells a class's work from one student's.
type splitter struct {
	labFiles  []string
	downloads int   // so far
	held      int64 // bytes of the downloads that were zips within a class
}

// split returns the members of a class, or whole itself if it is one student's.
func (c *splitter) split(whole piece) ([]piece, error) {
	if len(c.labFiles) == 0 {
		return []piece{whole}, nil
	}
	top := c.top(whole.entries)
	// An instructor's own name for a download, such as cs_4513_2026_labs, can look like Canvas's.
	if whole.system != "" && (!several(top.named) || !c.isDownload(top.named)) || top.isProject {
		return []piece{whole}, nil
	}
	members := top.named
	var plain []piece
	for _, p := range top.folders {
		inner := c.top(p.entries)
		if inner.isProject || !several(inner.named) || !c.isDownload(inner.named) {
			plain = append(plain, p)
			continue
		}
		// It is a download too, as for one section of the class.
		c.held += p.entries[0].size
		if c.held > maxExpanded {
			return nil, fmt.Errorf("the downloads in it are over the limit of %d MiB: name each of them", maxExpanded>>20)
		}
		members, top.loose = slices.Concat(members, inner.named, inner.folders), append(top.loose, inner.loose...)
	}

	switch {
	case c.isDownload(members) && top.loose != nil:
		return nil, fmt.Errorf("%s lies among a download, and its name does not say whose it is: move it into a folder named after the student", label(top.loose[0]))
	case c.isDownload(members) || members != nil && top.loose == nil && !slices.ContainsFunc(plain, c.hasLab):
		return slices.Concat(members, plain), nil
	case top.loose == nil && isClass(plain, c.labFiles):
		return slices.Concat(members, plain), nil
	}
	return []piece{whole}, nil
}

// A listing is what is at the top of a folder or zip, but for such as a class list.
type listing struct {
	named     []piece  // by a system
	folders   []piece  // and archives
	loose     []string // Go files
	isProject bool
}

func (c *splitter) top(entries []entry) (l listing) {
	c.downloads++
	parts := topLevel(entries)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		p := newPiece(name, parts[name])
		p.download = c.downloads
		switch first := p.entries[0]; {
		case p.system != "":
			l.named = append(l.named, p)
		case name == "go.mod":
			l.isProject = true
		case first.path != name || first.isZip() || otherArchive.MatchString(name):
			l.folders = append(l.folders, p)
		case path.Ext(name) == ".go":
			l.loose = append(l.loose, name)
		}
	}
	return l
}

// isDownload reports whether a system surely named the pieces. The name of a
// photograph or a log can look like Canvas's or Blackboard's.
func (c *splitter) isDownload(pieces []piece) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.system == Moodle || p.system == Brightspace || c.hasLab(p) })
}

func (c *splitter) hasLab(p piece) bool {
	w := Submission{entries: p.entries}.Open()
	return slices.ContainsFunc(c.labFiles, func(file string) bool { return len(w.copies(file)) > 0 })
}

// several reports whether the pieces are from more than one student.
func several(pieces []piece) bool {
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.id != pieces[0].id })
}

// topLevel groups entries by their first folder or file, after going into any
// folder or zip that is all there is.
func topLevel(entries []entry) map[string][]entry {
	for b, zips := budget(maxExpanded), 0; ; {
		parts := map[string][]entry{}
		var name string
		for _, e := range entries {
			name, _, _ = strings.Cut(e.path, "/")
			parts[name] = append(parts[name], e)
		}
		if len(parts) != 1 || readName(name) != nil {
			return parts
		}
		entries = parts[name]
		if entries[0].path == name {
			zips++
			if zips > 1 || !entries[0].isZip() {
				return parts
			}
			entries, _ = b.unzip(entries[0]) // the submission will report it
			continue
		}
		shared := sharedPrefix(entries)
		if shared == "" { // a file and a folder have the one name
			return parts
		}
		for i := range entries {
			entries[i].path = entries[i].path[len(shared):]
		}
	}
}

// sharedPrefix returns the folders that all the entries are in, down to one
// that is a student's by its name.
func sharedPrefix(entries []entry) string {
	end := 0
	for folder := range strings.SplitAfterSeq(entries[0].path, "/") {
		if !strings.HasSuffix(folder, "/") || readName(strings.TrimSuffix(folder, "/")) != nil ||
			slices.ContainsFunc(entries, func(e entry) bool { return !strings.HasPrefix(e.path[end:], folder) }) {
			break
		}
		end += len(folder)
	}
	return entries[0].path[:end]
}

// isClass reports whether parts are different people's, and not the pieces of
// one project: two have the same lab file, or one has some and another is an
// archive that cannot be read.
func isClass(parts []piece, labFiles []string) bool {
	held := map[string]bool{}
	unreadable := 0
	for _, part := range parts {
		if labfiles.IsSpare(part.name) {
			continue
		}
		w, empty := Submission{entries: part.entries}.Open(), true
		for _, file := range labFiles {
			if len(w.copies(file)) > 0 {
				if held[file] {
					return true
				}
				held[file], empty = true, false
			}
		}
		unreadable += count(empty && len(w.Problems) > 0)
	}
	return unreadable > 1 || unreadable == 1 && len(held) > 0
}

// nameApart makes names printable, and numbers those that would share a file.
func nameApart(all []Submission) {
	taken, first := map[string]int{}, map[string]int{}
	for i := range all {
		name := cmp.Or(strings.TrimSpace(game.CleanText(fmt.Sprintf("%.60s", all[i].Name))), "unnamed")
		for all[i].Name = name; ; {
			key := strings.ToLower(all[i].FileName())
			taken[key]++
			if taken[key] == 1 {
				first[key] = i
				break
			}
			all[i].Shared, all[first[key]].Shared = name, cmp.Or(all[first[key]].Shared, all[first[key]].Name)
			all[i].Name = fmt.Sprintf("%s-%d", name, taken[key])
		}
	}
}

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)

// FileName returns the name in a form that any system takes for a file's.
func (s Submission) FileName() string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' {
			return r
		}
		return '_'
	}, s.Name)
	return windowsDevice.ReplaceAllString(name, "${1}_")
}
