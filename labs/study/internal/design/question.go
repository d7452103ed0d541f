package design

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game/setting"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
)

var (
	kindNames = []string{"scale", "slider", "yesno", "choice", "number", "text"}
	kindForms = []wire.Form{wire.FormScale, wire.FormSlider, wire.FormChoice, wire.FormChoice, wire.FormNumber, wire.FormText}

	columnName = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
)

// Reserved lists the names that no question may take: the other columns of the
// results, and those that a report ignores.
var Reserved = append(linkColumns(), strings.Fields(`
	format_version study session participant bot round practice condition repeat attempt match started_at
	players bots seat mode duration_s speed_pct seed netcode
	opponent_ms delay_base_ms delay_target_ms delay_rise_ms_s delay_fall_ms_s ping_ms added_delay_ms ssh_rtt_ms
	fruit missed slices shared_slices sliced_pct share_pct score
	enrolled_at consented rounds finished reaction_ms reaction_trials checksum run trial`)...)

func linkColumns() (names []string) {
	for _, s := range setting.Link() {
		if !s.Rare { // released studies may use these names
			names = append(names, s.Column)
		}
	}
	return names
}

func (d *Design) readQuestions(root *tomlfile.Table) {
	for _, t := range root.Tables("question", maxQuestions) {
		q := readQuestion(t)
		switch taken := slices.ContainsFunc(slices.Concat(d.Before, d.After), func(other Question) bool { return other.ID == q.ID }); {
		case !columnName.MatchString(q.ID) || len(q.ID) > maxName:
			t.Fail("id", "%.60q cannot name a column: write it like felt_lag, in up to %d characters", q.ID, maxName)
		case taken || slices.Contains(Reserved, q.ID):
			t.Fail("id", "the results have a column called %s already", q.ID)
		}
		if tomlfile.Value(t, "when", 0, tomlfile.OneOf("after-round", "before")) == 0 {
			d.After = append(d.After, q)
		} else {
			d.Before = append(d.Before, q)
		}
	}
}

func readQuestion(t *tomlfile.Table) Question {
	t.Require("id", "text", "kind")
	kind := tomlfile.Value(t, "kind", 0, tomlfile.OneOf(kindNames...))
	q := Question{ID: t.Text("id", ""), Kind: kindNames[kind]}
	p := wire.Prompt{
		Form: kindForms[kind], Text: tomlfile.Value(t, "text", "", label(maxDescription)),
		Optional: t.Bool("optional", q.Kind == "text"),
	}
	switch q.Kind {
	case "scale", "slider":
		p.Options = []string{tomlfile.Value(t, "low", "", line(maxName)), tomlfile.Value(t, "high", "", line(maxName))}
	case "yesno":
		p.Options = []string{"yes", "no"}
	case "choice":
		p.Options = tomlfile.Values(t, "options", label(maxName))
		if repeats(p.Options) || len(p.Options) < 2 || len(p.Options) > wire.MaxOptions {
			t.Fail("options", "a choice needs from 2 to %d different options", wire.MaxOptions)
		}
	case "number":
		p.Min = int32(t.Int("min", 0, -math.MaxInt32, math.MaxInt32))
		p.Max = int32(t.Int("max", 1_000_000, -math.MaxInt32, math.MaxInt32))
		if p.Max <= p.Min {
			t.Fail("max", "this must be above min, which is %d", p.Min)
		}
	}
	q.Prompt = p
	return q
}
