package wire

import (
	"time"

	"github.com/fruitninjas/fruitninjas/game"
)

// The messages by which a player whose connection drops gets their seat back.
// They are all extensions.

// Patience returns how long either end waits for a word, once there is a Ticket.
// It is shorter than Silence, since giving up now costs only a new connection.
// The round trips leave time for TCP to send a lost packet several times.
func Patience(roundTrip time.Duration) time.Duration {
	return min(3*time.Second+4*roundTrip, Silence)
}

// A Token is a secret that proves who a client is.
type Token [16]byte

// String hides the secret, so that it cannot reach a log by accident.
func (Token) String() string { return "(secret)" }

func (t *Token) fields(c *coder) {
	if c.reading {
		copy(t[:], c.take(len(t)))
	} else {
		c.buf = append(c.buf, t[:]...)
	}
}

// Ticket offers to keep a client's place if its connection drops. A client that
// can connect again accepts by sending it back.
type Ticket struct {
	Token Token
	Hold  time.Duration // how long the place is kept
}

func (*Ticket) kind() Kind { return KindTicket }
func (m *Ticket) fields(c *coder) {
	m.Token.fields(c)
	unsigned(c, &m.Hold, time.Hour)
}

// Rejoin opens a connection in place of Hello, and asks for a Ticket's place.
type Rejoin struct {
	Token Token
	// Attempt counts from 1, so that one which was held up on the way cannot
	// take the place from a later one.
	Attempt int
	Hello   Hello
}

func (*Rejoin) kind() Kind { return KindRejoin }
func (m *Rejoin) fields(c *coder) {
	m.Token.fields(c)
	unsigned(c, &m.Attempt, maxCount)
	m.Hello.fields(c)
}

// Resume follows Start, for a player who is back in a match.
type Resume struct {
	Seq   game.Seq // the next Sample has the number after this
	Sword game.Sword
	// These are the counts that Standings lacks.
	Missed       int
	SharedSlices [game.MaxPlayers]int // by seat
}

func (*Resume) kind() Kind { return KindResume }
func (m *Resume) fields(c *coder) {
	c.seq(&m.Seq)
	c.sword(&m.Sword)
	unsigned(c, &m.Missed, maxCount)
	for seat := range m.SharedSlices {
		unsigned(c, &m.SharedSlices[seat], maxCount)
	}
}

// Leave gives up a Ticket's place. Closing cannot say that, since anything on
// the way may close a connection too.
type Leave struct{}

func (*Leave) kind() Kind    { return KindLeave }
func (*Leave) fields(*coder) {}
