package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/delay"
)

// The ranges that the handouts state.
const (
	longestClock = 365 * 24 * time.Hour
	longestDelay = time.Hour
	largestBurst = 70_000
)

func latencyCalls(rng *Rand) []Check {
	return []Check{
		{Name: "due", Title: "an item goes when it is due, and no sooner", Weight: 2, Calls: rng.queueKeepsTime},
		{Name: "own-state", Title: "queues share nothing", Weight: 1, Safeguard: true, Calls: ownState("Queue", useQueue(120*time.Millisecond, 40), useQueue(350*time.Millisecond, 1))},
		{Name: "out", Title: "Release appends to out, which is the caller's", Weight: 1, Safeguard: true, Calls: queueAppends},
		{Name: "mixed", Title: "the rules hold under jitter, bursts and changes", Weight: 2, Calls: rng.queueUnderLoad},
		{Name: "memory", Title: "what has been released is forgotten", Weight: 1, Safeguard: true, Calls: queueForgets},
	}
}

// A watchedQueue holds a student's queue to the handout. Its items are 0, 1, 2 and so on.
type watchedQueue struct {
	c     *direct.Calls
	name  string
	queue delay.Queue[int]
	delay time.Duration
	log   []pushRecord  // by item
	gone  int           // how many items have come out
	now   time.Duration // of the latest Release
	asked bool          // there has been a Release
}

type pushRecord struct{ sent, delay time.Duration }

func (p pushRecord) String() string {
	return fmt.Sprintf("was sent at %v, under a delay of %v", p.sent, p.delay)
}

// left returns how much of its wait is left at a time.
func (p pushRecord) left(now time.Duration) time.Duration { return p.delay - (now - p.sent) }

func (w *watchedQueue) setDelay(d time.Duration) {
	w.c.Step("%s.SetDelay(%v)", w.name, d)
	w.queue.SetDelay(d)
	w.delay = d
}

func (w *watchedQueue) push(sent time.Duration) {
	w.c.Step("%s.Push(%v, %d)", w.name, sent, len(w.log))
	w.queue.Push(sent, len(w.log))
	w.log = append(w.log, pushRecord{sent, w.delay})
}

func (w *watchedQueue) release(now time.Duration) { w.releaseInto(now, nil) }

func (w *watchedQueue) releaseInto(now time.Duration, out []int) {
	if out == nil {
		w.c.Step("%s.Release(%v, nil)", w.name, now)
	} else {
		w.c.Step("%s.Release(%v, %d with a capacity of %d)", w.name, now, out, cap(out))
	}
	kept := slices.Clone(out)
	got := w.queue.Release(now, out)
	fail := func(format string, args ...any) { w.c.Fail(fmt.Sprint(got), fmt.Sprintf(format, args...), "") }
	if len(got) < len(kept) || !slices.Equal(got[:len(kept)], kept) {
		fail("a slice that starts with what was in out")
	}
	for _, item := range got[len(kept):] {
		switch {
		case w.gone == len(w.log):
			fail("no more items than were waiting")
		case item != w.gone:
			fail("item %d before any other, since order is kept and each item goes once", w.gone)
		case w.log[item].left(now) > 0:
			fail("only what is due: item %d %v", item, w.log[item])
		}
		w.gone++
	}
	if w.gone < len(w.log) && w.log[w.gone].left(now) <= 0 {
		fail("all that may go: item %d %v, and nothing is ahead of it", w.gone, w.log[w.gone])
	}
	w.now, w.asked = now, true
	for i := range cap(got) { // the slice is ours now, so writing to it must do no harm
		got[:cap(got)][i] = -1
	}
}

func (w *watchedQueue) next() {
	w.c.Step("%s.Next()", w.name)
	at, ok := w.queue.Next()
	got := fmt.Sprintf("%v, %v", at, ok)
	if w.gone == len(w.log) {
		if ok {
			w.c.Fail(got, "false, since the queue is empty", "")
		}
		return
	}
	// For an item that is overdue already, any time since it fell due will do.
	first := w.log[w.gone]
	if left := first.left(at); !ok || left > 0 || left < 0 && (!w.asked || at > w.now) {
		w.c.Fail(got, fmt.Sprintf("%v, true: item %d is the next to go, and %v", at+left, w.gone, first), "")
	}
}

