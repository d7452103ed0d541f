package engine

import "slices"

// A StepEvent is sent once a tick.
type StepEvent struct{ Tick Tick }

// A CollisionEvent is sent to both objects when one moves through the other.
type CollisionEvent struct {
	Mover, Hit *Object
	Path       Segment // the move
	Tick       Tick
}

// An OutEvent is sent to an object as it leaves the world's bounds.
type OutEvent struct{ Tick Tick }

// A Key is a typed character, or one of the constants below.
type Key rune

// The keys that type no character.
const (
	KeyUp Key = -1 - iota
	KeyDown
	KeyLeft
	KeyRight
)

// A KeyboardEvent is a key press or repeat. Terminals do not report releases.
type KeyboardEvent struct{ Key Key }

// A MouseEvent gives the pointer's position in world coordinates.
type MouseEvent struct{ Pos Vec }

// A ViewEvent changes what the view objects with its Tag show.
type ViewEvent struct {
	Tag    string
	Value  string
	Colour Colour
}

// A NetworkEvent is a message that has arrived. Payload is valid only until
// the handler returns.
type NetworkEvent struct{ Payload []byte }

// Event is any of the events above.
type Event interface {
	StepEvent | CollisionEvent | OutEvent | KeyboardEvent | MouseEvent | ViewEvent | NetworkEvent
}

// An Interest is the list of objects that want one type of event.
type Interest[E Event] struct{ handlers []handler[E] }

type handler[E Event] struct {
	owner  *Object
	handle func(E)
}

// Register has handle called with each such event, until o is deleted.
func (in *Interest[E]) Register(o *Object, handle func(E)) {
	in.handlers = append(in.handlers, handler[E]{o, handle})
}

// Send hands e to every interested object, in the order that they registered.
func (in *Interest[E]) Send(e E) {
	for _, h := range in.handlers {
		if !h.owner.deleted {
			h.handle(e)
		}
	}
}

func (in *Interest[E]) sendTo(o *Object, e E) {
	for _, h := range in.handlers {
		if h.owner == o && !o.deleted {
			h.handle(e)
		}
	}
}

func (in *Interest[E]) wantedBy(o *Object) bool {
	return slices.ContainsFunc(in.handlers, func(h handler[E]) bool { return h.owner == o })
}

func (in *Interest[E]) dropDeleted() {
	in.handlers = slices.DeleteFunc(in.handlers, func(h handler[E]) bool { return h.owner.deleted })
}
