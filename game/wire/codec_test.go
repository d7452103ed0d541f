package wire

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// randomise fills every field below v by reflection, so that a field which its
// message forgets to code cannot go unnoticed. Numbers are of any magnitude.
func randomise(v reflect.Value, chance *rand.Rand) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				randomise(v.Field(i), chance)
			}
		}
	case reflect.Slice:
		n := chance.IntN(4)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			randomise(v.Index(i), chance)
		}
	case reflect.Array:
		for i := range v.Len() {
			randomise(v.Index(i), chance)
		}
	case reflect.String:
		v.SetString([]string{"", "Kai", "忍者", "Zoë, \"Z\""}[chance.IntN(4)])
	case reflect.Float64:
		v.SetFloat(chance.Float64())
	case reflect.Bool:
		v.SetBool(chance.IntN(2) == 0)
	case reflect.Uint8:
		v.SetUint(chance.Uint64N(1 << chance.IntN(4)))
	case reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(chance.Uint64() >> (63 - chance.IntN(v.Type().Bits())))
	default:
		n := chance.Int64N(1 << chance.IntN(v.Type().Bits()/2+4))
		if chance.IntN(16) == 0 {
			n = -n
		}
		v.SetInt(n)
	}
}

// random returns a message that may or may not be in range. The fields that are
// packed into a few bits are made to fit, which is their sender's job.
func random(kind Kind, chance *rand.Rand) Message {
	m := kinds[kind].new()
	randomise(reflect.ValueOf(m).Elem(), chance)
	place := func() engine.Vec {
		return game.OnField(engine.Vec{X: engine.Fixed(chance.Int32N(400_000)), Y: engine.Fixed(chance.Int32N(120_000))})
	}
	switch m := m.(type) {
	case *Hello:
		m.Version = Version
	case *Rejoin:
		m.Hello.Version = Version
	case *Resume:
		m.Sword.Pos = place()
		for seat, n := range m.SharedSlices {
			m.SharedSlices[seat] = n & 0xffff
		}
	case *Run:
		m.Lives, m.LostToMisses, m.LostToBombs, m.Place = m.Lives&3, m.LostToMisses&3, m.LostToBombs&3, 0
	case *Over:
		for i := range m.Result.Players {
			m.Result.Players[i].Survival = game.Run{} // Run carries it
		}
	case *Tune:
		m.Link = Tunable(m.Link, netmgr.Link{})
	case *Tuned:
		m.Link = Tunable(m.Link, netmgr.Link{})
	case *Request:
		m.Options.Rules.Mode, m.Options.Tune.Link = game.Duel, Tunable(m.Options.Tune.Link, netmgr.Link{})
	case *Reply:
		m.Usual.Rules.Mode, m.Usual.Tune.Link = game.Duel, Tunable(m.Usual.Tune.Link, netmgr.Link{})
	case *Listing:
		m.Rules.Mode, m.Tune.Link, m.Roster.Seats, m.Watchers = game.Duel, Tunable(m.Tune.Link, netmgr.Link{}), 8, m.Watchers&0xff
		for seat, latency := range m.Latencies {
			m.Latencies[seat] = latency & 0xffffff
		}
	case *Summons:
		m.Transport = netmgr.TCP // UDP is an extension, with a test of its own
	case *Sample:
		m.Vec = place()
		if m.Steer {
			m.Vec = m.Vec.Sub(game.Field().Centre())
		}
		if m.Sheathe {
			m.Steer, m.Vec = true, engine.Vec{}
		}
	case *Snapshot:
		for i := range m.Swords {
			m.Swords[i].Pos = place()
		}
	case *Echo:
		m.Sword.Pos = place()
	case *Knock:
		m.Sword.Pos = place()
	}
	return m
}

func show(m Message) string { return fmt.Sprintf("%+v", m) }

func TestEveryKindComesBackTheSameOrIsRefused(t *testing.T) {
	var codec Codec // one, so that a field left over from an earlier message would show
	for _, kind := range Kinds() {
		chance := rand.New(rand.NewPCG(1, uint64(kind)))
		for tries, passed := 0, 0; passed < 100; tries++ {
			if tries == 100_000 {
				t.Fatalf("only %d %v messages were accepted", passed, kind)
			}
			m := random(kind, chance)
			want, payload := show(m), slices.Clone(codec.Encode(m))
			got, err := codec.Decode(payload)
			if err != nil {
				continue
			}
			passed++
			if KindOf(got) != kind || show(got) != want || show(m) != want {
				t.Fatalf("%v: sent %s, got %s", kind, want, show(got))
			}
			for size := range payload {
				if _, err := codec.Decode(payload[:size]); err == nil {
					t.Fatalf("%v: %d bytes of %x were accepted", kind, size, payload)
				}
			}
			if _, err := codec.Decode(append(payload, 0)); err == nil {
				t.Fatalf("%v: a byte too many was accepted", kind)
			}
		}
	}
}

