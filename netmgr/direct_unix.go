//go:build unix

package netmgr

import (
	"net"
	"syscall"
)

// directWriter returns a function that writes what the kernel will take at
// once. It leaves errors for the writing goroutine to meet.
func directWriter(tcp *net.TCPConn) func([]byte) int {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return func([]byte) int { return 0 }
	}
	var pending []byte
	var written int
	attempt := func(fd uintptr) bool {
		written, _ = syscall.Write(int(fd), pending)
		return true
	}
	return func(p []byte) int {
		pending, written = p, 0
		_ = raw.Write(attempt)
		return max(written, 0)
	}
}
