package delay

import (
	"os"
	"slices"
	"time"
)

var mistake = os.Getenv("MISTAKE")

var shared time.Duration

type Queue[T any] struct {
	delay, rest time.Duration
	waiting     []entry[T]
	gone        []T
}

type entry[T any] struct {
	sent, due time.Duration
	item      T
}

func (q *Queue[T]) SetDelay(delay time.Duration) { q.delay, shared = delay, delay }

func (q *Queue[T]) Push(sent time.Duration, item T) {
	due := sent + q.delay
	switch mistake {
	case "latency/shared":
		due = sent + shared
	case "latency/whole-ms":
		due = sent + q.delay.Truncate(time.Millisecond)
	case "latency/not-negative":
		due = max(due, 0)
	case "latency/drops":
		if len(q.waiting) == 4096 {
			return
		}
	}
	q.waiting = append(q.waiting, entry[T]{sent, due, item})
	if mistake == "latency/reordered" {
		slices.SortStableFunc(q.waiting, func(a, b entry[T]) int { return int(a.due - b.due) })
	}
}

func (q *Queue[T]) Release(now time.Duration, out []T) []T {
	switch {
	case mistake == "latency/ignores-out":
		out = nil
	case mistake == "latency/own-slice" && out == nil:
		defer func() { q.gone = q.gone[:0] }()
		q.gone = q.Release(now, append(q.gone, *new(T))[:0])
		return q.gone
	}
	for {
		due, ok := q.Next()
		if !ok || due > now || due == now && mistake == "latency/strict" {
			return out
		}
		out, q.waiting = append(out, q.waiting[0].item), q.waiting[1:]
		switch mistake {
		case "latency/one-a-tick":
			q.rest = now + time.Second/30
		case "latency/never-forgets":
			q.gone = append(q.gone, out[len(out)-1])
		case "latency/batches":
			if len(out) == 1<<16 {
				return out
			}
		case "latency/shrinks":
			if len(q.waiting) == 100 && cap(q.waiting) > 400 {
				q.waiting = slices.Clone(q.waiting[1:])
			}
		case "latency/one-a-call":
			return out
		}
	}
}

func (q *Queue[T]) Next() (time.Duration, bool) {
	switch {
	case len(q.waiting) == 0:
		return 0, false
	case mistake == "latency/moving-deadline":
		return q.waiting[0].sent + q.delay, true
	case q.rest > 0:
		return max(q.waiting[0].due, q.rest), true
	}
	return q.waiting[0].due, true
}
