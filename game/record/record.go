// Package record writes matches down as tidy CSV tables and replay files.
// docs/records.md describes the columns.
package record

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/replay"
	"github.com/fruitninjas/fruitninjas/game/server"
)

// A Match is a played match, and what the server does not know about it.
type Match struct {
	*server.Recording
	Name    string    // identifies it in the tables, and names its replay file
	Started time.Time // when the countdown began
}

// Files is a Match as bytes. Making it is most of the work, and needs no disk.
type Files struct {
	name   string
	tables [3][]byte
	replay []byte
}

var tableNames = [...]string{"players.csv", "events.csv", "ticks.csv"}

// Render returns the match's rows and replay.
func (m Match) Render() Files {
	history := m.Rerun()
	var file bytes.Buffer
	_ = replay.Write(&file, m.Recording) // a Buffer does not fail
	return Files{m.Name, [...][]byte{
		playerTable.Rows(m.playerRows(history)),
		eventTable.Rows(m.eventRows(history)),
		tickTable.Rows(m.tickRows(history)),
	}, file.Bytes()}
}

func (m Match) time(tick engine.Tick) time.Time {
	return m.Started.Add(tick.Duration() - server.StartTime())
}

// A Folder collects matches: their rows in three tables, and a replay for each.
type Folder struct {
	dir    string
	tables []*os.File
}

// Create starts the tables in dir. It refuses to overwrite earlier ones.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	for _, name := range tableNames {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, fmt.Errorf("%s holds records already: choose another folder, or remove its %s", dir, name)
		}
	}
	f := &Folder{dir: dir}
	for i, header := range [...][]byte{playerTable.Header(), eventTable.Header(), tickTable.Header()} {
		file, err := os.Create(filepath.Join(dir, tableNames[i]))
		if err == nil {
			f.tables = append(f.tables, file)
			_, err = file.Write(header)
		}
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return f, nil
}

// Add writes one match.
func (f *Folder) Add(files Files) error {
	// The replay goes first: it is the smallest, and the rest follows from it.
	if err := os.WriteFile(filepath.Join(f.dir, files.name+replay.Extension), files.replay, 0o644); err != nil {
		return err
	}
	for i, table := range f.tables {
		if _, err := table.Write(files.tables[i]); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the tables.
func (f *Folder) Close() error {
	var err error
	for _, table := range f.tables {
		err = errors.Join(err, table.Close())
	}
	return err
}
