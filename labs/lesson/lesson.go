// Package lesson reads, checks and teaches lessons. docs/lessons.md describes them.
//
// A lesson is a few steps, each of which is a script to play or to watch. A step
// makes a claim, and the script's expectations say the same in numbers. The script
// is rehearsed in virtual time before the claim is shown. So a lesson tells the
// truth about the code that it runs, even if that is a student's and half done.
package lesson

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"weak"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// A Lesson may be taught to many learners at once.
type Lesson struct {
	Name  string
	Title string
	// Warnings are about settings that will not do what they seem to.
	Warnings []string

	labs    []string // whose code it runs
	steps   []*step
	missing error // why this build cannot run it
}

type step struct {
	title string
	say   string // the idea, which is true whatever the code does
	claim string // what happens, which is shown only if it does
	task  string // what to do, in a step that the learner plays

	script      *script.Script
	live        bool
	ghosts      bool
	first, last engine.Tick // of the film

	once      sync.Once
	rehearsal rehearsal

	mu     sync.Mutex
	shared weak.Pointer[script.Trace]
}

// trace plays the step's script in virtual time. A trace can take megabytes, so
// those who watch at the same time share one, and a host does not keep it after that.
func (s *step) trace() (*script.Trace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if trace := s.shared.Value(); trace != nil {
		return trace, nil
	}
	trace, err := s.script.Play()
	if err != nil {
		return nil, err
	}
	s.shared = weak.Make(trace)
	return trace, nil
}

// A rehearsal is what came of playing a step's script in virtual time.
type rehearsal struct {
	failures []script.Failure
	err      error
}

func (s *step) rehearse() rehearsal {
	s.once.Do(func() {
		s.rehearsal.err = errCrashed // this stays if a student's code panics
		trace, err := s.trace()
		if err != nil {
			s.rehearsal.err = err
			return
		}
		s.rehearsal = rehearsal{failures: s.script.Check(trace)}
	})
	return s.rehearsal
}

var errCrashed = errors.New("the program crashed while it played this step")

// fault says in a sentence or two what went wrong, or nothing if all was well.
func (r rehearsal) fault() string {
	switch {
	case r.err != nil:
		return fmt.Sprintf("It could not be played: %.200s.", r.err)
	case len(r.failures) > 0:
		text := fmt.Sprintf("Expected: %.120s. Seen: %.70s.", r.failures[0].Expected, r.failures[0].Seen)
		return you.ReplaceAllString(text, "player 1")
	}
	return ""
}

// you matches the learner's name, which does not fit the grammar of a failure.
var you = regexp.MustCompile(`\bYou\b`)

// finding returns a step's claim if it holds, and otherwise what is amiss.
//
// A claim rests on the steps before it. Where there is no lag, a sword that follows
// the hand at once says nothing about prediction.
func (l *Lesson) finding(index int) (text string, holds bool) {
	for i, s := range l.steps[:index+1] {
		if fault := s.rehearse().fault(); fault != "" {
			return fmt.Sprintf("Step %d does not work yet in this program. %s%s", i+1, fault, l.advice()), false
		}
	}
	return l.steps[index].claim, true
}

func (l *Lesson) advice() string {
	if len(l.labs) == 0 {
		return ""
	}
	return " In a starter, it runs your code for these labs: " + strings.Join(l.labs, ", ") + "."
}

// Missing returns why this build cannot run the lesson, or nil if it can.
func (l *Lesson) Missing() error { return l.missing }

// Check plays every step in virtual time. It returns a report, and whether every claim holds.
func (l *Lesson) Check() (report string, holds bool) {
	var b strings.Builder
	holds = true
	for i, s := range l.steps {
		r := s.rehearse()
		holds = holds && r.fault() == ""
		verdict := "ok"
		if r.fault() != "" {
			verdict = "FAIL"
		} else if !holds {
			verdict = "?" // it rests on a step that failed
		}
		fmt.Fprintf(&b, "%-4s %s, step %d: %s\n", verdict, l.Name, i+1, s.title)
		if r.err != nil {
			fmt.Fprintln(&b, r.err)
		}
		for _, f := range r.failures {
			fmt.Fprintln(&b, f)
		}
	}
	return b.String(), holds
}
