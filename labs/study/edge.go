package study

import (
	"context"
	"sync"

	"github.com/fruitninjas/fruitninjas/game/ui"
)

// An Edge brings the visitors of an edge host to a study on another host. They all
// play with this one program, so the course's labs are checked once for all of them.
type Edge struct {
	dial    Connector
	failing func() string
}

// NewEdge returns an Edge. The check of the labs belongs to ctx, and not to the
// visitor who first needs it, since that visitor may leave.
func NewEdge(ctx context.Context, dial Connector) *Edge { return newEdge(ctx, dial, failingLabs) }

func newEdge(ctx context.Context, dial Connector, checkLabs func(context.Context) string) *Edge {
	return &Edge{dial, sync.OnceValue(func() string { return checkLabs(ctx) })}
}

// Attend is [AttendBy] for one visitor.
func (e *Edge) Attend(ctx context.Context, s *ui.Session) (string, error) {
	return attend(ctx, s, e.dial, func(context.Context) string { return e.failing() })
}
