//go:build unix

package runner

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// limitedCommand has the shell set the limits, so that they hold before the
// first of a lab file's initialisers runs, and even if this process dies.
func limitedCommand(ctx context.Context, l limits, args []string) *exec.Cmd {
	script := fmt.Sprintf("ulimit -c 0; ulimit -t %.0f; ", l.cpu.Seconds())
	if runtime.GOOS == "linux" { // elsewhere it does not count what Go allocates
		script += fmt.Sprintf("ulimit -d %d; ", l.memory>>10)
	}
	if l.file > 0 {
		const block = 512
		script += fmt.Sprintf("ulimit -f %d; ", l.file/block)
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", script + `exec "$@"`, "sh"}, args...)...)
	// The go command has children, which must end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
