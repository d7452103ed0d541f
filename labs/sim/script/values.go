package script

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// nobody is who slices a fruit that is missed.
const nobody = "nobody"

// parseTick reads a number of ticks, or a time with its unit.
func parseTick(text string) (engine.Tick, error) {
	size, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	if _, err := strconv.ParseFloat(size, 64); err == nil {
		size += "t"
	}
	d, err := game.ParseDelay(size)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a tick: write a number of ticks, or a time such as 1.5s", text)
	}
	tick := engine.TicksNear(d)
	if negative {
		tick = -tick
	}
	if last := maxLength + game.Overtime; tick < outset || tick > last {
		return 0, fmt.Errorf("tick %d is out of range: use %d, where the countdown starts, to %d", tick, outset, last)
	}
	return tick, nil
}

func (r *reader) tick(t *tomlfile.Table, key string, fallback engine.Tick) engine.Tick {
	tick := tomlfile.Value(t, key, fallback, parseTick)
	if t.Has(key) {
		r.last = max(r.last, tick)
	}
	return tick
}

// A stretch is the ticks from first to last, with both.
type stretch struct{ first, last engine.Tick }

func (s stretch) has(tick engine.Tick) bool { return s.first <= tick && tick <= s.last }

func (s stretch) String() string {
	if s.last == never {
		return "in the match"
	}
	return fmt.Sprintf("from tick %d to %d", s.first, s.last)
}

// stretch reads ticks = [first, last], which is the whole match if not given.
func (r *reader) stretch(t *tomlfile.Table) stretch {
	ends := tomlfile.Values(t, "ticks", parseTick)
	if len(ends) == 2 && ends[0] <= ends[1] {
		r.last = max(r.last, ends[1])
		return stretch{ends[0], ends[1]}
	}
	if t.Has("ticks") {
		t.Fail("ticks", "write the first and the last, like [0, 30]")
	}
	return stretch{outset, never}
}

// bounds are the numbers from low to high, with both.
type bounds struct{ low, high float64 }

func (b bounds) has(n float64) bool { return b.low <= n && n <= b.high }

func (b bounds) String() string {
	if b.low == b.high {
		return fmt.Sprintf("%.10g", b.low)
	}
	return fmt.Sprintf("%.10g to %.10g", b.low, b.high)
}

// readBounds reads a number or [low, high], and returns nil if it is not given.
func readBounds(t *tomlfile.Table, key string, parse func(string) (float64, error)) *bounds {
	ends := tomlfile.Values(t, key, parse)
	if n := len(ends); (n == 1 || n == 2) && slices.IsSorted(ends) {
		return &bounds{ends[0], ends[n-1]}
	}
	if t.Has(key) {
		t.Fail(key, "write one value, or the least and the most, like [3, 5]")
	}
	return nil
}

var parseAmount = tomlfile.Number(0, 1e9)

func parseMillis(text string) (float64, error) {
	d, err := game.ParseDelay(text)
	return game.Millis(d).Float(), err
}

// vec reads [x, y], in cells.
func vec(t *tomlfile.Table, key string, low, high float64) engine.Vec {
	xy := tomlfile.Values(t, key, tomlfile.Number(low, high))
	if len(xy) == 2 {
		fixed := func(cells float64) engine.Fixed { return engine.Fixed(math.Round(cells * float64(engine.Cell))) }
		return engine.Vec{X: fixed(xy[0]), Y: fixed(xy[1])}
	}
	if t.Has(key) {
		t.Fail(key, "write two numbers, like [40, 12]")
	}
	return engine.Vec{}
}

// place reads a point on the field.
func place(t *tomlfile.Table, key string) engine.Vec {
	p := vec(t, key, 0, game.FieldWidth)
	if p != game.Field().Clamp(p) {
		t.Fail(key, "%v is off the field, which is %d by %d", p, game.FieldWidth, game.FieldHeight)
	}
	return p
}

func (s *Script) names() []string {
	var names []string
	for _, p := range s.players {
		names = append(names, p.name)
	}
	return names
}

// seat reads a player's name, and returns Nobody if there is none.
func (r *reader) seat(t *tomlfile.Table, key string) game.Seat {
	return game.Seat(tomlfile.Value(t, key, int(game.Nobody), func(name string) (int, error) {
		return tomlfile.OneOf(r.names()...)(game.CleanName(name))
	}))
}

// whose reads the key player, which only a script with one player may leave out.
func (r *reader) whose(t *tomlfile.Table) game.Seat {
	const key = "player"
	if len(r.players) == 1 && !t.Has(key) {
		return 0
	}
	t.Require(key)
	return r.seat(t, key)
}

// fruitID reads a fruit's number, and returns 0 if there is none.
func (r *reader) fruitID(t *tomlfile.Table, key string) game.FruitID {
	id := t.Int(key, 0, 1, math.MaxUint16)
	if n := len(r.Setup.Placed); n > 0 && id > n {
		t.Fail(key, "there is no fruit %d: the script places %d", id, n)
	}
	return game.FruitID(id)
}

func delayTicks(t *tomlfile.Table) netmgr.Ticks {
	return netmgr.Ticks(t.Int("delay_ticks", int(keepDelay), 0, maxDelay))
}

// given counts the keys that t has.
func given(t *tomlfile.Table, keys ...string) int {
	n := 0
	for _, key := range keys {
		if t.Has(key) {
			n++
		}
	}
	return n
}
