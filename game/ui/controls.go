package ui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/game/wire"
)

// A control is the part of a question that takes the answer.
type control interface {
	press(key tea.KeyMsg) (used bool)
	click(x, y int) // from the start of its first line
	value() string  // empty until there is an answer
	lines() []string
	keys() []string // for hints
}

const unanswered = -1

func controlFor(p wire.Prompt) control {
	var ends [2]string
	copy(ends[:], p.Options)
	switch p.Form {
	case wire.FormScale:
		return &rating{ends: ends, steps: 1, at: unanswered}
	case wire.FormSlider:
		return &rating{ends: ends, steps: 10, at: unanswered}
	case wire.FormChoice:
		return &choice{options: p.Options, at: unanswered}
	case wire.FormNumber:
		return &typing{number: true}
	case wire.FormText:
		return &typing{}
	case wire.FormNotice:
		return noControl{"Enter", "go on"}
	case wire.FormEnd:
		return noControl{"Enter", "close"}
	}
	return noControl{}
}

// noControl is for a screen that asks nothing. It holds the hints.
type noControl []string

func (noControl) press(tea.KeyMsg) bool { return false }
func (noControl) click(int, int)        {}
func (noControl) value() string         { return "" }
func (noControl) lines() []string       { return nil }
func (n noControl) keys() []string      { return n }

// A rating runs from 1 to 5, on a scale of whole numbers or on a slider.
type rating struct {
	ends  [2]string
	steps int // to each whole number
	at    int // steps above 1
}

const (
	scaleGap    = 10 // cells between two whole numbers
	scaleIndent = (questionWidth - 4*scaleGap) / 2
)

func (s *rating) press(key tea.KeyMsg) bool {
	switch name := key.String(); name {
	case "1", "2", "3", "4", "5":
		s.at = int(name[0]-'1') * s.steps
	case "left":
		s.nudge(-1)
	case "right":
		s.nudge(1)
	default:
		return false
	}
	return true
}

func (s *rating) nudge(by int) {
	if s.at == unanswered {
		s.at, by = 2*s.steps, 0 // the middle favours neither end
	}
	s.at = min(max(s.at+by, 0), 4*s.steps)
}

func (s *rating) click(x, y int) {
	if 0 <= y && y <= 1 && 0 <= x && x < questionWidth {
		s.at = min(max(((x-scaleIndent)*s.steps+scaleGap/2)/scaleGap, 0), 4*s.steps)
	}
}

func (s *rating) value() string {
	switch {
	case s.at == unanswered:
		return ""
	case s.steps == 1:
		return strconv.Itoa(1 + s.at)
	}
	return fmt.Sprintf("%d.%d", 1+s.at/s.steps, s.at%s.steps)
}

func (s *rating) lines() []string {
	track, between := "", " "
	if s.steps > 1 {
		between = "─"
	}
	for cell := range 4*scaleGap + 1 {
		switch {
		case cell*s.steps == s.at*scaleGap:
			track += accent.Render("●")
		case cell%scaleGap == 0:
			track += "○"
		default:
			track += dim.Render(between)
		}
	}
	if s.at != unanswered {
		track += "   " + accent.Render(s.value())
	}
	indent := strings.Repeat(" ", scaleIndent)
	numbers := strings.Join([]string{"1", "2", "3", "4", "5"}, strings.Repeat(" ", scaleGap-1))
	// Each end's words are centred under its number.
	end := dim.Width(2*scaleIndent - 1).Align(lipgloss.Center)
	ends := lipgloss.JoinHorizontal(lipgloss.Top, " ", end.Render(s.ends[0]), strings.Repeat(" ", 4*scaleGap-end.GetWidth()), end.Render(s.ends[1]))
	return append([]string{indent + track, indent + numbers}, strings.Split(ends, "\n")...)
}

func (*rating) keys() []string { return []string{"1-5 ←→ click", "choose", "Enter", "confirm"} }

// A choice is one of a list.
type choice struct {
	options []string
	at      int
}

func (c *choice) press(key tea.KeyMsg) bool {
	name, n := key.String(), len(c.options)
	number, _ := strconv.Atoi(name)
	switch {
	case name == "down":
		c.at = (c.at + 1) % n
	case name == "up":
		c.at = (max(c.at, 0) + n - 1) % n
	case 1 <= number && number <= n:
		c.at = number - 1
	case n == 2 && c.options[0] == "yes" && (name == "y" || name == "n"):
		c.at = strings.Index("yn", name)
	default:
		return false
	}
	return true
}

func (c *choice) click(x, y int) {
	if 0 <= y && y < len(c.options) && 0 <= x && x < questionWidth {
		c.at = y
	}
}

func (c *choice) value() string {
	if c.at == unanswered {
		return ""
	}
	return c.options[c.at]
}

func (c *choice) lines() (lines []string) {
	for i, option := range c.options {
		mark, style := "○ ", plain
		if i == c.at {
			mark, style = "● ", accent
		}
		lines = append(lines, ansi.Truncate(dim.Render(fmt.Sprintf("%2d ", i+1))+style.Render(mark+option), questionWidth, "…"))
	}
	return lines
}

func (c *choice) keys() []string {
	return []string{fmt.Sprintf("1-%d ↑↓ click", min(len(c.options), 9)), "choose", "Enter", "confirm"}
}

// typing takes a number, or the participant's own words.
type typing struct {
	number bool
	text   string
}

const (
	longestText   = wire.MaxAnswer / utf8.UTFMax
	longestNumber = 18
)

func (t *typing) press(key tea.KeyMsg) bool {
	switch {
	case t.number:
		return key.String() != "q" && edit(&t.text, key, longestNumber)
	case key.Type == tea.KeyCtrlN:
		key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}
	}
	return edit(&t.text, key, longestText)
}

func (*typing) click(int, int)  {}
func (t *typing) value() string { return t.text }

func (t *typing) lines() []string {
	const rows = 6
	if t.number {
		return []string{accent.Render("> " + t.text + "_")}
	}
	lines := strings.Split(ansi.Wrap(t.text+"_", questionWidth-2, ""), "\n")
	lines = lines[max(len(lines)-rows, 0):]
	lines = append(lines, make([]string, rows-len(lines))...)
	for i, line := range lines {
		lines[i] = dim.Render("│ ") + accent.Render(line)
	}
	if n := utf8.RuneCountInString(t.text); n > longestText*4/10 {
		lines = append(lines, dim.Render(fmt.Sprintf("There is room for %d letters, or half as many wide ones.", longestText)))
	}
	return lines
}

func (t *typing) keys() []string {
	if t.number {
		return []string{"Enter", "confirm"}
	}
	return []string{"Ctrl-N", "new line", "Enter", "confirm"}
}
