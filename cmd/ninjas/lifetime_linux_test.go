package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
)

// faults is added to a lab file. FAULT chooses what goes wrong, and in which function.
const faults = `
func fault(in string) {
	switch os.Getenv("FAULT") {
	case in + " panic": panic("oops")
	case in + " loop": for {}
	case in + " deadlock": select {}
	case in + " recursion": fault(in)
	case in + " goroutine": go func() { panic("oops") }()
	case in + " print": os.Stdout.WriteString("LOUD\n"); os.Stderr.WriteString("LOUD\n"); log.Print("LOUD"); println("LOUD")
	case in + " exit": os.Exit(0)
	case in + " fatal": log.Fatal("oops")
	}
}
`

const queueFile, pingFile = "netmgr/delay/queue.go", "game/netcode/ping/ping.go"

// buildBroken builds the command with faults in Queue.Release and ping.Echo.
func buildBroken(t *testing.T) realBinary {
	skipIfShort(t)
	dir, replace := t.TempDir(), map[string]string{}
	for file, function := range map[string]string{queueFile: "Release", pingFile: "Echo"} {
		path, _ := filepath.Abs("../../" + file)
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := regexp.MustCompile(`(?m)^package \w+$`).ReplaceAllString(string(source), `$0; import ("log"; "os")`)
		text = regexp.MustCompile(`(?m)^func .*\b`+function+`\(.*{$`).ReplaceAllString(text, `$0 fault("`+function+`")`)
		replace[path] = filepath.Join(dir, function+".go")
		if err := os.WriteFile(replace[path], []byte(text+faults), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err := os.WriteFile(dir+"/overlay.json", overlay, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", dir+"/overlay.json", "-o", dir+"/ninjas", ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return realBinary(dir + "/ninjas")
}

func (b realBinary) startBroken(t *testing.T, fault string, args ...string) *termtest.Process {
	cmd := b.command(t, args...)
	cmd.Env = append(cmd.Env, "FAULT="+fault)
	return termtest.Start(t, cmd, 400, 40)
}

func TestHowCommandsEnd(t *testing.T) {
	ninjas := buildBroken(t)
	if signal.Ignored(syscall.SIGHUP) { // under nohup: a child would inherit that, but not a handler
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	var running sync.WaitGroup // these mostly wait, so they run at once
	defer running.Wait()
	run := func(name string, test func(*testing.T)) { running.Go(func() { t.Run(name, test) }) }

	for _, c := range []struct{ command, fault, want string }{
		{"play", "Release panic", `panic: oops \(at ` + queueFile + `:\d+`},
		{"play", "Release loop", `stuck \(at ` + queueFile},
		{"play", "Echo panic", `panic: oops \(at ` + pingFile},
		{"play", "Echo deadlock", `stuck \(at ` + pingFile},
		{"play", "Echo recursion", `overflowed \(at ` + pingFile},
		{"play", "Echo goroutine", `panic: oops \(at ` + pingFile},
		{"play", "Echo exit", `os.Exit or log.Fatal ended the program`},
		{"play", "Echo fatal", `logged was ` + pingFile + `:\d+: oops`},
		{"sim", "Echo panic", `panic: oops \(at ` + pingFile},
		{"sim", "Release deadlock", `stuck \(at ` + queueFile},
		{"sim", "Release exit", `os.Exit or log.Fatal ended the program`},
	} {
		run(c.command+" with "+c.fault, func(t *testing.T) {
			p := ninjas.startBroken(t, c.fault, c.command)
			if status := p.Exit(); status != exitFailed {
				t.Errorf("the status is %d", status)
			}
			p.WaitMatch(c.want)
		})
	}
	run("prints stay out of JSON", func(t *testing.T) {
		cmd := ninjas.command(t, "sim", "--json", "--duration", "2s")
		cmd.Env = append(cmd.Env, "FAULT=Echo print")
		if out, err := cmd.Output(); err != nil || !json.Valid(out) {
			t.Errorf("%v: %.200s", err, out)
		}
	})
	run("prints go to a file from a full screen", func(t *testing.T) {
		p := ninjas.startBroken(t, "Echo print", "play")
		p.WaitMatch(`Ping \d+ ms`)
		p.Type("\x03")
		p.Exit()
		printed, err := os.ReadFile(p.WaitMatch(`What your code printed is in (\S+)`)[1])
		if n := len(regexp.MustCompile("LOUD").FindAll(printed, -1)); err != nil || n < 4 {
			t.Errorf("%v: %.200s", err, printed)
		}
	})
	for _, s := range []syscall.Signal{syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGHUP} {
		run("play after SIGTSTP and "+s.String(), func(t *testing.T) {
			cmd := ninjas.command(t, "play")
			p := termtest.Start(t, cmd, 80, 24)
			p.WaitFor("? keys")
			_, _ = cmd.Process.Signal(syscall.SIGTSTP), cmd.Process.Signal(s)
			p.Exit()
		})
	}
	for fault, file := range map[string]string{"Echo panic": pingFile, "Release panic": queueFile} {
		run("a host outlives "+fault, func(t *testing.T) {
			host := ninjas.startBroken(t, fault, "serve", "--listen", "0", "--players", "1")
			addr := host.WaitMatch(`Listening on (\S+) `)[1]
			for range 2 {
				ninjas.startBroken(t, "", "join", addr).WaitMatch(`panic: oops \(at ` + file)
			}
		})
	}
	run("a host outlives its terminal and its reader", func(t *testing.T) { testLeftRunning(t, ninjas) })
	run("sim finishes its records with no reader", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "out")
		for args, want := range map[string]int{"--out=" + out: 0, "--seed=1": exitBrokenPipe} {
			cmd := ninjas.command(t, "sim", "--runs", "3", "--duration", "2s", "--json", args)
			r, w, _ := os.Pipe()
			r.Close()
			cmd.Stdout, cmd.Stderr = w, w
			_, _ = cmd.Run(), w.Close()
			if status := cmd.ProcessState.ExitCode(); status != want {
				t.Errorf("%s: the status is %d, not %d", args, status, want)
			}
		}
	})
}

func testLeftRunning(t *testing.T, ninjas realBinary) {
	// Each is in a terminal, and the shell's first line is the host's process ID.
	for _, script := range []string{`echo $$ >&2; exec nohup %s`, `%s & echo $! >&2; wait`, `set -m; %s & echo $! >&2; wait`} {
		cmd := exec.Command("sh", "-c", fmt.Sprintf(script, string(ninjas)+" serve --listen 0 --players 1"))
		cmd.Env = ninjas.command(t).Env
		r, w, _ := os.Pipe()
		cmd.Stdout, cmd.Stderr = w, w
		termtest.Start(t, cmd, 80, 24)
		w.Close()
		var pid int
		var addr string
		for lines := bufio.NewScanner(r); (pid == 0 || addr == "") && lines.Scan(); {
			_, _ = fmt.Sscanf(lines.Text(), "%d", &pid)
			_, _ = fmt.Sscanf(lines.Text(), "Listening on %s", &addr)
		}
		r.Close()
		if pid == 0 || addr == "" {
			t.Fatalf("%s: the host did not start", script)
		}
		t.Cleanup(func() { _ = syscall.Kill(pid, syscall.SIGKILL) })
		_ = syscall.Kill(pid, syscall.SIGHUP)

		player := ninjas.start(t, "join", addr) // which the host logs, to the broken pipe
		player.WaitMatch(`Time 0:[45]`)
		_ = syscall.Kill(pid, syscall.SIGTERM)
		player.WaitFor("shutting down")
	}
}
