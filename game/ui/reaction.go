package ui

import (
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// react runs one trial of a reaction test, and returns its milliseconds. It is
// timed here, where the signal is drawn, so that no link to the study counts.
func (s *Session) react(ctx context.Context, p wire.Prompt) (string, error) {
	m := &reaction{page: page{scenery: &s.scenery}, title: p.Title}
	if _, err := s.Terminal.Run(ctx, m); err != nil {
		return "", err
	}
	if m.left {
		return "", ErrLeft
	}
	return strconv.FormatFloat(min(game.Millis(m.took).Float(), float64(p.Max)), 'f', 1, 64), nil
}

type reaction struct {
	page
	title       string
	falseStarts int
	due         bool
	shown       time.Time
	took        time.Duration
	left        bool
}

// A signal is due, unless there has been another false start since it was set.
type signal struct{ falseStarts int }

func (m *reaction) Init() tea.Cmd {
	next := signal{m.falseStarts}
	return tea.Tick(time.Second+rand.N(2*time.Second), func(time.Time) tea.Msg { return next })
}

func (m *reaction) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var pressed bool
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case signal:
		m.due = m.due || msg.falseStarts == m.falseStarts
	case tea.MouseMsg:
		pressed = msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft
	case tea.KeyMsg:
		pressed, m.left = msg.Type == tea.KeySpace, msg.String() == "q"
	}
	switch {
	case pressed && m.shown.IsZero():
		m.falseStarts, m.due = m.falseStarts+1, false
		return m, m.Init()
	case pressed || m.left:
		m.took = time.Since(m.shown)
		return m, tea.Quit
	}
	return m, nil
}

func (m *reaction) panel() string {
	box, word := dim, "Wait for it…"
	if m.due {
		box, word = selected, "NOW!"
	} else if m.falseStarts > 0 {
		word = "Too soon. Wait for it…"
	}
	box = box.Width(questionWidth/2).Padding(3, 0).Align(lipgloss.Center)
	return panel(m.title, box.Render(word), "", hints("Space, click", "react", "q", "leave"))
}

func (m *reaction) Backdrop(c *engine.Canvas) { m.behind(c, m.panel()) }

func (m *reaction) View() string {
	// The clock starts with the drawing, which may come a frame after the timer.
	if m.due && m.shown.IsZero() {
		m.shown = time.Now()
	}
	return m.centre(m.panel())
}
