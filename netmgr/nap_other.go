//go:build !linux

package netmgr

import "time"

func nap(d time.Duration) { time.Sleep(d) }
