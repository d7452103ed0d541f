package intake

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	pingFile  = "game/netcode/ping/ping.go"
	swordFile = "game/netcode/sword/sword.go"
)

var labFiles = []string{pingFile, swordFile}

type files map[string]string

// ping and sword return lab files that say whose they are.
func ping(owner string) string  { return "package ping\n// " + owner }
func sword(owner string) string { return "package sword\n// " + owner }

func (f files) zip() string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(f[name]))
	}
	_ = archive.Close()
	return out.String()
}

// rawZip has one file, whose header need not tell the truth.
func rawZip(header zip.FileHeader, content string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	header.CompressedSize64 = uint64(len(content))
	w, _ := archive.CreateRaw(&header)
	_, _ = w.Write([]byte(content))
	_ = archive.Close()
	return out.String()
}

func (f files) write(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, dir string, names ...string) []Submission {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	batch, err := Read(paths, labFiles)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(batch.Close)
	return batch.Submissions
}

// describe gives each submission's name, and the owners of the files found in it.
func describe(all []Submission) (lines []string) {
	for _, s := range all {
		line := s.Name + ":"
		w := s.Open()
		for _, want := range labFiles {
			file, _ := w.FileAmong(want, nil)
			if _, owner, ok := strings.Cut(string(file.Source), "\n// "); ok {
				line += " " + owner
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func TestOneStudent(t *testing.T) {
	for name, work := range map[string]files{
		"as packed":      {pingFile: ping("p"), swordFile: sword("s"), "README.md": ""},
		"nested":         {"a b/final (2)/" + pingFile: ping("p"), "a b/final (2)/" + swordFile: sword("s")},
		"loose":          {"ping.go": ping("p"), "sword.go": sword("s")},
		"a folder a lab": {"lab2/ping.go": ping("p"), "lab3/sword.go": sword("s")},
		"a zip a lab":    {"lab2.zip": files{"ping.go": ping("p")}.zip(), "lab3.ZIP": files{"sword.go": sword("s")}.zip()},
		"odd names":      {"Ping.GO.txt": ping("p"), "my_sword FINAL.go": sword("s")},
		"downloaded":     {"ping.go": ping("old"), "ping (2).go": ping("p"), "sword-1.go": sword("s")},
		"from a Mac": {
			"x/ping.go": ping("p"), "x/sword.go": sword("s"), "x/.DS_Store": "",
			"x/._ping.go": "\x00\x05", "__MACOSX/x/ping/ping.go": ping("fork"),
		},
		"from Notepad": {
			"ping.go":  "\ufeffpackage ping\r\n// p",
			"sword.go": "\xff\xfe" + strings.Join(strings.Split(sword("s"), ""), "\x00") + "\x00",
		},
		"zipped twice": {"inner.zip": files{pingFile: ping("p"), swordFile: sword("s")}.zip()},
		"a whole checkout": {
			"go.mod": "", pingFile: ping("p"), swordFile: sword("s"),
			"game/sword.go": "package game\n// no", "game/netcode/ping/ping_test.go": ping("no"),
			"labs/starter/stubs/ping.go.txt": ping("no"), "handin.zip": files{pingFile: ping("stale")}.zip(),
		},
		"with a backup": {"backup/" + pingFile: ping("no"), "work/" + pingFile: ping("p"), "work/" + swordFile: sword("s")},
	} {
		t.Run(name, func(t *testing.T) {
			folder := files{"ada.zip": work.zip()}
			for name, content := range work {
				folder["ada/"+name] = content
			}
			dir := folder.write(t)
			for _, form := range []string{"ada", "ada.zip"} {
				if got := describe(read(t, dir, form)); !reflect.DeepEqual(got, []string{"ada: p s"}) {
					t.Errorf("%s gave %q", form, got)
				}
			}
		})
	}
}

func TestAClass(t *testing.T) {
	ada, bo := files{pingFile: ping("a"), swordFile: sword("a")}, files{"x/ping.go": ping("b")}
	canvas := files{
		"ada_101_5001_labs.zip": ada.zip(), "bo_LATE_102_5002_my labs-1.zip": bo.zip(),
		"cy_103_5003_ping.go": ping("old"), "cy_103_5004_ping-1.go": ping("c"), "cy_103_5005_sword.go": sword("c"),
		"cy_104_5006_essay.pdf": "",
	}
	fromCanvas := []string{"ada: a a", "bo: b", "cy: c c", "cy-2:"}
	for name, c := range map[string]struct {
		class files
		want  []string
	}{
		"Canvas":             {canvas, fromCanvas},
		"Canvas, zipped":     {files{"submissions.zip": canvas.zip()}, fromCanvas},
		"Canvas, of one":     {files{"in/ada_101_5001_labs.zip": ada.zip()}, []string{"ada: a a"}},
		"zips":               {files{"ada.zip": ada.zip(), "bo.zip": bo.zip(), "roll.csv": ""}, []string{"ada: a a", "bo: b"}},
		"folders":            {files{"x/ada/ping.go": ping("a"), "x/bo/ping.go": ping("b"), "x/cy/essay.pdf": ""}, []string{"ada: a", "bo: b", "cy:"}},
		"one zip is damaged": {files{"ada.zip": ada.zip(), "bo.zip": "PK"}, []string{"ada: a a", "bo:"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := files{"class.zip": c.class.zip()}.write(t)
			for _, got := range [][]Submission{read(t, dir, "class.zip"), read(t, c.class.write(t), ".")} {
				if !reflect.DeepEqual(describe(got), c.want) {
					t.Errorf("got %q, want %q", describe(got), c.want)
				}
			}
		})
	}

	// As the shell expands submissions/*.
	got := read(t, canvas.write(t), slices.Sorted(maps.Keys(canvas))...)
	if !reflect.DeepEqual(describe(got), fromCanvas) || got[1].ID != "102" || !got[1].Late || got[0].Late {
		t.Errorf("got %+v", got)
	}
}

func TestNames(t *testing.T) {
	class := files{}
	for _, name := range []string{"A b", "a?B", "con", "\x1b[2J", "Jos\x82", "Zoe\u0308"} {
		class[name+`\ping.go`] = ping("p")
	}
	var got []string
	for _, s := range read(t, files{"class.zip": class.zip()}.write(t), "class.zip") {
		got = append(got, s.Name+"="+s.FileName())
	}
	if want := []string{"[2J=_2J", "A b=A_b", "José=José", "Zoë=Zoë", "a?B-2=a_B-2", "con=con_"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAChoiceIsOwnedUpTo(t *testing.T) {
	w := read(t, files{"ping.go": ping("new"), "old/ping.go": ping("old"), "sword.go": sword("s"), "old/sword.go": sword("s"), "testdata/sword.go": sword("no")}.write(t), ".")[0].Open()
	if file, _ := w.FileAmong(pingFile, nil); file.Note != "graded ping.go, and not old/ping.go, which differs" {
		t.Errorf("the note is %q", file.Note)
	}
	if file, _ := w.FileAmong(swordFile, nil); file.Note != "" {
		t.Errorf("equal copies gave %q", file.Note)
	}
}

func TestBadArchives(t *testing.T) {
	deep := files{"ping.go": ping("p")}.zip()
	for range maxNesting + 2 {
		deep = files{"z.zip": deep}.zip()
	}
	link := zip.FileHeader{Name: "ping.go", UncompressedSize64: 4}
	link.SetMode(fs.ModeSymlink | 0o777)
	for name, c := range map[string]struct{ zip, want string }{
		"not a zip":      {"<html>", "not a zip"},
		"cut short":      {files{"ping.go": ping("p")}.zip()[:60], "cut short"},
		"a password":     {rawZip(zip.FileHeader{Name: "ping.go", Flags: 1}, "x"), "password"},
		"a huge file":    {files{"ping.go": strings.Repeat(" ", 1<<20)}.zip(), "256 KiB"},
		"a huge zip":     {rawZip(zip.FileHeader{Name: "in.zip", UncompressedSize64: 1 << 40}, "x"), "256 MiB"},
		"a lie for size": {rawZip(zip.FileHeader{Name: "ping.go", UncompressedSize64: 1}, ping("p")), "cannot be read"},
		"zips in zips":   {deep, "nested"},
		"a link":         {rawZip(link, "/etc"), "is missing"},
		"another format": {files{"labs.tar.gz": ""}.zip(), "only zips"},
	} {
		w := read(t, files{"ada.zip": c.zip}.write(t), "ada.zip")[0].Open()
		if _, err := w.FileAmong(pingFile, nil); err == nil || !strings.Contains(fmt.Sprint(err, w.Problems), c.want) {
			t.Errorf("%s: got %v, %q", name, err, w.Problems)
		}
	}
}

func TestManySmallZipsShareOneBudget(t *testing.T) {
	left := budget(25)
	e := read(t, files{"a": "0123456789"}.write(t), ".")[0].entries[0]
	for i, fits := range []bool{true, true, false} {
		if _, err := left.read(e); (err == nil) != fits {
			t.Errorf("read %d: %v", i, err)
		}
	}
}

func TestNothingOutsideIsTouched(t *testing.T) {
	dir := files{"in/ada.zip": files{"../ping.go": ping("p"), "/sword.go": sword("s")}.zip(), "secret/ping.go": ping("solution"), "bo/x": ""}.write(t)
	if got := describe(read(t, dir, "in/ada.zip")); got[0] != "ada: p s" {
		t.Errorf("got %q", got)
	}
	if all, _ := listFolder(dir); len(all) != 3 {
		t.Errorf("something was written: %v", all)
	}
	for link, target := range map[string]string{"bo/ping.go": "secret/ping.go", "bo/ping": "secret"} {
		if err := os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	if got := describe(read(t, dir, "bo")); got[0] != "bo:" {
		t.Errorf("a link was followed: %q", got)
	}
}

func TestTables(t *testing.T) {
	work := files{"ada_1_5001_rounds-1.csv": "a", "ada_1_5002_x.zip": files{"run/Rounds.csv": "b", "testdata/rounds.csv": "no", "run/players.csv": "no"}.zip()}
	got, err := read(t, work.write(t), ".")[0].Open().Tables("rounds.csv")
	if want := (map[string][]byte{"ada_1_5001_rounds-1.csv": {'a'}, "ada_1_5002_x.zip/run/Rounds.csv": {'b'}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzZip(f *testing.F) {
	f.Add(files{pingFile: ping("p")}.zip(), "a/b")
	f.Add(files{"a/ping.go": ping("p"), "a": ""}.zip(), "ada_1_5001_x.zip")
	f.Add(files{"a.zip": "", "b/ping.go": ""}.zip(), `..\x.zip`)
	f.Fuzz(func(t *testing.T, data, name string) {
		for _, archive := range []string{data, files{name: data}.zip(), files{name: ping("p"), name + "/ping.go": ping("p")}.zip()} {
			entries, _ := listZip(strings.NewReader(archive), int64(len(archive)))
			pieces, _ := (&splitter{labFiles: labFiles}).split(piece{entries: entries})
			all, _ := gather(pieces)
			nameApart(all)
			describe(all)
			for _, s := range all {
				if file := s.FileName(); !filepath.IsLocal(file) || strings.ContainsAny(file, `/\.`) {
					t.Errorf("the file name is %q", file)
				}
			}
		}
	})
}
