package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/internal/typed"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// A control is the part of a question that takes the answer.
type control interface {
	press(key tea.KeyMsg) (used bool)   // a key that is not text
	write(text string) (problem string) // a typed character, or a paste
	click(x, y int)                     // from the start of its first line
	value() string                      // empty until there is an answer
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
func (noControl) write(string) string   { return "There is nothing to type here." }
func (noControl) click(int, int)        {}
func (noControl) value() string         { return "" }
func (noControl) lines() []string       { return nil }
func (n noControl) keys() []string      { return n }

// A rating runs from 1 to 5, on a scale of whole numbers or on a slider.
type rating struct {
	ends  [2]string
	steps int    // to each whole number
	at    int    // steps above 1
	typed string // the number so far, if it is being typed
}

const (
	scaleGap    = 10 // cells between two whole numbers
	scaleIndent = (questionWidth - 4*scaleGap) / 2
)

func (s *rating) press(key tea.KeyMsg) bool {
	switch {
	case key.Type == tea.KeyLeft:
		s.nudge(-1)
	case key.Type == tea.KeyRight:
		s.nudge(1)
	case erase(&s.typed, key):
		s.read()
	default:
		return false
	}
	return true
}

func (s *rating) write(text string) (problem string) {
	const longest = 8
	text = strings.TrimSpace(game.CleanText(text))
	first, size := utf8.DecodeRuneInString(text)
	oneKey := size == len(text)
	if oneKey && unicode.IsLetter(first) {
		return s.advice()
	}
	// A digit after a digit is a change of mind, and so is a whole pasted number.
	if last, _ := utf8.DecodeLastRuneInString(s.typed); unicode.IsDigit(first) && (!oneKey || s.typed == string(last) && unicode.IsDigit(last)) {
		s.typed = ""
	}
	s.typed += text
	if s.read() {
		return ""
	}
	problem = fmt.Sprintf("“%s” is not on the scale. %s", clip(s.typed, longest), s.advice())
	if !oneKey || len(s.typed) > longest*utf8.UTFMax {
		s.typed = ""
	}
	return problem
}

// read moves the mark to the typed number. If that is not on the scale, it takes
// the mark away, so that Enter cannot confirm some other number.
func (s *rating) read() (onScale bool) {
	number, err := (&wire.Prompt{Form: wire.FormNumber, Min: 1, Max: 5}).Accept(s.typed)
	n, _ := strconv.ParseFloat(number, 64)
	_, decimals, _ := strings.Cut(number, ".")
	s.at = unanswered
	if err == nil && math.Pow10(len(decimals)) <= float64(s.steps) {
		s.at = int(math.Round((n - 1) * float64(s.steps)))
	}
	return s.at != unanswered
}

func (s *rating) advice() string {
	if s.steps == 1 {
		return "Give 1, 2, 3, 4 or 5."
	}
	return "Give 1.0 to 5.0, in tenths."
}

func (s *rating) nudge(by int) {
	s.typed = ""
	if s.at == unanswered {
		s.at, by = 2*s.steps, 0 // the middle favours neither end
	}
	s.at = min(max(s.at+by, 0), 4*s.steps)
}

func (s *rating) click(x, y int) {
	if 0 <= y && y <= 1 && 0 <= x && x < questionWidth {
		s.typed = ""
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
	typed   string // the latest number, which a digit may yet lengthen
}

func (c *choice) press(key tea.KeyMsg) bool {
	switch n := len(c.options); key.Type {
	case tea.KeyDown:
		c.at = (c.at + 1) % n
	case tea.KeyUp:
		c.at = (max(c.at, 0) + n - 1) % n
	default:
		return false
	}
	c.typed = ""
	return true
}

// write takes an option's number, or its words.
func (c *choice) write(text string) (problem string) {
	text = strings.TrimSpace(game.CleanText(text))
	digits, name := typed.Number(text), typed.Fold(text)
	if c.numbered(c.typed+digits) != unanswered {
		digits = c.typed + digits
	}
	at := c.numbered(digits)
	if at == unanswered {
		digits, at = "", slices.IndexFunc(c.options, func(option string) bool { return typed.Fold(option) == name })
	}
	if len(c.options) == 2 && c.options[0] == "yes" && (name == "y" || name == "n") {
		at = strings.Index("yn", name)
	}
	// A stray letter leaves the choice alone, as the rest of a typed "yes" must.
	if first, size := utf8.DecodeRuneInString(text); at != unanswered || size < len(text) || !unicode.IsLetter(first) {
		c.at, c.typed = at, digits
	}
	if c.at == unanswered {
		return fmt.Sprintf("That is not an option. Give a number from 1 to %d.", len(c.options))
	}
	return ""
}

// numbered returns the index of the option with this number, or unanswered.
func (c *choice) numbered(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil && 1 <= n && n <= len(c.options) {
		return n - 1
	}
	return unanswered
}

func (c *choice) click(x, y int) {
	if 0 <= y && y < len(c.options) && 0 <= x && x < questionWidth {
		c.at, c.typed = y, ""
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
	return []string{fmt.Sprintf("1-%d ↑↓ click", len(c.options)), "choose", "Enter", "confirm"}
}
