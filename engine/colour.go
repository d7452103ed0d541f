package engine

// A Colour is a 24-bit colour. The zero value is no colour: transparent in a
// sprite, and the terminal's own on a canvas.
type Colour uint32

// RGB returns the colour written 0xRRGGBB.
func RGB(hex uint32) Colour { return Colour(hex&0xffffff | 1<<24) }

// Channels returns the red, green and blue of c.
func (c Colour) Channels() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }
