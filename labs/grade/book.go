package grade

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/canvas"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/gradebook"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/intake"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/late"
	"github.com/fruitninjas/fruitninjas/logs"
)

// A Book is a folder that holds a gradebook, and each student's feedback and work.
type Book struct{ folder *gradebook.Book }

// NewBook makes the folder or reads it, so that a bad one fails before the
// marking starts. A nil rubric stands for the one that was last used there.
func NewBook(dir string, rubric *Rubric) (*Book, error) {
	folder, err := gradebook.Open(dir, rubric.layout())
	return &Book{folder}, err
}

// UseRoster reads a gradebook exported from Canvas. From then on, Save writes
// files for Canvas too. The assignment is a title or an ID, or "" for the only one.
func (b *Book) UseRoster(file, assignment string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	if assignment == "" && b.folder.Roster != nil {
		assignment = b.folder.Roster.AssignmentID()
	}
	roster, err := canvas.ReadRoster(f, assignment)
	if err == nil {
		b.folder.Roster = roster
	}
	return err
}

// Add writes a student's work, and keeps the marks and feedback for Save.
func (b *Book) Add(r Result) error { return b.folder.Put(r.record(), r.work) }

// Save merges the marks into the gradebook, and writes the feedback. What the
// instructor typed stays, and the earlier gradebook is kept under another name
// if it differs. The notices say so, and name whatever needs a look.
func (b *Book) Save() (notices []string, err error) { return b.folder.Save() }

func (r *Rubric) layout() *gradebook.Layout {
	if r == nil {
		return nil
	}
	layout := &gradebook.Layout{Late: r.late}
	for _, it := range r.items {
		if it.maxScore() > 0 {
			layout.Labs = append(layout.Labs, gradebook.Part{Name: it.lab.Name, Points: it.maxScore()})
		}
	}
	for _, c := range r.byHand {
		layout.ByHand = append(layout.ByHand, gradebook.Part{Name: c.name, Points: c.points})
	}
	return layout
}

func (r Result) record() gradebook.Record {
	rec := gradebook.Record{
		Name: r.Submission, Shared: r.sharedName, CanvasID: r.CanvasID, StudentID: r.studentID, File: r.file, Uploads: r.uploads,
		Cells:   map[string]string{gradebook.MaxScore: logs.Float(r.MaxScore), gradebook.Problems: r.problems()},
		OutOf:   map[string]float64{},
		Details: r.details(),
	}
	if entry := r.entry(); entry != nil {
		rec.Contest, rec.Suite = entry, fmt.Sprint(r.seed)
	}
	if !r.handedIn.IsZero() {
		rec.HandedIn = r.handedIn.Format(late.WallClock)
	}
	if r.CanvasID != "" || r.fromCanvas {
		rec.Cells[gradebook.Late] = either(r.Late, "yes", "no")
	}
	for _, m := range r.Labs {
		if m.MaxScore > 0 {
			rec.Cells[m.Name], rec.OutOf[m.Name] = logs.Float(m.Score), m.MaxScore
		}
		if m.Name == labs.Evaluation {
			rec.Cells[gradebook.Study] = either(m.passed(), "complete", "incomplete")
		}
	}
	return rec
}

// identify notes whose work a result is, as the gradebook needs to know it.
func (r *Result) identify(s intake.Submission) {
	r.sharedName, r.handedIn, r.uploads = s.Shared, s.HandedIn, s.Uploads
	if s.System == intake.Canvas && !s.Anonymous() {
		r.CanvasID = s.ID
	} else {
		r.studentID = s.ID
	}
	r.fromCanvas = s.System == intake.Canvas
}

// keepCode notes a lab's files, for the student's folder.
func (r *Result) keepCode(files map[string][]byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r.work[intake.FreeName(r.work, strings.TrimSuffix(path.Base(name), ".go"), ".go")] = files[name]
	}
}

func either(choice bool, yes, no string) string {
	if choice {
		return yes
	}
	return no
}

// problems is what an instructor may want to look into: each lab that could not
// be tried, and each choice between files.
func (r Result) problems() string {
	var all []string
	for _, m := range r.Labs {
		if m.checks == nil {
			why, _, _ := strings.Cut(m.Message, "\n")
			all = append(all, m.Name+": "+why)
		}
	}
	return strings.Join(append(all, r.Notes...), "; ")
}
