// Package data loads run folders and CSV files into one checked table of
// rounds, and sorts its rows into groups that are fair to average.
package data

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The keys of the columns that a report knows by name.
const (
	Participant = "participant"
	Condition   = "condition"
	Round       = "round"
	StartedAt   = "started_at"

	Players     = "players"
	Mode        = "mode"
	Duration    = "duration_s"
	Netcode     = "netcode"
	Latency     = "latency_ms"
	Jitter      = "jitter_ms"
	Loss        = "loss_pct"
	Bots        = "bots"
	Opponent    = "opponent_ms"
	DelayBase   = "delay_base_ms"
	DelayTarget = "delay_target_ms"
	DelayRise   = "delay_rise_ms_s"
	DelayFall   = "delay_fall_ms_s"

	Sliced     = "sliced_pct"
	Score      = "score"
	Rating     = "rating"
	Acceptable = "acceptable"
	Share      = "share_pct"
	Ping       = "ping_ms"
	AddedDelay = "added_delay_ms"
	Accuracy   = "accuracy_pct"
	Survived   = "survived_s"
)

// A Set is every round that counts, so no practice. Rows are numbered from 0,
// alike in all columns.
type Set struct {
	Title        string // from the design, if there is one
	Rows         int
	Practice     int  // rows left out
	Bots         bool // whether the rows are bots'; they are never mixed with people's
	Participants []string
	People       People
	Columns      []*Column // those with any value, the lead metric first
	Groups       []*Group
	Empty        map[string]int // how many cells are empty, by column
	Notes        []string       // what a reader should know about the data

	Simulated bool    // whether the rows are of matches that ninjas sim played
	Unit      *Column // what n counts: the participant, or a simulated match
	Factors   []*Factor
	Sides     []string // those of the groups that have levels, the main one first
	Trait     *Factor  // what to draw panels by, or nil
	Plan      Plan

	request Request
	inputs  int
	unnamed bool     // whether the conditions have no names but their levels
	matchOf []string // for each row, if it is known
}

// A Role is what a report does with a column.
type Role int

// The roles.
const (
	Label    Role = iota // identifies a row
	Setting              // is part of the condition
	Outcome              // is a result: charted and tested
	Detail               // is a supporting measurement
	Choice               // has a few answers, which are counted
	FreeText             // is quoted
)

// A Column holds one value for each row. A nil Column is empty throughout.
type Column struct {
	Key      string
	Title    string
	Question string // its wording, if the design gives it
	Role     Role
	Usual    string // of a setting, the value besides 0 that goes without saying
	Signed   bool   // whether any value is negative
	Rated    bool   // whether its values are ratings, of which the order is surer than the size
	Varies   bool   // whether it has more than one value
	// Low and High are the ends of its scale. They are equal if it has none.
	Low, High float64

	// Yes is the value of a yes, if every value is a yes or a no. Otherwise it is 0.
	Yes float64

	percent bool      // whether it is a share of a whole, from 0 to 100
	numbers []float64 // NaN where empty; yes is 100 and no is 0
	texts   []string
	order   []string // of a choice's answers, if the design gives them
}

// Number returns a row's value, and whether it has one.
func (c *Column) Number(row int) (float64, bool) {
	if c == nil || c.numbers == nil || math.IsNaN(c.numbers[row]) {
		return 0, false
	}
	return c.numbers[row], true
}

// Range returns the least and the greatest value possible, which are equal if
// they are not known.
func (c *Column) Range() (low, high float64) {
	if c.percent {
		return 0, 100
	}
	return c.Low, c.High
}

// Text returns a row's value as text.
func (c *Column) Text(row int) string {
	if n, ok := c.Number(row); ok {
		return strconv.FormatFloat(n, 'g', 15, 64)
	}
	if c == nil || c.texts == nil {
		return ""
	}
	return c.texts[row]
}

// Values returns the different values that these rows have, in order of size.
func (c *Column) Values(rows []int) []string {
	values, _ := Split(rows, c.Text)
	values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
	slices.SortFunc(values, natural)
	return values
}

// Common returns the one value that these rows have, or "" if they differ.
func (c *Column) Common(rows []int) string {
	common := ""
	for i, row := range rows {
		if i > 0 && c != nil && c.numbers != nil && c.numbers[row] == c.numbers[rows[i-1]] {
			continue // quickly
		}
		if value := c.Text(row); common == "" {
			common = value
		} else if value != "" && value != common {
			return ""
		}
	}
	return common
}

// Column returns the column with this key, or nil.
func (s *Set) Column(key string) *Column {
	for _, c := range s.Columns {
		if c.Key == key {
			return c
		}
	}
	return nil
}

func (s *Set) outcomes() []*Column {
	return slices.DeleteFunc(slices.Clone(s.Columns), func(c *Column) bool { return c.Role != Outcome })
}

// AllRows returns the number of every row.
func (s *Set) AllRows() []int {
	rows := make([]int, s.Rows)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func (s *Set) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Split sorts items into parts by a key, and lists the keys as they first appear.
func Split[T any, K comparable](items []T, key func(T) K) ([]K, map[K][]T) {
	var keys []K
	parts := map[K][]T{}
	for _, item := range items {
		k := key(item)
		if parts[k] == nil {
			keys = append(keys, k)
		}
		parts[k] = append(parts[k], item)
	}
	return keys, parts
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// clean takes out of a user's text whatever would steer a terminal, reorder a
// line or be illegal in XML. Line breaks stay.
func clean(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\t':
			return ' '
		case r < ' ', r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return -1
		}
		return r
	}, text)
}

// OneLine is clean for a name, which also loses its line breaks and spare spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }
