//go:build !core_only

package check

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/channel"
)

// receiverRules say what a run puts a Receiver through, besides reordering.
type receiverRules struct {
	duplicates bool
	overwrites bool // the caller uses each message's bytes again
	strays     bool // messages come from beyond the window
}

// A receiverRun plays the sender for one Receiver. Its message numbers never wrap.
type receiverRun struct {
	receiverRules
	c        *direct.Calls
	rng      *Rand
	receiver channel.Receiver

	log       map[int][]byte // every message that has come inside the window
	delivered int
}

func (rng *Rand) newReceiverRun(c *direct.Calls, rules receiverRules) *receiverRun {
	c.Step("a new Receiver")
	return &receiverRun{receiverRules: rules, c: c, rng: rng, log: make(map[int][]byte)}
}

// messageData returns data that shows its message's number, unless it is empty.
func (rng *Rand) messageData(n, longest int) []byte {
	size := anySize(rng, 0, longest)
	if size == 0 {
		return [][]byte{nil, {}}[rng.between(0, 1)]
	}
	data := strconv.AppendInt(append(make([]byte, 0, size+8), 'm'), int64(n), 10)
	for len(data) < size {
		data = append(data, '.')
	}
	return data
}

func dataText(data []byte) string {
	if len(data) > 12 {
		return fmt.Sprintf("%.12q (%d bytes in all)", data, len(data))
	}
	return strconv.Quote(string(data))
}

func (rng *Rand) receiverRuns(c *direct.Calls, rules receiverRules) {
	done := 0
	direct.Runs(120, func() {
		done++
		// The shortest runs come first, so that a failure shows the whole of one.
		rng.newReceiverRun(c, rules).wander(min(1+done/2, anySize(rng, 5, 200)), min(1+done*done/20, anySize(rng, 2, channel.Window)))
	})
}

func (rng *Rand) receiverWraps(c *direct.Calls) {
	direct.Runs(1, func() {
		r := rng.newReceiverRun(c, receiverRules{true, true, true})
		for lap := 1; lap <= 4; lap++ {
			for stop := lap*halfSeqCircle - rng.between(1, 20); r.delivered < stop; {
				r.receive(r.delivered, rng.messageData(r.delivered, 4))
			}
			r.wander(300, channel.Window)
		}
	})
}

// wander hands over messages from up to spread ahead, and then fills the gaps.
func (r *receiverRun) wander(calls, spread int) {
	rng, kind, end := r.rng, r.rng.newMix(4), r.delivered
	hand := func(n int) {
		data, again := r.log[n]
		if !again {
			data = rng.messageData(n, longestChannelData)
		}
		if !again || r.duplicates {
			r.receive(n, data)
			end = max(end, n+1)
		}
	}
	for range calls {
		switch kind := kind(); {
		case kind == 0:
			hand(r.delivered)
		case kind == 1 && r.duplicates && r.delivered > 0:
			hand(r.delivered - anySize(rng, 1, min(r.delivered, seqCircle-channel.Window)))
		case kind == 2 && r.strays:
			n := r.delivered + anySize(rng, channel.Window, seqCircle-1)
			r.receive(n, []byte("too far"))
			if n < r.delivered+channel.Window+2 {
				end = max(end, n+1) // go on until its turn, to see that it was not kept
			}
		default:
			hand(r.delivered + anySize(rng, 0, spread-1))
		}
	}
	for r.delivered < end {
		hand(r.delivered)
	}
}

func (r *receiverRun) receive(n int, data []byte) {
	m := channel.Message{ID: channel.ID(n), Data: slices.Clone(data)}
	call := "Receive({ID: " + strconv.Itoa(int(m.ID)) + ", Data: " + dataText(data) + "})"
	r.c.Step("%s", call)
	if n < r.delivered+channel.Window {
		r.log[n] = data
	}
	r.receiver.Receive(m, func(got []byte) {
		want, come := r.log[r.delivered]
		if id := channel.ID(r.delivered); !come {
			r.c.Failf("%s delivered %s, but should deliver nothing at that point. It is the turn of ID %d, which has not come inside the window.",
				call, dataText(got), id)
		} else if !bytes.Equal(got, want) {
			cause := ""
			if len(got) > 0 && bytes.Count(got, []byte("#")) == len(got) {
				cause = "The caller wrote # over each m.Data after Receive returned, so those bytes were kept and not copied."
			}
			r.c.Failf("%s delivered %s, but it is the turn of ID %d, which is %s. %s", call, dataText(got), id, dataText(want), cause)
		}
		r.delivered++
	})
	if want, come := r.log[r.delivered]; come {
		r.c.Failf("%s did not deliver ID %d, which is %s. It has come, and all before it have been delivered.", call, channel.ID(r.delivered), dataText(want))
	}
	if r.overwrites {
		for i := range m.Data {
			m.Data[i] = '#'
		}
	}
}
