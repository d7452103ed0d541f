package report

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Everything here is synthetic: made up by a formula, and played by nobody.

const syntheticDesign = `{"version":1,"name":"course","title":"Synthetic test data: latency and its compensation","conditions":[
{"name":"A","description":"No latency"},{"name":"B","description":"Latency, uncompensated"},
{"name":"C","description":"Latency, with sword prediction"},{"name":"D","description":"Latency, with sword and fruit prediction"},
{"name":"A2","description":"Pairs, no latency"},{"name":"B2","description":"Pairs, one has latency"},
{"name":"C2","description":"Pairs, one has latency, sword prediction"},{"name":"D2","description":"Pairs, one has latency, both predictions"}],
"questions":[{"id":"rating","text":"How good did that round feel?","kind":"scale"}]}`

const roundsHeader = "format_version,study,session,participant,bot,round,practice,condition,repeat,players,seat,mode,duration_s,netcode," +
	"latency_ms,jitter_ms,loss_pct,ping_ms,added_delay_ms,ssh_rtt_ms,seed,started_at,fruit,missed,slices,shared_slices,sliced_pct,share_pct,score,rating\n"

// syntheticCourse writes a run folder in the shape of the course's design, with
// 25 rows for each participant.
func syntheticCourse(tb testing.TB, people int, bots bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	b.WriteString(roundsHeader)
	for person := range people {
		skill, seat := random.NormFloat64()*5, person%2
		for round := range 25 {
			step := max(0, round-1) // round 0 is practice
			kind, players := step/3%4, 1+step/12
			if players > people {
				break
			}
			condition, latency, level := "ABCD"[kind:kind+1], 250, []float64{85, 40, 52, 76}[kind]
			if kind == 0 || players == 2 && seat == 0 {
				latency, level = 0, 85
			}
			rating := fmt.Sprint(min(5, max(1, int(level/20+random.NormFloat64()*0.7+0.5))))
			if bots {
				rating = ""
			}
			share := 100.0
			if players == 2 {
				condition += "2"
				share = 50 + float64(1-2*seat)*[]float64{0, 28, 22, 10}[kind] + random.NormFloat64()*4
				level = share * 0.9
			}
			sliced := min(87, max(0, int((level+skill+random.NormFloat64()*4)*0.87)))
			fmt.Fprintf(&b, "1,course,s%d,synthetic-%d,%t,%d,%t,%s,%d,%d,%d,classic,50,%q,%d,0,0,%d,0,,1,2026-03-02T10:%02d:00Z,87,%d,%d,%d,%.2f,%.2f,%d,%s\n",
				person/2, person+1, bots, round+1, round == 0, condition, step%3+1, players, seat, []string{"none", "none", "sword", "sword,fruit"}[kind],
				latency, latency+1, round, 87-sliced, sliced, sliced, float64(sliced)/0.87, share, max(0, sliced*40-1400), rating)
		}
	}
	dir := tb.TempDir()
	write(tb, dir, "rounds.csv", b.String())
	write(tb, dir, "design.json", syntheticDesign)
	return dir
}

func write(tb testing.TB, dir, name, content string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}
