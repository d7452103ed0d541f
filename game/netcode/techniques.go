package netcode

import "slices"

// The techniques. Messages and replays carry these bits. Bit 13 is not free:
// a hello uses it to say that the client takes extensions.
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
	Extrapolate
	Windup
)

// A Technique is one row of the table of techniques.
type Technique struct {
	Set   Set
	Key   string // switches it during play
	About string // a few words, for a menu

	name   string
	needs  Set   // it works only beside these
	brings Set   // these are in force whenever it is
	jobs   []job // it excludes any other that does one of these
	tag    string
}

// A job is a problem that only one technique at a time can solve. Its text says why.
type job string

const (
	fruitAge    job = "each makes up for the fruit's age, so together they would do it twice"
	evenOut     job = "each evens out the players in its own way"
	otherSwords job = "one draws the other swords in the past, and one in the present"
	verdictWait job = "each fills the wait for a verdict in its own way"
)

var techniques = []Technique{
	{Set: Sword, name: "sword", Key: "1", About: "client-side prediction: your sword moves at once", tag: swordTag},
	{Set: Fruit, name: "fruit", Key: "2", About: "fruit is drawn a round trip ahead", jobs: []job{fruitAge}, tag: fruitTag},
	{Set: Reconcile, name: "reconcile", Key: "3", About: "replays your input after a correction", needs: Sword},
	{Set: Interpolate, name: "interpolate", Key: "4", About: "other swords move smoothly, 100 ms back", jobs: []job{otherSwords}},
	{Set: Rewind, name: "rewind", Key: "5", About: "lag compensation: the server judges what you saw", jobs: []job{fruitAge}},
	{Set: Feedback, name: "feedback", Key: "6", About: "your slices show at once", needs: Sword, jobs: []job{verdictWait}},
	{Set: Dejitter, name: "dejitter", Key: "7", About: "a jitter buffer holds messages to a steady delay"},
	{Set: FixedDelay, name: "fixed-delay", Key: "8", About: "delays everyone to match the slowest", jobs: []job{evenOut}},
	{Set: AdaptiveDelay, name: "adaptive-delay", Key: "9", About: "the same, only while players compete", jobs: []job{evenOut}},
	{Set: Fair, name: "fair", Key: "0", About: "the earliest stroke wins, on any link", brings: Sword | Feedback, jobs: []job{fruitAge, evenOut, verdictWait}},
	{Set: Extrapolate, name: "extrapolate", Key: "e", About: "dead reckoning: other swords are drawn ahead", jobs: []job{otherSwords}},
	{Set: Windup, name: "windup", Key: "u", About: "an animation covers the wait for a slice", needs: Sword, jobs: []job{verdictWait}},
}

// Techniques returns every technique, whether or not it is in this build.
func Techniques() []Technique { return slices.Clone(techniques) }

var all = where(func(Technique) bool { return true })

// All returns every technique, even those that a build tag has taken out.
func All() Set { return all }

func where(keep func(Technique) bool) (s Set) {
	for _, t := range techniques {
		if keep(t) {
			s |= t.Set
		}
	}
	return s
}

// clash returns why t and other cannot both be on, or nothing if they can.
func (t Technique) clash(other Technique) job {
	if t.brings&other.Set != 0 || other.brings&t.Set != 0 {
		return ""
	}
	for _, j := range t.jobs {
		if slices.Contains(other.jobs, j) {
			return j
		}
	}
	return ""
}
