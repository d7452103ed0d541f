package main

import (
	"strings"

	"github.com/spf13/cobra"
)

// addBuiltIns adds what cobra provides, with the examples that it leaves out.
func addBuiltIns(root *cobra.Command) {
	root.Version = version()
	root.SetVersionTemplate("ninjas {{.Version}}\n")
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for path, example := range map[string]string{
		"help":                  "ninjas help play",
		"completion":            "source <(ninjas completion bash)",
		"completion bash":       "source <(ninjas completion bash)",
		"completion zsh":        "source <(ninjas completion zsh)",
		"completion fish":       "ninjas completion fish | source",
		"completion powershell": "ninjas completion powershell | Out-String | Invoke-Expression",
	} {
		if cmd, _, err := root.Find(strings.Fields(path)); err == nil {
			cmd.Example = "  " + example
		}
	}
}
