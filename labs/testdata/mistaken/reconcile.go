package reconcile

import (
	"os"

	"github.com/fruitninjas/fruitninjas/game"
)

var mistake = os.Getenv("MISTAKE")

type History struct{ inputs []game.Input }

func (h *History) Record(in game.Input) { h.inputs = append(h.inputs, in) }

func (h *History) Acknowledge(seq game.Seq) {
	for len(h.inputs) > 0 && (h.inputs[0].Seq <= seq || mistake == "reconcile/forgets-all") {
		h.inputs = h.inputs[1:]
	}
}

func (h *History) Replay(truth game.Sword, seq game.Seq) game.Sword {
	for _, in := range h.inputs {
		switch {
		case in.Seq < seq, in.Seq == seq && mistake != "reconcile/one-too-many":
		case mistake == "reconcile/own-rule":
			truth.Pos = truth.Pos.Add(in.Vec)
			truth.Stun = max(truth.Stun-1, 0)
		default:
			truth = truth.Move(in)
		}
	}
	if mistake == "reconcile/replays-once" {
		h.inputs = nil
	}
	return truth
}
