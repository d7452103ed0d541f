package grade

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
)

const (
	queueFile = "netmgr/delay/queue.go"
	pingFile  = "game/netcode/ping/ping.go"
	swordFile = "game/netcode/sword/sword.go"
	fruitFile = "game/netcode/fruit/fruit.go"
)

type files map[string]string

// solutions returns this source's files for the core labs.
func solutions(t testing.TB) files {
	f := files{}
	for _, name := range []string{queueFile, pingFile, swordFile, fruitFile} {
		f[name] = readText(t, filepath.Join("../..", name))
	}
	return f
}

func (f files) edit(t testing.TB, name, from, to string) files {
	t.Helper()
	if !strings.Contains(f[name], from) {
		t.Fatalf("%s no longer has %q", name, from)
	}
	f[name] = strings.Replace(f[name], from, to, 1)
	return f
}

func (f files) zip() string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range f {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(content))
	}
	_ = archive.Close()
	return out.String()
}

func (f files) write(t testing.TB, dir string) string {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func grader(t testing.TB, rubricPath string) *Grader {
	t.Helper()
	rubric, err := LoadRubric(rubricPath)
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(".", rubric)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// mark grades a folder or zip, as ninjas grade does, and returns where it wrote.
func mark(t testing.TB, g *Grader, path string) (results []Result, out string) {
	t.Helper()
	batch, err := Open([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Close()
	out = t.TempDir()
	book, err := NewBook(out, g.rubric)
	if err == nil {
		err = g.Grade(t.Context(), batch, func(r Result) error {
			results = append(results, r)
			return book.Add(r)
		})
	}
	if err == nil {
		_, err = book.Save()
	}
	if err != nil {
		t.Fatal(err)
	}
	return results, out
}

// completeStudy is synthetic: the rows that the course study would leave.
func completeStudy() string {
	rows := "participant,condition,players,round,score,rating,latency_ms,ping_ms,netcode\n"
	for i, netcode := range []string{"none", "none", "sword", `"sword,fruit"`} {
		for repeat := range 3 {
			for _, who := range []string{"p,%c,1,%d", "p,%c2,2,1%d", "q,%c2,2,1%d"} {
				rows += fmt.Sprintf(who+",100,3,%d,%[3]d,%s\n", 'A'+i, repeat, min(i, 1)*250*(1-strings.Count(who, "q")), netcode)
			}
		}
	}
	return rows
}

func TestACanvasDownload(t *testing.T) {
	t.Parallel()
	good := files{"__MACOSX/my labs/._ping.go": "\x00", "my labs/logs/runs/course/rounds.csv": completeStudy()}
	for name, source := range solutions(t) {
		good["my labs/"+name] = strings.ReplaceAll(source, "\n", "\r\n")
	}
	const step, position = "send(in)", "return o.Path.AtTime(seen.Duration() + p.lead)"
	broken := solutions(t).
		edit(t, pingFile, "send(from, stamp)", "send(from, stmp)").
		edit(t, swordFile, step, `panic("oops")`)
	delete(broken, queueFile)
	runaway := solutions(t).
		edit(t, queueFile, `import "time"`, "import (\"os\"; \"time\")\nfunc init() { os.Exit(0) }").
		edit(t, pingFile, "send(from, stamp)", `for { fmt.Printf("%9000s", "") }`).
		edit(t, swordFile, step, "for {}").
		edit(t, fruitFile, position, "for all := [][]byte{}; ; { all = append(all, make([]byte, 16<<20)) }")
	boastful := files{fruitFile: solutions(t)[fruitFile], swordFile: solutions(t)[swordFile]}.
		edit(t, fruitFile, position, `println("Every check passed."); fmt.Println("{\"score\": 25}"); return o.Path.At(seen)`).
		edit(t, fruitFile, `"time"`, `"fmt"; "time"`).
		edit(t, swordFile, "news == game.Moved", "true")
	download := files{"submissions.zip": files{
		"ada_1_5001_labs.zip": good.zip(), "bo_LATE_2_5002_labs.zip": broken.zip(), "cy_3_5003_labs.zip": runaway.zip(),
		"=di_4_5004_labs.zip": boastful.zip(), "ed_5_5005_labs.zip": "not a zip",
	}.zip()}.write(t, t.TempDir())

	g := grader(t, "")
	g.tree.Time = 2 * time.Second
	results, out := mark(t, g, download)

	const full, some, none = "full", "some", "none"
	want := map[string][4][2]string{
		"ada": {{full}, {full}, {full}, {full}},
		"bo":  {{none, "queue.go is missing"}, {none, "undefined: stmp"}, {none, "\nat " + swordFile}, {full}},
		"cy":  {{none, "os.Exit is not allowed"}, {none, "too much output"}, {none, "endless loop"}, {none, "too much memory"}},
		"=di": {{none, "missing"}, {none, "missing"}, {some, "kudos"}, {none}},
		"ed":  {{none, "not a zip"}, {none, "not a zip"}, {none, "not a zip"}, {none, "not a zip"}},
	}
	if len(results) != len(want) {
		t.Fatalf("got %d results", len(results))
	}
	for _, r := range results {
		for i, w := range want[r.Submission] {
			m := r.Labs[i]
			if got := either(m.Score == 0, none, either(m.Score == m.MaxScore, full, some)); got != w[0] || !strings.Contains(m.Message, w[1]) {
				t.Errorf("%s, %s: %v of %v, %q; want %q", r.Submission, m.Name, m.Score, m.MaxScore, m.Message, w)
			}
		}
	}

	book := readText(t, filepath.Join(out, "gradebook.csv"))
	for _, line := range []string{
		"submission,canvas_id,late,latency,ping,sword,fruit,score,max_score,study_data,write-up (20),documentation (5),adjustment,total,comment,status,problems,version,as_marked\n'=di,4,no,0,0,",
		"\nada,1,no,5,20,25,25,75,75,complete,,,,,,write-up (20) is not marked; documentation (5) is not marked,,2,",
		"\nbo,2,yes,0,0,0,25,25,75,incomplete,,,",
	} {
		if !strings.Contains(book, line) {
			t.Errorf("the gradebook lacks %q:\n%s", line, book)
		}
	}
	if code := readText(t, filepath.Join(out, "work", "ada", "ping.go")); !strings.Contains(code, "package ping") {
		t.Errorf("the marked file is %q", code)
	}
	feedback := readText(t, filepath.Join(out, "feedback", "_di.txt"))
	for _, part := range []string{"FAIL", "kudos", "ninjas sim sword.toml --watch", "[[player]]"} {
		if !strings.Contains(feedback, part) {
			t.Errorf("the feedback lacks %q:\n%s", part, feedback)
		}
	}
	line, _ := json.Marshal(results[1])
	if want := `{"submission":"ada","canvas_id":"1","score":75,"max_score":75,"labs":[{"name":"latency","score":5,"max_score":5,"message":`; !strings.HasPrefix(string(line), want) {
		t.Errorf("the JSON is %s", line)
	}

	g.cores = make(chan struct{}, 1+cap(g.cores))
	if again, _ := mark(t, g, download); !reflect.DeepEqual(again, results) {
		t.Errorf("a second marking differs:\n%+v\n%+v", again, results)
	}
}

func TestTheSourceEarnsFullMarksInEveryLab(t *testing.T) {
	t.Parallel()
	g := grader(t, "testdata/v1/rubric.toml")
	if err := g.Verify(t.Context()); err != nil {
		t.Error(err)
	}
	for _, lab := range labs.All() {
		for _, name := range lab.Files {
			if err := runner.Vet(name, []byte(readText(t, "../../"+name))); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestTheInstructorsScripts(t *testing.T) {
	t.Parallel()
	const rubric = "points = {latency = 0, ping = 0, sword = 0, fruit = 0, evaluation = 0}\n" +
		`script = [{lab = "ping", file = "a.toml", points = 1.5}, {lab = "ping", file = "b.toml", points = 2}]`
	slow := readText(t, "testdata/v1/scripts/slow link.toml")
	dir := files{"rubric.toml": rubric, "a.toml": slow, "b.toml": strings.Replace(slow, "1500ms", "900ms", 1)}.write(t, t.TempDir())
	g := grader(t, filepath.Join(dir, "rubric.toml"))

	results, _ := mark(t, g, solutions(t).write(t, t.TempDir()))
	if r := results[0]; r.Score != 1.5 || r.MaxScore != 3.5 || len(r.Labs) != 1 || !strings.Contains(r.Labs[0].Message, "several pings") {
		t.Errorf("got %+v", r)
	}
	if err := g.Verify(t.Context()); !errors.Is(err, ErrUnsound) || !strings.Contains(err.Error(), "b.toml") {
		t.Errorf("a script that the solution fails gave %v", err)
	}
}

func TestTheMachinesTroubleCostsNoMarks(t *testing.T) {
	batch, err := Open([]string{solutions(t).write(t, t.TempDir())})
	if err != nil {
		t.Fatal(err)
	}
	defer batch.Close()
	g := grader(t, "")
	g.tree.Dir = t.TempDir() // as if the checkout were deleted
	if err := g.Grade(t.Context(), batch, func(r Result) error { t.Errorf("marked: %+v", r); return nil }); err == nil {
		t.Error("no error")
	}
}

// BenchmarkGrade marks a Canvas download of the four core labs. Every file has
// code that no other has, in this run or any before, so that Go's build cache
// cannot serve one student's build for another's.
func BenchmarkGrade(b *testing.B) {
	for _, students := range []int{30, 300} {
		b.Run(fmt.Sprintf("students=%d", students), func(b *testing.B) { gradeClass(b, students, "", solutions(b), 75) })
	}
	b.Run("network", func(b *testing.B) {
		work := files{}
		for _, name := range []string{
			"labs/internal/protocol/protocol.go", "netmgr/acks/acks.go", "netmgr/channel/channel.go", "game/netcode/fair/clock.go", "game/wire/uplink/uplink.go",
		} {
			work[name] = readText(b, filepath.Join("../..", name))
		}
		dir := b.TempDir()
		files{"rubric.toml": "version = 1\ncore = false\nnetwork = true\n"}.write(b, dir)
		gradeClass(b, 30, filepath.Join(dir, "rubric.toml"), work, 100)
	})
}

// gradeClass marks a class who all hand in the solution, each with a change of their own.
func gradeClass(b *testing.B, students int, rubric string, solution files, full float64) {
	for b.Loop() {
		download := files{}
		for i := range students {
			work := files{}
			for name, source := range solution {
				// Moving the declarations, as any real solution does, changes what importers see.
				unique := time.Now().UnixNano()
				work[name] = strings.Repeat("\n", int(unique%5000)) + source + fmt.Sprintf("\nfunc Unique%d() {}\n", unique)
			}
			download[fmt.Sprintf("student%d_%[1]d_5000_labs.zip", i)] = work.zip()
		}
		g := grader(b, rubric)
		if err := g.Verify(b.Context()); err != nil {
			b.Fatal(err)
		}
		results, _ := mark(b, g, files{"submissions.zip": download.zip()}.write(b, b.TempDir()))
		for _, r := range results {
			if r.Score != full || len(results) != students {
				b.Fatalf("%+v, among %d", r, len(results))
			}
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*students), "s/student")
}
