package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// Sources asks Go which of the tree's files some programs are built from, given
// their folders. Copying the whole tree would take along its tests, and any
// students' work that is kept in it.
func (t Tree) Sources(ctx context.Context, programs ...string) ([]string, error) {
	list := exec.CommandContext(ctx, t.goTool, "list", "-deps", "-json=ImportPath,Module,GoFiles,IgnoredGoFiles,EmbedFiles")
	for _, program := range programs {
		list.Args = append(list.Args, "./"+program)
	}
	var stderr bytes.Buffer
	list.Dir, list.Env, list.Stderr = t.Dir, goEnv(), &stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot list the source: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	names := []string{"go.mod", "go.sum", "LICENSE"}
	for packages := json.NewDecoder(bytes.NewReader(out)); ; {
		var p struct {
			ImportPath                          string
			Module                              struct{ Main bool }
			GoFiles, IgnoredGoFiles, EmbedFiles []string // those ignored here are for other systems and tags
		}
		if err := packages.Decode(&p); errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, err
		}
		for _, file := range slices.Concat(p.GoFiles, p.IgnoredGoFiles, p.EmbedFiles) {
			if p.Module.Main && !strings.HasSuffix(file, "_test.go") {
				names = append(names, strings.TrimPrefix(p.ImportPath, module+"/")+"/"+file)
			}
		}
	}
}
