// Package netcode names the latency-compensation techniques, and knows which
// go together and which are in this build. Each technique is a package below
// this one.
package netcode

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Set is some techniques. The zero value is none.
type Set uint16

// The techniques.
const (
	Sword Set = 1 << iota
	Fruit
	Reconcile
	Interpolate
	Rewind
	Feedback
	Dejitter
	FixedDelay
	AdaptiveDelay
	Fair

	all = Fair<<1 - 1
)

var names = []string{
	"sword", "fruit", "reconcile", "interpolate", "rewind",
	"feedback", "dejitter", "fixed-delay", "adaptive-delay", "fair",
}

// At most one technique of each of these groups can be on.
var rivals = []struct {
	group Set
	why   string
}{
	{Fruit | Rewind | Fair, "each makes up for the fruit's age, so together they would do it twice"},
	{FixedDelay | AdaptiveDelay | Fair, "each evens out the players in its own way"},
}

// needSword are the techniques that work on a predicted sword.
const needSword = Reconcile | Feedback

// Default returns the techniques that are on unless others are asked for.
func Default() Set { return (Sword | Fruit) & Built() }

// Parse reads "none", or a list such as "sword,fruit", and checks it.
func Parse(list string) (Set, error) {
	words := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' })
	if slices.Equal(words, []string{"none"}) {
		return 0, nil
	}
	if len(words) == 0 || slices.Contains(words, "none") {
		return 0, fmt.Errorf("%.80q is not a list of techniques: write none alone, or some of %s", list, all.join(", "))
	}
	var s Set
	for _, word := range words {
		i := slices.Index(names, word)
		if i < 0 {
			return 0, fmt.Errorf("no technique is called %.40q: use none, or some of %s", word, all.join(", "))
		}
		s |= 1 << i
	}
	return s, s.Check()
}

// Check reports why s cannot be used, if it cannot.
func (s Set) Check() error {
	for t := range (s &^ Built()).each() {
		return fmt.Errorf("%v is not in this build, which was made with the tag %s", t, tagWithout(t))
	}
	for _, r := range rivals {
		if both := s & r.group; both&(both-1) != 0 {
			return fmt.Errorf("%s cannot be combined: %s", both.join(" and "), r.why)
		}
	}
	if s&needSword != 0 && !s.Has(Sword) {
		return fmt.Errorf("%s cannot be used without sword: there would be no predicted sword to work on", (s & needSword).join(" and "))
	}
	return nil
}

// Has reports whether any of t is in force under s. Fair brings Sword and
// Feedback with it.
func (s Set) Has(t Set) bool {
	if s&Fair != 0 {
		s |= Sword | Feedback
	}
	return s&t != 0
}

// Common returns the techniques of s that a peer who has the given ones can use.
func (s Set) Common(has Set) Set {
	if s &= has & all; !s.Has(Sword) {
		s &^= needSword
	}
	return s
}

// Toggle returns s with technique t switched, and with whatever else must
// change for the result to pass Check.
func (s Set) Toggle(t Set) Set {
	if s&t != 0 {
		if t == Fair {
			s |= Sword
		}
		return (s &^ t).Common(Built())
	}
	if t&Built() == 0 {
		return s
	}
	for _, r := range rivals {
		if r.group&t != 0 {
			s &^= r.group
		}
	}
	if s |= t; s&needSword != 0 && !s.Has(Sword) {
		s |= Sword
	}
	return s
}

// each yields the techniques of s one at a time.
func (s Set) each() iter.Seq[Set] {
	return func(yield func(Set) bool) {
		for t := Sword; t <= Fair; t <<= 1 {
			if s&t != 0 && !yield(t) {
				return
			}
		}
	}
}

// String returns s in the form that Parse reads.
func (s Set) String() string {
	if s == 0 {
		return "none"
	}
	return s.join(",")
}

func (s Set) join(separator string) string {
	var on []string
	for i, name := range names {
		if s&(1<<i) != 0 {
			on = append(on, name)
		}
	}
	return strings.Join(on, separator)
}
