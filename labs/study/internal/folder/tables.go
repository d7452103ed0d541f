package folder

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/labs/internal/course"
	"github.com/fruitninjas/fruitninjas/labs/internal/stats"
	"github.com/fruitninjas/fruitninjas/labs/study/internal/design"
	"github.com/fruitninjas/fruitninjas/logs"
)

// A row is one participant in one round.
type row struct {
	outcome
	study       *header
	participant string
	person      *person
	call        *called // in a lecture
	match       *played
	round       design.Round
	condition   *design.Condition
	seat        int
	people      int
	attempt     int
	answers     map[string]string
}

func (r *row) treatment() server.Treatment { return r.condition.Treatments(r.round)[r.seat] }
func (r *row) players() int                { return r.condition.People + len(r.condition.Bots) }

func (r *row) spoiledBy() string {
	if r.person.removed {
		return "the lecturer removed " + r.participant
	}
	return r.match.SpoiledBy
}

// adaptive returns a cell that means something only under adaptive delay.
func (r *row) adaptive(cell string) string {
	if !r.treatment().Netcode.Has(netcode.AdaptiveDelay) {
		return "0"
	}
	return cell
}

var roundColumns = slices.Concat(logs.Table[*row]{
	{Name: "format_version", Value: func(*row) string { return logs.Int(version) }},
	{Name: "study", Value: func(r *row) string { return logs.Text(r.study.Name) }},
	{Name: "session", Value: func(r *row) string { return logs.Int(r.match.Session) }},
	{Name: "participant", Value: func(r *row) string { return logs.Text(r.participant) }},
	{Name: "bot", Value: func(r *row) string { return strconv.FormatBool(r.study.Pilot) }},
	{Name: "round", Value: func(r *row) string { return logs.Int(r.match.Round) }},
	{Name: "practice", Value: func(r *row) string { return strconv.FormatBool(r.round.Practice) }},
	{Name: "condition", Value: func(r *row) string { return logs.Text(r.condition.Name) }},
	{Name: "repeat", Value: func(r *row) string { return logs.Int(r.round.Repeat) }},
	{Name: "attempt", Value: func(r *row) string { return logs.Int(r.attempt) }},
	{Name: "match", Value: func(r *row) string { return matchName(r.match.Session, r.match.Round) }},
	{Name: "started_at", Value: func(r *row) string { return logs.Time(r.match.Started) }},
	{Name: "players", Value: func(r *row) string { return logs.Int(r.players()) }},
	{Name: "bots", Value: func(r *row) string { return logs.Int(r.players() - r.people) }},
	{Name: "seat", Value: func(r *row) string { return logs.Int(r.seat) }},
	{Name: "mode", Value: func(r *row) string { return r.condition.Setup.Rules.Mode.String() }},
	{Name: "duration_s", Value: func(r *row) string { return logs.Float(r.condition.Setup.Rules.Length.Duration().Seconds()) }},
	{Name: "speed_pct", Value: func(r *row) string { return logs.Int(r.condition.Setup.Rules.Speed) }},
	{Name: "seed", Value: func(r *row) string { return strconv.FormatUint(uint64(r.round.Seed), 10) }},
	{Name: "netcode", Value: func(r *row) string { return r.treatment().Netcode.String() }},
}, setting.Columns(setting.Link(), (*row).treatment), logs.Table[*row]{
	{Name: "opponent_ms", Value: func(r *row) string { return logs.Millis(r.condition.Setup.Opponent) }},
	{Name: "delay_base_ms", Value: func(r *row) string { return r.adaptive(logs.Millis(r.treatment().Adaptive.Base)) }},
	{Name: "delay_target_ms", Value: func(r *row) string { return r.adaptive(logs.Millis(r.treatment().Adaptive.Target)) }},
	{Name: "delay_rise_ms_s", Value: func(r *row) string { return r.adaptive(logs.Int(r.treatment().Adaptive.Rise)) }},
	{Name: "delay_fall_ms_s", Value: func(r *row) string { return r.adaptive(logs.Int(r.treatment().Adaptive.Fall)) }},
	{Name: "ping_ms", Value: func(r *row) string { return logs.Float(r.Ping) }},
	{Name: "added_delay_ms", Value: func(r *row) string { return logs.Float(r.AddedDelay) }},
	{Name: "ssh_rtt_ms", Value: func(r *row) string { return unlessZero(r.SSH) }},
	{Name: "fruit", Value: func(r *row) string { return logs.Int(r.Fruit) }},
	{Name: "missed", Value: func(r *row) string { return logs.Int(r.match.Missed) }},
	{Name: "slices", Value: func(r *row) string { return logs.Int(r.Slices) }},
	{Name: "shared_slices", Value: func(r *row) string { return logs.Int(r.SharedSlices) }},
	{Name: "sliced_pct", Value: func(r *row) string { return logs.Percent(r.Slices, r.Fruit) }},
	{Name: "share_pct", Value: func(r *row) string { return logs.Percent(r.Slices, r.match.Slices) }},
	{Name: "score", Value: func(r *row) string { return logs.Int(r.Score) }},
})

var markColumns = logs.Table[*row]{
	{Name: "spoiled_by", Value: func(r *row) string { return logs.Text(r.spoiledBy()) }},
	{Name: course.Column, Value: func(r *row) string { return logs.Text(r.match.NotCourse) }},
}

