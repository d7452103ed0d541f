//go:build !core_only

package check

import (
	"fmt"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func rewindLab() Lab {
	return Lab{
		Name: "rewind", Summary: "add lag compensation on the server", Track: advanced, Points: 10,
		Files: []string{"game/netcode/rewind/rewind.go"}, Needs: []string{"latency"}, Checks: rewindChecks,
	}
}

func rewindChecks(rng *Rand) []Check {
	const length, stroke = 120, 80
	trip := rng.ticks(6, 9)

	fast := rng.newScript("Ann strikes a fast fruit where she sees it", "rewind", length)
	fast.player(rng.millis(450, 700))
	fast.fruit(0, -3, 12, 0.9)
	fast.move(ann, 0, set("through", 1), setTime("after", rng.millis(400, 900)))

	// Any stroke slices a fruit that stands still, so the verdict shows the tick
	// that the referee chose, whatever that was.
	type falseClaim struct{ from, backdate engine.Tick }
	probe := func(title string, trip engine.Tick, claims []falseClaim, settings ...string) string {
		s := rng.newScript(title, "rewind", length, settings...)
		s.player(trip.Duration())
		s.fruit(0, 40, 12, 0)
		for _, f := range claims {
			s.move(ann, f.from, set("backdate", f.backdate))
		}
		s.move(ann, stroke, set("through", 1))
		return s.String()
	}
	limit := rng.ticks(8, 12)
	slow := probe("Ann's round trip is beyond the rewind limit", limit+10, nil, fmt.Sprintf(`rewind_limit = "%dt"`, limit))
	slight := probe("Ann's claims are a little older than the server expects", trip, []falseClaim{{0, 4}})
	future := probe("Ann claims to see the future", trip, []falseClaim{{0, -trip - 10}})
	cheat := probe("Ann has been backdating her strokes for two seconds", trip, []falseClaim{{20, 14}})
	sudden := probe("Ann's claims are late for a moment, twice, and then suddenly jump back", trip,
		[]falseClaim{{-20, 14}, {-10, 0}, {20, 14}, {30, 0}, {stroke - 5, 18}})

	return append(rewindCalls(rng), []Check{
		{Name: "hits", Title: "a stroke at what is drawn slices it", Weight: 3, Script: fast.String(), judge: slicesWhatIsDrawn},
		{Name: "claim", Title: "a plausible claim is believed", Weight: 1, Script: slight,
			judge: rewinds(trip+3, trip+6, "Her claim is within Tolerance, so it stands.")},
		{Name: "limit", Title: "no claim goes back past the limit", Weight: 2, Script: slow,
			judge: rewinds(limit, limit, "A claim that is too old is brought up to the limit.")},
		{Name: "future", Title: "no claim is in the future", Weight: 1, Script: future, Safeguard: true,
			judge: rewinds(0, 0, "A claim from the future counts as now.")},
		{Name: "countdown", Title: "that holds before tick 0 too", Weight: 1, Safeguard: true, Calls: rng.inCountdown},
		{Name: "cheat", Title: "a client that keeps backdating is overruled", Weight: 2, Script: cheat,
			judge: rewinds(trip-1, trip+1, "Her claims have been late for more than Grace ticks, so the estimate is used.")},
		{Name: "sudden", Title: "time never runs backwards, and lateness gets its grace", Weight: 1, Script: sudden,
			judge: rewinds(trip+4, trip+11, "Her claims have been late for only a few ticks, so they stand, but never before an earlier answer.")},
	}...)
}

// rewinds expects Ann's stroke to be judged from least to most ticks in the past,
// because of a rule.
func rewinds(least, most engine.Tick, rule string) judge {
	return func(t *script.Trace) *failure {
		about := script.Of(ann, wire.KindSample, wire.KindSliced, wire.KindMissed)
		v, _ := t.Verdict(1)
		if v.Fruit.ID != 1 || v.Seat != ann {
			return failf(v.Decided, about, "Ann's stroke missed a fruit that was standing still.")
		}
		if age := v.Decided - v.Tick; age >= least && age <= most {
			return nil
		}
		return failf(v.Decided, about, "Ann's stroke arrived on tick %d and was judged at tick %d, where about %d was right. %s",
			v.Decided, v.Tick, v.Decided-(least+most)/2, rule)
	}
}

func slicesWhatIsDrawn(t *script.Trace) *failure {
	if v, _ := t.Verdict(1); v.Fruit.ID != 1 || v.Seat != ann {
		return failf(v.Decided, script.Of(ann, wire.KindSample, wire.KindSliced, wire.KindMissed),
			"Ann's stroke went through the fruit on her screen, but the server did not give it to her.")
	}
	return nil
}
