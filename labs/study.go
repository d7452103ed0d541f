package labs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// StudyFile is the name of the table that a study writes in its run folder.
const StudyFile = "rounds.csv"

const (
	conditions = "ABCD"
	runsEach   = 3
)

// A round is one row of a study's table, if a person played it and it counts.
type round struct {
	where       string // the file and row
	participant string
	match       string // the same for both players of a pair
	condition   byte   // one of conditions
	paired      bool
	scored      bool
	rated       bool
	netcode     string
	latency     float64 // asked for, in ms
	ping        float64 // measured
}

// CheckStudy is the check of the evaluation lab: that the rounds of the course
// study are all there. It is given each [StudyFile] by its path, and passes over
// those of other studies.
func CheckStudy(files map[string][]byte) Report {
	var rounds []round
	var unread error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		more, err := readRounds(name, files[name])
		if err != nil && unread == nil {
			unread = fmt.Errorf("%.200q cannot be read: %w", name, err)
		}
		rounds = append(rounds, more...)
	}

	result := func(name, title, diagnosis string) Result {
		return Result{Name: name, Title: title, Weight: 1, Passed: diagnosis == "", Diagnosis: diagnosis}
	}
	if len(rounds) == 0 {
		why := "There is no " + StudyFile + ". Run the study: " + Command + " study run course"
		if unread != nil {
			why = unread.Error()
		} else if len(files) > 0 {
			why = StudyFile + " has no round of conditions A to D that a person played. Bots and practice do not count."
		}
		return Report{Results: []Result{result("data", "the study has been run", why)}}
	}
	return Report{Results: []Result{
		result("alone", "each condition was played three times alone", lacking(rounds, false)),
		result("pairs", "each condition was played three times in a pair", lacking(rounds, true)),
		result("answers", "every round has its score and its rating", unanswered(rounds)),
		result("conditions", "the conditions were what their names say", mislabelled(rounds)),
	}}
}

// IsCourse reports whether a [StudyFile] has any round that [CheckStudy] would count.
func IsCourse(table []byte) bool {
	rounds, _ := readRounds(StudyFile, table) // what cannot be read has none
	return len(rounds) > 0
}

func readRounds(name string, data []byte) ([]round, error) {
	t, err := sheet.Read(bytes.NewReader(data), "participant", "condition", "players")
	if err != nil {
		return nil, err
	}
	var rounds []round
	for _, row := range t.Rows {
		var bad error
		cell := func(key string) string { return row.Cell(t.Column(key)) }
		number := func(key string) (float64, bool) {
			if sheet.Missing(cell(key)) {
				return 0, false
			}
			n, err := t.Number(cell(key))
			if err != nil && bad == nil {
				bad = fmt.Errorf("row %d, column %s: %w", row.Number, key, err)
			}
			return n, err == nil
		}
		bot, _ := sheet.Bool(cell("bot")) // no value is no
		practice, _ := sheet.Bool(cell("practice"))
		// A condition is called B alone, and B2 in a pair.
		condition := strings.TrimRight(strings.ToUpper(cell("condition")), "12")
		if bot || practice || len(condition) != 1 || !strings.Contains(conditions, condition) {
			continue
		}

		r := round{
			where: fmt.Sprintf("row %d of %.200q", row.Number, name), participant: cell("participant"), condition: condition[0],
			match:   strings.Join([]string{cell("session"), cmp.Or(cell("match"), cell("round")), cell("repeat"), cell("seed")}, "/"),
			netcode: strings.ToLower(cell("netcode")),
		}
		players, _ := number("players")
		rating, _ := number("rating")
		r.paired, r.rated = players > 1, rating >= 1 && rating <= 5
		_, r.scored = number("score")
		r.latency, _ = number("latency_ms")
		r.ping, _ = number("ping_ms")
		if r.participant == "" {
			bad = errors.Join(bad, fmt.Errorf("row %d has no participant", row.Number))
		}
		if bad != nil {
			return nil, bad
		}
		rounds = append(rounds, r)
	}
	return rounds, nil
}

// lacking says which conditions nobody has played often enough. A round that is
// in two files counts once, and one in a pair counts only with both players' rows.
func lacking(rounds []round, paired bool) string {
	way, people := "alone", 1
	if paired {
		way, people = "in a pair, with a row for both players", 2
	}
	var short []string
	for _, condition := range []byte(conditions) {
		matches := make(map[string][]string) // who played each
		for _, r := range rounds {
			who := matches[r.match]
			if r.condition == condition && r.paired == paired && len(who) < 2 && !slices.Contains(who, r.participant) {
				matches[r.match] = append(who, r.participant)
			}
		}
		most, runs := 0, make(map[string]int)
		for _, who := range matches {
			for _, participant := range who {
				if len(who) >= people {
					runs[participant]++
					most = max(most, runs[participant])
				}
			}
		}
		if most < runsEach {
			short = append(short, fmt.Sprintf("%c has %d", condition, most))
		}
	}
	if short == nil {
		return ""
	}
	return fmt.Sprintf("Each condition needs %d runs %s, but %s. The command that began the study carries on where it stopped.",
		runsEach, way, strings.Join(short, ", "))
}

func unanswered(rounds []round) string {
	for _, r := range rounds {
		if !r.scored {
			return "There is no score in " + r.where + ". Was the file edited?"
		}
		if !r.rated {
			return "There is no rating from 1 to 5 in " + r.where + ". Run the study again, and it asks what is left to answer."
		}
	}
	return ""
}

func mislabelled(rounds []round) string {
	lagged := make(map[byte]bool)
	for _, r := range rounds {
		lagged[r.condition] = lagged[r.condition] || r.latency > 0
		sword, fruit := strings.Contains(r.netcode, "sword"), strings.Contains(r.netcode, "fruit")
		switch {
		case r.condition == 'A' && r.latency > 0:
			return fmt.Sprintf("Condition A has no latency, but %s has %g ms.", r.where, r.latency)
		case r.ping < r.latency/2:
			return fmt.Sprintf("In %s the latency was set to %g ms, but the server measured %g. Was the study run before the latency lab worked?",
				r.where, r.latency, r.ping)
		case r.latency > 0 && (sword != (r.condition >= 'C') || fruit != (r.condition == 'D')):
			return fmt.Sprintf("Condition %c has the netcode %.40q in %s. B has none, C has sword, and D has sword and fruit.", r.condition, r.netcode, r.where)
		}
	}
	for _, condition := range []byte(conditions[1:]) {
		if had, played := lagged[condition]; played && !had {
			return fmt.Sprintf("Nobody had any latency in condition %c.", condition)
		}
	}
	return ""
}
