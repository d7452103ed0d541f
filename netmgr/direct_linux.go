//go:build !386

package netmgr

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// A busy server spends most of its time on tiny reads and writes. Go tells its
// scheduler about each in case it blocks, which can wake another thread. These
// sockets never block, so the calls here skip that.

// A transfer is one direction of a socket, for one goroutine at a time.
type transfer struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) (done bool) // made once, since making it allocates
	buf     []byte
	n       int
	errno   syscall.Errno
}

func (t *transfer) call(trap, fd, flags uintptr) {
	n, _, errno := syscall.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(t.buf))), uintptr(len(t.buf)), flags, 0, 0)
	t.n, t.errno = max(int(n), 0), errno
}

// A direct reads and writes a TCP connection as cheaply as the system allows.
type direct struct{ in, out transfer }

func (d *direct) init(tcp *net.TCPConn) {
	raw, _ := tcp.SyscallConn() // it fails only for a nil connection
	d.in = transfer{raw: raw, attempt: func(fd uintptr) bool {
		d.in.call(syscall.SYS_RECVFROM, fd, 0)
		return d.in.errno != syscall.EAGAIN
	}}
	d.out = transfer{raw: raw, attempt: func(fd uintptr) bool {
		d.out.call(syscall.SYS_SENDTO, fd, syscall.MSG_NOSIGNAL)
		return true
	}}
}

// readSome waits for some bytes.
func (d *direct) readSome(p []byte) (int, error) {
	d.in.buf = p
	switch err := d.in.raw.Read(d.in.attempt); {
	case err != nil:
		return 0, err
	case d.in.errno != 0:
		return 0, d.in.errno
	case d.in.n == 0:
		return 0, io.EOF
	}
	return d.in.n, nil
}

// writeNow writes what the kernel will take at once. It leaves errors for the
// writing goroutine to meet.
func (d *direct) writeNow(p []byte) int {
	d.out.buf, d.out.n = p, 0
	_ = d.out.raw.Write(d.out.attempt)
	return d.out.n
}
