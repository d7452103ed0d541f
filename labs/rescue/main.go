// Command rescue runs ninjas while a student's lab file does not compile:
//
//	go run ./labs/rescue lab show ping
//
// The lab files are part of ninjas, so one mistake stops all of it from being
// built. Rescue builds it with the starter's stubs in their place, and changes
// no file. The commands still read, check and pack the student's own code.
//
// It imports only the standard library, because the other packages of the labs
// depend on the lab files.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

// originals is where a starter keeps each file of the labs' packages as it came,
// with ".txt" after its name.
const originals = "labs/starter/given"

const usage = `Rescue runs the lab and report commands while a lab file does not compile:

  go run ./labs/rescue lab show ping
  go run ./labs/rescue lab pack
  go run ./labs/rescue report logs/runs/course

The other commands, and lab join, need your code to compile.`

func main() {
	if !allowed(os.Args[1:]) {
		fmt.Fprintln(os.Stderr, usage)
		os.Exit(2)
	}
	// Ctrl-C reaches the child too. Waiting for it lets us tidy up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "rescue:", err)
	}
	os.Exit(status)
}

// allowed refuses the commands that play. They would play with the stubs, and
// the student would take that for their own work.
func allowed(args []string) bool {
	if len(args) > 1 && args[0] == "lab" && args[1] == "join" {
		return false
	}
	return len(args) > 0 && (args[0] == "lab" || args[0] == "report")
}

func run(args []string) (status int, err error) {
	replace, err := standIns()
	if err != nil {
		return 2, fmt.Errorf("run this in the folder of a starter that has go.mod: %w", err)
	}
	scratch, err := os.MkdirTemp("", "ninjas-rescue-")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(scratch)
	program, err := build(scratch, replace)
	if err != nil {
		return 1, err
	}
	err = command(program, args...).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil // ninjas has said why
	} else if err != nil {
		return 1, err
	}
	return 0, nil
}

// standIns maps each file in the labs' packages to its original, or to "" if
// the student added it.
func standIns() (map[string]string, error) {
	replace := make(map[string]string)
	err := filepath.WalkDir(originals, func(original string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(entry.Name(), ".go.txt") {
			return err
		}
		name := strings.TrimSuffix(original[len(originals)+1:], ".txt")
		replace[name] = original
		beside, err := filepath.Glob(filepath.Join(filepath.Dir(name), "*.go"))
		for _, other := range beside {
			if _, known := replace[other]; !known {
				replace[other] = ""
			}
		}
		return err
	})
	return replace, err
}

// build makes ninjas in a folder, with an overlay: see "go help build".
func build(dir string, replace map[string]string) (program string, err error) {
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(file, overlay, 0o600); err != nil {
		return "", err
	}
	program = filepath.Join(dir, "ninjas.exe") // Windows needs the ending, and no other system minds it
	if err := command("go", "build", "-buildvcs=false", "-overlay", file, "-o", program, "./cmd/ninjas").Run(); err != nil {
		return "", fmt.Errorf("ninjas does not build even without your lab files, so undo any change to the files named above: %w", err)
	}
	return program, nil
}

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}
