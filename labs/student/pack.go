package student

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/zipfile"
	"github.com/fruitninjas/fruitninjas/labs/starter"
	"github.com/fruitninjas/fruitninjas/logs"
)

// maxFile is the size of the largest file that is handed in.
const maxFile = 16 << 20

func readSmall(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFile>>20)
	}
	return data, err
}

// studies returns the run folders to hand in, by their names in the zip: those
// that the student named, and those in logs/runs in which people played the course.
func (w *Work) studies() map[string]string {
	found := make(map[string]string)
	runs, _ := os.ReadDir(filepath.Join(w.tree.Dir, "logs/runs")) // there may be none yet
	for _, run := range runs {
		name := "logs/runs/" + run.Name()
		dir := filepath.Join(w.tree.Dir, name)
		if table, err := readSmall(filepath.Join(dir, labs.StudyFile)); err == nil && (run.Name() == "course" || labs.IsCourse(table)) {
			found[name] = dir
		}
	}
	for i, dir := range w.Studies {
		found[fmt.Sprint("studies/", i+1)] = dir
	}
	return found
}

func (w *Work) studyTables() map[string][]byte {
	tables := make(map[string][]byte)
	for name, dir := range w.studies() {
		if table, err := readSmall(filepath.Join(dir, labs.StudyFile)); err == nil {
			tables[path.Join(name, labs.StudyFile)] = table
		}
	}
	return tables
}

// A Parcel is what a student hands in.
type Parcel struct {
	files    map[string][]byte
	Warnings []string // of what is missing or unfinished
}

// Pack gathers the code that is marked, the README, the study's data, the write-up and the report.
func (w *Work) Pack(ctx context.Context) (*Parcel, error) {
	p := &Parcel{files: make(map[string][]byte)}
	code := w.readCode()
	maps.Copy(p.files, code.marked)
	p.Warnings = code.notes
	w.packLabFiles(p)
	p.need("README.md", filepath.Join(w.tree.Dir, "README.md"))
	if readme, ok := p.files["README.md"]; ok && w.marksByHand(labs.Documentation) && slices.Equal(strings.Fields(string(readme)), strings.Fields(starter.README)) {
		p.warn("README.md is as it came: it is your documentation, so add your notes")
	}

	reports := make(map[string]string) // the folder of each PDF
	addReport := func(name, dir string) {
		if p.want(name, filepath.Join(dir, "report.pdf")) {
			reports[name] = dir
		}
	}
	addReport("report.pdf", w.tree.Dir)
	studies := w.studies()
	for _, name := range slices.Sorted(maps.Keys(studies)) {
		p.need(name+"/"+labs.StudyFile, filepath.Join(studies[name], labs.StudyFile))
		p.want(name+"/design.json", filepath.Join(studies[name], "design.json"))
		addReport(name+"/report/report.pdf", filepath.Join(studies[name], "report"))
	}
	if w.marksByHand(labs.WriteUp) {
		p.addWriteUp(w.tree.Dir, reports)
	} else {
		p.addAnswers(w.tree.Dir)
	}
	if len(reports) == 0 && w.marksByHand(labs.WriteUp) {
		p.warn("there is no report.pdf, at the top or in a run folder's report: see %s lab show %s", labs.Command, labs.Evaluation)
	}
	w.review(ctx, p)
	return p, ctx.Err()
}

// packLabFiles takes them as they are, even if the grader will refuse them. Work
// on a lab that is not set goes in too, since it may be for an earlier week.
func (w *Work) packLabFiles(p *Parcel) {
	for _, lab := range labs.All() {
		for _, name := range lab.Files {
			switch from := filepath.Join(w.tree.Dir, name); {
			case w.isSet(lab):
				p.need(name, from)
			case w.Started(lab):
				p.want(name, from)
			default:
				delete(p.files, name)
			}
		}
	}
}

// review warns of the labs that would lose marks.
func (w *Work) review(ctx context.Context, p *Parcel) {
	evaluation, _ := labs.Find(labs.Evaluation) // it is from the catalogue
	if first, failed := labs.CheckStudy(w.studyTables()).FirstFailure(); failed && w.isSet(evaluation) {
		p.warn("%s: %s", labs.Evaluation, first.Diagnosis)
	}
	for _, lab := range w.Labs() {
		switch started := w.Started(lab); {
		case lab.Name == labs.Evaluation:
		case !started && w.expected(lab):
			p.warn("%s: not started", lab.Name)
		case started:
			status, err := w.Check(ctx, lab)
			if err != nil {
				p.warn("no lab could be checked: %v", err)
				return
			}
			if !status.Passed() {
				p.warn("%s: %s", lab.Name, status.Progress())
			}
		}
	}
}

func (p *Parcel) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// want adds a file if it is there, and reports whether it was.
func (p *Parcel) want(name, from string) bool {
	data, err := readSmall(from)
	if err == nil {
		p.files[name] = data
	} else if !os.IsNotExist(err) {
		p.warn("%s is left out: %v", name, err)
	}
	return !os.IsNotExist(err)
}

func (p *Parcel) need(name, from string) {
	if !p.want(name, from) {
		p.warn("%s is missing", name)
	}
}

// Names returns the paths of the files in the zip.
func (p *Parcel) Names() []string { return slices.Sorted(maps.Keys(p.files)) }

// Write writes the zip.
func (p *Parcel) Write(file string) error {
	data, err := zipfile.Pack(p.files, time.Now())
	if err != nil {
		return err
	}
	return logs.WriteFile(file, data)
}
