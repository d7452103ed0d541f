//go:build !linux || 386

package netmgr

import "net"

// A direct has no short cuts on these systems.
type direct struct{ tcp *net.TCPConn }

func (d *direct) init(tcp *net.TCPConn) { d.tcp = tcp }

func (d *direct) readSome(p []byte) (int, error) { return d.tcp.Read(p) }

// writeNow leaves everything to the writing goroutine.
func (*direct) writeNow([]byte) int { return 0 }
