package engine_test

import (
	"fmt"
	"strconv"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
)

func sprite(rows string) *engine.Sprite {
	s, err := engine.ParseSprite("sprite 1\ncolour w ffffff\ntext w\n" + rows)
	if err != nil {
		panic(err)
	}
	return s
}

// A tiny shooter. The arrow keys move the ship, and the space bar fires at the
// saucers. It runs in virtual time, and a script stands in for the player.
func Example() {
	canvas := engine.NewCanvas(30, 4)
	world := engine.NewWorld(canvas.View, 0)
	row := func(x, y int) engine.Vec { return canvas.PointAt(x, y) }

	world.InsertView(engine.ViewObject{Tag: "hits", Label: "Hits: ", Anchor: engine.TopLeft})
	for y := 1; y <= 3; y++ {
		world.Insert(&engine.Object{
			Type: "saucer", Sprite: sprite("|<o>|"), Size: engine.V(3, 1), Solidness: engine.Hard,
			Path: engine.Trajectory{Pos: row(28, y), Vel: engine.Vec{X: -engine.Cell / 5}},
		})
	}

	hits := 0
	fire := func(from engine.Vec) {
		bullet := world.Insert(&engine.Object{
			Sprite: sprite("|-|"), Size: engine.V(1, 1), Solidness: engine.Soft,
			Path: engine.Trajectory{Start: world.Tick(), Pos: from, Vel: engine.V(2, 0)},
		})
		world.OnOut.Register(bullet, func(engine.OutEvent) { world.MarkForDelete(bullet) })
		world.OnCollision.Register(bullet, func(e engine.CollisionEvent) {
			world.MarkForDelete(bullet)
			world.MarkForDelete(e.Hit)
			hits++
			world.OnView.Send(engine.ViewEvent{Tag: "hits", Value: strconv.Itoa(hits)})
		})
	}

	ship := world.Insert(&engine.Object{
		Sprite: sprite("|}=>|"), Size: engine.V(3, 1), Altitude: 1,
		Path: engine.Trajectory{Pos: row(1, 1)},
	})
	world.OnKeyboard.Register(ship, func(e engine.KeyboardEvent) {
		switch e.Key {
		case engine.KeyUp:
			ship.Path.Pos.Y -= engine.Cell
		case engine.KeyDown:
			ship.Path.Pos.Y += engine.Cell
		case ' ':
			fire(ship.Path.Pos)
		}
	})

	script := map[engine.Tick]engine.Key{2: ' ', 10: engine.KeyDown, 25: ' '}
	loop := engine.NewLoop(0, 0)
	for now := time.Duration(0); now <= time.Second; now = loop.Next() {
		for loop.Step(now) {
			world.Step()
			if key, ok := script[loop.Tick()]; ok {
				world.OnKeyboard.Send(engine.KeyboardEvent{Key: key})
			}
		}
	}
	world.Draw(canvas)
	fmt.Print(canvas)
	// Output:
	//  Hits: 1
	//
	// }=>        -         <o>
	//                      <o>
}
