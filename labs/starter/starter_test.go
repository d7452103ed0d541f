package starter

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/labs"
)

const source = "../.."

// generate returns the files of a new starter.
func generate(t *testing.T) map[string]string {
	t.Helper()
	dir := t.TempDir()
	if err := Write(t.Context(), ".", dir); err != nil {
		t.Fatal(err)
	}
	return readTexts(t, dir)
}

// eachLabFile calls f with the finished source and the stub of each.
func eachLabFile(t *testing.T, f func(name string, finished, stub []byte)) {
	t.Helper()
	for _, lab := range labs.All() {
		for _, name := range lab.Files {
			finished, err := os.ReadFile(filepath.Join(source, name))
			if err != nil {
				t.Fatal(err)
			}
			stub, err := Stub(name, finished)
			if err != nil {
				t.Fatal(err)
			}
			f(name, finished, stub)
		}
	}
}

func TestAStarterHoldsNoSolution(t *testing.T) {
	files := generate(t)
	for name := range files {
		isTest := strings.HasSuffix(name, "_test.go") && name != "labs/labs_test.go"
		hidden := strings.HasPrefix(name, ".") && name != ".gitignore" && name != ".github/workflows/labs.yml"
		if isTest || hidden || strings.Contains(name, "testdata") || name == "docs/netcode.md" || name == "docs/teaching.md" {
			t.Errorf("it has %s", name)
		}
	}
	eachLabFile(t, func(lab string, finished, stub []byte) {
		if files[lab] != string(stub) {
			t.Errorf("%s is not its stub", lab)
		}
		// A statement or comment that is this long, and not in the stub, is part of the answer.
		const telling = 24
		for line := range strings.Lines(string(finished)) {
			line = strings.TrimSpace(line)
			if len(line) < telling || line[0] == '"' || !strings.ContainsAny(line, "(=/") || bytes.Contains(stub, []byte(line)) {
				continue
			}
			for name, text := range files {
				if strings.Contains(text, line) {
					t.Errorf("%s has a line of %s: %s", name, path.Base(lab), line)
				}
			}
		}
	})
}

func TestAStubKeepsTheCommentsAndIsItsOwnStub(t *testing.T) {
	eachLabFile(t, func(name string, finished, stub []byte) {
		opening, _, _ := bytes.Cut(append([]byte("\n"), finished...), []byte("\npackage "))
		if !bytes.HasPrefix(stub, bytes.TrimSpace(opening)) || !bytes.Contains(stub, []byte("TODO")) || !bytes.Contains(stub, []byte("labs/rescue")) {
			t.Errorf("%s:\n%s", name, stub)
		}
		if again, err := Stub(name, bytes.ReplaceAll(stub, []byte("\n"), []byte("\r\n"))); !bytes.Equal(again, stub) {
			t.Errorf("%s: %v\n%s", name, err, again)
		}
		if _, err := Stub(name, append(finished, "\nfunc Extra() {}\n"...)); err == nil {
			t.Errorf("%s: a function with no stub was let through", name)
		}
	})
}

func TestAStarterNeedsAnEmptyFolderOutsideTheSource(t *testing.T) {
	used := t.TempDir()
	if err := os.WriteFile(filepath.Join(used, "notes"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{used, filepath.Join(used, "notes"), "new/starter", source} {
		if err := Write(t.Context(), ".", dir); !errors.As(err, new(PlaceError)) {
			t.Errorf("%s: %v", dir, err)
		}
	}
	if err := Write(t.Context(), used, t.TempDir()); !errors.As(err, new(PlaceError)) {
		t.Errorf("with no source: %v", err)
	}
}

func TestLinksToPagesThatStayBehindBecomeText(t *testing.T) {
	page := "[a](playing.md#keys), [b](netcode.md#fair), [c](#limits), [d](https://go.dev)"
	want := "[a](playing.md#keys), b, [c](#limits), [d](https://go.dev)"
	if got := unlink([]byte(page), map[string][]byte{"docs/playing.md": nil}); string(got) != want {
		t.Errorf("got %s", got)
	}
}
