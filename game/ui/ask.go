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
	m := &prompt{title: title, question: question, answer: answer}
	if err := s.show(ctx, m, nil); err != nil {
		return "", err
	}
	return strings.TrimSpace(m.answer), nil
}

type prompt struct {
	title, question, answer string
}

func (m *prompt) update(msg tea.Msg) tea.Cmd {
	pressed, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	switch pressed.Type {
	case tea.KeyEsc:
		m.answer = ""
		return tea.Quit
	case tea.KeyEnter:
		return tea.Quit
	default:
		edit(&m.answer, pressed, answerWidth)
	}
	return nil
}

func (m *prompt) panel() string {
	return panel(m.title, m.question, "", accent.Render(pad("> "+m.answer+"_", answerWidth+3)), "", hints("Enter", "go", "Esc", "back"))
}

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
