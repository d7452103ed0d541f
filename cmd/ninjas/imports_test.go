package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// It reads the files itself, so that those of every system and build tag count.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/fruitninjas/fruitninjas/"
	height := map[string]int{"cmd": 4, "labs": 3, "game": 2, "engine": 1, "netmgr": 1, "logs": 1}
	tree, imports := os.DirFS("../.."), 0
	check := func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || file == "logs/runs":
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(tree, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from, _, _ := strings.Cut(file, "/")
		for _, spec := range parsed.Imports {
			if pkg, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				imports++
				if to, _, _ := strings.Cut(pkg, "/"); to != from && (height[to] >= height[from] || height[to] == 0) {
					t.Errorf("%s imports %s", file, pkg)
				}
			}
		}
		return nil
	}
	for wing := range height {
		if err := fs.WalkDir(tree, wing, check); err != nil {
			t.Fatal(err)
		}
	}
	if imports == 0 {
		t.Errorf("nothing imports %s", module)
	}
}
