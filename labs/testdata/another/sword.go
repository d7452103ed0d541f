// Package sword here keeps the server's last word, and every input since.
package sword

import "github.com/fruitninjas/fruitninjas/game"

type Predictor struct {
	told  game.Sword
	since []game.Input
}

func (p *Predictor) Step(in game.Input, send func(game.Input)) {
	send(in)
	p.since = append(p.since, in)
}

func (p *Predictor) Correct(truth game.Sword) { *p = Predictor{told: truth} }

func (p *Predictor) Sword(pending game.Input) game.Sword {
	for _, in := range p.since {
		p.told = p.told.Move(in)
	}
	p.since = p.since[:0]
	return p.told.Move(pending)
}

func Audience(news game.News, owner game.Seat, players game.Seats) (to game.Seats) {
	for seat := range players.All() {
		if seat != owner || news == game.Kudos || news == game.Bombed {
			to = to.With(seat)
		}
	}
	return to
}
