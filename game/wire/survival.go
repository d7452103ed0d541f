package wire

import "github.com/fruitninjas/fruitninjas/game"

// Run says how one player is doing in survival. It is sent when that changes,
// and before Over, which has no room for it.
type Run struct {
	Seat game.Seat
	game.Run
	Combo  int // how many fruit the latest stroke to slice any has sliced
	Powers game.Powers
}

func (*Run) kind() Kind { return KindRun }
func (m *Run) fields(c *coder) {
	c.seat(&m.Seat)
	unsigned(c, &m.Lives, game.Lives)
	unsigned(c, &m.LostToMisses, game.Lives)
	unsigned(c, &m.LostToBombs, game.Lives)
	c.flag(&m.Late)
	unsigned(c, &m.Survived, maxTick)
	unsigned(c, &m.Combos, maxCount)
	unsigned(c, &m.BestCombo, maxCount)
	unsigned(c, &m.ComboPoints, maxCount)
	unsigned(c, &m.DoublePoints, maxCount)
	unsigned(c, &m.Combo, maxCount)
	for p := range m.Powers {
		unsigned(c, &m.Powers[p], maxTick)
	}
}
