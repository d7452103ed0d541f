package labs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/course"
	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// StudyFile is the name of the table that a study writes in its run folder.
const StudyFile = "rounds.csv"

// A round is one row of a study's table, if a person played it as one of the course's conditions.
type round struct {
	file        string
	where       string // the file and row
	participant string
	match       string // the same for both players of a pair
	condition   byte   // one of course.Conditions
	paired      bool
	scored      bool
	rated       bool
	flaw        string  // why it does not count, if its own row shows that
	latency     float64 // asked for, in ms
	ping        float64 // measured
	ssh         float64 // the round trip of SSH, on top of that
}

// CheckStudy is the check of the evaluation lab: that the rounds of the course
// study are all there, as the handout asks for them. It is given each [StudyFile]
// by its path, and passes over those of other studies.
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
	rounds, flawed := sift(rounds)
	alone, pairs, answers := lacking(rounds, false), lacking(rounds, true), unanswered(rounds)
	switch {
	case alone == "" && pairs == "": // the rest were played again, or are another experiment
		flawed = ""
	case len(rounds) == 0:
		answers = "No round counts."
	}
	return Report{Results: []Result{
		result("conditions", "the rounds were those that the handout asks for", flawed),
		result("alone", "each condition was played three times alone", alone),
		result("pairs", "each condition was played three times in a pair", pairs),
		result("answers", "every round has its score and its rating", answers),
	}}
}

// IsCourse reports whether a [StudyFile] has any round that [CheckStudy] would look at.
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
		condition, ours := course.Condition(cell("condition"))
		if bot || practice || !ours {
			continue
		}

		r := round{
			where: fmt.Sprintf("row %d of %.200q", row.Number, name), participant: cell("participant"), condition: condition, file: name,
			match: strings.Join([]string{cell("session"), cmp.Or(cell("match"), cell("round")), cell("repeat"), cell("seed")}, "/"),
		}
		players, _ := number("players")
		rating, _ := number("rating")
		r.paired, r.rated = players > 1, rating >= 1 && rating <= 5
		_, r.scored = number("score")
		r.latency, _ = number("latency_ms")
		r.ping, _ = number("ping_ms")
		r.ssh, _ = number("ssh_rtt_ms")
		r.flaw = flaw(r, func(key string) string {
			if sheet.Missing(cell(key)) {
				return ""
			}
			if n, err := t.Number(cell(key)); err == nil { // a spreadsheet may have made it 50,00
				return strconv.FormatFloat(n, 'f', -1, 64)
			}
			return cell(key)
		})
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
	for _, condition := range []byte(course.Conditions) {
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
		if most < course.Runs {
			short = append(short, fmt.Sprintf("%c has %d", condition, most))
		}
	}
	if short == nil {
		return ""
	}
	return fmt.Sprintf("Each condition needs %d runs %s, but %s. The command that began the study carries on where it stopped.",
		course.Runs, way, strings.Join(short, ", "))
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

// maxExtraMillis is the most that a real network, or SSH, may add to a condition.
// With more, A would be nearer to B than to itself.
const maxExtraMillis = course.LatencyMillis / 2

// flaw says why a round is not the one that the handout asks for, or returns "".
func flaw(r round, cell course.Row) string {
	const again = " Mend that, and play the study in a new folder:\n" + Command + " study run course --out logs/runs/course-2"
	why := course.Changed(r.condition, cell)
	switch {
	case why != "":
	case r.ping < r.latency/2:
		why = fmt.Sprintf("the latency was set to %g ms, but the server measured %g, as it would before the latency lab worked", r.latency, r.ping)
	case r.ping+r.ssh > r.latency+maxExtraMillis:
		why = fmt.Sprintf("the latency was set to %g ms, but the network made it %.0f", r.latency, r.ping+r.ssh)
	case cell("format_version") == "1": // which has no marks, though a question may have such a name
		return ""
	case cell(course.Column) != "":
		why = fmt.Sprintf("when it was played, %.200s", game.CleanText(cell(course.Column)))
	case cell("spoiled_by") != "":
		why = fmt.Sprintf("it was spoiled, because %.200s", game.CleanText(cell("spoiled_by")))
	default:
		return ""
	}
	return "The round in " + r.where + " does not count: " + why + "." + again
}

// sift returns the rounds that count, and why the first of the others does not.
// A flaw in one player's row is a flaw in their partner's too.
func sift(all []round) (sound []round, firstFlaw string) {
	type match struct{ file, name string }
	flaws, latencies := map[match]string{}, map[match]map[string]float64{}
	for _, r := range all {
		m := match{r.file, r.match}
		if latencies[m] == nil {
			latencies[m] = map[string]float64{}
		}
		flaws[m], latencies[m][r.participant] = cmp.Or(flaws[m], r.flaw), r.latency
	}
	for _, r := range all {
		m := match{r.file, r.match}
		why, pair := r.flaw, slices.Collect(maps.Values(latencies[m]))
		if r.paired {
			why = flaws[m]
		}
		if why == "" && r.paired && r.condition != 'A' && len(pair) == 2 && pair[0] == pair[1] {
			why = fmt.Sprintf("The round in %s does not count: both players had %g ms, where the handout gives latency to one.", r.where, r.latency)
		}
		if why == "" {
			sound = append(sound, r)
		}
		firstFlaw = cmp.Or(firstFlaw, why)
	}
	return sound, firstFlaw
}
