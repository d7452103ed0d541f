package grade

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/grade/internal/late"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
	"github.com/fruitninjas/fruitninjas/labs/internal/spec"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/labs/linktrace"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// The rubric's version, and its limits.
const (
	rubricVersion = 1

	maxPoints      = 10_000
	maxScripts     = 100
	maxScriptBytes = 1 << 20
	maxSeconds     = 600
)

// visibilities are Gradescope's names for when a student may see a result.
var visibilities = []string{"visible", "after_due_date", "after_published", "hidden"}

// A Rubric says what is marked, and for how much.
type Rubric struct {
	seed       *game.Seed // nil leaves it to the Grader
	time       time.Duration
	visibility string
	items      []item // in the course's order
	byHand     []handColumn
	late       *late.Policy // nil if there is no due date
}

// An item is a lab that counts.
type item struct {
	lab     labs.Lab
	points  float64 // for the lab's own checks
	scripts []ownScript
}

// An ownScript is one of the instructor's. Its points are on top of the lab's.
type ownScript struct {
	*script.Script
	text   []byte
	points float64
}

type handColumn struct {
	name   string
	points float64
}

func (it item) maxScore() float64 {
	total := it.points
	for _, s := range it.scripts {
		total += s.points
	}
	return hundredths(total)
}

func hundredths(points float64) float64 { return math.Round(100*points) / 100 }

// LoadRubric reads the rubric at path. With no path, it is the course's own:
// the core labs, for their usual points.
func LoadRubric(path string) (*Rubric, error) {
	root, err := tomlfile.Parse("", nil)
	if path != "" {
		root, err = tomlfile.Load(path)
	}
	if err != nil {
		return nil, err
	}
	return readRubric(root, func(name string) ([]byte, error) {
		name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(path), name)
		}
		text, err := sheet.ReadTextFile(name, maxScriptBytes)
		return []byte(text), err
	})
}

func readRubric(root *tomlfile.Table, readFile func(string) ([]byte, error)) (*Rubric, error) {
	root.Version(rubricVersion)
	r := &Rubric{
		seed:       tomlfile.Value(root, "seed", nil, parseSeed),
		time:       tomlfile.Value(root, "time_limit", runner.DefaultTime, parseSeconds),
		visibility: visibilities[tomlfile.Value(root, "visibility", 0, tomlfile.OneOf(visibilities...))],
	}
	points, byHand := root.Table("points"), root.Table("by_hand")
	var checksStudy bool // even for no points
	for _, lab := range labs.All() {
		onTrack := root.Bool(lab.Track, lab.Core)
		pointsFor := func(t *tomlfile.Table, name string, usual int) float64 {
			if !onTrack {
				usual = 0
			}
			return tomlfile.Value(t, name, float64(usual), parsePoints)
		}
		r.items = append(r.items, item{lab: lab, points: pointsFor(points, lab.Name, lab.Points)})
		for _, c := range lab.ByHand {
			if n := pointsFor(byHand, c.Name, c.Points); n > 0 {
				r.byHand = append(r.byHand, handColumn{c.Name, n})
			}
		}
		if lab.Name == labs.Evaluation {
			checksStudy = !points.Has(lab.Name) && (onTrack || r.Assignment().MarksByHand(labs.WriteUp))
		}
	}
	r.readOwnColumns(byHand)
	r.late = readLate(root)
	for _, t := range root.Tables("script", maxScripts) {
		r.readScript(t, readFile)
	}
	r.items = slices.DeleteFunc(r.items, func(it item) bool {
		return it.maxScore() == 0 && (it.lab.Name != labs.Evaluation || !checksStudy)
	})
	if len(r.items) == 0 {
		root.Fail("points", "every lab is switched off")
	}
	if err := root.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Rubric) readScript(t *tomlfile.Table, readFile func(string) ([]byte, error)) {
	t.Require("lab", "file", "points")
	it := &r.items[tomlfile.Value(t, "lab", 0, tomlfile.OneOf(labs.Names()...))]
	own := ownScript{points: tomlfile.Value(t, "points", 0, parsePoints)}
	file := t.Text("file", "")
	var err error
	own.text, err = readBundled(file, readFile)
	if err == nil {
		// Students see this name, so it has no folder.
		own.Script, err = script.Parse(file[strings.LastIndexAny(file, `/\`)+1:], own.text)
	}
	switch {
	case len(it.lab.Files) == 0:
		t.Fail("lab", "%s has no code for a script to try", it.lab.Name)
	case err != nil:
		t.Check("file", err)
	case own.Expectations() == 0:
		t.Fail("file", "the script expects nothing, so everybody would pass it")
	case own.points > 0:
		it.scripts = append(it.scripts, own)
	}
}

func parsePoints(text string) (float64, error) {
	n, err := tomlfile.Number(0, maxPoints)(text)
	return hundredths(n), err
}

func parseSeed(text string) (*game.Seed, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 63)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a whole number from 0 to %d", text, math.MaxInt64)
	}
	return new(game.Seed(n)), nil
}

func parseSeconds(text string) (time.Duration, error) {
	n, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "s")))
	if err != nil || n < 1 || n > maxSeconds {
		return 0, fmt.Errorf(`%.40q is not a whole number of seconds from "1s" to "%ds"`, text, maxSeconds)
	}
	return time.Duration(n) * time.Second, nil
}

// files returns the rubric as rubric.toml, with its scripts below it.
func (r *Rubric) files(seed game.Seed) map[string][]byte {
	var head, points, scripts bytes.Buffer
	files := map[string][]byte{}
	fmt.Fprintf(&head, "version = %d\nseed = %d\ntime_limit = \"%.0fs\"\nvisibility = %q\n%s\n[points]\n",
		rubricVersion, seed, r.time.Seconds(), r.visibility, lateText(r.late))
	for _, lab := range labs.All() {
		var it item
		i := slices.IndexFunc(r.items, func(it item) bool { return it.lab.Name == lab.Name })
		if i >= 0 {
			it = r.items[i]
		}
		if i < 0 || it.points > 0 || lab.Name != labs.Evaluation {
			fmt.Fprintf(&points, "%s = %v\n", lab.Name, it.points)
		}
		for _, s := range it.scripts {
			name := fmt.Sprintf("scripts/%d/%s", len(files)+1, game.CleanText(s.Name))
			files[name] = s.text
			fmt.Fprintf(&scripts, "\n[[script]]\nlab = %q\nfile = %q\npoints = %v\n", lab.Name, name, s.points)
		}
	}
	files["rubric.toml"] = slices.Concat(head.Bytes(), points.Bytes(), r.byHandText(), scripts.Bytes())
	return files
}

// readBundled reads a script together with its traces, which a sandbox cannot reach.
func readBundled(file string, readFile func(string) ([]byte, error)) ([]byte, error) {
	text, err := readFile(file)
	if err != nil {
		return nil, err
	}
	whole, err := spec.Bundle(file, string(text), func(name string) (netmgr.Trace, error) {
		if !filepath.IsAbs(name) {
			name = file[:strings.LastIndexAny(file, `/\`)+1] + name
		}
		trace, err := readFile(name)
		if err != nil {
			return netmgr.Trace{}, err
		}
		return linktrace.Read(name, bytes.NewReader(trace))
	})
	return []byte(whole), err
}
