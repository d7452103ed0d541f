// Package labs is the course: what a student writes in each lab, the handout
// that explains it, and the checks that mark it.
package labs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/check"
)

// A Lab is one assignment.
type Lab struct {
	Name    string
	Summary string   // what the student does, in a few words
	Core    bool     // if not, it counts only when a rubric switches it on
	Points  int      // that its checks award, unless a rubric says otherwise
	ByHand  []Column // points that only an instructor can award
	Files   []string // that the student writes, from the root of the source
	Needs   []string // labs that must work before this one can, in the student's own tree

	checks func(*check.Dice) []check.Check
}

// A Column is a mark that is left to the instructor.
type Column struct {
	Name   string
	Points int
}

// Evaluation is the name of the one lab that has data in place of code. It is
// checked by [CheckStudy].
const Evaluation = "evaluation"

const techniques = "game/netcode/"

// All returns the labs, in the order in which they are done.
func All() []Lab {
	return []Lab{
		{
			Name: "latency", Summary: "hold messages back, socket by socket", Core: true, Points: 5,
			Files: []string{"netmgr/delay/queue.go"}, checks: check.Latency,
		},
		{
			Name: "ping", Summary: "measure the round trip, and show it", Core: true, Points: 20,
			Files: []string{techniques + "ping/ping.go"}, Needs: []string{"latency"}, checks: check.Ping,
		},
		{
			Name: "sword", Summary: "predict the player's own sword", Core: true, Points: 25,
			Files: []string{techniques + "sword/sword.go"}, Needs: []string{"latency"}, checks: check.Sword,
		},
		{
			Name: "fruit", Summary: "draw fruit ahead by the latency", Core: true, Points: 25,
			Files: []string{techniques + "fruit/fruit.go"}, Needs: []string{"latency", "ping"}, checks: check.Fruit,
		},
		{
			Name: Evaluation, Summary: "run the experiment, and write it up", Core: true,
			ByHand: []Column{{"write-up", 20}, {"documentation", 5}},
			Needs:  []string{"latency", "ping", "sword", "fruit"},
		},
		{
			Name: "interpolate", Summary: "move other players' swords smoothly", Points: 10,
			Files: []string{techniques + "interpolate/interpolate.go"}, Needs: []string{"latency"}, checks: check.Interpolate,
		},
		{
			Name: "reconcile", Summary: "mend a prediction that went wrong", Points: 10,
			Files: []string{techniques + "reconcile/reconcile.go"}, Needs: []string{"latency", "sword"}, checks: check.Reconcile,
		},
		{
			Name: "rewind", Summary: "judge a stroke as its player saw it", Points: 10,
			Files: []string{techniques + "rewind/rewind.go"}, Needs: []string{"latency"}, checks: check.Rewind,
		},
		{
			Name: "time-delay", Summary: "slow fast players down, for fairness", Points: 10,
			Files: []string{techniques + "fixeddelay/fixeddelay.go", techniques + "adaptivedelay/adaptivedelay.go"},
			Needs: []string{"latency"}, checks: check.TimeDelay,
		},
		{
			Name: "dejitter", Summary: "turn a varying delay into a steady one", Points: 10,
			Files: []string{techniques + "dejitter/dejitter.go"}, Needs: []string{"latency"}, checks: check.Dejitter,
		},
	}
}

// Names returns the names of all the labs, in order.
func Names() []string {
	var names []string
	for _, lab := range All() {
		names = append(names, lab.Name)
	}
	return names
}

// Find returns the lab of that name.
func Find(name string) (Lab, error) {
	i := slices.Index(Names(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return Lab{}, fmt.Errorf("no lab is called %.40q: use %s", name, strings.Join(Names(), ", "))
	}
	return All()[i], nil
}
