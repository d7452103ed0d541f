package grade

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// unpack does what Gradescope does with a bundle, under a temporary root.
func unpack(t *testing.T, g *Grader) (root string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("Gradescope runs Linux")
	}
	bundle, err := g.Bundle(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	if err != nil {
		t.Fatal(err)
	}
	root = filepath.Join(t.TempDir(), "auto grader")
	if err := os.CopyFS(filepath.Join(root, "source"), archive); err != nil { // which keeps the execute bits
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(root, "source", "run_autograder"), filepath.Join(root, "run_autograder")); err != nil {
		t.Fatal(err)
	}
	return root
}

func shell(root, script string, env ...string) error {
	cmd := exec.Command(filepath.Join(root, script))
	cmd.Dir, cmd.Env = root, append([]string{"AUTOGRADER_ROOT=" + root}, env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	return nil
}

// autograde returns a line for each test in results.json. It runs with next to no environment.
func autograde(t *testing.T, root string) string {
	t.Helper()
	if err := shell(root, "run_autograder", "PATH=/usr/bin:/bin"); err != nil {
		t.Fatal(err)
	}
	var results struct {
		Score float64
		Tests []struct {
			Name, Status, Output, Visibility string
			Score                            float64
			MaxScore                         float64 `json:"max_score"`
		}
	}
	if err := json.Unmarshal([]byte(readText(t, filepath.Join(root, "results", "results.json"))), &results); err != nil {
		t.Fatal(err)
	}
	lines := fmt.Sprintln(results.Score)
	for _, r := range results.Tests {
		lines += fmt.Sprintln(r.Name, r.Score, r.MaxScore, r.Status, r.Visibility, r.Output)
	}
	return lines
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

// offline stands in for a bare machine and for Go's download site. Its go is
// too old, and its curl serves an archive whose go is this machine's.
func offline(t *testing.T, checksum string) (env []string) {
	t.Helper()
	goTool, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	dir := files{
		"go/bin/go": "#!/bin/sh\nexec '" + goTool + "' \"$@\"",
		"bin/go":    "#!/bin/sh\nexit 1",
		"bin/curl": `#!/bin/sh
cd "$(dirname "$0")/.."
case "$*" in
*/go1.*.linux-*.tar.gz) tar -czf "$5" go && cp "$5" served ;;
*.tar.gz.sha256) sha256sum <` + checksum + ` | cut -c1-64 ;;
esac`,
	}.write(t, t.TempDir())
	for _, name := range []string{"go/bin/go", "bin/go", "bin/curl"} {
		if err := os.Chmod(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return append(os.Environ(), "GOPROXY=off", "PATH="+filepath.Join(dir, "bin")+":/usr/bin:/bin")
}

// It is not parallel: a script cannot be run while another test's fork holds it open for writing.
func TestGradescope(t *testing.T) {
	slow := readText(t, "testdata/v1/scripts/slow link.toml")
	dir := files{
		"r.toml":     "visibility = \"after_due_date\"\n" + `script = {lab = "ping", file = "own/a.toml", points = 2}`,
		"own/a.toml": slow,
	}.write(t, t.TempDir())
	root := unpack(t, grader(t, filepath.Join(dir, "r.toml")))
	wantAll(t, autograde(t, root), "autograder 0 0 failed visible The autograder did not finish")

	if err := shell(root, "source/setup.sh", offline(t, "/dev/null")...); err == nil || !strings.Contains(err.Error(), "FAILED") {
		t.Errorf("a download with the wrong checksum gave %v", err)
	}
	if err := shell(root, "source/setup.sh", offline(t, "served")...); err != nil {
		t.Fatal(err)
	}

	submission := filepath.Join(root, "submission")
	if err := os.Mkdir(submission, 0o700); err != nil {
		t.Fatal(err)
	}
	wantAll(t, autograde(t, root), "latency 0 5 failed after_due_date netmgr/delay/queue.go is missing")

	work := solutions(t).edit(t, swordFile, "send(in)", "send(in")
	files{"ping.go": work[pingFile], "more.zip": files{swordFile: work[swordFile]}.zip()}.write(t, submission)
	wantAll(t, autograde(t, root), "22\nlatency 0 5 failed", "ping 22 22 passed", "sword 0 25 failed after_due_date The code does not compile",
		"evaluation 0 0 failed")
}
