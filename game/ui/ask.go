package ui

import (
	"context"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/engine"
)

const answerWidth = 60

// Ask asks for a line of text, which starts as answer. It returns "" if the
// user goes back instead.
func (s *Session) Ask(ctx context.Context, title, question, answer string) (string, error) {
	m := &prompt{page: page{scenery: &s.scenery}, title: title, question: question, answer: answer}
	if _, err := s.Terminal.Run(ctx, m); err != nil {
		return "", err
	}
	return strings.TrimSpace(m.answer), nil
}

type prompt struct {
	page
	title, question, answer string
}

func (*prompt) Init() tea.Cmd { return nil }

func (m *prompt) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		switch msg.Type {
		case tea.KeyEsc:
			m.answer = ""
			return m, tea.Quit
		case tea.KeyEnter:
			return m, tea.Quit
		default:
			edit(&m.answer, msg, answerWidth)
		}
	}
	return m, nil
}

func (m *prompt) panel() string {
	return panel(m.title, m.question, "", accent.Render(pad("> "+m.answer+"_", answerWidth+3)), "", hints("Enter", "go", "Esc", "back"))
}

func (m *prompt) Backdrop(c *engine.Canvas) { m.behind(c, m.panel()) }
func (m *prompt) View() string              { return m.centre(m.panel()) }

// edit applies a key to a line of at most width cells, and reports whether it
// was a key for editing.
func edit(line *string, key tea.KeyMsg, width int) bool {
	switch key.Type {
	case tea.KeyRunes, tea.KeySpace:
		if longer := *line + string(key.Runes); engine.TextWidth(longer) <= width && len(longer) <= utf8.UTFMax*width {
			*line = longer
		}
	case tea.KeyBackspace:
		_, size := utf8.DecodeLastRuneInString(*line)
		*line = (*line)[:len(*line)-size]
	case tea.KeyCtrlU:
		*line = ""
	default:
		return false
	}
	return true
}
