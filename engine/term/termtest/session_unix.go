//go:build unix

package termtest

import "syscall"

// ownSession makes standard input the program's controlling terminal.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true, Setctty: true} }
