package runner

import (
	"errors"
	gobuild "go/build"
	"slices"
	"strings"
	"testing"
)

var refusals = []struct{ source, detail string }{
	{`import "os"`, `fruit.go:2: the import of "os" is not allowed`},
	{`import _ "net"`, `"net"`},
	{`import u "unsafe"`, `"unsafe"`},
	{"import `syscall`", `"syscall"`},
	{`import "\x6fs"`, `"os"`},
	{`import "C"`, `"C"`},
	{`import "reflect"`, "may import bytes"},
	{`import "runtime"`, `"runtime"`},
	{`import "math/rand/v2"`, "rand"},
	{`import "../../../logs"`, "logs"},
	{`import "` + module + `/logs"`, "logs"},
	{`import "` + module + `/netmgr"; var _ = netmgr.Listen`, "netmgr.Listen is not allowed"},
	{`import n "` + module + `/netmgr"; var _ = n.Connect`, "n.Connect is not allowed"},
	{`import . "` + module + `/netmgr"`, "without the dot"},
	{`import "time"; var _ = time.Now()`, "virtual time"},
	{`import "sync"; var _ sync.WaitGroup`, "sync.WaitGroup"},
	{`func f() { go f() }`, "goroutine"},
	{"//go:linkname f os.Exit\nfunc f(int)", "//go:linkname is a compiler directive"},
	{"//go:embed *\nvar s string", "//go:embed"},
	{"//go:build ignore", "//go:build"},
	{"// +build ignore", "+build"},
	{"//line other.go:9", "fruit.go:2: //line"},
	{"var /*line other.go:9*/ x int", "/*line"},
	{strings.Repeat("\n", MaxFileBytes), "256 KiB"},
}

func TestVetRefuses(t *testing.T) {
	for _, c := range refusals {
		wantFault(t, Vet(fruitFile, []byte("package fruit\n"+c.source)), Refused, c.detail)
	}
	wantFault(t, Vet(fruitFile, []byte("package main")), Compile, "must be fruit")
	wantFault(t, Vet(fruitFile, []byte("package fruit\nfunc {")), Compile, "fruit.go:2:6")
	wantFault(t, Vet(fruitFile, nil), Compile, "expected 'package'")
}

func TestVetAcceptsOrdinaryCode(t *testing.T) {
	source := `package fruit
import ("container/list"; "sync"; "time"; "` + module + `/netmgr")
// go: on, import "os", time.Now()
//lines are fine
var (s = "//go:embed"; d = time.Second; l list.List; m sync.Mutex; to = netmgr.All)`
	if err := Vet(fruitFile, []byte(source)); err != nil {
		t.Error(err)
	}
}

func FuzzVet(f *testing.F) {
	for _, c := range refusals[:len(refusals)-1] {
		f.Add("package fruit\n" + c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if err := Vet(fruitFile, []byte(source)); err != nil && (!errors.As(err, new(*Fault)) || strings.ContainsAny(err.Error(), "\x1b\r")) {
			t.Errorf("got %q", err)
		}
	})
}

// The list is sound only while the game's own allowed packages offer no way out.
func TestAllowedPackagesReachNothing(t *testing.T) {
	for _, name := range []string{"engine", "game"} {
		p, err := gobuild.ImportDir("../../../"+name, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range p.Imports {
			top, _, _ := strings.Cut(strings.TrimPrefix(imported, module+"/"), "/")
			if slices.Contains([]string{"os", "net", "syscall", "unsafe", "runtime", "reflect", "log", "logs"}, top) {
				t.Errorf("lab files may use all of %s, which now imports %s", name, imported)
			}
		}
	}
}
