//go:build linux || darwin

package record_test

import (
	"syscall"
	"testing"

	"github.com/fruitninjas/fruitninjas/game/record"
)

// A limit on the size of this process's files stands in for a full disk.
func TestAFullDiskLeavesOnlyWholeMatches(t *testing.T) {
	dir, files := t.TempDir(), play("a").Render()
	folder, err := record.Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	var usual syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 200_000, Max: usual.Max}); err != nil {
		t.Skip(err)
	}
	saved := 0
	for saved < 10 && folder.Add(files) == nil {
		saved++
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)

	one := save(t, play("a"))
	for _, matches := range []int{saved, saved + 1} {
		for _, name := range tableNames {
			if got, each := len(load(t, dir, name)), len(load(t, one, name)); got != matches*each || saved == 10 {
				t.Errorf("after %d matches of %d rows, %s has %d", matches, each, name, got)
			}
		}
		if err := folder.Add(files); err != nil { // there is room again
			t.Fatal(err)
		}
	}
}
