package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func labPackCommand() *cobra.Command {
	var f workFlags
	var out string
	cmd := &cobra.Command{
		Use:   "pack",
		Short: "Zip your work for handing in",
		Long: `Pack zips the lab files, README.md, WRITEUP.md, the course study's data and your
report.pdf. It warns of whatever is missing or fails its checks, and writes the
zip anyway.

While a lab file does not compile, run: go run ./labs/rescue lab pack`,
		Example: "  ninjas lab pack\n  ninjas lab pack --out team7.zip",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !strings.EqualFold(filepath.Ext(out), ".zip") {
				return usageError{fmt.Errorf("--out: %q must end in .zip", out)}
			}
			work, err := f.open()
			if err != nil {
				return err
			}
			defer work.Close()
			parcel, err := work.Pack(cmd.Context())
			if err != nil {
				return err
			}
			if err := parcel.Write(out); err != nil {
				return fmt.Errorf("cannot write the zip (--out names it): %w", err)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, with:\n  %s\n", out, strings.Join(parcel.Names(), "\n  "))
			for _, warning := range parcel.Warnings {
				cmd.PrintErrln("warning:", warning)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "handin.zip", "the `file` to write")
	f.register(cmd)
	return cmd
}
