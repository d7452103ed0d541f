package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestGradeFromAnyFolder(t *testing.T) {
	source, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("ada", 0o700), os.WriteFile("r.toml", []byte("points = {latency = 0, ping = 0, fruit = 0}"), 0o600)); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	execute := func(cmd *cobra.Command, args ...string) error {
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		cmd.SetArgs(args)
		return cmd.Execute()
	}

	if err := execute(gradeCommand(), "ada", "--source", source, "--rubric", "r.toml", "--out", "marks", "--json"); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Submission string
		MaxScore   float64 `json:"max_score"`
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || got.Submission != "ada" || got.MaxScore != 25 {
		t.Errorf("printed %s", &out)
	}
	for _, name := range []string{"gradebook.csv", "feedback/ada.txt"} {
		if _, err := os.Stat(filepath.Join("marks", name)); err != nil {
			t.Error(err)
		}
	}

	for cause, err := range map[string]error{
		"go.mod":      execute(gradeCommand(), "ada"),
		"nobody":      execute(gradeCommand(), "nobody", "--source", source),
		"absent.toml": execute(gradeCommand(), "ada", "--source", source, "--rubric", "absent.toml"),
		".zip":        execute(gradescopeCommand(), "r.toml", "--source", source),
	} {
		if !errors.As(err, new(usageError)) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a usage error about %s", err, cause)
		}
	}
}
