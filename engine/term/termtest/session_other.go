//go:build !unix

package termtest

import "syscall"

func ownSession() *syscall.SysProcAttr { return nil }
