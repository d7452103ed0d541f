package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// runLab returns what a lab command prints on both streams, and its error.
func runLab(t *testing.T, args ...string) (string, error) {
	var out bytes.Buffer
	cmd := labCommand()
	cmd.SilenceUsage = true
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	cmd.SetArgs(args)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func wantLab(t *testing.T, args string, passes bool, says ...string) {
	t.Helper()
	out, err := runLab(t, strings.Fields(args)...)
	if (err == nil) != passes || errors.As(err, new(usageError)) {
		t.Errorf("lab %s: error %v\n%s", args, err, out)
	}
	for _, pattern := range says {
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("lab %s does not say %q:\n%s", args, pattern, out)
		}
	}
}

func putLabFile(t *testing.T, name, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// needFreshBuilds marks a test that compiles the whole game again, in a new
// folder or with other tags, where Go's build cache is of little help.
func needFreshBuilds(t *testing.T) {
	if os.Getenv("NINJAS_TEST_ALL") == "" {
		t.Skip("it compiles the whole game again: set NINJAS_TEST_ALL=1")
	}
}

func TestAStudentGoesFromStarterToZip(t *testing.T) {
	needFreshBuilds(t)
	const queue, sword = "netmgr/delay/queue.go", "game/netcode/sword/sword.go"
	solution, err := os.ReadFile(filepath.Join("../..", queue))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if out, err := runLab(t, "handout", dir); err != nil {
		t.Fatal(err, out)
	}
	t.Chdir(dir)

	// It builds, and bots can play a match in it.
	play := exec.Command("go", "run", "./cmd/ninjas", "sim", "--duration=5s", "--latency=0,0", "--json")
	if out, err := play.CombinedOutput(); err != nil || !regexp.MustCompile(`"slices":[1-9]`).Match(out) {
		t.Fatalf("%v\n%s", err, out)
	}
	wantLab(t, "list", true, `latency +5 .*not started`, `rewind +10\* .*not started`)
	wantLab(t, "check", false, "latency +0 of 5", "fruit +needs latency, ping", `only\s+what\s+is\s+due`, "call 3: q.Push", "sim --watch logs/runs/checks/latency-waits.toml")
	if _, err := script.Load("logs/runs/checks/latency-waits.toml", nil); err != nil {
		t.Error(err)
	}

	putLabFile(t, queue, string(solution))
	test := exec.Command("go", "test", "-vet=off", "./labs", "-v", "-run", "Labs/(latency|sword|rewind)")
	want := regexp.MustCompile(`(?s)sword: 0 of 25.*PASS: TestLabs/latency.*FAIL: TestLabs/sword.*SKIP: TestLabs/rewind`)
	if out, err := test.CombinedOutput(); err == nil || !want.Match(out) {
		t.Errorf("go test: %v\n%s", err, out)
	}

	// A second file is checked and packed. A backup, and a change to a file of ours, are neither.
	const helper, backup = "netmgr/delay/helper.go", "netmgr/delay/queue copy.go"
	putLabFile(t, helper, "package delay\n\nconst Helps = true\n")
	putLabFile(t, backup, string(solution))
	putLabFile(t, "game/netcode/ping/types.go", "package ping\n")
	wantLab(t, "check latency", true, "5 of 5", "queue copy.go is not marked", "changes to game/netcode/ping/types.go are not marked")

	const header = "participant,condition,players,bot\n"
	putLabFile(t, "logs/runs/ours/rounds.csv", header+"synthetic,A,1,false\n")
	putLabFile(t, "logs/runs/ours/report/report.pdf", "%PDF-")
	putLabFile(t, "logs/runs/course-pilot/rounds.csv", header+"bot,A,1,true\n")
	wantLab(t, "pack", true, "warning: README.md is as it came", "warning: ping: not started", "warning: evaluation: .* but A has 1, B has 0")
	handin, err := zip.OpenReader("handin.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer handin.Close()
	if packed, _ := fs.ReadFile(handin, queue); !bytes.Equal(packed, solution) {
		t.Errorf("the zip's queue is %q", packed)
	}
	for name, wanted := range map[string]bool{
		sword: true, "README.md": true, "logs/runs/ours/rounds.csv": true, "logs/runs/ours/report/report.pdf": true,
		"logs/runs/course-pilot/rounds.csv": false, "go.mod": false, helper: true, backup: false, "game/netcode/ping/types.go": false,
	} {
		if _, err := fs.Stat(handin, name); (err == nil) != wanted {
			t.Errorf("%s in the zip: %v", name, err == nil)
		}
	}

	// Work that does not compile, in a lab file or beside one, can be handed in as it is.
	putLabFile(t, sword, "package sword\n\nfunc broken( {\n")
	putLabFile(t, helper, "package delay\n\nconst Helps int = true\n")
	want = regexp.MustCompile(`(?s)Wrote rescued.zip.*the write-up is missing.*does not compile`)
	if out, err := exec.Command("go", "run", "./labs/rescue", "lab", "pack", "--out", "rescued.zip").CombinedOutput(); err != nil || !want.Match(out) {
		t.Errorf("rescue: %v\n%s", err, out)
	}

	// What the grader would refuse is refused now, and can still be handed in.
	putLabFile(t, sword, "package sword\n\nimport _ \"os/exec\"\n")
	wantLab(t, "check sword", false, `sword.go:3: the import of "os/exec" is not allowed`)
	wantLab(t, "list", true, "no progress is shown", "ping .*not started")
	if err := errors.Join(os.Remove(sword), os.RemoveAll("logs/runs")); err != nil {
		t.Fatal(err)
	}
	wantLab(t, "pack", true, "warning: "+sword+" is missing", "warning: there is no report.pdf", "There is no rounds.csv")
}

func TestLabCommandsAwayFromTheSource(t *testing.T) {
	t.Chdir(t.TempDir())
	wantLab(t, "list", true, "dejitter", "change to the folder that has its go.mod")
	wantLab(t, "show Ping --hints 1", true, "# ping: ", "For hint 2 of 3")
	for _, args := range []string{"show pong", "check pong", "check", "pack", "pack --out main.go", "check --study absent", "handout new"} {
		if _, err := runLab(t, strings.Fields(args)...); !errors.As(err, new(usageError)) {
			t.Errorf("lab %s gave %v", args, err)
		}
	}
}

func TestHandoutsUseRealCommandsAndFlags(t *testing.T) {
	line := regexp.MustCompile(regexp.QuoteMeta(labs.Command) + " ([^`\n]*)")
	for _, lab := range labs.All() {
		for _, found := range line.FindAllStringSubmatch(strings.ReplaceAll(lab.Handout(0), "\\\n", ""), -1) {
			root := rootCommand()
			for _, command := range commands {
				root.AddCommand(command())
			}
			cmd, args, err := root.Find(strings.Fields(found[1]))
			if err == nil {
				err = errors.Join(cmd.ParseFlags(args), cmd.ValidateArgs(cmd.Flags().Args()))
			}
			if err != nil || cmd == root {
				t.Errorf("%s: %s: %v", lab.Name, found[1], err)
			}
		}
	}
}
