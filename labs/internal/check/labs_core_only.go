//go:build core_only

package check

// This package is compiled again for every file that is marked, and two thirds
// of it are the further labs. So a core lab's program is built without them.
func furtherLabs() []Lab { return nil }
