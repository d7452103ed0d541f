//go:build !core_only

package check

import (
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func dejitterLab() Lab {
	return Lab{
		Name: "dejitter", Summary: "steady the delay with a jitter buffer", Track: advanced, Points: 10,
		Files: []string{"game/netcode/dejitter/dejitter.go"}, Needs: []string{"latency"}, Checks: dejitterChecks,
	}
}

func dejitterChecks(rng *Rand) []Check {
	const length, calm = 420, 210
	// Ann's hand never rests, so the server echoes every sample as it takes it.
	sweep := func(title string, link ...string) *scriptText {
		s := rng.newScript(title, "dejitter", length)
		s.player(rng.millis(200, 300), append(link, setText("direction", "up"))...)
		for lap := range engine.Tick(length / 60) {
			s.glide(ann, 60*lap, float64(70-60*(lap%2)), 12, 60)
		}
		s.idle()
		return s
	}
	jitter := setTime("jitter", rng.millis(35, 50))
	jittery := sweep("Ann's input reaches the server unevenly, until her link calms down", jitter)
	jittery.change(ann, calm, setTime("jitter", 0))
	stalled := sweep("Ann's link stalls, and then delivers a bunch", jitter)
	stalled.change(ann, 100, setTime("latency", rng.millis(700, 800)))
	stalled.change(ann, 105, setTime("latency", 250*time.Millisecond))

	return append(dejitterCalls(rng), []Check{
		{Name: "steady", Title: "what arrives unevenly comes out evenly", Weight: 4, Script: jittery.String(), judge: steadies(90, calm)},
		{Name: "thrifty", Title: "nothing is held for longer than that needs", Weight: 2, Script: jittery.String(), Safeguard: true, judge: holdsLittle(90, calm)},
		{Name: "calms", Title: "the holding ends when the jitter does", Weight: 2, Script: jittery.String(), judge: holdEnds(calm, length-20)},
		{Name: "max-hold", Title: "nothing is held for longer than MaxHold", Weight: 2, Script: stalled.String(), Safeguard: true, judge: capped(length - 20)},
	}...)
}

var sampleMessages = script.Of(ann, wire.KindSample, wire.KindEcho)

// A sampleTiming is how long, in ms, one sample took to reach the server, and to be taken by it.
type sampleTiming struct {
	tick           engine.Tick // when it was sent
	transit, total float64
}

func (p sampleTiming) hold() float64 { return p.total - p.transit }

// sampleTimings returns those of the samples that Ann sent in a stretch.
func sampleTimings(t *script.Trace, first, last engine.Tick) ([]sampleTiming, *failure) {
	var all []sampleTiming
	echoes := messages(t, ann, wire.KindEcho)
	for _, m := range messages(t, ann, wire.KindSample) {
		if len(echoes) == 0 || echoes[0].Decode().(*wire.Echo).Sword.Pos != m.Decode().(*wire.Sample).Vec {
			continue
		}
		if tick := engine.TicksIn(m.Sent); tick >= first && tick < last {
			all = append(all, sampleTiming{tick, millis(m.Received - m.Sent), millis(echoes[0].Sent - m.Sent)})
		}
		echoes = echoes[1:]
	}
	if len(all) < int(last-first)/2 {
		return nil, failf(last, sampleMessages, "The server took few of Ann's samples, or none.")
	}
	return all, nil
}

// spread returns the range of the middle four fifths of some values.
func spread(all []sampleTiming, value func(sampleTiming) float64) (low, high float64) {
	var values []float64
	for _, p := range all {
		values = append(values, value(p))
	}
	slices.Sort(values)
	return values[len(values)/10], values[len(values)*9/10]
}

func transit(p sampleTiming) float64 { return p.transit }
func total(p sampleTiming) float64   { return p.total }

func steadies(first, last engine.Tick) judge {
	return func(t *script.Trace) *failure {
		all, f := sampleTimings(t, first, last)
		if f != nil {
			return f
		}
		quick, slow := spread(all, transit)
		low, high := spread(all, total)
		if high-low <= (slow-quick)/4 {
			return nil
		}
		return failf(last, sampleMessages, "Ann's samples arrived after %.0f to %.0f ms, and were handed over after %.0f to %.0f.", quick, slow, low, high)
	}
}

func holdsLittle(first, last engine.Tick) judge {
	return func(t *script.Trace) *failure {
		all, f := sampleTimings(t, first, last)
		if f != nil {
			return f
		}
		quick, slow := spread(all, transit)
		if least, _ := spread(all, sampleTiming.hold); least > max(50, millis(holdMargin)+slow-quick) {
			return failf(last, sampleMessages, "Even the slowest of Ann's samples were held for about %.0f ms.", least)
		}
		return nil
	}
}

func holdEnds(calm, last engine.Tick) judge {
	return func(t *script.Trace) *failure {
		all, f := sampleTimings(t, calm-60, last)
		if f != nil {
			return f
		}
		if !slices.ContainsFunc(all, func(p sampleTiming) bool { return p.hold() > 10 }) {
			return failf(calm, sampleMessages, "Nothing was held while the link was uneven.")
		}
		for _, p := range all {
			if p.tick > calm+5*engine.TickRate && p.hold() > 25 {
				return failf(p.tick+15, sampleMessages, "Five seconds after the jitter stopped, samples are still held for %.0f ms.", p.hold())
			}
		}
		return nil
	}
}

func capped(last engine.Tick) judge {
	return func(t *script.Trace) *failure {
		all, f := sampleTimings(t, 0, last)
		for _, p := range all {
			if p.hold() > 151 {
				return failf(p.tick+30, sampleMessages, "After one stall, a sample was held for %.0f ms, which is more than MaxHold.", p.hold())
			}
		}
		return f
	}
}