// roundsTable returns rounds.csv, which has a column for a mark only if a round has that mark.
func (s *state) roundsTable() []byte {
	columns := slices.DeleteFunc(slices.Clone(roundColumns), s.unused)
	columns = append(columns, s.laterColumns()...)
	for _, mark := range markColumns {
		if slices.ContainsFunc(s.rows, func(r *row) bool { return mark.Value(r) != "" }) {
			columns = append(columns, mark)
			columns[0].Value = func(*row) string { return logs.Int(markedVersion) }
		}
	}
	return render(columns, s.rows, s.design.After, func(r *row) map[string]string { return r.answers })
}

// unused reports whether a column is of a rare setting that no condition changes.
func (s *state) unused(column logs.Column[*row]) bool {
	return slices.ContainsFunc(setting.Link(), func(rare setting.Setting[server.Treatment]) bool {
		return rare.Rare && rare.Column == column.Name && !slices.ContainsFunc(s.design.Conditions, func(c *design.Condition) bool {
			treatments := c.Treatments(design.Round{Repeat: 1})
			return slices.ContainsFunc(treatments[:], func(t server.Treatment) bool { return rare.Cell(t) != rare.Cell(server.Treatment{}) })
		})
	})
}

func (s *state) participantColumns() logs.Table[*person] {
	// A median suits reaction times, since one lapse of attention would swamp a mean.
	medianOf := func(value func(reaction) float64) func(*person) string {
		return func(p *person) string {
			var values []float64
			for _, r := range p.reactions {
				values = append(values, value(r))
			}
			return unlessZero(stats.Median(values))
		}
	}
	return logs.Table[*person]{
		{Name: "format_version", Value: func(*person) string { return logs.Int(version) }},
		{Name: "participant", Value: func(p *person) string { return logs.Text(p.Participant) }},
		{Name: "bot", Value: func(*person) string { return strconv.FormatBool(s.header.Pilot) }},
		{Name: "enrolled_at", Value: func(p *person) string { return logs.Time(p.at) }},
		{Name: "consented", Value: func(p *person) string {
			if !p.Consented { // nobody who declines is enrolled, so it was not asked
				return ""
			}
			return "true"
		}},
		{Name: "rounds", Value: func(p *person) string { return logs.Int(len(p.rows)) }},
		{Name: "finished", Value: func(p *person) string { return strconv.FormatBool(s.finished(p)) }},
		{Name: "reaction_ms", Value: medianOf(func(r reaction) float64 { return r.Millis })},
		{Name: "reaction_trials", Value: func(p *person) string {
			var trials []string
			for _, r := range p.reactions {
				trials = append(trials, logs.Float(r.Millis)+" ms")
			}
			return strings.Join(trials, " / ")
		}},
		{Name: "ssh_rtt_ms", Value: medianOf(func(r reaction) float64 { return r.SSH })},
	}
}

// finished reports whether somebody has done all of a study, or played a lecture's last round.
func (s *state) finished(p *person) bool {
	if s.header.Lecture {
		return s.hall.next == len(s.hall.plan) && len(p.rows) > 0 && p.rows[len(p.rows)-1].match.Round == s.hall.rounds
	}
	return s.Next(p.Participant).Task == Done
}

func unlessZero(n float64) string {
	if n == 0 {
		return ""
	}
	return logs.Float(n)
}

// render returns a table, with a further column for each question.
func render[Row *row | *person](t logs.Table[Row], rows []Row, questions []design.Question, answers func(Row) map[string]string) []byte {
	t = slices.Clone(t)
	for _, q := range questions {
		name := q.ID
		if slices.ContainsFunc(t, func(c logs.Column[Row]) bool { return c.Name == name }) {
			name += "_answer" // the names of marks and rare settings are not reserved, since released studies may use them
		}
		t = append(t, logs.Column[Row]{Name: name, Value: func(r Row) string {
			if q.Kind == "number" { // whose minus sign starts no formula
				return answers(r)[q.ID]
			}
			return logs.Text(answers(r)[q.ID])
		}})
	}
	return append(t.Header(), t.Rows(rows)...)
}

// WriteTables brings rounds.csv and participants.csv up to date with the journal.
func (f *Folder) WriteTables() error {
	if err := f.Check(); err != nil {
		return err
	}
	return cmp.Or(
		logs.WriteFile(f.path(roundsFile), f.roundsTable()),
		logs.WriteFile(f.path(participantsFile), render(f.participantColumns(), f.people, f.design.Before, func(p *person) map[string]string { return p.answers })))
}

// describe returns design.json, which tells a report what the tables cannot.
func (s *state) describe() []byte {
	type condition struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	}
	type question struct {
		ID   string `json:"id"`
		Text string `json:"text"`
		Kind string `json:"kind"`
		Low  string `json:"low,omitempty"`
		High string `json:"high,omitempty"`

		Options []string `json:"options,omitempty"`
	}
	described := struct {
		Version    int         `json:"version"`
		Name       string      `json:"name"`
		Title      string      `json:"title"`
		Conditions []condition `json:"conditions"`
		Questions  []question  `json:"questions"`
		design.Analysis
	}{Analysis: s.design.Analysis, Version: version, Name: s.header.Name, Title: s.design.Title, Questions: []question{}}
	for _, c := range s.design.Conditions {
		described.Conditions = append(described.Conditions, condition{c.Name, c.Description})
	}
	for _, q := range slices.Concat(s.design.Before, s.design.After) {
		out := question{ID: q.ID, Text: q.Prompt.Text, Kind: q.Kind}
		switch q.Kind {
		case "scale", "slider":
			out.Low, out.High = q.Prompt.Options[0], q.Prompt.Options[1]
		case "choice":
			out.Options = q.Prompt.Options
		}
		described.Questions = append(described.Questions, out)
	}
	text, _ := json.MarshalIndent(described, "", "  ") // strings and numbers cannot fail
	return append(text, '\n')
}
