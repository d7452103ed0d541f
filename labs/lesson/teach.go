package lesson

import (
	"context"
	"fmt"
	"runtime"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/replay/viewer"
	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

const (
	aboutFilms = "Each screen shows its own sword as +. The arrows are messages: a sample is a player's input, and a snapshot is news from the server."
	aboutSSH   = "You will also feel the real lag of SSH, which no technique can hide."
)

// Menu returns the lessons as a session lists them.
func Menu(lessons []*Lesson) []ui.Entry {
	var entries []ui.Entry
	for _, l := range lessons {
		entry := ui.Entry{Title: l.Name, Hint: l.Title, Run: l.Teach}
		if l.missing != nil {
			entry.Hint = "(not in this build)"
		}
		entries = append(entries, entry)
	}
	return entries
}

// Teach takes a learner through the steps, until the last or until they leave.
func (l *Lesson) Teach(ctx context.Context, session *ui.Session) error {
	if l.missing != nil {
		return l.missing
	}
	for i := 0; i < len(l.steps); {
		switch turn, err := l.teachStep(ctx, session, i); {
		case err != nil, turn == ui.Leave:
			return err
		case turn == ui.Back:
			i = max(i-1, 0)
		default:
			i++
		}
	}
	return nil
}

// teachStep shows a step's caption, and then its match. Going back from the
// match leads to the caption again.
func (l *Lesson) teachStep(ctx context.Context, session *ui.Session, index int) (ui.Turn, error) {
	s := l.steps[index]
	finding, holds := l.finding(index)
	caption := ui.Caption{Title: fmt.Sprintf("%s %d/%d: %s", l.Name, index+1, len(l.steps), s.title), Text: s.say, Amiss: !holds}
	if s.live || !holds { // a film's claim comes at its end
		caption.Finding = finding
	}
	broken := s.rehearse().err != nil
	switch {
	case broken:
		caption.Next = "go on"
	case !s.live:
		caption.Next, caption.Aside = "watch", aboutFilms
	case session.SSHRoundTrip != nil:
		caption.Next, caption.Aside = "play", aboutSSH
	default:
		caption.Next = "play"
	}
	for {
		turn, err := session.Read(ctx, caption)
		if err != nil || turn != ui.Onward || broken {
			return turn, err
		}
		if s.live {
			turn, err = s.play(ctx, session)
		} else {
			turn, err = s.watch(ctx, session, finding)
		}
		if err != nil || turn != ui.Back {
			return turn, err
		}
	}
}

func (s *step) play(ctx context.Context, session *ui.Session) (turn ui.Turn, err error) {
	err = s.script.PlayLive(ctx, func(ctx context.Context, room *host.Room, conn *netmgr.Conn) (err error) {
		turn, err = session.Practise(ctx, room, conn, ui.Practice{Caption: s.task, Ghosts: s.ghosts})
		return err
	})
	return turn, err
}

// watch shows the step's film side by side, and pauses at its end with a note.
func (s *step) watch(ctx context.Context, session *ui.Session, note string) (ui.Turn, error) {
	trace, err := s.trace()
	if err != nil {
		return ui.Leave, err
	}
	defer runtime.KeepAlive(trace) // for others to share
	key, err := viewer.ShowClip(ctx, session.Terminal, s.script.Film(trace), viewer.Clip{
		From: (game.Countdown + s.first).Duration(), Stop: viewer.Stop{At: (game.Countdown + s.last).Duration(), Note: note},
		FrameGap: session.FrameGap,
	})
	return map[string]ui.Turn{"enter": ui.Onward, "b": ui.Back, "q": ui.Leave}[key], err
}
