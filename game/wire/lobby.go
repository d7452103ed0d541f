package wire

import (
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
)

// The messages by which an edge host uses the lobby of its upstream. Each Request
// has a connection of its own, which ends with a Reply or a Bye. The visitor then
// enters the room by its name, as any client does.

// A Verb is what a Request asks for.
type Verb uint8

// The verbs.
const (
	AskUsual  Verb = iota // the options that the host's flags give a visitor
	AskList               // a Listing of each room
	AskQuick              // a room for a quick match
	AskCreate             // a new room
	AskBot                // a bot in a room
)

// Options describe a match that a visitor would like.
type Options struct {
	Rules game.Rules
	Tune  Tune
	Bots  int
	Skill uint8
}

func (o *Options) fields(c *coder) {
	c.rules(&o.Rules)
	o.Tune.fields(c)
	unsigned(c, &o.Bots, game.MaxPlayers-1)
	unsigned(c, &o.Skill, math.MaxUint8)
}

// Request opens a connection in place of Hello. A server with no lobby to offer says Bye.
type Request struct {
	Verb      Verb
	Room      string
	Options   Options
	RoundTrip time.Duration // from the visitor's terminal, for a quick match
}

func (*Request) kind() Kind { return KindRequest }
func (m *Request) fields(c *coder) {
	unsigned(c, &m.Verb, math.MaxUint8)
	c.name(&m.Room)
	m.Options.fields(c)
	unsigned(c, &m.RoundTrip, maxDelay)
}

// Listing describes one room.
type Listing struct {
	Room      string
	Rules     game.Rules
	Tune      Tune                           // of the first seat
	Latencies [game.MaxPlayers]time.Duration // by seat
	Traced    bool
	Roster    Roster
	Watchers  int
	Playing   bool
}

func (*Listing) kind() Kind { return KindListing }
func (m *Listing) fields(c *coder) {
	c.name(&m.Room)
	c.rules(&m.Rules)
	m.Tune.fields(c)
	for seat := range m.Latencies {
		unsigned(c, &m.Latencies[seat], maxDelay)
	}
	c.flag(&m.Traced)
	m.Roster.fields(c)
	unsigned(c, &m.Watchers, maxCount)
	c.flag(&m.Playing)
}

// Reply says that a Request has been met.
type Reply struct {
	Room  string // to enter, if one was asked for
	Usual Options
}

func (*Reply) kind() Kind { return KindReply }
func (m *Reply) fields(c *coder) {
	c.name(&m.Room)
	m.Usual.fields(c)
}
