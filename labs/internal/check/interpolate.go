//go:build !core_only

package check

import (
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// Ben's hand crosses the field at this many cells a tick, and Ann's screen is
// judged from glideFirst to glideLast.
const (
	glideSpeed                        = 0.5
	glideFirst, glideLast engine.Tick = 30, 130
)

func interpolateLab() Lab {
	return Lab{
		Name: "interpolate", Summary: "add entity interpolation of other swords", Track: advanced, Points: 10,
		Files: []string{"game/netcode/interpolate/interpolate.go"}, Needs: []string{"latency"}, Checks: interpolateChecks,
	}
}

func interpolateChecks(rng *Rand) []Check {
	// Snapshots arrive about halfway between two of Ann's frames.
	latency := 200*time.Millisecond + rng.millis(28, 38)
	watch := func(title string, annsLink, bensLink []string) *scriptText {
		s := rng.newScript(title, "interpolate", 160)
		s.player(latency, annsLink...)
		s.player(200*time.Millisecond, bensLink...)
		s.glide(ben, -60, 5, 12, 0)
		s.glide(ben, 0, 5+140*glideSpeed, 12, 140)
		s.idle()
		return s
	}
	jitter := []string{setTime("jitter", rng.millis(50, 70))}
	steady := watch("Ann watches Ben's sword over a steady link", nil, nil)
	jittery := watch("Ann watches Ben's sword through jitter", jitter, nil)
	withGaps := watch("Ben's jitter leaves gaps in what Ann is told", nil, []string{setTime("jitter", rng.millis(70, 90))})
	stalled := watch("Ann hears nothing of Ben for a while", nil, nil)
	stalled.change(ann, 60, set("delay_ticks", rng.ticks(12, 18)))

	return append(interpolateCalls(rng), []Check{
		{Name: "blends", Title: "a sword is drawn between known positions", Weight: 2, Script: steady.String(), judge: blends},
		{Name: "delay", Title: "it is drawn 100 ms in the past", Weight: 2, Script: steady.String(), judge: inThePast},
		{Name: "smooth", Title: "it moves evenly through jitter", Weight: 3, Script: jittery.String(), judge: smooth},
		{Name: "gaps", Title: "it moves evenly when positions are missing", Weight: 1, Script: withGaps.String(), judge: smooth},
		{Name: "holds", Title: "it waits when there is no news", Weight: 2, Script: stalled.String(), Safeguard: true, judge: holds},
	}...)
}

// watching judges Ben's sword in some of Ann's frames, beside what she knew of it.
func watching(look func(tick engine.Tick, sword engine.Vec, known []engine.Vec, latest time.Duration) *failure) judge {
	return func(t *script.Trace) *failure {
		for tick := glideFirst; tick <= glideLast; tick += 2 {
			sword, drawn := t.Frame(ann, tick).Sword(ben)
			known, latest := snapshotsOfBen(t, tick)
			if !drawn || len(known) == 0 {
				return failf(tick, snapshotMessages, "Ann was never told where Ben's sword is.")
			}
			if f := look(tick, sword, known, latest); f != nil {
				return f
			}
		}
		return nil
	}
}

var blends = watching(func(tick engine.Tick, sword engine.Vec, known []engine.Vec, _ time.Duration) *failure {
	if !slices.Contains(known, sword) {
		return nil
	}
	return failf(tick, snapshotMessages, "Ann draws Ben's sword at %v, exactly where a snapshot had it, though her frames fall between snapshots.", sword)
})

var inThePast = watching(func(tick engine.Tick, sword engine.Vec, known []engine.Vec, latest time.Duration) *failure {
	const tickMillis = 1000.0 / engine.TickRate
	behind := known[len(known)-1].Sub(sword).X.Cells() / glideSpeed
	if age := behind*tickMillis + millis(tick.Duration()-latest); !near(age, 100, 10) {
		return failf(tick, snapshotMessages, "Ann draws Ben's sword as it was %.0f ms ago, and not 100.", age)
	}
	return nil
})

var holds = watching(func(tick engine.Tick, sword engine.Vec, known []engine.Vec, _ time.Duration) *failure {
	switch last := known[len(known)-1]; {
	case sword.X > last.X:
		return failf(tick, snapshotMessages, "The last that Ann heard of Ben's sword is %v, but she draws it beyond that, at %v.", last, sword)
	case (last.X - sword.X).Cells() > 25*glideSpeed:
		return failf(tick, snapshotMessages, "The last that Ann heard of Ben's sword is %v, but she draws it far back at %v.", last, sword)
	}
	return nil
})

func smooth(t *script.Trace) *failure {
	mean, deviation, drawn := t.Steps(ann, ben, glideFirst, glideLast)
	if !drawn {
		return notPlaying(ann, glideLast)
	}
	if !near(mean, glideSpeed, glideSpeed/5) || deviation > glideSpeed/5 {
		return failf(glideLast, snapshotMessages, "Ben's hand moves an even %g cells a tick, but on Ann's screen his sword's step is %.2f ± %.2f.",
			glideSpeed, mean, deviation)
	}
	return nil
}
