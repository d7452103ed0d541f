package ui

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/replay"
	"github.com/fruitninjas/fruitninjas/game/replay/viewer"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/view"
)

// What a Session remembers. A host has a Session for each visitor.
const (
	maxResults     = 100
	maxReplayBytes = 2 << 20
)

// A pastMatch is a row of Results: a match of this session, or one in the state folder.
type pastMatch struct {
	game.Result
	at     time.Time
	replay []byte // nil if the room was elsewhere, or the replay was dropped for space

	folder  string // empty for a match of this session
	loaded  bool   // the folder has been read
	problem error  // with the folder
}

// remember adds a match to the session's results. Its recording may be nil.
func (s *Session) remember(result game.Result, rec *server.Recording) {
	match := pastMatch{Result: result, at: time.Now().Add(-result.Ticks.Duration())}
	if rec != nil {
		var file bytes.Buffer
		_ = replay.Write(&file, rec) // a Buffer does not fail
		match.replay = file.Bytes()
	}
	s.played = append(slices.Delete(s.played, 0, max(len(s.played)+1-maxResults, 0)), match)
	size := 0
	for i := len(s.played) - 1; i >= 0; i-- {
		size += len(s.played[i].replay)
		if size > maxReplayBytes {
			s.played[i].replay = nil
		}
	}
}

func (m *pastMatch) open() (*replay.Replay, error) {
	if m.folder != "" {
		return replay.Open(m.folder)
	}
	return replay.Read(bytes.NewReader(m.replay))
}

func (m *pastMatch) watchable() bool { return m.replay != nil || m.folder != "" && m.problem == nil }

// load finds a stored match's result by playing it again, so it is done only for a row that shows.
func (m *pastMatch) load() {
	if m.folder == "" || m.loaded {
		return
	}
	m.loaded = true
	const stamp = "20060102-150405" // how a folder's name begins
	m.at, _ = time.Parse(stamp, fmt.Sprintf("%.*s", len(stamp), filepath.Base(m.folder)))
	r, err := m.open()
	if err == nil {
		m.Result, err = r.Verify()
	}
	m.problem = err
}

// ResultsEntry is the menu's way to the session's matches, and a local player's earlier ones.
func ResultsEntry() Entry {
	return Entry{"Results", "How your matches have gone, and their replays", func(ctx context.Context, s *Session) error {
		list := new(results)
		if s.Scores != nil {
			for _, folder := range s.Scores.earlier {
				list.all = append(list.all, pastMatch{folder: folder})
			}
		}
		list.all = append(list.all, s.played...)
		slices.Reverse(list.all)
		for {
			if err := s.show(ctx, list, nil); err != nil || !list.watch {
				return err
			}
			r, err := list.all[list.cursor].open()
			if err == nil {
				options := viewer.Options{Misses: viewer.MissesOf(&r.Recording), FrameGap: s.FrameGap}
				err = viewer.Show(ctx, s.Terminal, replay.NewPlayback(&r.Recording), options)
			}
			if endsVisit(ctx, err) {
				return err
			}
			list.all[list.cursor].problem = err
		}
	}}
}

const (
	resultRows  = 5
	resultWidth = 68
)

type results struct {
	all    []pastMatch // newest first
	cursor int
	watch  bool
}

func (m *results) update(msg tea.Msg) tea.Cmd {
	pressed, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	m.watch = false
	switch key := keyName(pressed); {
	case key == "q", key == "esc", key == "enter":
		return tea.Quit
	case len(m.all) == 0:
	case key == replayKey && m.all[m.cursor].watchable():
		m.watch = true
		return tea.Quit
	case key == "left":
		m.cursor = min(m.cursor+1, len(m.all)-1)
	case key == "right":
		m.cursor = max(m.cursor-1, 0)
	default:
		m.cursor = moveCursor(m.cursor, len(m.all), key)
	}
	return nil
}

func (m *results) panel() string {
	if len(m.all) == 0 {
		return panel("RESULTS", "Play a match, and it will be here.", "", hints("q", "back"))
	}
	var lines []string
	first := firstShown(m.cursor, len(m.all), resultRows)
	for i := first; i < min(first+resultRows, len(m.all)); i++ {
		m.all[i].load()
		style := plain
		if i == m.cursor {
			style = selected
		}
		lines = append(lines, style.Render(pad(clip(m.all[i].line(), resultWidth), resultWidth)))
	}
	chosen, keys := &m.all[m.cursor], hints("↑↓", "choose", "q", "back")
	if chosen.watchable() {
		keys = hints("↑↓", "choose", replayKey, "watch the replay", "q", "back")
	}
	details := standings(chosen.Result, true)
	if chosen.problem != nil {
		details = []string{warning.Width(resultWidth).MaxHeight(game.MaxPlayers).Render(game.CleanText(chosen.problem.Error()))}
	}
	title := fmt.Sprintf("MATCH %d OF %d", len(m.all)-m.cursor, len(m.all))
	return panel(title, slices.Concat(lines, []string{""}, details, []string{"", keys})...)
}

func (m *pastMatch) line() string {
	line := m.at.UTC().Format(" 2006-01-02 15:04 UTC  ")
	if m.problem != nil {
		return line + "cannot be read"
	}
	line += pad(m.Mode.String(), 10)
	if len(m.Players) > 0 {
		winner := slices.MinFunc(m.Players, m.Compare)
		line += fmt.Sprintf("%6d  %s", winner.Score, view.Label(winner.Name, winner.Bot))
	}
	return line
}
