package runner

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/runner/job"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// maxReply is the size of the largest trace.
const maxReply = 32 << 20

// A Runner is a built program. Several goroutines may play scripts on it at once.
type Runner struct {
	tree   Tree
	dir    string
	chancy bool
}

// Close deletes the program.
func (r *Runner) Close() { _ = os.RemoveAll(r.dir) }

// Windows needs the suffix, and the others do not mind it.
func (r *Runner) program() string { return filepath.Join(r.dir, "headless.exe") }

// Play plays a script, given as TOML, in a new process. If the lab files keep
// it from giving a trace, the error is a [*Fault].
func (r *Runner) Play(ctx context.Context, text []byte) (*script.Trace, error) {
	trace, err := r.play(ctx, text)
	if err != nil || !r.chancy {
		return trace, err
	}
	// Marks must not be left to chance.
	again, err := r.play(ctx, text)
	if err == nil && !reflect.DeepEqual(trace, again) {
		return nil, fault(Unsteady, "Go ranges over a map in a different order each time: use a slice")
	}
	return again, err
}

func (r *Runner) play(ctx context.Context, text []byte) (*script.Trace, error) {
	dir, err := os.MkdirTemp(r.dir, "job-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, job.ScriptFile), text, 0o600); err != nil {
		return nil, err
	}
	p := process{
		args: []string{r.program()},
		dir:  dir,
		env:  []string{"GOMAXPROCS=1"},
		echo: r.tree.Output,
		// The runtime needs some memory beyond the heap.
		limits: limits{cpu: r.tree.Time, clock: 12 * r.tree.Time, memory: job.MaxMemory * 3 / 2},
	}
	end, err := p.run(ctx)
	if err != nil {
		return nil, err
	}
	if !end.ok {
		return nil, r.explain(end)
	}
	return readReply(filepath.Join(dir, job.ReplyFile))
}

func (r *Runner) explain(end ending) error {
	// The shell's statuses for a program that it cannot run, as on a noexec disk.
	const cannotRun, notFound = 126, 127
	switch {
	case end.flooded:
		return fault(Output, fmt.Sprintf("it printed more than %d MiB: is there a print in a loop?", maxOutput>>20))
	case end.late:
		return fault(Loop, fmt.Sprintf("one session ran past the limit of %v: is there an endless loop?", r.tree.Time))
	case end.code == job.ExitCannotReply || end.code == cannotRun || end.code == notFound:
		return fmt.Errorf("cannot run a session in %s: %.300s", os.TempDir(), strings.TrimSpace(end.stderr))
	}
	if f := crash(end.stderr, filepath.ToSlash(r.tree.Dir)); f != nil {
		return f
	}
	if strings.Contains(end.status, "segmentation fault") { // Go reports its own, so the program never loaded
		return fault(Memory, "the program is too large to start: is there a huge array?")
	}
	return fault(Exit, "the program ended before the session did ("+end.status+")")
}

func readReply(path string) (*script.Trace, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault(Exit, "the program ended before the session did")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > maxReply {
		return nil, fault(Output, fmt.Sprintf("the record of one session is over %d MiB: is there a send in a loop?", maxReply>>20))
	}
	var reply job.Reply
	switch err := gob.NewDecoder(f).Decode(&reply); {
	case err != nil:
		return nil, fmt.Errorf("cannot read a trace (is this ninjas older or newer than the source?): %w", err)
	case reply.BadScript != "":
		return nil, errors.New(reply.BadScript)
	case reply.Trace == nil:
		return nil, fault(Exit, strings.Split(reply.Broke, "\n")...)
	}
	return reply.Trace, nil
}
