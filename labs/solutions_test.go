package labs_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/starter"
)

// A mistake is one of the switches in testdata/mistaken. The named check must
// fail with a diagnosis that says this.
type mistake struct{ name, check, says string }

var mistakes = []mistake{
	{"latency/shared", "own-state", "package-level variable"},
	{"latency/shared", "waits", "nobody set a delay on that queue"},
	{"latency/reordered", "mixed", "should give"},
	{"latency/reordered", "order", "reordered"},
	{"latency/one-a-tick", "waits", "further and further behind"},
	{"latency/one-a-call", "mixed", "should give all that may go"},
	{"latency/one-a-call", "together", "did not all come out together"},
	{"latency/moving-deadline", "deadlines", "took only"},
	{"latency/strict", "due", "should give all that may go"},
	{"latency/strict", "waits", `Before that, the check "due" failed`},
	{"latency/whole-ms", "due", "only what is due"},
	{"latency/not-negative", "due", "was sent at -1h"},
	{"latency/drops", "mixed", "should give"},
	{"latency/shrinks", "mixed", "should give"},
	{"latency/batches", "mixed", "should give all that may go"},
	{"latency/ignores-out", "out", "in out already has been dropped"},
	{"latency/own-slice", "out", "a slice that it had handed over"},
	{"latency/never-forgets", "memory", "more memory in use"},

	{"ping/ticks", "display", "as a whole number"},
	{"ping/ticks", "measures", "but the display reads"},
	{"ping/nanoseconds", "display", "That number is the nanoseconds"},
	{"ping/seconds", "display", `s" in red, but should give a text with`},
	{"ping/colours-another-number", "display", `"Ping 100 ms" in green`},
	{"ping/unknown-is-green", "display", "no digits, in grey"},
	{"ping/made-up", "first", "no pong has come yet"},
	{"ping/made-up", "unknown", "must show no number"},
	{"ping/smooths-from-zero", "first", "lower than the first pong"},
	{"ping/last-sent-time", "any-link", "the time since the latest ping left"},
	{"ping/zero-is-unknown", "any-link", "gave 0s, false"},
	{"ping/32-bits", "any-link", "late1.RoundTrip()"},
	{"ping/shared", "own-state", "package-level variable"},
	{"ping/four-digits", "hours", "RoundTrip(), at tick 100"},
	{"ping/four-digits", "long", "was right until tick"},
	{"ping/never-forgets", "hours", "more memory in use"},
	{"ping/green-at-100", "colours", `"Ping 100 ms" in green`},
	{"ping/red-at-300", "display", `"Ping 300 ms" in red`},
	{"ping/echo-to-all", "answer", "sent to everyone"},
	{"ping/echo-to-first", "answer", "gave [send(0,"},
	{"ping/echo-to-first", "echo", "pongs"},
	{"ping/half", "first", "how long the only pong so far took"},
	{"ping/every-tick", "interval", "should give none"},
	{"ping/every-tick", "sends", "and not 20"},
	{"ping/smooths-slowly", "catches-up", "over ten seconds ago"},
	{"ping/ignores-spikes", "catches-up", "over ten seconds ago"},
	{"ping/lifetime-mean", "catches-up", "over ten seconds ago"},
	{"ping/lifetime-mean", "follows", "Over ten seconds after"},

	{"sword/echoed", "audience", "has made that move already"},
	{"sword/echoed", "no-echo", "echoed to its owner"},
	{"sword/two-players", "audience", "where nobody is playing"},
	{"sword/two-players", "others", "never saw it"},
	{"sword/no-kudos", "audience", "Audience(Kudos"},
	{"sword/no-kudos", "kudos", "never told"},
	{"sword/private-bomb", "audience", "Audience(Bombed"},
	{"sword/never-sent", "sent", "never sent"},
	{"sword/silent-when-stunned", "unchanged", "gave nothing to send"},
	{"sword/no-pending", "pending", "where the server would have it"},
	{"sword/no-pending", "at-once", "about where the hand was"},
	{"sword/keeps-pending", "pending", "applied twice"},
	{"sword/keeps-pending", "keys", "One press of a key"},
	{"sword/no-clamp", "steps", "keeps a sword on the field"},
	{"sword/deaf", "corrects", "as if that Correct had not been called"},
	{"sword/deaf", "bomb", "stunned at"},
	{"sword/place-only", "corrects", "should give a Stun of"},
	{"sword/shared", "own-state", "package-level variable"},
	{"sword/never-forgets", "long", "more memory in use"},

	{"fruit/half", "lead", "ticks ahead"},
	{"fruit/half", "round-trip", "but the fruit is placed"},
	{"fruit/milliseconds", "lead", "the round trip is"},
	{"fruit/never-stored", "lead", "which is 0 ticks ahead"},
	{"fruit/capped", "lead", "which is 15 ticks ahead"},
	{"fruit/one-more", "lead", "ticks ahead"},
	{"fruit/fixed", "each-link", "both draw the fruit 12 ticks ahead"},
	{"fruit/stored-once", "latest", "ticks ahead"},
	{"fruit/stored-once", "follows", "is still"},
	{"fruit/adds-up", "latest", "ticks ahead"},
	{"fruit/not-bombs", "kinds", "Position(a bomb"},
	{"fruit/x-only", "kinds", "Position(a watermelon"},
	{"fruit/straight", "kinds", "not on its path"},
	{"fruit/straight", "arcs", "where it will never be"},
	{"fruit/everything", "swords", "where it was seen"},
	{"fruit/everything", "only-fruit", "but draws it at"},
	{"fruit/moves-object", "no-change", "a changed object"},
	{"fruit/shared", "own-state", "package-level variable"},
	{"fruit/never-forgets", "long", "more memory in use"},

	{"interpolate/package-level", "own-state", "package-level variable"},
	{"interpolate/x-only", "line", "X is right, but Y is not"},
	{"interpolate/no-blend", "line", "but should give"},
	{"interpolate/no-blend", "blends", "exactly where a snapshot had it"},
	{"interpolate/no-delay", "line", "but should give"},
	{"interpolate/no-delay", "delay", "and not 100"},
	{"interpolate/short-delay", "line", "but should give"},
	{"interpolate/extrapolates", "ends", "after the last position"},
	{"interpolate/extrapolates", "holds", "beyond that"},
	{"interpolate/latest-at-first", "ends", "before the first position"},
	{"interpolate/even-spacing", "uneven", "but should give"},
	{"interpolate/even-spacing", "gaps", "his sword's step"},
	{"interpolate/keeps-four", "uneven", "but should give"},
	{"interpolate/keeps-six", "uneven", "but should give"},
	{"interpolate/never-forgets", "forgets", "more memory"},

	{"reconcile/package-level", "own-state", "package-level variable"},
	{"reconcile/one-too-many", "in-order", "one input too many"},
	{"reconcile/one-too-many", "exact", "came to rest"},
	{"reconcile/one-too-few", "in-order", "one input too few"},
	{"reconcile/forgets-all", "in-order", "came back as it was given"},
	{"reconcile/own-rule", "any-input", "but should give"},
	{"reconcile/keys-only", "any-input", "but should give"},
	{"reconcile/skips-rests", "any-input", "but should give"},
	{"reconcile/replays-once", "overlap", "but should give"},
	{"reconcile/replays-once", "twice", "came to rest"},
	{"reconcile/skips-repeats", "any-input", "but should give"},
	{"reconcile/ignores-sheathe", "any-input", "but should give"},
	{"reconcile/sixteen-bits", "forgets", "more memory"},
	{"reconcile/capped", "backlog", "but should give"},
	{"reconcile/never-forgets", "forgets", "more memory"},

	{"rewind/package-level", "own-state", "package-level variable"},
	{"rewind/trusting", "grace", "Grace has passed"},
	{"rewind/trusting", "cheat", "the estimate is used"},
	{"rewind/estimate", "on-time", "so it stands"},
	{"rewind/estimate", "claim", "so it stands"},
	{"rewind/strict", "on-time", "so it stands"},
	{"rewind/lenient", "grace", "Grace has passed"},
	{"rewind/no-grace", "grace", "Grace has not passed"},
	{"rewind/zero-is-unset", "grace", "began on tick 0"},
	{"rewind/counts-samples", "bunches", "on this one tick"},
	{"rewind/unforgiving", "forgives", "Grace has not passed"},
	{"rewind/no-limit", "bounds", "more than limit ticks"},
	{"rewind/no-limit", "limit", "brought up to the limit"},
	{"rewind/future", "bounds", "never after now"},
	{"rewind/future", "future", "counts as now"},
	{"rewind/backwards", "bounds", "before an earlier answer"},
	{"rewind/backwards", "sudden", "before an earlier answer"},
	{"rewind/from-zero", "on-time", "gave 0, but should give -"},
	{"rewind/from-zero", "countdown", "negative in the countdown"},
	{"rewind/future-keeps-run", "rule-order", "has been late"},
	{"rewind/silence-forgives", "rule-order", "has been late"},
	{"rewind/limit-first", "rule-order", "Grace has passed"},

	{"time-delay/package-level", "own-state", "package-level variable"},
	{"time-delay/half", "slowest", "That makes a round trip of"},
	{"time-delay/half", "evens", "added delay of"},
	{"time-delay/two-players", "slowest", "That makes a round trip of"},
	{"time-delay/overwrites", "slowest", "changed the values in roundTrips"},
	{"time-delay/no-limit", "capped", "beyond the limit"},
	{"time-delay/no-limit", "limit", "and not 100ms"},
	{"time-delay/negative", "capped", "cannot be negative"},
	{"time-delay/late", "reaches", "A contest is on"},
	{"time-delay/late", "in-time", "not the target"},
	{"time-delay/short-horizon", "reaches", "A contest is on"},
	{"time-delay/always", "calm", "not the base"},
	{"time-delay/early", "rests", "The climb from Base"},
	{"time-delay/slow-fall", "rests", "The climb from Base"},
	{"time-delay/jumps", "gentle", "in one tick"},
	{"time-delay/snaps", "rates", "Rise allows"},
	{"time-delay/one-rate", "rates", "Fall allows"},

	{"dejitter/package-level", "own-state", "package-level variable"},
	{"dejitter/same-hold", "even", "leaves the jitter as it was"},
	{"dejitter/average", "even", "The transits vary by"},
	{"dejitter/average", "steady", "were handed over after"},
	{"dejitter/short-window", "even", "The transits vary by"},
	{"dejitter/low-cap", "even", "The transits vary by"},
	{"dejitter/deadband", "even", "The transits vary by"},
	{"dejitter/window-grows", "lets-go", "more than five seconds"},
	{"dejitter/doubles", "no-longer", "longer than the slowest transit"},
	{"dejitter/margin", "lets-go", "none above 25ms"},
	{"dejitter/long-window", "lets-go", "more than five seconds"},
	{"dejitter/two-batches", "lets-go", "more than five seconds"},
	{"dejitter/never-forgets", "calms", "still held"},
	{"dejitter/target-from-zero", "clocks", "when the two clocks agreed"},
	{"dejitter/no-cap", "bounds", "more than MaxHold"},
	{"dejitter/no-cap", "max-hold", "more than MaxHold"},
	{"dejitter/keeps-all", "forgets", "more memory"},

	{"protocol/32-bits", "writes", "AppendInt("},
	{"protocol/overflows", "reads", "passes 64 bits"},
	{"protocol/whole-reads", "frames", "Feed("},
	{"protocol/package-level", "frames", "Feed("},
	{"protocol/shares-memory", "frames", "shares memory"},
	{"protocol/no-limit", "bad-frames", "not from 1 to MaxMessage"},
	{"protocol/probe-byte", "greets", "which ends probe"},
	{"protocol/before-start", "follows", "but those in the air are"},
	{"protocol/all-slices", "follows", "how many went to seat"},
	{"protocol/rounds", "samples", "in 16ths of a cell"},
	{"protocol/trusting", "errors", "only a part of"},
	{"protocol/signed-length", "errors", "a panic"},
	{"protocol/start-keeps-fruit", "follows", "but those in the air are"},
	{"protocol/keeps-all", "forgets", "more memory"},

	{"clock/whole-trip", "steady", "It is off by"},
	{"clock/latest", "noise", "It is off by"},
	{"clock/no-drift", "drift", "the latest exchange was"},
	{"clock/backwards", "forwards", "has run backwards"},
	{"clock/never-jumps", "jumps", "within MaxWait"},
	{"clock/no-jumps", "jumps", "It is off by"},
	{"clock/two-points", "jumps", "It is off by"},
	{"clock/jump-is-drift", "relearns", "It is off by"},
	{"clock/package-level", "own-state", "package-level variable"},
	{"clock/keeps-all", "forgets", "more memory"},

	{"acks/no-wrap", "after", "comes after"},
	{"acks/no-wrap", "wraps", "but should give"},
	{"acks/31-bits", "header", "a 1 in bit 31"},
	{"acks/takes-duplicates", "refuses", "has arrived before"},
	{"acks/reports-again", "acked", "An earlier header named"},
	{"acks/ignores-has-ack", "acked", "does not name that packet"},
	{"acks/trusting", "unsent", "that have been sent"},
	{"acks/times-bits", "round-trip", "RoundTrip() gave"},
	{"acks/zero-is-unknown", "round-trip", "It gave 0s before"},
	{"acks/counts-early", "loss-out", "for out"},
	{"acks/counts-from-first", "loss-in", "for in"},
	{"acks/waits-for-ever", "in-flight", "no longer in flight"},
	{"acks/waits-for-ever", "memory", "never answered"},
	{"acks/package-level", "own-state", "package-level variable"},

	{"channel/nil-is-missing", "in-order", "did not deliver"},
	{"channel/no-copy", "copies", "kept and not copied"},
	{"channel/one-too-far", "too-far", "delivered \"too far\""},
	{"channel/strict", "repeats", "It is due"},
	{"channel/latest-packet-only", "acked", "has been acknowledged"},
	{"channel/by-id", "room", "It comes before"},
	{"channel/window-counts", "window", "outside the window"},
	{"channel/fresh-beyond-window", "waiting", "Waiting() gave"},
	{"channel/small-table", "late-acks", "but should"},
	{"channel/stale-slot", "late-acks", "but should include"},
	{"channel/no-wrap", "wraps", "did not deliver"},
	{"channel/keeps-packets", "memory", "more memory"},
	{"channel/package-level", "own-state", "package-level variable"},
}

