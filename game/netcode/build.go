package netcode

// The three build tags take a feature out of the binary, as #ifdef would. Each
// selects one of a pair of files here, and the rest of the game reaches the
// feature only through that pair.

// A Feature is something that a build tag can take out.
type Feature struct {
	Name  string
	Tag   string
	Built bool
}

const (
	swordTag = "no_sword_prediction"
	fruitTag = "no_fruit_prediction"
)

// Features lists the features, and whether each is in this build.
func Features() []Feature {
	return []Feature{
		{"ping display", "no_ping_display", builtPingDisplay},
		{"sword prediction", swordTag, builtSword},
		{"fruit prediction", fruitTag, builtFruit},
	}
}

// Built returns the techniques that are in this build.
func Built() Set {
	s := all
	if !builtSword {
		s &^= Sword | needSword | Fair
	}
	if !builtFruit {
		s &^= Fruit
	}
	return s
}

func tagWithout(t Set) string {
	if t == Fruit {
		return fruitTag
	}
	return swordTag
}
