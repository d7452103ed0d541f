package check

import (
	"fmt"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// Labs returns the labs, in the order in which they are done.
func Labs() []Lab {
	return append([]Lab{latencyLab(), pingLab(), swordLab(), fruitLab(), evaluationLab()}, furtherLabs()...)
}

// The tracks. Any but Core counts only if a rubric has its name set to true.
const (
	Core     = "core"
	advanced = "advanced"
	network  = "network"
)

// A Lab defines one assignment. Package labs describes the fields.
type Lab struct {
	Name, Summary, Track string
	Points               int
	ByHand               []Column
	Files, Needs         []string
	Checks               func(*Rand) []Check
}

// A Column is a mark that is left to the instructor.
type Column struct {
	Name   string
	Points int
}

// The evaluation has data in place of code, which package labs checks.
func evaluationLab() Lab {
	return Lab{
		Name: "evaluation", Summary: "run the experiment, and write it up", Track: Core,
		ByHand: []Column{{"write-up", 20}, {"documentation", 5}}, Needs: []string{"latency", "ping", "sword", "fruit"},
	}
}

// Call makes one check's direct calls, to the code that this program was built with.
func Call(lab, name string, seed game.Seed) (diagnosis, steps string, err error) {
	return CallAloud(lab, name, seed, func(int, string) {})
}

// CallAloud is Call, and announces each call as [direct.RunAloud] does.
func CallAloud(lab, name string, seed game.Seed, announce func(n int, call string)) (diagnosis, steps string, err error) {
	for _, l := range Labs() {
		if l.Name != lab || l.Checks == nil {
			continue
		}
		for _, c := range l.Checks(NewRand(seed)) {
			if c.Name == name && c.Calls != nil {
				diagnosis, steps = direct.RunAloud(c.Calls, announce)
				return diagnosis, steps, nil
			}
		}
	}
	return "", "", fmt.Errorf("the source has no direct check %s in %s: is this ninjas older or newer than it?", name, lab)
}
