//go:build !unix

package netmgr

import "net"

// directWriter leaves everything to the writing goroutine, because these
// systems have no portable write that cannot block.
func directWriter(*net.TCPConn) func([]byte) int {
	return func([]byte) int { return 0 }
}
