package term

import (
	"errors"
	"io"

	"github.com/gdamore/tcell/v2"
)

// A modeTTY is the terminal as tcell's Screen sees it: something whose modes
// are to be set and restored. It has one cell, because tcell's cells cost 191
// bytes each and frames do not use them. It has no input, because Fini
// deadlocks if a mouse flood has filled the Screen's queue; input goes to
// tcell's decoder directly.
type modeTTY struct {
	io.Writer
	device  tcell.Tty // nil if the terminal is remote
	drained chan struct{}
}

func (m *modeTTY) Start() error {
	if m.device == nil {
		return nil
	}
	return m.device.Start()
}

func (m *modeTTY) Stop() error {
	if m.device == nil {
		return nil
	}
	return errors.Join(m.device.Drain(), m.device.Stop())
}

func (m *modeTTY) Read([]byte) (int, error) {
	<-m.drained
	return 0, io.EOF
}

func (m *modeTTY) Drain() error {
	close(m.drained)
	return nil
}

func (*modeTTY) Close() error        { return nil }
func (*modeTTY) NotifyResize(func()) {}

func (*modeTTY) WindowSize() (tcell.WindowSize, error) {
	return tcell.WindowSize{Width: 1, Height: 1}, nil
}
