//go:build !unix

package runner

import (
	"context"
	"os/exec"
)

// limitedCommand sets no limits here. That leaves the clock, and the headless
// program's own watch on its memory.
func limitedCommand(ctx context.Context, _ limits, args []string) *exec.Cmd {
	return exec.CommandContext(ctx, args[0], args[1:]...)
}
