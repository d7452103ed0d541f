package noquery_test

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/creack/pty"

	_ "github.com/fruitninjas/fruitninjas/engine/term"
)

func TestNothingIsAskedOfTheTerminalBeforeMain(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.list=^$")
	cmd.Env = []string{"TERM=xterm-256color", "GOCOVERDIR=" + t.TempDir()} // CI would hide the query
	tty, err := pty.Start(cmd)
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer tty.Close()
	out, _ := io.ReadAll(tty)
	if err := cmd.Wait(); err != nil || len(out) > 0 {
		t.Errorf("the program wrote %q and ended with %v", out, err)
	}
}
