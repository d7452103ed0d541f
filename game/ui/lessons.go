package ui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// LessonsEntry is the menu's way to the session's Lessons. If it has none, it is
// a lagged match in which the player switches the techniques on.
func LessonsEntry() Entry {
	return Entry{"Lessons", "A minute each: feel a problem, see why, and switch its remedy on", func(ctx context.Context, s *Session) error {
		if len(s.Lessons) == 0 {
			return s.experiment(ctx)
		}
		list := &lessonList{lessons: s.Lessons}
		for {
			if err := s.show(ctx, list, nil); err != nil || !list.chosen {
				return err
			}
			switch err := s.Lessons[list.cursor].Run(ctx, s); {
			case endsVisit(ctx, err):
				return err
			case err != nil:
				list.problem = game.CleanText(err.Error())
			}
		}
	}}
}

// TourEntry is the older name of LessonsEntry.
//
// Deprecated: use LessonsEntry.
func TourEntry() Entry { return LessonsEntry() }

func (s *Session) experiment(ctx context.Context) error {
	options := host.MatchOptions{Rules: game.DefaultRules(), Link: netmgr.Link{Latency: 400 * time.Millisecond}}
	_, err := s.PlaySolo(ctx, options.Solo(freshSeed()), PlayOptions{direct: func(time.Duration, *client.Client) (string, bool) {
		return "400 ms of lag. Press ? for the keys that switch each remedy on", false
	}})
	return err
}

// lessonWidth is that of a panel's text, in cells.
const lessonWidth = 70

type lessonList struct {
	lessons []Entry
	cursor  int
	chosen  bool
	problem string
}

func (l *lessonList) update(msg tea.Msg) tea.Cmd {
	pressed, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	key := keyName(pressed)
	l.problem, l.chosen = "", key == "enter" || key == " "
	if l.chosen || key == "q" || key == "esc" {
		return tea.Quit
	}
	l.cursor = moveCursor(l.cursor, len(l.lessons), key)
	return nil
}

func (l *lessonList) panel() string {
	const rows, titleWidth = 14, 17
	first := firstShown(l.cursor, len(l.lessons), rows)
	last := min(first+rows, len(l.lessons))
	var lines []string
	for i := first; i < last; i++ {
		title, hint := pad(clip(l.lessons[i].Title, titleWidth-2), titleWidth), clip(l.lessons[i].Hint, lessonWidth-titleWidth)
		if i == l.cursor {
			lines = append(lines, selected.Render(pad(title+hint, lessonWidth)))
		} else {
			lines = append(lines, title+dim.Render(hint))
		}
	}
	note := ""
	if l.problem != "" {
		note = warning.Width(lessonWidth).Render(l.problem)
	} else if last < len(l.lessons) {
		note = dim.Render("There are more below")
	}
	return panel("LESSONS", append(lines, note, hints("↑↓", "choose", "Enter", "begin", "q", "back"))...)
}

// A Turn is where a learner wants to go next.
type Turn uint8

// The turns.
const (
	Onward Turn = iota
	Back
	Leave
)

// A Caption is a page of a lesson.
type Caption struct {
	Title   string
	Text    string
	Finding string // stands out, below the text
	Amiss   bool   // the finding is that something went wrong
	Aside   string // in small print, below both
	Next    string // what Enter does
}

// Read shows a caption, and waits for as long as the learner takes to read it.
func (s *Session) Read(ctx context.Context, c Caption) (Turn, error) {
	page := &captionPage{Caption: c, turn: Leave}
	err := s.show(ctx, page, nil)
	return page.turn, err
}

type captionPage struct {
	Caption
	turn Turn
}

// update ignores the keys that steer, since the learner may still be pressing them.
func (p *captionPage) update(msg tea.Msg) tea.Cmd {
	pressed, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	switch keyName(pressed) {
	case "enter":
		p.turn = Onward
	case "b", "backspace":
		p.turn = Back
	case "q", "esc":
		p.turn = Leave
	default:
		return nil
	}
	return tea.Quit
}

func (p *captionPage) panel() string {
	lines := []string{plain.Width(lessonWidth).Render(p.Text)}
	style := accent
	if p.Amiss {
		style = warning
	}
	if p.Finding != "" {
		lines = append(lines, "", style.Width(lessonWidth).Render(p.Finding))
	}
	if p.Aside != "" {
		lines = append(lines, "", dim.Width(lessonWidth).Render(p.Aside))
	}
	return panel(p.Title, append(lines, "", hints("Enter", p.Next, "b", "back", "q", "leave"))...)
}

// A Practice is a match that is a step of a lesson.
type Practice struct {
	Caption string // stays up throughout
	Ghosts  bool   // shows where the server has things

	turn Turn
}

// Practise is Play for a step of a lesson, which Enter cuts short. Nobody else may be
// in the room but bots and scripted players.
func (s *Session) Practise(ctx context.Context, room *host.Room, conn *netmgr.Conn, p Practice) (Turn, error) {
	_, err := s.Play(ctx, conn, PlayOptions{Once: true, practice: &p, own: room})
	return p.turn, err
}

// endsOn reports whether a key ends the practice, and notes where it leads.
func (p *Practice) endsOn(key string) bool {
	turn, ends := map[string]Turn{"enter": Onward, "b": Back, "q": Leave}[key]
	if ends {
		p.turn = turn
	}
	return ends
}
