package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/view"
)

// An Entry is a line of the menu.
type Entry struct {
	Title string
	Hint  string
	// Run shows the entry's screens. The menu then returns, and shows any error.
	Run func(context.Context, *Session) error
}

// Menu offers the entries, and Quit, until the user quits or leaves. The first
// entry is the one that Enter starts.
func (s *Session) Menu(ctx context.Context, entries ...Entry) error {
	m := &menu{scenery: &s.scenery, terminal: s.Terminal}
	m.entries = append(append(m.entries, entries...), Entry{Title: "Quit", Hint: "Back to the shell"})
	for {
		if _, err := s.Terminal.Run(ctx, m); err != nil {
			return err
		}
		entry := m.entries[m.cursor]
		if entry.Run == nil {
			return nil
		}
		switch err := entry.Run(ctx, s); {
		case endsVisit(ctx, err):
			return err
		case err != nil:
			m.problem = game.CleanText(err.Error())
		}
	}
}

// endsVisit reports whether the user has gone, or must go. Any other error is shown to them.
func endsVisit(ctx context.Context, err error) bool {
	return errors.Is(err, term.ErrClosed) || ctx.Err() != nil
}

type menu struct {
	scenery  *view.Scenery
	window   tea.WindowSizeMsg
	terminal *term.Terminal
	entries  []Entry
	cursor   int
	problem  string
}

func (*menu) Init() tea.Cmd { return nil }

func (m *menu) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.window = msg
	case tea.MouseMsg:
		if i := msg.Y - m.top(); 0 <= i && i < len(m.entries) && max(msg.X-m.window.Width/2, m.window.Width/2-msg.X) <= entryWidth/2 {
			m.cursor = i
			if msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft {
				m.problem = ""
				return m, tea.Quit
			}
		}
	case tea.KeyMsg:
		m.problem = ""
		switch key := keyName(msg); key {
		case "q":
			m.cursor = len(m.entries) - 1
			return m, tea.Quit
		case "enter", " ":
			return m, tea.Quit
		default:
			m.cursor = moveCursor(m.cursor, len(m.entries), key)
		}
	}
	return m, nil
}

// moveCursor returns where a key takes the cursor in a list of n rows.
func moveCursor(cursor, n int, key string) int {
	switch key {
	case "up", "k", "w", "shift+tab":
		cursor += n - 1
	case "down", "j", "s", "tab":
		cursor++
	}
	return cursor % n
}

// firstShown returns the first row that shows of a list of n, when there is room
// for only some rows. It keeps the cursor near their middle.
func firstShown(cursor, n, rows int) int { return max(min(cursor-rows/2, n-rows), 0) }

const entryWidth = 24

// top returns the row of the first entry.
func (m *menu) top() int {
	if !roomy(m.window) {
		return 0
	}
	return m.window.Height/2 + max(m.window.Height/2-len(m.entries)-4, 0)/3
}

func (m *menu) Backdrop(c *engine.Canvas) {
	m.scenery.Draw(c)
	if roomy(m.window) {
		view.DrawTitle(c)
	}
}

func (m *menu) View() string {
	lines := make([]string, m.top(), m.window.Height)
	for i, entry := range m.entries {
		if i == m.cursor {
			lines = append(lines, selected.Width(entryWidth).Align(lipgloss.Center).Render(entry.Title))
		} else {
			lines = append(lines, entry.Title)
		}
	}
	note := dim.Render(m.entries[m.cursor].Hint)
	if m.problem != "" {
		note = warning.Width(m.window.Width).Align(lipgloss.Center).Render(m.problem)
	}
	lines = append(append(lines, ""), strings.Split(note, "\n")...)
	if !roomy(m.window) {
		lines = append(lines, warning.Render(fmt.Sprintf("Needs %dx%d to play", game.FieldWidth, game.FieldHeight)))
	} else if m.terminal.Cropped() {
		lines = append(lines, warning.Render(fmt.Sprintf("Your window is over the limit, so only %dx%d of it is used", m.window.Width, m.window.Height)))
	}
	for len(lines) < m.window.Height-1 {
		lines = append(lines, "")
	}
	lines = append(lines, hints("↑↓", "choose", "Enter", "go", "q", "quit"))
	return plain.Width(m.window.Width).Align(lipgloss.Center).Render(strings.Join(lines, "\n"))
}
