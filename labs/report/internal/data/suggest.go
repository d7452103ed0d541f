package data

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/sheet"
)

// personWords are found in the name of a column of participants.
var personWords = wordSet("participant subject subj user player person respondent worker tester pid uid id name nome")

// explain adds to the error for an unknown table what its columns are, and a
// command that may read it.
func explain(e *sheet.HeaderError, path string, q Request) error {
	text := fmt.Sprintf("%s: no column is named %s. Row %d has the columns: %s.", path, strings.Join(e.Missing, " or "), e.Header.Number, columnList(e.Header.Cells))
	participant, factors, metrics := guessRoles(e, q)
	command := "ninjas report " + shellWord(path)
	add := func(flag string, values ...string) {
		for _, value := range values {
			command += " --" + flag + " " + shellWord(value)
		}
	}
	add("participant", participant)
	add("factor", factors...)
	add("metric", metrics...)
	add("missing", q.Missing...)
	text += "\nSay which is which. This is a guess, so check it:\n  " + command
	if participant == byFile {
		text += "\n--participant file makes each file one participant: name all of the files."
	}
	return errors.New(text + "\nAdd --missing CODE for any code that means no value, such as -1. If each condition has a column of its own, name those with --metric, and add --wide NAME.")
}

// guessRoles takes a column with a few repeated values for a factor, and one with
// many numbers for a metric. It keeps what the user has said already.
func guessRoles(e *sheet.HeaderError, q Request) (participant string, factors, metrics []string) {
	const mostLevels, mostGuesses = 15, 2
	var saidFactors, saidMetrics []string
	participant, best := byFile, 0
	for i, title := range e.Header.Cells {
		key := sheet.Key(title)
		words := strings.Split(key, "_")
		values, _ := Split(e.Rows, func(row sheet.Row) string { return row.Cell(i) })
		values = slices.DeleteFunc(values, sheet.Missing)
		isNumber := !slices.ContainsFunc(values, func(v string) bool {
			_, err := new(sheet.Table).Number(v)
			return errors.Is(err, sheet.ErrNotNumber)
		})
		likeness := 0 // to the participants' column
		switch {
		case key == q.Participant:
			likeness = 3
		case !slices.ContainsFunc(words, func(w string) bool {
			return w != "no" && w != "number" && !personWords[w] && !personWords[strings.TrimSuffix(w, "id")]
		}):
			likeness = 1
			if len(values) < len(e.Rows) { // it does not just number the rows
				likeness = 2
			}
		}
		switch {
		case key == "" || len(values) == 0:
		case slices.Contains(q.Factors, key):
			saidFactors = append(saidFactors, title)
		case q.measures(key):
			saidMetrics = append(saidMetrics, title)
		case likeness > best:
			participant, best = title, likeness
		case likeness > 0 || namesRows(key) || bookkeeping[key] || len(values) == 1 || key == "time" && len(values) == len(e.Rows) && slices.IsSortedFunc(values, natural):
		case isNumber && isRating(key):
			metrics = slices.Insert(metrics, 0, title)
		case key == Condition || isLatency(key) && len(values) <= len(e.Rows)/2:
			factors = slices.Insert(factors, 0, title)
		case len(values) <= min(mostLevels, len(e.Rows)/2) && (len(metrics) == 0 || !isNumber):
			factors = append(factors, title)
		case isNumber:
			metrics = append(metrics, title)
		}
	}
	first := func(said, guessed []string) []string {
		if said != nil {
			return said
		} else if guessed == nil {
			return []string{"COLUMN"}
		}
		return guessed[:min(len(guessed), mostGuesses)]
	}
	return participant, first(saidFactors, factors), first(saidMetrics, metrics)
}

func columnList(header []string) string {
	var names []string
	for _, title := range header {
		if title != "" {
			names = append(names, fmt.Sprintf("%.60s", OneLine(title)))
		}
	}
	return strings.Join(names, ", ")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// shellWord keeps a user's text from being run by the shell that it is pasted into.
func shellWord(text string) string {
	text = OneLine(text)
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
