package engine

// Solidness says how an object takes part in collisions.
type Solidness uint8

// The degrees of solidness.
const (
	Spectral Solidness = iota // never collides
	Soft                      // collides, and lets a mover through
	Hard                      // collides, and stops a mover
)

// A Type names a class of objects, such as "saucer".
type Type string

// An Object is a thing in a World. It gets its behaviour by registering an
// interest in events.
type Object struct {
	Type      Type
	ID        int // the game's own number for it
	Path      Trajectory
	Size      Vec // of its box, which is centred on its position
	Solidness Solidness

	Altitude int           // up to MaxAltitude; higher objects are drawn over lower ones
	Sprite   *Sprite       // fills its box, animated from Path.Start
	Draw     func(*Canvas) // if set, draws it in place of the sprite

	deleted bool
}

// BoxAt returns where o's box was, is or will be at tick t.
func (o *Object) BoxAt(t Tick) Box { return BoxAround(o.Path.At(t), o.Size) }

// Deleted reports whether o has been marked for deletion.
func (o *Object) Deleted() bool { return o.deleted }
