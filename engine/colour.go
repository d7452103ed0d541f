package engine

// A Colour is a 24-bit colour. The zero value is no colour: transparent in a
// sprite, and the terminal's own on a canvas.
type Colour uint32

// RGB returns the colour written 0xRRGGBB.
func RGB(hex uint32) Colour { return Colour(hex&0xffffff | 1<<24) }

// Channels returns the red, green and blue of c.
func (c Colour) Channels() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Mix returns the colour that lies num/den of the way from c to d.
func (c Colour) Mix(d Colour, num, den int) Colour {
	var hex uint32
	for shift := 0; shift < 24; shift += 8 {
		from, to := int(c>>shift&0xff), int(d>>shift&0xff)
		hex |= uint32(from+(to-from)*num/den) << shift
	}
	return RGB(hex)
}

// Brightness returns how light c looks, from 0 to 255.
func (c Colour) Brightness() int {
	r, g, b := c.Channels()
	return (3*int(r) + 6*int(g) + int(b)) / 10
}

// Depth is how many colours a display has.
type Depth uint8

// The depths, richest first.
const (
	TrueColour Depth = iota
	Colours256
	Colours16
	NoColour
)

// A Display says what a screen can show. The zero value can show everything.
type Display struct {
	Depth Depth
	ASCII bool // it has no other characters
}

// Pixels reports whether pictures can be drawn in half blocks. Without colour
// they would be mere blots, so text art stands in.
func (d Display) Pixels() bool { return !d.ASCII && d.Depth != NoColour }
