// Package viewer shows a finished match on a terminal, with pause, step, seek,
// speed and a choice of whose view to take.
package viewer

import (
	"cmp"
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/view"
	"github.com/fruitninjas/fruitninjas/game/view/split"
)

// A Film is a match that can be looked at from several places, at any time
// from 0 to its Length.
type Film interface {
	Length() time.Duration
	// Views names the points of view. There is at least one.
	Views() []string
	// Frame returns a view's scene at a time, and the effects since the previous
	// call. Both are valid until the next. After a jump, in time or to another
	// view, the effects are ignored.
	Frame(view int, at time.Duration) (*client.Scene, []client.Effect)
}

// Options vary a showing. The zero value plays the first view from the start.
type Options struct {
	View int // an index into the film's Views
	// Caption, if set, gives a line to show over a frame, or "" for none.
	Caption func(view int, at time.Duration) string
	// Stop, if it is set, is the moment that matters. The film starts just before it.
	Stop *Stop
	// Misses, in order of time, are what the key m jumps to.
	Misses []Miss
	// FrameGap is the time between frames, or 0 for 60 a second.
	FrameGap time.Duration
	// Meanwhile, if set, is called before each frame, and as often in a pause.
	// The showing ends when it returns false.
	Meanwhile func() (goOn bool)
}

// A Stop is a moment at which a film pauses, and what is said there.
type Stop struct {
	At   time.Duration
	Note string // may have several lines, which are wrapped
}

const (
	frameGap = time.Second / 60
	// runUp is how much is drawn unseen before a jump's target, so that the
	// trails and the juice are there as if the film had played up to it.
	runUp = time.Second
	// leadIn is how much is played before a Stop.
	leadIn = 2 * time.Second
)

// Show plays a film until the user quits. Its error is term.ErrClosed if they
// pressed Ctrl-C or hung up.
func Show(ctx context.Context, t *term.Terminal, film Film, options Options) error {
	return newViewer(film, options).run(ctx, t, cmp.Or(options.FrameGap, frameGap))
}

func (v *viewer) run(ctx context.Context, t *term.Terminal, gap time.Duration) error {
	frames := time.NewTicker(gap)
	defer frames.Stop()
	for last := time.Now(); !v.leaving; {
		if v.meanwhile != nil && !v.meanwhile() {
			break
		}
		now := time.Now()
		v.play(now.Sub(last))
		last = now
		v.draw(t.Frame())
		t.Show()

		next := frames.C
		if v.paused && v.meanwhile == nil {
			next = nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-next:
		case msg, open := <-t.Events():
			if !open {
				return term.ErrClosed
			}
			if v.paused {
				last = time.Now()
			}
			// A held key must not queue up seeks, so take all that have come.
			for n := len(t.Events()); ; n-- {
				v.handle(msg)
				if n == 0 {
					break
				}
				msg = <-t.Events()
			}
		}
	}
	return nil
}

type viewer struct {
	film    Film
	caption func(view int, at time.Duration) string
	views   []string
	stop    *Stop
	clip    *Clip  // nil for a whole film
	leftBy  string // the key that ended the clip

	meanwhile func() bool

	misses     []Miss
	missesSeen int // the number of the one that was last jumped to

	at    time.Duration
	view  int
	speed int // an index into speeds

	paused, ghosts, help, leaving bool
	noteHidden                    bool
	hidden                        bool // by a window that is too small

	split      bool
	sideBySide *split.View

	picture *view.View // nil after a jump
	track   track      // where the latest frame had the seek bar
}

func newViewer(film Film, options Options) *viewer {
	v := &viewer{film: film, caption: options.Caption, views: film.Views(), stop: options.Stop, misses: options.Misses, view: options.View, speed: normalSpeed}
	v.meanwhile = options.Meanwhile
	v.approachStop()
	return v
}

func (v *viewer) approachStop() {
	if v.stop != nil {
		from := v.stop.At - leadIn
		if v.clip != nil {
			from = v.clip.From
		}
		v.seek(from)
		v.paused = v.at == v.stop.At
	}
}

// play moves on by some real time, and pauses at the Stop and at the end.
func (v *viewer) play(elapsed time.Duration) {
	if !v.paused {
		end := v.film.Length()
		if v.stop != nil && v.at < v.stop.At {
			end = v.stop.At
		}
		v.at = min(v.at+elapsed*time.Duration(speeds[v.speed])/100, end)
		v.paused = v.at == end
	}
}

func (v *viewer) seek(to time.Duration) {
	v.at, v.picture = min(max(to, 0), v.film.Length()), nil
}

func (v *viewer) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		v.press(msg.String())
	case tea.MouseMsg:
		if to, ok := v.track.timeAt(msg.X, msg.Y, v.film.Length()); ok && !v.hidden && msg.Button == tea.MouseButtonLeft {
			v.seek(to)
		}
	}
}

func (v *viewer) draw(c *engine.Canvas) {
	if v.picture == nil {
		from := max(v.at-runUp, 0)
		v.picture, v.sideBySide = view.New(from), split.New(from)
		if v.split {
			v.film.(SplitFilm).Moment(v.view, from)
		} else {
			v.film.Frame(v.view, from)
		}
		// A View keeps its animations going on a canvas too small to draw on.
		for unseen := engine.NewCanvas(1, 1); from < v.at; from += engine.Tick(1).Duration() {
			v.drawScene(unseen, from)
		}
	}
	v.hidden = !view.Fits(c)
	if scene := v.drawScene(c, v.at); !v.hidden {
		v.drawBar(c, scene)
		if v.showsNote() {
			v.drawNote(c)
		}
		if v.help {
			drawHelp(c)
		}
	}
}

func (v *viewer) showsNote() bool { return v.stop != nil && v.at == v.stop.At && !v.noteHidden }

func (v *viewer) drawScene(c *engine.Canvas, at time.Duration) *client.Scene {
	if v.split {
		return v.drawSplit(c, at)
	}
	shown, effects := v.film.Frame(v.view, at)
	scene := *shown
	if !v.ghosts {
		scene.GhostFruit, scene.GhostSwords = nil, nil
	}
	options := view.Options{Hint: "? keys"}
	if v.caption != nil {
		options.Caption = v.caption(v.view, at)
	}
	if options.Caption == "" {
		options.Caption = cmp.Or(v.explain(scene.Phase), v.missCaption(at))
	}
	v.picture.Draw(c, at, &scene, effects, options)
	return &scene
}

// explain says why the field is empty.
func (v *viewer) explain(phase client.Phase) string {
	switch phase {
	case client.Connecting, client.Waiting:
		return v.views[v.view] + " has not heard of the match yet"
	case client.Over:
		return "Game over"
	case client.Closed:
		return v.views[v.view] + " has left"
	}
	return ""
}
