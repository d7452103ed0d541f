package wire

import "github.com/fruitninjas/fruitninjas/game"

// Breakdown tells a player where their score came from. It is sent just before Over.
type Breakdown struct {
	Slices, Bonuses           game.Points // earned; a bonus is kudos, a combo or a double
	Misses, Bombs, Scribbling game.Points // lost, and so not above 0
	Forgiven                  game.Points // of those losses, because a score stops at 0
	Refunded                  game.Points // for misses while the connection was down

	Strokes, StrokesHit int // how many were made, and how many of them sliced fruit
	BestCombo           int // the most fruit in one stroke
}

func (*Breakdown) kind() Kind { return KindBreakdown }
func (m *Breakdown) fields(c *coder) {
	const limit = 1 << 27 // so that their sum cannot overflow
	for _, part := range [...]*game.Points{&m.Slices, &m.Bonuses, &m.Misses, &m.Bombs, &m.Scribbling, &m.Forgiven, &m.Refunded} {
		signed(c, part, limit)
	}
	unsigned(c, &m.Strokes, maxCount)
	unsigned(c, &m.StrokesHit, maxCount)
	unsigned(c, &m.BestCombo, maxCount)
}

// Total returns the sum of the parts, which is the score.
func (m *Breakdown) Total() game.Points {
	return m.Slices + m.Bonuses + m.Misses + m.Bombs + m.Scribbling + m.Forgiven + m.Refunded
}
