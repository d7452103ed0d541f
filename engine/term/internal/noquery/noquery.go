// Package noquery stops Bubble Tea from querying the terminal before main. The
// query stalls every command for five seconds on a terminal that does not answer.
//
// Bubble Tea skips it when CI is set. Go initialises packages in the order of
// their paths as their imports become ready, so this one, which needs only
// syscall, goes before os and all that needs os. It must import nothing else.
package noquery

import "syscall"

var saved, wasSet = syscall.Getenv("CI")

func init() { _ = syscall.Setenv("CI", "1") }

// Undo puts the environment back as it was.
func Undo() {
	if wasSet {
		_ = syscall.Setenv("CI", saved)
	} else {
		_ = syscall.Unsetenv("CI")
	}
}
