package student

import (
	"slices"

	"github.com/fruitninjas/fruitninjas/labs"
)

// Assignment returns what the starter's rubric sets. It is nil if there was none.
func (w *Work) Assignment() *labs.Assignment { return w.assignment }

// isSet reports whether a lab is set. Without a rubric, they all are.
func (w *Work) isSet(lab labs.Lab) bool {
	if w.assignment == nil {
		return true
	}
	_, set := w.assignment.Find(lab.Name)
	return set
}

// marksByHand reports whether one of the course's hand-marked columns counts.
func (w *Work) marksByHand(name string) bool {
	return w.assignment == nil || w.assignment.MarksByHand(name)
}

// Labs returns the labs that are set, in order.
func (w *Work) Labs() []labs.Lab {
	return slices.DeleteFunc(labs.All(), func(lab labs.Lab) bool { return !w.isSet(lab) })
}

// expected reports whether a lab is missed if it is not done.
func (w *Work) expected(lab labs.Lab) bool { return w.isSet(lab) && (lab.Core || w.assignment != nil) }

// Due reports whether a lab is checked without being asked for by name.
func (w *Work) Due(lab labs.Lab) bool {
	if w.assignment != nil {
		return w.isSet(lab)
	}
	return lab.Core && len(lab.Files) > 0 || w.Started(lab)
}

// MaxScore returns the points of the lab's checks. A lab that is not set has none.
func (s Status) MaxScore() float64 {
	if s.assignment == nil {
		return float64(s.Lab.Points)
	}
	set, _ := s.assignment.Find(s.Lab.Name)
	return set.Points
}
