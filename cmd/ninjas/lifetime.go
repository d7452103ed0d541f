package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs"
	"github.com/fruitninjas/fruitninjas/logs/crash"
)

const (
	// stopTime is how long a command has to stop by itself after a signal.
	stopTime = 5 * time.Second
	// stuckStopTime is the same once a lab file is stuck. It is enough for SSH
	// visitors to get their terminals back.
	stuckStopTime = 500 * time.Millisecond
	// maxStack ends an endless recursion long before Go's own limit of 1 GB.
	maxStack = 32 << 20
)

// A lifetime says what may end a command, and what must be put right when it does.
type lifetime struct {
	takesTerminal bool
	supervised    bool // it runs in a second process: see supervise
	keepsResults  bool // in files, so it is of use even if nobody reads its output
}

func lifetimeOf(cmd *cobra.Command) lifetime {
	given := func(name string) bool {
		flag := cmd.Flags().Lookup(name)
		return flag != nil && flag.Value.String() != flag.DefValue
	}
	var l lifetime
	switch strings.TrimPrefix(cmd.CommandPath(), "ninjas ") {
	case "ninjas", "play", "join":
		l.takesTerminal = true
	case "lesson":
		l = lifetime{takesTerminal: !given("check") && !given("list") && !given("example"), supervised: true}
	case "replay":
		l = lifetime{takesTerminal: !given("verify") && !given("json") && !given("explain"), supervised: true}
	case "sim":
		l = lifetime{takesTerminal: given("watch"), supervised: true, keepsResults: given("out")}
	case "study run":
		hosted := given("listen") || given("ssh")
		l.takesTerminal = !given("bots") && (!hosted || given("play") || given("participant"))
		l.supervised, l.keepsResults = given("bots"), true
	case "lecture":
		l = lifetime{takesTerminal: true, keepsResults: true}
	case "serve", "proxy", "grade":
		l.keepsResults = true
	}
	l.takesTerminal = l.takesTerminal && needTerminal() == nil
	l.supervised = l.supervised || l.takesTerminal
	return l
}

// guard has a command end properly, whatever signal comes and whatever a lab file does.
func guard(cmd *cobra.Command) {
	run := cmd.RunE
	if run == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		l := lifetimeOf(cmd)
		restore := func() {}
		if l.takesTerminal {
			restore = saveTerminal()
		}
		if l.supervised {
			if handled, err := supervise(l, restore); handled {
				return err
			}
			defer joinSupervisor(cmd, l, restore)()
		}
		warnOfRepeats(cmd.Root(), os.Args[1:]) // here, or a supervisor would say it too
		if stdout, ok := cmd.OutOrStdout().(*os.File); ok && l.keepsResults {
			cmd.SetOut(newOptionalOutput(stdout))
		}
		defer restore()
		return l.watch(cmd, func() error { return run(cmd, args) })
	}
}

// watch runs a command until it returns or panics. A goroutine cannot be made
// to stop, so one that is stuck is left behind, and ends with the process.
func (l lifetime) watch(cmd *cobra.Command, run func() error) error {
	debug.SetMaxStack(maxStack)
	// A write to a broken pipe is then an error, and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := stopSignals(l)

	watching, stopWatching := context.WithCancel(cmd.Context())
	defer stopWatching()
	stuck := make(chan string, 1)
	go func() { stuck <- crash.AwaitStuck(watching, labFiles()) }()

	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	cmd.SetContext(ctx)
	done := make(chan error, 1)
	go func() {
		err := error(failure{errors.New("the command's goroutine was ended by runtime.Goexit")})
		defer func() { done <- err }()
		if panicked := crash.Catch(func() { err = run() }); panicked != nil {
			err = failure{panicked}
		}
	}()

	var overdue <-chan time.Time
	for late := false; ; {
		select {
		case err := <-done:
			return err
		case stack := <-stuck:
			stop()
			select {
			case <-done: //nolint:errcheck // it only says that the command was stopped
			case <-time.After(stuckStopTime):
			}
			return failure{fmt.Errorf("a lab file is stuck%s: look for a loop that never ends, or a wait for something that never comes", crash.Where(stack))}
		case <-signals:
			if late {
				return errWouldNotStop
			}
			stop()
			if overdue == nil {
				overdue = time.After(stopTime)
			}
		case <-overdue:
			// The others may have much to save, so only another signal cuts them short.
			if l.supervised {
				return errWouldNotStop
			}
			late = true
		}
	}
}

var errWouldNotStop = failure{errors.New("the command did not stop when asked, and was ended: if you have changed a lab file, run ninjas lab check")}

func labFiles() []string {
	var files []string
	for _, lab := range labs.All() {
		files = append(files, lab.Files...)
	}
	return files
}

// An optionalOutput takes no notice when its reader or its terminal has gone.
// Other errors, such as a full disk, are still errors.
type optionalOutput struct {
	io.Writer
	terminal bool
}

func newOptionalOutput(f *os.File) optionalOutput {
	info, err := f.Stat()
	return optionalOutput{f, err == nil && info.Mode()&os.ModeCharDevice != 0}
}

func (o optionalOutput) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || o.terminal && errors.Is(err, syscall.EIO) {
		return len(p), nil
	}
	return n, err
}
