package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"testing"
)

func TestReportFromAnyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	const synthetic = "participant,condition,x\np,A,1\nq,A,2\np,B,3\nq,B,5\n"
	if err := os.WriteFile("synthetic.csv", []byte(synthetic), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	report := func(args ...string) error {
		cmd := reportCommand()
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		cmd.SetArgs(args)
		return cmd.Execute()
	}

	if err := report("synthetic.csv", "--json"); err != nil {
		t.Fatal(err)
	}
	var got struct{ Comparisons []struct{ Test string } }
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || len(got.Comparisons) != 1 || got.Comparisons[0].Test != "paired" {
		t.Errorf("printed %s", &out)
	}
	if _, err := os.Stat("synthetic-report/report.pdf"); err != nil {
		t.Error(err)
	}
	if err := report("absent.csv"); !errors.As(err, new(usageError)) {
		t.Errorf("a missing input gave %v", err)
	}
	if err := report("synthetic.csv", "--out", "synthetic.csv"); err == nil || errors.As(err, new(usageError)) {
		t.Errorf("a folder that cannot be made gave %v", err)
	}
}