// seeds returns those to try. LAB_SEEDS=50 tries that many, after a change to a check.
func seeds() []int {
	n, _ := strconv.Atoi(os.Getenv("LAB_SEEDS"))
	all := []int{2}
	for len(all) < n {
		all = append(all, 2+len(all))
	}
	return all
}

// replacements returns where a folder of testdata has another version of each lab file.
func replacements(folder string) map[string]string {
	found := make(map[string]string)
	for _, lab := range labs.All() {
		for _, file := range lab.Files {
			other := filepath.Join("testdata", folder, path.Base(file))
			if _, err := os.Stat(other); err == nil {
				found[file] = other
			}
		}
	}
	return found
}

// A checker is testdata/checker, built with the lab files in a folder of testdata.
type checker string

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program of its own")
	}
}

func buildChecker(t *testing.T, folder string) checker {
	t.Helper()
	skipIfShort(t)
	replace := make(map[string]string)
	for file, other := range replacements(folder) {
		replace[filepath.Join("..", file)] = other
	}
	overlay, binary := filepath.Join(t.TempDir(), "overlay.json"), filepath.Join(t.TempDir(), "checker.exe")
	data, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := os.WriteFile(overlay, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-tags=", "-ldflags=-s -w", "-overlay", overlay, "-o", binary, "./testdata/checker").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return checker(binary)
}

func (c checker) check(t *testing.T, lab string, seed int, mistake string, only ...string) labs.Report {
	t.Helper()
	cmd := exec.Command(string(c), append([]string{lab, strconv.Itoa(seed)}, only...)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "MISTAKE="+mistake)
	out, err := cmd.Output()
	var report labs.Report
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantFullMarks(t *testing.T, check func(lab labs.Lab, seed int) labs.Report) {
	for _, lab := range labs.All() {
		if lab.Name == labs.Evaluation {
			continue
		}
		for _, seed := range seeds() {
			if report := check(lab, seed); report.Score(100) != 100 {
				r, _ := report.FirstFailure()
				t.Errorf("%s, seed %d: %s: %s\n%s", lab.Name, seed, r.Name, r.Diagnosis, r.Timeline)
			}
		}
	}
}

// build builds the grader's own runner, with some lab files replaced.
func build(t *testing.T, files map[string][]byte) func(lab labs.Lab, seed int) labs.Report {
	t.Helper()
	skipIfShort(t)
	tree, err := runner.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	r, err := tree.Build(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return func(lab labs.Lab, seed int) labs.Report {
		return lab.CheckWith(t.Context(), game.Seed(seed), r.Play, r.Call)
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestThisSourceEarnsFullMarksOnOtherSeeds(t *testing.T) {
	t.Parallel()
	wantFullMarks(t, build(t, nil))
}

// The advanced labs then run on top of a queue and a sword that are not ours.
func TestOtherSolutionsEarnFullMarks(t *testing.T) {
	t.Parallel()
	files := make(map[string][]byte)
	for file, other := range replacements("another") {
		files[file] = read(t, other)
	}
	if len(files) != 4 {
		t.Fatalf("found %d files for the four core labs", len(files))
	}
	wantFullMarks(t, build(t, files))
}

// As in grading, all that a stub needs is in order. Labs with as many needs as
// each other do not need each other, so they share a build.
func TestStubsEarnNothing(t *testing.T) {
	t.Parallel()
	for needs := range len(labs.All()) {
		group := slices.DeleteFunc(labs.All(), func(lab labs.Lab) bool { return len(lab.Needs) != needs || lab.Files == nil })
		if len(group) == 0 {
			continue
		}
		files := make(map[string][]byte)
		for _, lab := range group {
			for _, file := range lab.Files {
				var err error
				files[file], err = starter.Stub(file, read(t, filepath.Join("..", file)))
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		check := build(t, files)
		for _, lab := range group {
			for _, seed := range seeds() {
				report := check(lab, seed)
				if first, _ := report.FirstFailure(); report.Err != nil || report.Score(100) != 0 || first.Idle {
					t.Errorf("%s, seed %d: earns %g%%, and first fails with %q", lab.Name, seed, report.Score(100), first.Diagnosis)
				}
			}
		}
	}
}

func TestMistakesLoseMarksWithTheRightDiagnosis(t *testing.T) {
	t.Parallel()
	c := buildChecker(t, "mistaken")
	t.Run("what a handout leaves open keeps full marks", func(t *testing.T) {
		t.Parallel()
		testOpenChoices(t, c)
	})
	t.Run("none", func(t *testing.T) {
		t.Parallel()
		wantFullMarks(t, func(lab labs.Lab, seed int) labs.Report { return c.check(t, lab.Name, seed, "") })
	})
	for _, m := range mistakes {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			only := []string{m.check}
			if strings.HasPrefix(m.says, "Before that") { // it tells of an earlier check
				only = nil
			}
			for _, seed := range seeds() {
				report := c.check(t, path.Dir(m.name), seed, m.name, only...)
				i := slices.IndexFunc(report.Results, func(r labs.Result) bool { return r.Name == m.check })
				if i < 0 || report.Results[i].Passed || !strings.Contains(report.Results[i].Diagnosis, m.says) {
					t.Errorf("seed %d: %s does not fail with %q", seed, m.check, m.says)
				}
				for _, r := range report.Results {
					if !r.Passed {
						t.Logf("%.0f%%, %s: %s", report.Score(100), r.Name, r.Diagnosis)
					}
				}
			}
		})
	}
}

// These switches in testdata/mistaken are not mistakes: the handouts allow them.
func testOpenChoices(t *testing.T, c checker) {
	for _, choice := range []string{
		"ping/tcp-smoothing-of-ticks", "ping/mean-of-twenty", "ping/first-at-interval",
		"sword/skips-still-hand", "fruit/rounds-up", "fruit/ticks-of-33ms",
		"interpolate/delay-of-92", "interpolate/whole-milliseconds", "interpolate/keeps-eight", "interpolate/keeps-half-a-second",
		"rewind/rounds-up", "rewind/counts-first-tick",
		"time-delay/ten-early", "time-delay/sorts", "time-delay/starts-at-base",
		"dejitter/small-margin", "dejitter/one-second", "dejitter/five-seconds", "dejitter/percentile", "dejitter/fading-peak",
		"clock/stands-still",
		"channel/ties-newest-first",
	} {
		for _, seed := range seeds() {
			if r, failed := c.check(t, path.Dir(choice), seed, choice).FirstFailure(); failed {
				t.Errorf("%s, seed %d: %s: %s", choice, seed, r.Name, r.Diagnosis)
			}
		}
	}
}

func TestEveryLabHasThreeMistakes(t *testing.T) {
	count := map[string]int{labs.Evaluation: len(studyMistakes), labs.Contest: len(contestMistakes)}
	for _, m := range mistakes {
		count[path.Dir(m.name)]++
	}
	for _, name := range labs.Names() {
		if count[name] < 3 {
			t.Errorf("%s has %d", name, count[name])
		}
	}
}
