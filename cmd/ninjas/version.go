package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// release is set by the linker in release archives.
var release string

func init() { commands = append(commands, versionCommand) }

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and what is in this build",
		Example: "  ninjas version\n  go run -tags no_fruit_prediction ./cmd/ninjas version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "ninjas %s, protocol %d, %s %s/%s\n", version(), wire.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			for _, f := range netcode.Features() {
				if f.Built {
					fmt.Fprintf(out, "%-17s in\n", f.Name+":")
				} else {
					fmt.Fprintf(out, "%-17s out (built with %s)\n", f.Name+":", f.Tag)
				}
			}
			fmt.Fprintf(out, "%-17s %v\n", "techniques:", netcode.Built())
		},
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return release
}
