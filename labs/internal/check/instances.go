package check

import (
	"fmt"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// ownState expects a T to give the same answers whether or not another is in use.
// Each function makes the nth call of its own sequence, on the T with that name.
func ownState[T any, A comparable](kind string, first, second func(c *direct.Calls, t *T, name string, n int) A) func(*direct.Calls) {
	return func(c *direct.Calls) {
		undisturbed(c, kind, first, second)
		undisturbed(c, kind, second, first) // a shared maximum, say, spoils only the smaller of the two
	}
}

func undisturbed[T any, A comparable](c *direct.Calls, kind string, judged, other func(*direct.Calls, *T, string, int) A) {
	var (
		alone, a, b T
		answers     [100]A
	)
	for n := range answers {
		answers[n] = judged(c, &alone, "alone", n)
	}
	for n, want := range answers {
		other(c, &b, "b", n)
		direct.Equal(c, judged(c, &a, "a", n), want, fmt.Sprintf("Another new %s gave that for the same calls, when it was the only one in use. "+
			"So the answer depends on something outside the %[1]s, such as a package-level variable.", kind))
	}
}
