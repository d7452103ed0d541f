package view

import (
	"strconv"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
)

// What is drawn over what.
const (
	backAltitude = iota // stains, banners and ghosts
	debrisAltitude
	fruitAltitude
	hudAltitude
	swordAltitude
)

const (
	gravity = engine.Cell / 14
	// maxEffects bounds the objects that are only for show, whatever a server sends.
	maxEffects = 400
)

// spark adds an object that is only for show. It starts now, and goes when it
// has lived its life or left the field.
func (v *View) spark(o *engine.Object, life engine.Tick) {
	if v.effects >= maxEffects {
		return
	}
	v.effects++
	o.Path.Start = v.world.Tick()
	v.world.Insert(o)
	remove := func() {
		v.effects--
		v.world.MarkForDelete(o)
	}
	v.world.OnOut.Register(o, func(engine.OutEvent) { remove() })
	v.world.OnStep.Register(o, func(e engine.StepEvent) {
		if e.Tick-o.Path.Start >= life {
			remove()
		}
	})
}

// split makes a fruit fall apart along a cut, in a burst of juice.
func (v *View) split(f game.Fruit, at, cut engine.Vec) {
	art := artOf(f)
	way, apart := 0, engine.Vec{X: engine.Cell * 2 / 5}
	if max(cut.X, -cut.X) > 2*max(cut.Y, -cut.Y) { // cells are twice as tall as wide
		way, apart = 1, engine.Vec{X: engine.Cell / 5, Y: engine.Cell / 6}
	}
	toss := engine.Vec{X: f.Path.Vel.X / 3, Y: -engine.Cell / 4}
	for side, vel := range [...]engine.Vec{toss.Sub(apart), toss.Add(apart)} {
		v.spark(&engine.Object{
			Type: halfType, ID: int(f.ID), Sprite: art.halves[way][side], Size: f.Kind.Size(), Altitude: debrisAltitude,
			Path: engine.Trajectory{Pos: at, Vel: vel, Acc: engine.Vec{Y: gravity}},
		}, 22)
	}
	v.spray(int(f.ID), at, art.juice)
	v.stain(int(f.ID), at, art.juice)
}

const halfType engine.Type = "half"

// mend takes away the halves of a fruit that was not sliced after all.
func (v *View) mend(f game.Fruit) {
	for o := range v.world.Objects() {
		if o.Type == halfType && o.ID == int(f.ID) {
			o.Sprite = nil
		}
	}
}

func (v *View) spray(seed int, at engine.Vec, juice engine.Colour) {
	for i := range 12 {
		chance := func(n int) engine.Fixed { return engine.Fixed(scatter(seed, 3*i+n)%200-100) * engine.Cell / 100 }
		o := &engine.Object{Altitude: debrisAltitude, Path: engine.Trajectory{
			Pos: at, Vel: engine.Vec{X: chance(0) * 6 / 5, Y: chance(1)/2 - engine.Cell/5}, Acc: engine.Vec{Y: gravity},
		}}
		o.Draw = func(c *engine.Canvas) { drawDrop(c, o.Path.At(v.world.Tick()), juice) }
		v.spark(o, engine.Tick(7+i))
	}
}

func drawDrop(c *engine.Canvas, at engine.Vec, colour engine.Colour) {
	x, y := c.PixelAt(at)
	if c.Display.Pixels() {
		c.SetPixel(x, y, colour)
	} else {
		c.Text(x, y>>1, "'."[y&1:y&1+1], engine.Pen{Fg: colour})
	}
}

// stain leaves a faint splash on the scenery, which dries from its edge.
func (v *View) stain(seed int, at engine.Vec, juice engine.Colour) {
	const life = 75
	o := &engine.Object{Altitude: backAltitude, Path: engine.Trajectory{Pos: at}}
	o.Draw = func(c *engine.Canvas) {
		if !subtle(c.Display) {
			return
		}
		x, y := c.PixelAt(at)
		radius, _ := c.PixelAt(engine.V(4, 0))
		wet := min(3*int(o.Path.Start+life-v.world.Tick()), life) * radius * radius / life
		// With fewer colours anything darker is grey. A stain that bright is only
		// specks, or it would pass for a fruit.
		colour, thinning := deepen(juice), 3
		if c.Display.Depth == engine.TrueColour {
			colour, thinning = colour.Mix(engine.RGB(0x30244c), 1, 2), 1
		}
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				if (dx*dx+dy*dy)*(2+scatter(seed+dx, dy)%6) < 2*wet && scatter(dx, seed+dy)%thinning == 0 {
					c.SetPixel(x+dx, y+dy, colour)
				}
			}
		}
	}
	v.spark(o, life)
}

// deepen returns a dark colour of the same hue. Merely dimmed, pale juice is grey.
func deepen(c engine.Colour) engine.Colour {
	r, g, b := c.Channels()
	low, high := uint32(min(r, g, b)), uint32(max(r, g, b))
	level := func(channel uint8) uint32 { return (uint32(channel) - low) * 0x5f / max(high-low, 1) }
	return engine.RGB(level(r)<<16 | level(g)<<8 | level(b))
}

// float raises some words from a place. They stay clear of the edges and the HUD.
func (v *View) float(text string, at engine.Vec, pen engine.Pen) {
	room := engine.Box{Min: engine.V(1, 4), Max: engine.V(game.FieldWidth-1, game.FieldHeight-2)}
	o := &engine.Object{Altitude: hudAltitude, Path: engine.Trajectory{Pos: room.Clamp(at), Vel: engine.Vec{Y: -engine.Cell / 10}}}
	o.Draw = func(c *engine.Canvas) {
		x, y := c.CellAt(o.Path.At(v.world.Tick()))
		width, _ := c.Size()
		size := engine.TextWidth(text)
		c.Text(min(max(x-size/2, 0), width-size), y, text, pen)
	}
	v.spark(o, 24)
}

func (v *View) explode(bomb game.Fruit, at engine.Vec) {
	v.spark(&engine.Object{Sprite: blastSprite(), Size: engine.V(16, 8), Altitude: debrisAltitude, Path: engine.Trajectory{Pos: at}}, 12)
	v.spray(int(bomb.ID), at, artOf(bomb).juice)
}

func points(p game.Points) string { return strconv.Itoa(int(p)) }
