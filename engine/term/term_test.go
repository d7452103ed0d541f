package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"go.uber.org/goleak"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
)

// A typist shows what has been typed. It quits at a full stop, and at an
// exclamation mark it runs a command that panics.
type typist struct {
	typed string
	size  tea.WindowSizeMsg
}

func (typist) Init() tea.Cmd { return nil }

func (m typist) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = msg
	case string:
		m.typed += msg
	case tea.KeyMsg:
		say := func(s string) tea.Cmd { return func() tea.Msg { return s } }
		switch msg.String() {
		case ".":
			return m, tea.Quit
		case "!":
			return m, func() tea.Msg { panic("on purpose") }
		case "&":
			return m, tea.Batch(say(""), tea.Sequence(say("1"), say("2"), tea.Quit))
		}
		m.typed += msg.String()
	}
	return m, nil
}

func (m typist) View() string {
	return NewStyle().Foreground(lipgloss.Color("#ff0000")).Render(fmt.Sprintf("[%s] %dx%d", m.typed, m.size.Width, m.size.Height))
}

func TestMain(m *testing.M) {
	if os.Getenv("BE_A_TYPIST") == "" {
		goleak.VerifyTestMain(m)
	}
	t, err := OpenLocal(os.Getenv("TERM"), Detect(os.Getenv))
	if err != nil {
		panic(err)
	}
	defer t.Close()
	_, _ = t.Run(context.Background(), typist{typed: "CI=" + os.Getenv("CI")})
}

func openPipe(t *testing.T) (*Terminal, *termtest.Screen) {
	screen, conn := termtest.Pipe(t, 80, 24)
	terminal, err := Open(conn, Config{Term: "$(unheard-of)"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Close)
	return terminal, screen
}

func TestLocalTerminalIsRestored(t *testing.T) {
	for key, status := range map[string]int{".": 0, "\x03": 0, "!": 2} {
		cmd := exec.Command(os.Args[0])
		cmd.Env = []string{"BE_A_TYPIST=1"}
		p := termtest.Start(t, cmd, 80, 24)
		p.WaitFor("[CI=] 80x24")
		p.Resize(100, 30)
		p.WaitFor("100x30")
		p.Type(key)
		if got := p.Exit(); got != status {
			t.Errorf("after %q the status is %d, want %d", key, got, status)
		}
	}
}

func TestNoKeyIsLostBetweenModels(t *testing.T) {
	terminal, screen := openPipe(t)
	go screen.Type(strings.Repeat("ab.", 80) + "&")
	for i := range 81 {
		want := "ab"
		if i == 80 {
			want = "12"
		}
		if m, err := terminal.Run(t.Context(), typist{}); err != nil || m.(typist).typed != want {
			t.Fatalf("model %d got %+v, %v", i, m, err)
		}
	}
}

func TestHostEnvironmentPlaysNoPart(t *testing.T) {
	for _, v := range []string{"NO_COLOR=1", "LC_ALL=xx_XX.KOI9", "TCELL_TRUECOLOR=disable", "TERM=dumb"} {
		name, value, _ := strings.Cut(v, "=")
		t.Setenv(name, value)
	}
	terminal, screen := openPipe(t)
	done := make(chan error)
	go func() {
		_, err := terminal.Run(t.Context(), typist{})
		done <- err
	}()
	screen.Type("忍\x1b")
	screen.WaitFor("[忍esc]")
	if _, fg, _ := screen.Cell(0, 0); fg != engine.RGB(0xff0000) {
		t.Errorf("the text is %x, want red", fg)
	}
	terminal.Resize(1<<30, 1<<30)
	screen.WaitFor(fmt.Sprintf("%dx%d", maxWidth, maxHeight))
	screen.Type("\x03")
	if err := <-done; !errors.Is(err, ErrClosed) {
		t.Errorf("Ctrl-C gave %v", err)
	}
}

type flood struct{ io.Writer }

func (flood) Read(p []byte) (int, error) { return copy(p, strings.Repeat("\x1b[<35;3;4M", 100)), nil }

// Under the race detector this also shows that terminals share nothing.
func TestCloseUnderAMouseFlood(t *testing.T) {
	var all sync.WaitGroup
	for range 100 {
		all.Go(func() {
			terminal, err := Open(flood{io.Discard}, Config{Term: "xterm-256color"})
			if err != nil {
				t.Error(err)
				return
			}
			<-terminal.Events()
			terminal.Close()
			terminal.Frame()
			terminal.Show() // too late, and harmless
		})
	}
	all.Wait()
}

// A slowLink writes nothing while it is locked.
type slowLink struct {
	io.ReadWriter
	sync.Mutex
	writes int
}

func (l *slowLink) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	l.writes++
	return l.ReadWriter.Write(p)
}

func TestSlowLinkSkipsToTheLatestFrame(t *testing.T) {
	screen, conn := termtest.Pipe(t, 80, 24)
	link := &slowLink{ReadWriter: conn}
	terminal, err := Open(link, Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	link.Lock()
	link.writes = 0
	for i := range 100 {
		terminal.Frame().Text(0, 0, "frame "+strconv.Itoa(i), engine.Pen{})
		terminal.Show()
	}
	link.Unlock()
	screen.WaitFor("frame 99")
	link.Lock()
	defer link.Unlock()
	if link.writes > 2 {
		t.Errorf("%d frames were written, want the stuck one and the latest", link.writes)
	}
}

func TestKeysOverTheRateAreDroppedButCtrlCIsNot(t *testing.T) {
	screen, conn := termtest.Pipe(t, 80, 24)
	terminal, err := Open(conn, Config{KeyRate: 5})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	go screen.Type(strings.Repeat("x", 1000) + "\x03")
	keys := 0
	for range terminal.Events() {
		keys++
	}
	if keys < 10 || keys > 500 {
		t.Errorf("%d keys came", keys)
	}
}

// A trap is a terminal that panics at its first frame.
type trap struct{ io.ReadWriter }

func (t trap) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "\x1b[?2026h") {
		panic("on purpose")
	}
	return t.ReadWriter.Write(p)
}

func TestBackgroundPanicReachesTheOwner(t *testing.T) {
	screen, conn := termtest.Pipe(t, 80, 24)
	terminal, err := Open(trap{conn}, Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if cause := recover(); !strings.Contains(fmt.Sprint(cause), "on purpose") || !screen.Restored() {
			t.Errorf("recovered %v; terminal restored: %v", cause, screen.Restored())
		}
	}()
	defer terminal.Close()
	if _, err := terminal.Run(t.Context(), typist{}); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}
