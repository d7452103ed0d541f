package viewer

import (
	"context"
	"time"

	"github.com/fruitninjas/fruitninjas/engine/term"
)

// A Clip is the part of a film that a lesson shows.
type Clip struct {
	From     time.Duration
	Stop     Stop
	FrameGap time.Duration // the least time between frames, or 0 for the usual
}

const clipKeys = "Enter go on   r see it again   , . step   b back   q leave"

// ShowClip plays a clip side by side, at half speed, and waits at its Stop. It
// returns the key that ended it: "enter", "b" or "q".
func ShowClip(ctx context.Context, t *term.Terminal, film Film, clip Clip) (key string, err error) {
	v := newViewer(film, Options{})
	v.toggleSplit()
	v.clip, v.stop, v.speed = &clip, &clip.Stop, normalSpeed-1
	v.approachStop()
	err = v.run(ctx, t, max(clip.FrameGap, frameGap))
	return v.leftBy, err
}

// pressInClip handles the keys that a clip adds, and reports whether key was one.
func (v *viewer) pressInClip(key string) bool {
	switch {
	case key == "enter" && v.at < v.stop.At: // the note must not be missed
		v.seek(v.stop.At)
		v.paused, v.noteHidden = true, false
	case key == "enter", key == "b", key == "q":
		v.leaving, v.leftBy = true, key
	default:
		return false
	}
	return true
}
