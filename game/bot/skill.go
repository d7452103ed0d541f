package bot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

// A Skill is how well a bot plays. The zero value is Average.
type Skill uint8

// The skills.
const (
	Average Skill = iota
	Novice
	Expert
)

var skillNames = []string{"average", "novice", "expert"}

func (s Skill) String() string { return skillNames[s] }

// ParseSkill returns the skill of that name.
func ParseSkill(name string) (Skill, error) {
	i := slices.Index(skillNames, strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return 0, fmt.Errorf("no skill is called %.40q: use novice, average or expert", name)
	}
	return Skill(i), nil
}

// A body is the limits within which a bot plays. Distances are in cell widths,
// and a cell is two of those high.
type body struct {
	reaction time.Duration // the mean; it varies by a sixth of that
	speed    engine.Fixed  // of the hand, a second
	aim      engine.Fixed  // the standard deviation of a swing's error
	rest     time.Duration // after a swing
}

// These are frozen. They were set with no latency, and every figure about the
// techniques rests on their not being adjusted to suit it.
var bodies = [...]body{
	Novice:  {320 * time.Millisecond, 80 * engine.Cell, 3 * engine.Cell, 130 * time.Millisecond},
	Average: {260 * time.Millisecond, 105 * engine.Cell, 9 * engine.Cell / 4, 100 * time.Millisecond},
	Expert:  {190 * time.Millisecond, 170 * engine.Cell, 5 * engine.Cell / 4, 50 * time.Millisecond},
}
