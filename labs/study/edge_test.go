package study

import (
	"context"
	"sync"
	"testing"

	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/labs/internal/course"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func TestAnEdgeChecksItsLabsOnceForAllItsVisitors(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		h := open(t, "title = '"+course.Title+"'\n"+solo, t.TempDir(), Options{})
		defer closeHost(t, h)
		dial := func(_ context.Context, transport netmgr.Transport) (*netmgr.Conn, error) {
			near, far := transport.Pipe()
			h.accept(far, origin{})
			return near, nil
		}
		checks := 0
		edge := newEdge(t.Context(), dial, func(context.Context) string {
			checks++
			return "unfinished"
		})
		var visits sync.WaitGroup
		defer visits.Wait()
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		for range 3 {
			screen, conn := termtest.Pipe(t, 80, 24)
			terminal, err := term.Open(conn, term.Config{})
			if err != nil {
				t.Fatal(err)
			}
			visits.Go(func() {
				defer terminal.Close()
				_, _ = edge.Attend(ctx, &ui.Session{Terminal: terminal}) // its error is that of leave
			})
			screen.WaitFor("unfinished")
		}
		if checks != 1 {
			t.Errorf("the labs were checked %d times", checks)
		}
	})
}
