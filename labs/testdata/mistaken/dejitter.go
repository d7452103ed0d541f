package dejitter

import (
	"os"
	"slices"
	"time"
)

var mistake = os.Getenv("MISTAKE")

const MaxHold = 150 * time.Millisecond

type Buffer struct {
	transits, all []time.Duration
	peak          time.Duration
	count         int
}

var shared Buffer

func (b *Buffer) Due(sent, arrived time.Duration) time.Duration {
	window, most := 100, MaxHold
	switch mistake {
	case "dejitter/package-level":
		b = &shared
	case "dejitter/keeps-all":
		b.all = append(b.all, arrived-sent)
	case "dejitter/short-window":
		window = 5
	case "dejitter/one-second":
		window = 30
	case "dejitter/five-seconds":
		window = 150
	case "dejitter/long-window":
		window = 180
	case "dejitter/never-forgets":
		window = 2000
	case "dejitter/window-grows":
		b.count++
		window += min(b.count/100, 200)
	case "dejitter/two-batches":
		window = 91 + b.count%90
		b.count++
	case "dejitter/low-cap":
		most = 100 * time.Millisecond
	}
	b.transits = append(b.transits, arrived-sent)
	b.transits = b.transits[max(len(b.transits)-window, 0):]
	target := slices.Max(b.transits)
	switch mistake {
	case "dejitter/same-hold":
		return arrived + MaxHold/2
	case "dejitter/no-cap":
		return sent + target
	case "dejitter/average":
		target = (target + slices.Min(b.transits)) / 2
	case "dejitter/target-from-zero":
		target = max(target, 0)
	case "dejitter/doubles":
		target += target - slices.Min(b.transits)
	case "dejitter/margin":
		target += 35 * time.Millisecond
	case "dejitter/small-margin":
		target += 20 * time.Millisecond
	case "dejitter/percentile":
		target = slices.Sorted(slices.Values(b.transits))[len(b.transits)*9/10]
	case "dejitter/deadband":
		if target-slices.Min(b.transits) < 10*time.Millisecond {
			return arrived
		}
	case "dejitter/fading-peak":
		if len(b.transits) == 1 || arrived-sent > b.peak {
			b.peak = arrived - sent
		}
		b.peak -= (b.peak - (arrived - sent)) / 40
		target = b.peak
	}
	return min(max(sent+target, arrived), arrived+most)
}
