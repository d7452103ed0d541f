package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func simulate(t *testing.T, args ...string) (string, error) {
	var out bytes.Buffer
	cmd := simCommand()
	cmd.SilenceUsage = true
	cmd.SetOut(&out)
	cmd.SetErr(io.Discard)
	cmd.SetArgs(args)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestSimIsTheSameOnAnyNumberOfCores(t *testing.T) {
	outputs := func(cores int) map[string]string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		dir := t.TempDir()
		stdout, err := simulate(t, "--runs=9", "--duration=5s", "--latency=0,250", "--jitter=30", "--loss=2%", "--json", "--out", dir)
		files := map[string]string{"stdout": stdout}
		names, _ := fs.Glob(os.DirFS(dir), "*")
		for _, name := range names {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		if err != nil || len(files) != 1+3+9 {
			t.Fatalf("%v, with the files %v", err, names)
		}
		return files
	}
	if !maps.Equal(outputs(1), outputs(5)) {
		t.Error("the output depends on GOMAXPROCS")
	}
}

func TestSimPrintsThePromisedFields(t *testing.T) {
	out, err := simulate(t, "--seed=5", "--runs=2", "--duration=2s", "--latency=0,100", "--json")
	lines := strings.Split(strings.TrimSpace(out), "\n")
	if err != nil || len(lines) != 2 || !strings.HasPrefix(lines[1], `{"seed":6,`) {
		t.Fatalf("%v, and the output %s", err, out)
	}
	var match map[string]json.RawMessage
	var players []map[string]json.RawMessage
	if json.Unmarshal([]byte(lines[0]), &match) != nil || json.Unmarshal(match["players"], &players) != nil || len(players) != 2 {
		t.Fatal(lines[0])
	}
	maps.Copy(match, players[1])
	for field := range strings.FieldsSeq("seed ticks fruit missed checksum name bot score slices shared_slices ping_ms added_delay_ms sword_delay_ms bytes_down bytes_up") {
		if match[field] == nil {
			t.Errorf("there is no %s", field)
		}
	}
}

func TestSimTellsAFailedCheckFromBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	const script = "duration = 1\n[[player]]\nname = 'Ana'\n[[expect.score]]\npoints = 5\n"
	if err := os.WriteFile("mine.toml", []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := simulate(t, "mine.toml")
	if err == nil || errors.As(err, new(usageError)) || !strings.Contains(out, "mine.toml:4: at tick") || !strings.Contains(out, "0 of 1 expectation met") {
		t.Errorf("%v, and the output:\n%s", err, out)
	}
	if err := os.WriteFile("typo.toml", []byte("mode = 'dule'\nopponent_latency = 50\n"+script), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := simulate(t, "typo.toml"); err == nil || !strings.HasPrefix(err.Error(), "typo.toml:1: mode: ") {
		t.Errorf("a mistake was reported as %v", err)
	}
	for _, args := range []string{"absent.toml", "--runs=0", "--tcp", "--latency=soon", "mine.toml --mode=chess", "--example=absent", "--out=mine.toml"} {
		if _, err := simulate(t, strings.Fields(args)...); !errors.As(err, new(usageError)) {
			t.Errorf("%s gave %v", args, err)
		}
	}
}

func TestAWatchedScriptHasItsMisses(t *testing.T) {
	s, err := script.Load("contested", nil)
	if err != nil {
		t.Skip(err) // a build tag has taken out one of its techniques
	}
	trace, err := s.Play()
	if err != nil {
		t.Fatal(err)
	}
	film := s.Film(trace)
	misses := missesIn(film, trace)
	if len(misses) != 1 || film.Views()[misses[0].View] != "Slow" || !strings.Contains(misses[0].Reason, "Fast") {
		t.Fatalf("the misses are %+v", misses)
	}
	if scene, _ := film.Frame(misses[0].View, misses[0].At); len(scene.Fruit) != 1 {
		t.Errorf("at the miss, Slow sees the fruit %+v", scene.Fruit)
	}
}