// If these change, so must Version; and Hello's opening and Bye must never change.
func TestTheBytesOfVersion1(t *testing.T) {
	for want, m := range map[string]Message{
		"01066e696e6a617301034b616900030001": &Hello{Version: 1, Name: "Kai", Has: 3, Watch: true},
		"020466756c6c":                       &Bye{Reason: "full"},
		"13ac02b301500c00":                   &Sample{game.Input{Seq: 300, Vec: engine.V(40, 12)}, -90},
	} {
		if got := hex.EncodeToString(new(Codec).Encode(m)); got != want {
			t.Errorf("%s is %s, not %s", show(m), got, want)
		}
	}
}

func TestAHelloOfAnotherVersionGivesThatVersion(t *testing.T) {
	got, err := new(Codec).Decode([]byte("\x01\x06ninjas\x63whatever comes next"))
	if err != nil || *got.(*Hello) != (Hello{Version: 99}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestGarbageIsRefusedWithTheCause(t *testing.T) {
	var codec Codec
	encode := func(m Message) string { return string(codec.Encode(m)) }
	for payload, want := range map[string]string{
		"":                                          "not a Fruit Ninjas message",
		"GET / HTTP/1.1":                            "not a Fruit Ninjas message",
		"\x01\x06pirate\x01":                        "not from Fruit Ninjas",
		"\x02\x09abc":                               "cut short",
		"\x13\x01\x01\xff\xff\xf0":                  "out of range", // a sword off the field
		encode(&Sliced{Seat: game.Nobody}):          "out of range",
		encode(&Start{}):                            "out of range",
		encode(&Score{Points: -1}):                  "out of range",
		encode(&Snapshot{Tick: -maxTick - 1}):       "out of range",
		encode(&Spawn{game.Fruit{Kind: 6}}):         "out of range",
		encode(&Roster{Members: make([]Member, 9)}): "out of range",
	} {
		if _, err := codec.Decode([]byte(payload)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", payload, err, want)
		}
	}
}

func TestTheFrequentMessagesAllocateNothing(t *testing.T) {
	var codec Codec
	for _, m := range []Message{&Sample{}, &Snapshot{Swords: make([]SwordAt, 8)}, &Echo{}, &Ping{}, &Probe{}, &Score{}} {
		if n := testing.AllocsPerRun(20, func() { _, _ = codec.Decode(codec.Encode(m)) }); n > 0 {
			t.Errorf("%v: %v allocations", KindOf(m), n)
		}
	}
}

// texts returns every string below v.
func texts(v reflect.Value) (all string) {
	switch v.Kind() {
	case reflect.String:
		return v.String()
	case reflect.Struct:
		for i := range v.NumField() {
			all += texts(v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			all += texts(v.Index(i))
		}
	}
	return all
}

func drivesTerminal(r rune) bool {
	return r != '\n' && unicode.IsControl(r) || strings.ContainsRune("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", r)
}

// What is accepted is safe to print, and can be passed on unchanged.
func FuzzDecode(f *testing.F) {
	chance := rand.New(rand.NewPCG(1, 0))
	for _, kind := range slices.Repeat(Kinds(), 3) {
		f.Add(new(Codec).Encode(random(kind, chance)))
	}
	f.Add(new(Codec).Encode(&Hello{Version: Version, Name: "\x1b[2J\u202e\xff\n"}))
	f.Add(new(Codec).Encode(&Bye{Reason: "\x1b]0;title\a\u009b"}))
	f.Add(new(Codec).Encode(&Answer{Text: "\u0604\u200c\u00a0\x1b[2J\u202e\u2066\u009b"}))
	f.Fuzz(func(t *testing.T, payload []byte) {
		var first, second Codec
		m, err := first.Decode(payload)
		if hello, ok := m.(*Hello); err != nil || ok && hello.Version != Version {
			return
		}
		text := texts(reflect.ValueOf(m).Elem())
		unsafe := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
		if _, ok := m.(*Answer); ok {
			unsafe = drivesTerminal // an answer keeps the joiners and special spaces that it was spelled with
		}
		if strings.ContainsFunc(text, unsafe) {
			t.Fatalf("%q is not plain text", text)
		}
		again, err := second.Decode(first.Encode(m))
		if err != nil || show(again) != show(m) || !bytes.Equal(first.Encode(m), second.Encode(again)) {
			t.Fatalf("%s became %s, %v", show(m), show(again), err)
		}
	})
}
