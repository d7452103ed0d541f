package main

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// execute runs a command line in this process, and returns its standard output.
func execute(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	root := commandTree()
	root.SetOut(&out)
	root.SetErr(io.Discard)
	root.SetArgs(args)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	commandLine := regexp.MustCompile(`(?m)(?:^ *|<\()ninjas ([^#|>)\n]*)`)
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		help, err := execute(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if !cmd.Hidden && (err != nil || !strings.Contains(help, "Examples:") || !strings.Contains(cmd.Example, cmd.CommandPath())) {
			t.Errorf("the help of %s has no example of it: %v", cmd.CommandPath(), err)
		}
		for _, line := range commandLine.FindAllStringSubmatch(cmd.Example, -1) {
			target, args, err := commandTree().Find(strings.Fields(line[1]))
			if err == nil {
				err = target.ParseFlags(args)
			}
			if err == nil && !strings.ContainsAny(line[1], `"'`) {
				err = target.ValidateArgs(target.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line[0], err)
			}
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(commandTree())
}

func TestHelpFitsTheWindow(t *testing.T) {
	root := commandTree()
	wrapFlagHelp(root, 80)
	for _, name := range []string{"play", "join", "serve", "lesson", "replay"} {
		cmd, _, err := root.Find([]string{name})
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(cmd.Long+"\n"+cmd.UsageString(), "\n") {
			if len(line) > 80 {
				t.Errorf("the help of %s has a line of %d columns: %s", name, len(line), line)
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"rep":                 "replay\t",
		"play --lat":          "--latency\t",
		"play --mode ":        "arcade\n",
		"proxy --direction ":  "down\n",
		"replay ":             "replay\n:8\n", // files with that extension
		"completion z":        "zsh\t",
		"sim --jitter-dist n": "normal\n",
	} {
		if got, err := execute(t, strings.Split("__complete "+line, " ")...); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q completes to %q, %v", line, got, err)
		}
	}
}

func TestVersionGivesTheRelease(t *testing.T) {
	defer func(was string) { release = was }(release)
	release = "v1.2.3"
	for _, arg := range []string{"version", "--version"} {
		if got, err := execute(t, arg); err != nil || !strings.HasPrefix(got, "ninjas v1.2.3") {
			t.Errorf("%s gives %q, %v", arg, got, err)
		}
	}
}
