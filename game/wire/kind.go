package wire

import (
	"fmt"
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

// Version is the protocol's version. Both ends must have the same.
const Version = 1

// The ranges of fields: far above real use, and far below overflow.
const (
	maxTick  engine.Tick   = 1 << 20
	maxFixed               = 1000 * engine.Cell
	maxDelay               = time.Minute
	maxClock time.Duration = math.MaxInt64 / 4
	maxCount               = 1 << 30
)

// A Kind is the first byte of a message. Hello and Bye keep their kinds and
// their opening fields in every version, so that any two versions can at least
// tell each other that they differ.
type Kind uint8

// The kinds, one for each message type.
const (
	KindHello Kind = iota + 1
	KindBye
	KindWelcome
	KindRoster
	KindReady
	KindTune
	KindTuned
	KindGhosts
	KindPing
	KindPong
	KindProbe
	KindProbeEcho
	KindSync
	KindSynced
	KindStart
	KindStandings
	KindTechniques
	KindDelay
	KindSample
	KindSnapshot
	KindEcho
	KindAck
	KindKnock
	KindSpawn
	KindSliced
	KindMissed
	KindKudos
	KindScore
	KindOver
	KindPrompt
	KindSummons
	KindAnswer

	// The rest are extensions.

	KindTicket
	KindRejoin
	KindResume
	KindLeave
	KindReturnCode
	KindRequest
	KindListing
	KindReply
	KindReason
	KindRun
	KindBreakdown
)

var kinds = [...]struct {
	name string
	new  func() Message
}{
	KindHello:      {"hello", func() Message { return new(Hello) }},
	KindBye:        {"bye", func() Message { return new(Bye) }},
	KindWelcome:    {"welcome", func() Message { return new(Welcome) }},
	KindRoster:     {"roster", func() Message { return new(Roster) }},
	KindReady:      {"ready", func() Message { return new(Ready) }},
	KindTune:       {"tune", func() Message { return new(Tune) }},
	KindTuned:      {"tuned", func() Message { return new(Tuned) }},
	KindGhosts:     {"ghosts", func() Message { return new(Ghosts) }},
	KindPing:       {"ping", func() Message { return new(Ping) }},
	KindPong:       {"pong", func() Message { return new(Pong) }},
	KindProbe:      {"probe", func() Message { return new(Probe) }},
	KindProbeEcho:  {"probe-echo", func() Message { return new(ProbeEcho) }},
	KindSync:       {"sync", func() Message { return new(Sync) }},
	KindSynced:     {"synced", func() Message { return new(Synced) }},
	KindStart:      {"start", func() Message { return new(Start) }},
	KindStandings:  {"standings", func() Message { return new(Standings) }},
	KindTechniques: {"techniques", func() Message { return new(Techniques) }},
	KindDelay:      {"delay", func() Message { return new(Delay) }},
	KindSample:     {"sample", func() Message { return new(Sample) }},
	KindSnapshot:   {"snapshot", func() Message { return new(Snapshot) }},
	KindEcho:       {"echo", func() Message { return new(Echo) }},
	KindAck:        {"ack", func() Message { return new(Ack) }},
	KindKnock:      {"knock", func() Message { return new(Knock) }},
	KindSpawn:      {"spawn", func() Message { return new(Spawn) }},
	KindSliced:     {"sliced", func() Message { return new(Sliced) }},
	KindMissed:     {"missed", func() Message { return new(Missed) }},
	KindKudos:      {"kudos", func() Message { return new(Kudos) }},
	KindScore:      {"score", func() Message { return new(Score) }},
	KindOver:       {"over", func() Message { return new(Over) }},
	KindPrompt:     {"prompt", func() Message { return new(Prompt) }},
	KindSummons:    {"summons", func() Message { return new(Summons) }},
	KindAnswer:     {"answer", func() Message { return new(Answer) }},
	KindTicket:     {"ticket", func() Message { return new(Ticket) }},
	KindRejoin:     {"rejoin", func() Message { return new(Rejoin) }},
	KindResume:     {"resume", func() Message { return new(Resume) }},
	KindLeave:      {"leave", func() Message { return new(Leave) }},
	KindReturnCode: {"return-code", func() Message { return new(ReturnCode) }},
	KindRequest:    {"request", func() Message { return new(Request) }},
	KindListing:    {"listing", func() Message { return new(Listing) }},
	KindReply:      {"reply", func() Message { return new(Reply) }},
	KindReason:     {"reason", func() Message { return new(Reason) }},
	KindRun:        {"run", func() Message { return new(Run) }},
	KindBreakdown:  {"breakdown", func() Message { return new(Breakdown) }},
}

// Kinds returns every kind.
func Kinds() []Kind {
	var all []Kind
	for k := KindHello; k.known(); k++ {
		all = append(all, k)
	}
	return all
}

func (k Kind) known() bool { return k >= KindHello && int(k) < len(kinds) }

func (k Kind) String() string {
	if !k.known() {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return kinds[k].name
}

// KindOf returns the kind of m.
func KindOf(m Message) Kind { return m.kind() }
