package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/setting"
)

const (
	// variedPrefix starts the name of a column that holds a sweep's flag, as typed.
	variedPrefix = "varied_"
	// virtualStart is when ninjas sim says that each of its matches began.
	virtualStart = "2000-01-01T00:00:00.000Z"
)

// Swept reports whether the column holds a flag that a sweep varied.
func (c *Column) Swept() bool { return c.Role == Setting && strings.HasPrefix(c.Key, variedPrefix) }

// findUnit decides what n counts. A bot is the same in every match, so in a
// simulation it is the matches that are the sample. Those with one seed have the
// same fruit, and are paired as one person's rounds are.
func (s *Set) findUnit(records []record) {
	sweep := slices.ContainsFunc(s.Columns, (*Column).Swept)
	s.Unit, s.matchOf = s.Column(Participant), make([]string, s.Rows)
	s.Simulated = !slices.ContainsFunc(records, func(r record) bool {
		return !r.matches || !r.ours() || !sweep && r.cell(StartedAt) != virtualStart
	})
	if s.Simulated {
		s.Unit = &Column{Key: "match", texts: make([]string, s.Rows)}
	}
	for row, r := range records {
		if match := cmp.Or(r.cell("match"), r.cell("session")+r.cell(Round)); r.ours() && match != "" {
			s.matchOf[row] = fmt.Sprint(r.position, "/", r.cell("session"), "/", match)
		}
		if !s.Simulated {
			continue
		}
		unit := OneLine(r.cell("match")) // a script's name, if any, and the seed
		if sweep || unit == "" {
			unit = "seed-" + OneLine(r.cell("seed"))
		}
		if s.request.Separate {
			unit = fmt.Sprintf("%s (input %d)", unit, r.position)
		}
		s.Unit.texts[row] = unit
	}
}

// Opponents reports whether rows in different parts were played in the same match.
func (s *Set) Opponents(parts [][]int) bool {
	home := map[string]int{}
	for i, rows := range parts {
		for _, row := range rows {
			match := s.matchOf[row]
			if earlier, ok := home[match]; ok && earlier != i && match != "" {
				return true
			}
			home[match] = i
		}
	}
	return false
}

// sweep makes a factor of each varied flag, and a condition of each combination.
// If the seats have different settings, it returns each row's side.
func (s *Set) sweep(sources []*source, records []record) (*Column, error) {
	seats, bySeat := Split(s.AllRows(), func(row int) string { return records[row].cell("seat") })
	slices.SortFunc(seats, natural)
	moved := map[string]bool{} // the seats whose own link is varied
	var factors []*Factor
	for _, column := range s.Columns {
		if !column.Swept() {
			continue
		}
		for _, source := range sources {
			if source.table.Column(column.Key) < 0 {
				return nil, fmt.Errorf("%s does not vary --%s, as another input does; report on them one at a time", source.path, flagOf(column))
			}
		}
		factors = append(factors, s.variedFactor(column, seats, bySeat, moved))
	}
	for place, key := range s.request.Factors {
		i := slices.IndexFunc(factors, func(f *Factor) bool {
			return key == f.Key || key == f.column.Key || key == linkSetting(f.column).Column
		})
		if i < place {
			return nil, fmt.Errorf("--factor %.60s: a sweep's factors are the flags that it varied, and each is named once", key)
		}
		factors[place], factors[i] = factors[i], factors[place]
	}
	for _, f := range factors {
		s.addFactor(f)
	}
	if len(s.Factors) == 0 {
		return nil, nil
	}

	// Seats that were treated alike throughout are one side.
	treatments, alike := Split(seats, func(seat string) string {
		all, _ := Split(bySeat[seat], func(row int) string { return s.cellName(row) + "\x00" + records[row].cell(Condition) })
		slices.Sort(all)
		return strings.Join(all, "\x00")
	})
	s.nameByFactors()
	if len(treatments) == 1 {
		s.Sides = []string{""}
		return &Column{}, nil
	}
	sides := &Column{texts: make([]string, s.Rows)}
	var still []string
	for _, treatment := range treatments {
		var rows []int
		for _, seat := range alike[treatment] {
			rows = append(rows, bySeat[seat]...)
		}
		side := strings.Join(s.Column(Participant).Values(rows), " and ")
		if latency := s.Column(Latency).Common(rows); latency != "" && s.Column(Latency).Varies {
			side += " at " + latency + " ms"
		}
		for _, row := range rows {
			sides.texts[row] = side
		}
		if moved[alike[treatment][0]] || len(moved) == 0 && strings.Contains(side, " at ") && !strings.HasSuffix(side, " at 0 ms") {
			s.Sides = append(s.Sides, side)
		} else {
			still = append(still, side)
		}
	}
	s.Sides = append(s.Sides, still...)
	return sides, nil
}

func flagOf(varied *Column) string {
	return strings.ReplaceAll(strings.TrimPrefix(varied.Key, variedPrefix), "_", "-")
}

// linkSetting returns the setting behind a varied column, which is zero unless it is the link's.
func linkSetting(varied *Column) (found setting.Setting[server.Treatment]) {
	for _, link := range setting.Link() {
		if link.Name == flagOf(varied) {
			found = link
		}
	}
	return found
}

// unitless gives the unit of each flag, outside the link, that takes a bare number.
var unitless = map[string]string{
	"speed": "%", "opponent_latency": "ms", "delay_base": "ms", "delay_target": "ms", "delay_rise": "ms/s", "delay_fall": "ms/s",
}

// variedFactor reads a link's values from the seats' own column, so that 0,100 and
// 0,0.25s lie on one axis. Where seats change in different ways, there is no such axis.
func (s *Set) variedFactor(column *Column, seats []string, bySeat map[string][]int, moved map[string]bool) *Factor {
	key := strings.TrimPrefix(column.Key, variedPrefix)
	column.Title = titleOf(key)
	f := &Factor{Key: key, Title: column.Title, column: column}
	texts, _ := Split(s.AllRows(), column.Text)
	for _, text := range texts {
		f.Levels = append(f.Levels, Level{Name: text, Text: text})
	}
	own := s.Column(linkSetting(column).Column)
	if own == nil || own.numbers == nil {
		values, unit := quantities(texts)
		f.setValues(values, cmp.Or(unit, unitless[key]))
		return f
	}
	var axis []float64
	var movers []string
	agree := true
	for _, seat := range seats {
		_, rows := Split(bySeat[seat], column.Text)
		var values []float64
		for _, text := range texts {
			if len(rows[text]) > 0 {
				value, _ := own.Number(rows[text][0])
				values = append(values, value)
			}
		}
		agree = agree && len(values) == len(texts)
		if slices.Min(values) < slices.Max(values) {
			agree = agree && (axis == nil || slices.Equal(axis, values))
			axis, movers, moved[seat] = values, append(movers, s.Column(Participant).Text(bySeat[seat][0])), true
		}
	}
	if !agree || len(slices.Compact(slices.Sorted(slices.Values(axis)))) < len(texts) {
		axis = nil
	}
	subject, unit := splitUnit(own.Title)
	f.setValues(axis, unit)
	if axis != nil && len(movers) < len(seats) {
		f.Title = fmt.Sprintf("%s of %s (%s)", subject, strings.Join(movers, " and "), unit)
		for i := range f.Levels { // the list as typed, since it is not every seat's value
			f.Levels[i].Name = flagOf(column) + " " + f.Levels[i].Text
		}
	}
	return f
}
