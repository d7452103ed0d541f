package engine

// MaxAltitude is the highest altitude of an object. The lowest is 0.
const MaxAltitude = 4

// Draw draws the objects as they stand, lowest first, and oldest first at any
// one altitude.
func (w *World) Draw(c *Canvas) {
	for altitude := range MaxAltitude + 1 {
		for _, o := range w.objects {
			switch {
			case o.deleted || o.Altitude != altitude:
			case o.Draw != nil:
				o.Draw(c)
			case o.Sprite != nil:
				c.DrawSprite(o.Sprite, o.BoxAt(w.tick), w.tick-o.Path.Start)
			}
		}
	}
}

// An Anchor is a place on the screen, whatever its size.
type Anchor uint8

// The anchors.
const (
	TopLeft Anchor = iota
	TopCentre
	TopRight
	BottomLeft
	BottomCentre
	BottomRight
)

// A ViewObject is a line of a head-up display. It stays at its anchor, and
// shows its label and the value of the latest ViewEvent that had its tag. With
// no value it is hidden.
type ViewObject struct {
	Tag      string
	Label    string
	Anchor   Anchor
	Inset    int // rows in from the top or the bottom
	Altitude int
}

// InsertView adds a view object to the world.
func (w *World) InsertView(v ViewObject) *Object {
	var shown ViewEvent
	o := w.Insert(&Object{Altitude: v.Altitude, Draw: func(c *Canvas) {
		if shown.Value == "" {
			return
		}
		room := c.width - 2 - TextWidth(v.Label) - TextWidth(shown.Value)
		x, y := 1+room*int(v.Anchor%3)/2, v.Inset
		if v.Anchor >= BottomLeft {
			y = c.height - 1 - v.Inset
		}
		pen := Pen{Fg: shown.Colour}
		c.Text(c.Text(x, y, v.Label, pen), y, shown.Value, pen)
	}})
	w.OnView.Register(o, func(e ViewEvent) {
		if e.Tag == v.Tag {
			shown = e
		}
	})
	return o
}
