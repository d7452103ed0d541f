package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// buildLimits hold for the compiler, which a file can keep busy too. The time on
// the clock allows for an empty build cache on a slow machine.
var buildLimits = limits{cpu: time.Minute, clock: 10 * time.Minute, memory: 2 << 30, file: 128 << 20}

// Build compiles the tree with files in place of its own, which stay untouched.
// The keys are paths in the tree, such as "netmgr/delay/queue.go". Each file
// must pass [Vet]. The caller closes the Runner.
func (t Tree) Build(ctx context.Context, files map[string][]byte) (*Runner, error) {
	return t.BuildVariants(ctx, files, files)
}

// VariantVariable is the environment variable that holds the number given to [Runner.Variant].
const VariantVariable = "NINJAS_VARIANT"

// BuildVariants vets files, but compiles variants, which must be trusted. They
// hold several versions of the files at once, and choose by [VariantVariable].
func (t Tree) BuildVariants(ctx context.Context, files, variants map[string][]byte) (*Runner, error) {
	r := &Runner{tree: t, files: slices.Sorted(maps.Keys(files))}
	for _, name := range r.files {
		unordered, err := vet(name, files[name])
		if err != nil {
			return nil, err
		}
		r.unordered = r.unordered || unordered
	}
	var err error
	r.dir, err = os.MkdirTemp("", "ninjas-lab-")
	if err != nil {
		return nil, err
	}
	if err := r.compile(ctx, variants); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// goEnv returns the environment in which the go command builds a tree for this
// machine, whatever the user's settings.
func goEnv() []string {
	return append(os.Environ(), "GOFLAGS=-buildvcs=false", "GOWORK=off", "CGO_ENABLED=0",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
}

func (r *Runner) compile(ctx context.Context, files map[string][]byte) error {
	overlay, err := r.writeOverlay(files)
	if err != nil {
		return err
	}
	tags := "headless"
	if r.tree.CoreOnly {
		tags += ",core_only"
	}
	// A session is over in milliseconds, so optimising costs more than it saves.
	p := process{
		args: []string{
			r.tree.goTool, "build", "-overlay", overlay, "-tags", tags, "-o", r.program(),
			"-gcflags", module + "/...=-N -l -dwarf=false", "-ldflags", "-s -w", "./" + Headless,
		},
		dir:    r.tree.Dir,
		env:    append(goEnv(), "GOTMPDIR="+r.dir, "PWD="+r.tree.Dir, "GOGC=400"),
		limits: buildLimits,
	}
	end, err := p.run(ctx)
	if err != nil || end.ok {
		return err
	}
	if messages := r.compilerMessages(end.stderr); messages != nil {
		return fault(Compile, messages...)
	}
	if len(files) == 0 {
		return fmt.Errorf("cannot build the source in %s (%s): %s", r.tree.Dir, end.status, strings.TrimSpace(end.stderr))
	}
	// Nothing points at a line. It is the files' fault only if the tree builds without them.
	if err := r.compile(ctx, nil); err != nil {
		return err
	}
	if strings.Contains(end.stderr, "import cycle") {
		return fault(Compile, "it imports a package that imports it")
	}
	return fault(Compile, "the compiler gave up: is there a huge array or type?")
}

// writeOverlay writes the files, and the list that go build -overlay takes.
func (r *Runner) writeOverlay(files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for _, name := range r.tree.Hidden {
		replace[filepath.Join(r.tree.Dir, name)] = ""
	}
	for name, source := range files {
		if !filepath.IsLocal(name) {
			return "", fmt.Errorf("%s is not a path in the source tree", name)
		}
		path := filepath.Join(r.dir, "overlay", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, source, 0o600)); err != nil {
			return "", err
		}
		replace[filepath.Join(r.tree.Dir, name)] = path
	}
	list, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(r.dir, "overlay.json")
	return path, os.WriteFile(path, list, 0o600)
}

var compilerLine = regexp.MustCompile(`^(.*\.go)(:\d+(?::\d+)?: .*)`)

// compilerMessages returns the compiler's complaints, with paths from the top
// of the tree. It leaves out the go command's, such as a failed download.
func (r *Runner) compilerMessages(stderr string) (messages []string) {
	packages := strings.Split(stderr, "# "+module)[1:]
	slices.Sort(packages) // they come in whichever order they failed
	for line := range strings.Lines(strings.Join(packages, "")) {
		line = strings.TrimRight(line, "\r\n")
		if m := compilerLine.FindStringSubmatch(line); m != nil && line[0] != '\t' {
			name := filepath.ToSlash(m[1])
			if _, inTree, ok := strings.Cut(name, filepath.Base(r.dir)+"/overlay/"); ok {
				name = inTree
			}
			messages = append(messages, name+m[2])
		} else if messages != nil && strings.HasPrefix(line, "\t") && !strings.Contains(line, filepath.Base(r.dir)) {
			messages = append(messages, line) // such as "have" and "want"
		}
	}
	return messages
}
