package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/sshd/sshtest"
)

// An attendee is a scripted visitor to a lecture. Its answers mean nothing.
type attendee struct {
	*sshtest.Client
	frameCounter
	countdown atomic.Pointer[time.Time] // when it first saw the latest round's
}

// show returns its screen, which knows a countdown by the longest word of the mode's caption.
func (l *attendee) show(word []byte) writerFunc {
	return func(p []byte) (int, error) {
		if l.countdown.Load() == nil && bytes.Contains(p, word) {
			l.countdown.Store(new(time.Now()))
		}
		return l.frameCounter.Write(p)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// A hall is a lecture in a process of its own, and its visitors.
type hall struct {
	tb       testing.TB
	console  *termtest.Process
	pid      int
	visitors []*attendee
}

// A lectureLoad has the worst of any round.
type lectureLoad struct {
	startSpread              time.Duration
	worstRate, cores, eachMB float64
	answers, lost, spoiled   int
}

// wholeLecture runs the default design, with the default limits, for visitors who share an address.
func wholeLecture(tb testing.TB, visitors int) (l lectureLoad) {
	const practice, rounds, length = 1, 5, 45 * time.Second
	dir := tb.TempDir()
	cmd := buildBinary(tb, "").command(tb, "lecture", "--ssh", "127.0.0.1:0", "--out", dir)
	h := &hall{tb: tb, console: termtest.Start(tb, cmd, 160, 45)}
	port := h.console.WaitMatch(`ssh -p (\d+) 127.0.0.1[^$]*Host key`)[1]
	h.pid = workerOf(cmd.Process.Pid)
	empty := residentMB(tb, h.pid, "VmRSS")

	_, caption := game.Classic.Describe()
	word := slices.MaxFunc(bytes.Fields([]byte(caption)), func(a, b []byte) int { return len(a) - len(b) })
	for i := range visitors {
		c, err := sshtest.Dial("127.0.0.1:"+port, sshtest.Options{User: fmt.Sprint("v", i), Env: map[string]string{"COLORTERM": "truecolor"}})
		v := &attendee{Client: c}
		if err == nil {
			defer c.Close()
			err = c.Start(v.show(word))
		}
		if err != nil {
			tb.Fatal(err)
		}
		h.visitors = append(h.visitors, v)
	}
	h.allType(func(int) string { return "\r" })
	h.console.WaitFor(fmt.Sprintf(" %d in", visitors))

	l.worstRate = math.Inf(1)
	var given []string
	for round := 1; round <= rounds; round++ {
		h.playRound(length, &l)
		h.console.WaitFor(fmt.Sprintf("%d of %d played", round, rounds))
		if round <= practice {
			continue
		}
		rating, guess := func(i int) int { return 1 + (i+round)%5 }, func(i int) int { return i }
		h.allType(func(i int) string { return fmt.Sprint(rating(i), "\r") })
		h.allType(func(i int) string { return fmt.Sprint(guess(i), "\r") })
		h.settle()
		for i := range visitors {
			given = append(given, fmt.Sprint(round, rating(i), guess(i)))
		}
	}
	h.console.Type("\r")
	h.console.WaitMatch("confidence intervals|nothing to chart|still to answer")
	h.settle()
	l.eachMB = (residentMB(tb, h.pid, "VmHWM") - empty) / float64(visitors)
	l.answers = 2 * len(given)
	l.lost, l.spoiled = audit(tb, filepath.Join(dir, "rounds.csv"), given)
	return l
}

// workerOf returns the process that does a supervised command's work.
func workerOf(pid int) int {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		if child, err := strconv.Atoi(string(bytes.TrimSpace(text))); err == nil {
			return child
		}
	}
	return pid
}

// settle waits until every visitor has a screen, and none has changed for longer than the pause after a round.
func (h *hall) settle() {
	for before := int64(-1); ; time.Sleep(1200 * time.Millisecond) {
		var frames int64
		for _, v := range h.visitors {
			frames += v.frames.Load()
		}
		if frames == before && !slices.ContainsFunc(h.visitors, func(v *attendee) bool { return v.frames.Load() == 0 }) {
			return
		}
		before = frames
	}
}

// allType has the whole hall type at the same moment, and only once.
func (h *hall) allType(keys func(visitor int) string) {
	h.settle()
	for i, v := range h.visitors {
		if _, err := v.Keys.Write([]byte(keys(i))); err != nil {
			h.tb.Fatal(err)
		}
	}
}

// playRound starts a round, in which each visitor moves the mouse 60 times a second.
func (h *hall) playRound(length time.Duration, l *lectureLoad) {
	h.settle()
	for _, v := range h.visitors {
		v.countdown.Store(nil)
	}
	h.console.Type("\r")
	h.console.Wait("every visitor to see the countdown", func() bool {
		return !slices.ContainsFunc(h.visitors, func(v *attendee) bool { return v.countdown.Load() == nil })
	})
	var starts []time.Time
	for _, v := range h.visitors {
		starts = append(starts, *v.countdown.Load())
	}
	first := slices.MinFunc(starts, time.Time.Compare)
	l.startSpread = max(l.startSpread, slices.MaxFunc(starts, time.Time.Compare).Sub(first))

	begin := first.Add(game.Countdown.Duration())
	end := begin.Add(length)
	var hands sync.WaitGroup
	defer hands.Wait()
	for i, v := range h.visitors {
		hands.Go(func() {
			time.Sleep(time.Duration(i) * time.Second / time.Duration(len(h.visitors))) // people are not in step
			for t, mouse := float64(i), time.Tick(time.Second/60); (<-mouse).Before(end); t += 1.0 / 60 {
				fmt.Fprintf(v.Keys, "\x1b[<35;%.0f;%.0fM", 40+32*math.Sin(4.1*t), 12+9*math.Sin(6.3*t))
			}
		})
	}
	time.Sleep(time.Until(begin))
	start, used, frames := time.Now(), cpuTime(h.tb, h.pid), make([]int64, len(h.visitors))
	for i, v := range h.visitors {
		frames[i] = v.frames.Load()
	}
	time.Sleep(time.Until(end))
	seconds := time.Since(start).Seconds()
	worstRate, cores := math.Inf(1), (cpuTime(h.tb, h.pid)-used).Seconds()/seconds
	for i, v := range h.visitors {
		worstRate = min(worstRate, float64(v.frames.Load()-frames[i])/seconds)
	}
	h.tb.Logf("a round: %.2f cores, and %.1f frames a second at worst", cores, worstRate)
	l.worstRate, l.cores = min(l.worstRate, worstRate), max(l.cores, cores)
}

// audit counts the answers that rounds.csv lacks, and its spoiled rows. Each of given is a round, a rating and a guess.
func audit(tb testing.TB, path string, given []string) (lost, spoiled int) {
	text, _ := os.ReadFile(path)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 {
		tb.Fatalf("%s cannot be read: %v", path, err)
	}
	stored := map[string]bool{}
	for _, row := range rows[1:] {
		cell := func(name string) string {
			if i := slices.Index(rows[0], name); i >= 0 {
				return row[i]
			}
			return ""
		}
		stored[cell("round")+" "+cell("rating")+" "+cell("guess")] = true
		if cell("spoiled_by") != "" {
			spoiled++
		}
	}
	return 2 * len(slices.DeleteFunc(given, func(pair string) bool { return stored[pair] })), spoiled
}

func (l lectureLoad) report(b *testing.B) {
	for unit, value := range map[string]float64{
		"ms-start-spread": game.Millis(l.startSpread).Float(), "fps-worst": l.worstRate, "cores": l.cores, "MB/visitor": l.eachMB,
		"answers": float64(l.answers), "answers-lost": float64(l.lost), "rows-spoiled": float64(l.spoiled),
	} {
		b.ReportMetric(value, unit)
	}
	if l.lost > 0 {
		b.Errorf("%d of %d answers are not in rounds.csv", l.lost, l.answers)
	}
}

// BenchmarkLecture plays the whole default lecture. The spread of the start is as
// the visitors see it, so it includes up to 150 ms of the design's own latency.
func BenchmarkLecture(b *testing.B) {
	for _, visitors := range []int{8, 200} {
		b.Run(fmt.Sprint(visitors, " visitors"), func(b *testing.B) {
			var l lectureLoad
			for b.Loop() {
				l = wholeLecture(b, visitors)
			}
			l.report(b)
		})
	}
}
