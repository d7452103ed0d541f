package intake

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A piece is a file or folder at the top of a class's work, or a path that was given.
type piece struct {
	tag            // of no system, if none named it
	readings []tag // of its name
	name     string
	download int // tells the downloads of a batch apart; 0 for a path by itself

	entries    []entry
	unreadable error
}

func newPiece(name string, entries []entry) piece {
	p := piece{name: name, entries: entries, readings: readName(name)}
	if p.readings != nil {
		p.tag = p.readings[0]
	}
	return p
}

// ownEntries returns the files under the names that the student gave them.
func (p piece) ownEntries() []entry {
	entries := slices.Clone(p.entries)
	for i, e := range entries {
		if rest, ok := strings.CutPrefix(e.path, p.name); ok && p.system != Canvas && p.own+rest != "" {
			entries[i].path = strings.TrimPrefix(p.own+rest, "/")
		}
	}
	return entries
}

// gather makes a submission of each student's latest attempt, and one of each
// piece that no system named.
func gather(pieces []piece) ([]Submission, error) {
	if err := settleCanvasNames(pieces); err != nil {
		return nil, err
	}
	partBlackboardIDs(pieces)

	var students [][]piece
	index := map[[2]string]int{}
	for _, p := range pieces {
		key := [2]string{string(p.system), p.id}
		if i, seen := index[key]; seen && p.system != "" {
			students[i] = append(students[i], p)
		} else {
			index[key], students = len(students), append(students, []piece{p})
		}
	}
	if len(students) > maxSubmissions {
		return nil, fmt.Errorf("more than the limit of %d submissions", maxSubmissions)
	}

	var all []Submission
	for _, own := range students {
		if p := own[0]; p.system == "" {
			all = append(all, Submission{Name: withoutArchive(p.name), entries: p.entries, unreadable: p.unreadable})
			continue
		}
		s, err := latest(own)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// An attempt is the pieces that a student handed in at once.
type attempt []piece

// latest returns the last attempt among one student's pieces.
func latest(own []piece) (Submission, error) {
	var attempts []attempt
	for _, p := range own {
		if first := own[0]; p.assignment != first.assignment {
			return Submission{}, fmt.Errorf("%s and %s are for different assignments: mark one assignment at a time", label(first.name), label(p.name))
		}
		i := slices.IndexFunc(attempts, func(a attempt) bool {
			return a[0].download == p.download && a[0].date == p.date && a[0].late == p.late
		})
		switch {
		case i < 0:
			attempts = append(attempts, attempt{p})
		case p.student != attempts[i][0].student && p.date == "":
			return Submission{}, fmt.Errorf("%s and %s have one ID and two names: mark their downloads apart", label(attempts[i][0].name), label(p.name))
		default:
			attempts[i] = append(attempts[i], p)
		}
	}

	last := slices.MaxFunc(attempts, compareAttempts)
	s := last.submission()
	for _, a := range attempts {
		switch {
		case a[0].date != last[0].date && a[0].handedIn.IsZero():
			return Submission{}, fmt.Errorf("the date in %s cannot be read, so the latest attempt is not known: "+
				"download again with %s set to English, or remove the earlier attempts", label(a[0].name), s.System)
		case compareAttempts(a, last) < 0:
			s.Notes = []string{fmt.Sprintf("graded the latest of %d attempts, which has %s", len(attempts), label(last[0].name))}
		case a[0].download != last[0].download && !sameFiles(a.submission().entries, s.entries):
			return Submission{}, fmt.Errorf("%s differs between two downloads, and nothing says which is later: give only the later one", label(a[0].name))
		}
	}
	return s, nil
}

func compareAttempts(a, b attempt) int {
	return cmp.Or(a[0].handedIn.Compare(b[0].handedIn), count(a[0].late)-count(b[0].late), cmp.Compare(a.lastUpload(), b.lastUpload()))
}

func (a attempt) lastUpload() (id uint64) {
	for _, p := range a {
		id = max(id, number(p.attachment))
	}
	return id
}

func (a attempt) submission() Submission {
	t := a[0].tag
	s := Submission{Name: cmp.Or(t.student, t.id), System: t.system, ID: t.id, Late: t.late, HandedIn: t.handedIn}
	if t.system == Moodle && t.student == "Participant" { // as it calls everybody whom it hides
		s.Name = t.student + " " + t.id
	}
	for _, p := range a {
		s.entries, s.unreadable = append(s.entries, p.ownEntries()...), cmp.Or(s.unreadable, p.unreadable)
		if p.attachment != "" {
			s.Uploads = append(s.Uploads, p.name)
		}
	}
	return s
}

func sameFiles(a, b []entry) bool {
	return slices.EqualFunc(a, b, func(x, y entry) bool {
		if x.path != y.path || x.size != y.size || x.open == nil || y.open == nil {
			return false
		}
		room := budget(2 * maxExpanded)
		first, err1 := room.read(x)
		second, err2 := room.read(y)
		return err1 == nil && err2 == nil && bytes.Equal(first, second)
	})
}
