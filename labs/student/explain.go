package student

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/markdown"
	"github.com/fruitninjas/fruitninjas/logs"
)

// scriptFolder is where the scripts of failed checks are put, to be watched,
// with what they printed.
const scriptFolder = "logs/runs/checks"

// Progress returns how a lab stands, in a few words.
func (s Status) Progress() string {
	switch points := s.MaxScore(); {
	case s.Blocked:
		return "needs " + strings.Join(s.Unmet, ", ")
	case s.Partial:
		return "one check only, so no points are counted"
	case points == 0 && len(s.Lab.Files) > 0 && s.Passed():
		return "passes (its checks earn no points this time)"
	case points == 0 && len(s.Lab.Files) > 0:
		return "does not pass yet (its checks earn no points this time)"
	case points == 0 && s.Passed():
		return "data complete"
	case points == 0:
		return "data incomplete"
	default:
		return fmt.Sprintf("%g of %g points", s.Score(points), points)
	}
}

// Explain returns the outcome of each of a lab's checks, and the first failure in
// full, with what it printed. It saves the first script that failed, so that it
// can be watched.
func (w *Work) Explain(s Status) string { return w.ExplainContext(context.Background(), s) }

// ExplainContext is Explain with a context, since it may run the failed check again.
func (w *Work) ExplainContext(ctx context.Context, s Status) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", s.Lab.Name, s.Progress())
	if s.Blocked {
		fmt.Fprintf(&b, "  It cannot work until then. Start with: %s lab check %s\n", labs.Command, s.Unmet[0])
		return b.String()
	}
	for _, r := range s.Results {
		mark := "FAIL"
		if r.Passed {
			mark = "ok"
		} else if r.Idle {
			mark = "-"
		}
		fmt.Fprintf(&b, "  %-4s  %-10s  %s\n", mark, r.Name, r.Title)
	}
	if s.Contest != nil {
		b.WriteString("\n" + s.Contest.Table())
	}
	for _, note := range w.notes {
		b.WriteString(paragraph("Note: " + note))
	}
	first, failed := s.FirstFailure()
	if !failed {
		return b.String()
	}
	if slices.ContainsFunc(s.Results, func(r labs.Result) bool { return r.Idle }) {
		b.WriteString("  (- is a check that doing nothing passes. It counts once another is ok.)\n")
	}
	if s.Err != nil && !s.Partial {
		b.WriteString("  (The checks stopped here. A crash or a hang costs the whole lab.)\n")
	}
	if len(s.Unmet) > 0 && s.Err == nil { // a crash names its own line
		b.WriteString("\n" + paragraph("This lab needs "+strings.Join(s.Unmet, " and ")+", where checks fail too. The fault may be there."))
	}
	fmt.Fprintf(&b, "\n%s: %s\n%s", first.Name, first.Title, paragraph(first.Diagnosis))
	switch {
	case first.Timeline == "":
	case first.InScript:
		fmt.Fprintf(&b, "\nThe messages up to tick %d:\n%s", first.Tick, first.Timeline)
	default:
		b.WriteString("\nThe calls that led to it:\n" + first.Timeline)
	}
	b.WriteString(w.debugging(ctx, s, first))
	if !s.Partial && s.Lab.Name != labs.Evaluation {
		fmt.Fprintf(&b, "\nRun only this check:\n  %s lab check %s %s%s\n", labs.Command, s.Lab.Name, first.Name, w.seedFlag())
	}
	return b.String() + w.offerScript(s, first)
}

func (w *Work) seedFlag() string {
	if w.seed == DefaultSeed {
		return ""
	}
	return fmt.Sprint(" --seed ", w.seed)
}

// offerScript saves the first script that failed, and says how to watch it.
func (w *Work) offerScript(s Status, explained labs.Result) string {
	i := slices.IndexFunc(s.Results, func(r labs.Result) bool { return r.InScript })
	if i < 0 || s.Err != nil { // a session that never ends cannot be watched
		return ""
	}
	watch := s.Results[i]
	name, err := w.save(s.Lab.Name+"-"+watch.Name+".toml", s.Lab.SavedScript(watch, w.seed))
	if err != nil {
		return fmt.Sprintf("\nThe script of %s could not be saved for you to watch: %v\n", watch.Name, err)
	}
	offer := "Watch it happen"
	if watch.Name != explained.Name {
		offer = fmt.Sprintf("It calls your code directly, so it has no scene. Watch %q fail instead", watch.Name)
	}
	return fmt.Sprintf("\n%s:\n  %s sim --watch %s\n", offer, labs.Command, name)
}

func paragraph(text string) string {
	const width = 76
	var b strings.Builder
	for line := range strings.SplitSeq(markdown.Wrap(text, width), "\n") {
		b.WriteString(strings.TrimRight("  "+line, " ") + "\n")
	}
	return b.String()
}

func (w *Work) save(name string, content []byte) (string, error) {
	name = path.Join(scriptFolder, name)
	return name, logs.WriteFiles(w.tree.Dir, map[string][]byte{name: content})
}
