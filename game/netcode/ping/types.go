package ping

// A Stamp is the number in a ping, which the server echoes unchanged. Only the
// Meter that made it needs to know what it means.
type Stamp int64

// A Colour is how good a round trip is.
type Colour uint8

// The colours of the display.
const (
	Grey Colour = iota // not known yet
	Green
	Yellow
	Red
)

func (c Colour) String() string { return [...]string{"grey", "green", "yellow", "red"}[min(c, Red)] }
