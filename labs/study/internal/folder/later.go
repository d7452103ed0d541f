package folder

import (
	"slices"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/record"
	"github.com/fruitninjas/fruitninjas/labs/study/internal/design"
	"github.com/fruitninjas/fruitninjas/logs"
)

// laterColumns returns the columns that the first release did not have. A folder
// that it began keeps its table: it gains the strokes with the first round that
// counted them, and a question that has one of these names keeps that name.
func (s *state) laterColumns() (columns logs.Table[*row]) {
	if len(s.rows) == 0 || slices.ContainsFunc(s.rows, func(r *row) bool { return r.Strokes != nil }) {
		columns = append(columns,
			strokeColumn("strokes", func(n strokes) string { return logs.Int(n.Made) }),
			strokeColumn("strokes_hit", func(n strokes) string { return logs.Int(n.Hit) }),
			strokeColumn("accuracy_pct", func(n strokes) string { return logs.Percent(n.Hit, n.Made) }))
	}
	if slices.ContainsFunc(s.design.Conditions, func(c *design.Condition) bool { return c.Setup.Rules.Mode == game.Survival }) {
		columns = append(columns, record.RunColumns(func(r *row) game.Run { return r.Survival })...)
	}
	return slices.DeleteFunc(columns, func(c logs.Column[*row]) bool {
		return slices.ContainsFunc(s.design.After, func(q design.Question) bool { return q.ID == c.Name })
	})
}

func strokeColumn(name string, cell func(strokes) string) logs.Column[*row] {
	return logs.Column[*row]{Name: name, Value: func(r *row) string {
		if r.Strokes == nil {
			return ""
		}
		return cell(*r.Strokes)
	}}
}
