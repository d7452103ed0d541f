package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/view"
)

// A roomAction is what a visitor asks of the list of rooms.
type roomAction uint8

const (
	leaveList roomAction = iota
	joinRoom
	watchRoom
	nameRoom
	createRoom
)

const (
	listRows    = 9
	listWidth   = 74
	listRefresh = time.Second
)

// A roomRow is a room as it is listed.
type roomRow struct {
	name, line        string
	players, settings string // shown for the chosen room
	playing           bool
}

type roomList struct {
	usual   roomAction
	rows    []roomRow
	chosen  string // by name, since rooms come and go under the cursor
	problem string
	action  roomAction
	refresh func(shown []roomRow) tea.Cmd
}

// run shows the list until there is an action.
func (m *roomList) run(ctx context.Context, s *Session, v venue) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m.refresh = func(shown []roomRow) tea.Cmd {
		return func() tea.Msg {
			for { // until there is news, since a redraw costs far more than a look
				select {
				case <-ctx.Done():
					return nil
				case <-time.After(listRefresh):
				}
				listings, err := v.List(ctx)
				if err != nil && len(shown) > 0 {
					return err
				} else if rows := roomRows(listings); err == nil && !slices.Equal(rows, shown) {
					return rows
				}
			}
		}
	}
	listings, err := v.List(ctx)
	if err != nil {
		return err
	}
	m.rows = roomRows(listings)
	if i := slices.IndexFunc(m.rows, func(r roomRow) bool { return r.playing }); i >= 0 && m.usual == watchRoom && m.chosen == "" {
		m.chosen = m.rows[i].name
	}
	return s.show(ctx, m, m.refresh(m.rows))
}

func (m *roomList) cursor() int {
	return max(slices.IndexFunc(m.rows, func(r roomRow) bool { return r.name == m.chosen }), 0)
}

func (m *roomList) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case []roomRow:
		if len(m.rows) == 0 {
			m.problem = "" // the upstream is back
		}
		m.rows = msg
		return m.refresh(m.rows)
	case error:
		m.rows, m.problem = nil, game.CleanText(msg.Error())
		return m.refresh(nil)
	case tea.KeyMsg:
		actions := map[string]roomAction{"enter": m.usual, "v": watchRoom, "n": nameRoom, "c": createRoom, "q": leaveList, "esc": leaveList}
		m.problem = ""
		if len(m.rows) > 0 {
			m.chosen = m.rows[moveCursor(m.cursor(), len(m.rows), keyName(msg))].name
		}
		if action, ok := actions[keyName(msg)]; ok {
			m.action = action
			return tea.Quit
		}
	}
	return nil
}

func (m *roomList) panel() string {
	lines := []string{dim.Render(roomLine("Room", "Mode", "Link", "Techniques", "Players", ""))}
	cursor := m.cursor()
	first := firstShown(cursor, len(m.rows), listRows)
	var chosen roomRow
	for i := first; i < first+listRows; i++ {
		switch {
		case i >= len(m.rows):
			lines = append(lines, "")
		case i == cursor:
			chosen, lines = m.rows[i], append(lines, selected.Render(m.rows[i].line))
		default:
			lines = append(lines, m.rows[i].line)
		}
	}
	title, keys := "ROOMS", hints("Enter", "join", "v", "watch", "c", "create", "n", "join by name", "q", "back")
	if m.usual == watchRoom {
		title, keys = "WATCH", hints("↑↓", "choose", "Enter", "watch", "q", "back")
	}
	if len(m.rows) > listRows {
		title += fmt.Sprintf(" (%d of %d)", cursor+1, len(m.rows))
	}
	note := dim.Render(clip(chosen.settings, listWidth))
	if m.problem != "" {
		note = warning.Render(clip(m.problem, listWidth))
	}
	return panel(title, append(lines, "", clip(chosen.players, listWidth), note, "", keys)...)
}

func roomRows(listings []host.Listing) []roomRow {
	rows := make([]roomRow, len(listings))
	for i, l := range listings {
		var names []string
		for _, m := range l.Roster.Members {
			names = append(names, view.Label(m.Name, m.Bot))
		}
		if len(names) == 0 {
			names = append(names, "Nobody yet")
		}
		if l.Watchers > 0 {
			names = append(names, fmt.Sprintf("%d watching", l.Watchers))
		}
		state, techniques, link := "waiting", l.Treatments[0].Netcode.String(), linkWords(l)
		if l.Playing {
			state = "playing"
		}
		seats := fmt.Sprintf("%d/%d", len(l.Roster.Members), l.Roster.Seats)
		rows[i] = roomRow{
			name: l.Name, line: roomLine(l.Name, l.Setup.Rules.Mode.String(), link, techniques, seats, state),
			players: strings.Join(names, ", "), settings: link + "; " + techniques, playing: l.Playing,
		}
	}
	return rows
}

// linkWords describes a room's link, with the range of latency if its seats differ.
func linkWords(l host.Listing) string {
	link := l.Treatments[0].Link
	low, high := link.Latency, link.Latency
	for _, t := range l.Treatments[:l.Roster.Seats] {
		low, high = min(low, t.Link.Latency), max(high, t.Link.Latency)
	}
	words := game.Millis(high).String()
	if low != high {
		words = fmt.Sprintf("%d-%s", low.Milliseconds(), words)
	}
	if link.Jitter > 0 {
		words += fmt.Sprintf(" ±%d", link.Jitter.Milliseconds())
	}
	if link.Loss > 0 {
		words += fmt.Sprintf(" %v loss", link.Loss)
	}
	if l.Traced {
		words += " + trace"
	}
	return words
}

func roomLine(name, mode, link, techniques, seats, state string) string {
	column := func(text string, width int) string { return pad(clip(text, width), width+1) }
	return " " + column(name, game.MaxNameWidth) + column(mode, 8) + column(link, 12) + column(techniques, 17) + column(seats, 7) + column(state, 7)
}

// clip shortens text to a width in cells.
func clip(text string, width int) string { return ansi.Truncate(text, width, "…") }