// queueKeepsTime follows one item at a time, to the nanosecond.
func (rng *Rand) queueKeepsTime(c *direct.Calls) {
	// A stub fails here, so a student's first failure has the handout's round numbers.
	w := &watchedQueue{c: c, name: "q"}
	w.next()
	w.setDelay(300 * time.Millisecond)
	w.push(0)
	w.release(100 * time.Millisecond)
	w.release(400 * time.Millisecond)

	w = &watchedQueue{c: c, name: "second"}
	follow := func(sent time.Duration) {
		w.push(sent)
		w.release(sent + w.delay - 1)
		w.next()
		w.release(sent + w.delay)
		w.next()
	}
	follow(-time.Hour) // before any SetDelay
	for _, sent := range []time.Duration{-time.Minute, -time.Second, 0, time.Minute, time.Hour, 2000 * time.Hour} {
		w.setDelay(rng.millis(1, 400))
		follow(sent)
	}
	for _, d := range []time.Duration{0, 1, rng.millis(1, 400) + 123_456, 5 * time.Second, time.Minute, 0} {
		w.setDelay(d)
		follow(w.now + time.Second + 7)
	}
	w = &watchedQueue{c: c, name: "third"}
	w.setDelay(time.Second)
	follow(-time.Second) // due at exactly 0
}

// useQueue sets its delay on every so many calls.
func useQueue(wait time.Duration, every int) func(*direct.Calls, *delay.Queue[int], string, int) string {
	return func(c *direct.Calls, q *delay.Queue[int], name string, n int) string {
		now := time.Duration(n) * wait / 4
		if n%every == 0 {
			c.Step("%s.SetDelay(%v)", name, wait)
			q.SetDelay(wait)
		}
		c.Step("%s.Push(%v, %d), and then Release(%[2]v, nil) and Next(),", name, now, n)
		q.Push(now, n)
		released := q.Release(now, nil)
		if at, ok := q.Next(); ok {
			return fmt.Sprintf("%v and %v", released, at)
		}
		return fmt.Sprintf("%v and false", released)
	}
}

// workQueue makes calls at random, and then empties the queue.
func (rng *Rand) workQueue(w *watchedQueue) {
	now := -5 * time.Second
	for range 3000 {
		now += rng.millis(0, 2) * 5
		switch n := rng.between(1, 20); {
		case n == 1:
			w.setDelay(rng.millis(0, 4) * 100)
		case n <= 5:
			w.push(now)
		case n <= 10:
			w.push(now + rng.millis(-10, 10)*10)
		case n <= 15:
			w.release(now)
		default:
			w.next()
		}
	}
	w.release(now + time.Minute)
	w.next()
}

func (rng *Rand) queueUnderLoad(c *direct.Calls) {
	w := &watchedQueue{c: c, name: "q"}
	rng.workQueue(w)
	w.setDelay(time.Second)
	for _, burst := range []int{3, 40, 300, 3000} { // each arrives while some of the last still waits
		now := w.now + time.Second
		for i := range burst {
			w.push(now + time.Duration(i))
		}
		w.release(now + time.Second + time.Duration(burst/2))
		w.next()
	}
	w.release(w.now + time.Hour)
	w.next()

	direct.Runs(200, func() { rng.exploreQueue(c) })
	direct.Runs(30, func() { rng.fillAndDrain(c) })
	direct.Runs(1, func() {
		for range largestBurst {
			w.push(w.now)
		}
		w.release(w.now + w.delay)
		w.next()
	})
}

// fillAndDrain takes a new queue up and down through many lengths, since one that
// grows or shrinks its storage can go wrong at any of them.
func (rng *Rand) fillAndDrain(c *direct.Calls) {
	c.Step("q = new(Queue[int])")
	w := &watchedQueue{c: c, name: "q"}
	most := rng.between(10, 1500)
	for range 16 {
		for range anySize(rng, 1, most) {
			w.push(time.Duration(len(w.log)) * time.Millisecond)
		}
		staying := anySize(rng, 0, len(w.log)-w.gone-1)
		w.release(w.log[len(w.log)-staying-1].sent)
		w.next()
	}
	w.release(time.Hour)
}

