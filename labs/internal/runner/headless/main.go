// Command headless plays one script, and writes down what happened. It is built
// afresh for each student and lab, so it imports as little as it can, and it
// knows nothing of marks.
package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/fruitninjas/fruitninjas/labs/internal/runner/job"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func main() {
	debug.SetMaxStack(job.MaxMemory / 16)
	debug.SetMemoryLimit(job.MaxMemory * 5 / 4) // at the limit itself, collecting would take all the time
	watchMemory(struct{}{})

	var reply bytes.Buffer
	err := gob.NewEncoder(&reply).Encode(play())
	if err == nil {
		err = os.WriteFile(job.ReplyFile, reply.Bytes(), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(job.ExitCannotReply)
	}
}

func play() job.Reply {
	text, err := os.ReadFile(job.ScriptFile)
	if err != nil {
		return job.Reply{BadScript: err.Error()}
	}
	s, err := script.Parse(job.ScriptFile, text)
	if err != nil {
		return job.Reply{BadScript: err.Error()}
	}
	trace, err := s.Play()
	if err != nil {
		return job.Reply{Broke: err.Error()}
	}
	return job.Reply{Trace: trace}
}

// watchMemory checks the heap after every collection, for systems that cannot
// limit it from outside. A timer would hide a deadlock from the runtime.
func watchMemory(struct{}) {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > job.MaxMemory {
		panic("out of memory")
	}
	runtime.AddCleanup(new([32]byte), watchMemory, struct{}{})
}
