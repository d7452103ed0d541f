//go:build !core_only

package check

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/fruitninjas/fruitninjas/labs/internal/contest"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner/job"
)

// Contest is the name of the lab that has a leaderboard.
const Contest = "contest"

func contestLab() Lab {
	return Lab{
		Name: Contest, Summary: "send inputs soon, and in few bytes", Track: network, Points: 20,
		Files: []string{"game/wire/uplink/uplink.go"}, Checks: contestChecks,
	}
}

func contestChecks(rng *Rand) []Check {
	seed := rng.rand.Uint64()
	suite := func(c *direct.Calls) { judgeSuite(c, seed) }
	checks := append(contestRules(rng),
		Check{
			Name: "suite", Title: "every sample of the suite arrives, with the halves apart", Gate: true,
			Calls: suite, Rate: func(contest.Result) string { return "" },
		},
		Check{Name: "memory", Title: "memory does not grow in a long match", Weight: 1, Safeguard: true, Calls: rng.uplinkMemory},
	)
	for _, b := range contest.Baselines() {
		checks = append(checks, Check{
			Name: b.Check, Title: fmt.Sprintf("the score reaches %g, for the baseline %q", b.Threshold, b.Name), Weight: 3, Calls: suite,
			Rate: func(r contest.Result) string {
				if r.Score >= b.Threshold {
					return ""
				}
				return fmt.Sprintf("The score is %g, but should be at least %g. Samples were %g ms late, for %g bytes a second. On the public suite, %q has %g ms and %g.",
					r.Score, b.Threshold, r.LateMillis, r.ByteRate, b.Name, b.Public.LateMillis, b.Public.ByteRate)
			},
		})
	}
	return checks
}

func judgeSuite(c *direct.Calls, seed uint64) {
	var result contest.Result
	var err error
	direct.Runs(1, func() { result, err = contest.Judge(c, seed) })
	if err != nil { // such as a full disk, which must not pass for the student's fault
		fmt.Fprintln(os.Stderr, err)
		os.Exit(job.ExitCannotReply)
	}
	answer, _ := json.Marshal(result) // it holds only numbers and names
	c.Answer(string(answer))
}

// Measured returns the result in what the Calls of a check with a Rate answered.
func Measured(answer string) (r contest.Result, err error) {
	if err := json.Unmarshal([]byte(answer), &r); err != nil {
		return r, fmt.Errorf("cannot read the judge's figures (is this ninjas older or newer than the source?): %w", err)
	}
	return r, nil
}
