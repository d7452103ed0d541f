//go:build !no_fruit_prediction

package netcode

import "github.com/fruitninjas/fruitninjas/game/netcode/fruit"

const builtFruit = true

// FruitPredictor is [fruit.Predictor].
type FruitPredictor = fruit.Predictor