// exploreQueue works a new queue, with a scale of time and a mix of calls of its own.
func (rng *Rand) exploreQueue(c *direct.Calls) {
	c.Step("q = new(Queue[int])")
	w := &watchedQueue{c: c, name: "q"}
	now := rng.anyClock() * time.Duration(rng.between(-1, 1))
	scale := anySize(rng, 1, longestDelay)
	jitter := anySize(rng, 0, scale)
	mix := rng.newMix(7)
	for range anySize(rng, 10, 600) {
		switch mix() {
		case 0:
			w.setDelay(anySize(rng, 0, scale))
		case 1:
			w.setDelay(anySize(rng, 0, longestDelay))
		case 2:
			for range anySize(rng, 1, 8) {
				w.push(now + anySize(rng, 0, jitter)*time.Duration(rng.between(-1, 1)))
			}
		case 3:
			now += anySize(rng, 0, scale)
		case 4:
			w.next()
		case 5:
			w.releaseInto(now, slices.Repeat([]int{-1}, rng.between(3, 40))[:rng.between(0, 3)])
		default: // at the next deadline, or a nanosecond from it
			if w.gone < len(w.log) {
				now += max(0, w.log[w.gone].left(now)+time.Duration(rng.between(-1, 1)))
			}
			w.release(now)
		}
	}
	w.release(now + anySize(rng, 2*longestDelay, 1000*longestDelay)) // after a long silence
	w.next()
}

func queueAppends(c *direct.Calls) {
	var q delay.Queue[string]
	var now time.Duration
	release := func(out []string, items ...string) []string {
		now += time.Second
		for _, item := range items {
			c.Step("q.Push(%v, %q)", now, item)
			q.Push(now, item)
		}
		want := slices.Concat(out, items)
		c.Step("q.Release(%v, %q)", now, out)
		got, cause := q.Release(now, out), ""
		if len(want) > len(items) && slices.Equal(got, items) {
			cause = "What was in out already has been dropped."
		}
		direct.Equal(c, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want), cause)
		return got
	}
	first := release(nil, "a", "b")
	release(nil, "c", "", "c")
	c.Step("looking again at the result of the first Release")
	direct.Equal(c, fmt.Sprintf("%q", first), `["a" "b"]`, "The queue has written to a slice that it had handed over.")
	release([]string{"old"}, "d")
	release([]string{"old"})
	release(append(make([]string, 0, 8), "old", "older"), "e", "f")
	release(first[:0], "g")

	c.Step("q.Push(%v, \"h\"), and q.Push(1h, \"i\")", now)
	q.Push(now, "h")
	q.Push(time.Hour, "i")
	c.Step("q.Release(%v, nil), whose result the caller appends \"mine\" to", now)
	mine := append(q.Release(now, nil), "mine")
	c.Step("q.Release(1h, nil)")
	if got := q.Release(time.Hour, nil); slices.Contains(got, mine[len(mine)-1]) {
		c.Fail(fmt.Sprintf("%q", got), `["i"]`, "The queue still uses a slice that it had handed over.")
	}

	c.Step("q.Push(1h, \"j\"), and q.Push(2h, \"k\")")
	q.Push(time.Hour, "j")
	q.Push(2*time.Hour, "k")
	c.Step(`q.Release(1h, ["old"]), and then q.Release(1h, its result)`)
	if got := q.Release(time.Hour, q.Release(time.Hour, []string{"old"})); len(got) == 0 || got[0] != "old" {
		c.Fail(fmt.Sprintf("%q", got), `["old" "j"]`, "")
	}
}

func queueForgets(c *direct.Calls) {
	queueLasts(c, 10) // it never runs empty, as in a match
	queueLasts(c, 0)
}

// queueLasts keeps some items waiting, through a long run.
func queueLasts(c *direct.Calls, waiting int) {
	const gap = 30 * time.Millisecond
	var q delay.Queue[int]
	var out []int
	released := 0
	direct.Bounded(c, "a SetDelay, a Push, a Next and a Release", func(n int) {
		now := time.Duration(n) * gap
		q.SetDelay(time.Duration(waiting) * (gap - time.Duration(n%2)))
		q.Push(now, n)
		q.Next()
		out = q.Release(now, out[:0])
		for _, item := range out {
			if item != released {
				c.Step("q.Release(%v, out), after %d pushes,", now, n+1)
				c.Fail(fmt.Sprint(out), fmt.Sprintf("item %d next", released), "")
			}
			released++
		}
		if released <= n-waiting {
			c.Step("q.Release(%v, out), after %d pushes,", now, n+1)
			c.Fail(fmt.Sprint(out), fmt.Sprintf("item %d, which is due", released), "")
		}
	})
}
