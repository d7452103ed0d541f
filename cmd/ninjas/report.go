package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/labs/report"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	var (
		analysis report.Analysis
		options  = report.Options{FindText: true, Analysis: &analysis}
		out      string
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "report RUN_DIR_OR_CSV...",
		Short: "Turn a study's results into statistics, charts and a PDF",
		Long: `Report reads run folders, or any CSV with the columns participant and condition
and some numeric ones. It prints a summary, and writes report.html, report.pdf
and SVG charts. Practice is left out, and each participant's repeats are
averaged before any interval or test.

If your table has other names for its columns, say which is which with
--participant, --factor and --metric. A metric is a result, such as a score.

A factor is one way in which conditions differ, such as the latency, and its
values are its levels. With factors, the report draws a line for each level, and
adds ANOVA and a trend against latency. A study file can name its own factors,
and a sweep always does.

Your own text comes from the file that --text names, or else from WRITEUP.md.
The report looks for that in the input's folder, the current folder, and the
folders above them. If it finds no text, it keeps that of the earlier report.`,
		Example: `  ninjas report logs/runs/course
  ninjas report logs/runs/course --authors "Your Name" --text discussion.txt
  ninjas report results.csv --out results --json
  ninjas report theirs.csv --participant User --factor Delay --factor Speed --metric Time --missing -1`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			r, err := report.New(paths, options)
			if err != nil {
				return usageError{err}
			}
			if out == "" {
				out = reportFolder(paths[0])
			}
			warnings, err := r.Write(out)
			if err != nil {
				return fmt.Errorf("cannot write the report (--out chooses its folder): %w", err)
			}
			if asJSON {
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(r)
			} else {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), r.Summary())
			}
			for _, warning := range warnings {
				cmd.PrintErrln(warning)
			}
			cmd.PrintErrln("Wrote report.html, report.pdf and the charts to", out)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write to this `folder` (default: RUN_DIR/report, or NAME-report beside NAME.csv)")
	flags.BoolVar(&asJSON, "json", false, "print every mean and test as one line of JSON")
	flags.StringVar(&options.Title, "title", "", "the report's title (default: the design's)")
	flags.StringVar(&options.Authors, "authors", "", "the `names` under the title")
	flags.StringVar(&options.TextFile, "text", "", "a Markdown or plain text `file` with your own discussion (default: WRITEUP.md)")
	flags.BoolVar(&options.NoText, "no-text", false, "leave out WRITEUP.md, and the text of an earlier report")
	cmd.MarkFlagsMutuallyExclusive("text", "no-text")
	flags.BoolVar(&options.Separate, "separate", false, "the same ID in different inputs means different people")
	flags.StringVar(&analysis.Participant, "participant", "", "the `column` that names the participants, or \"file\" if each has a file")
	flags.StringArrayVar(&analysis.Factors, "factor", nil, "a `column` in which conditions or participants differ, such as the latency (repeatable)")
	flags.StringArrayVar(&analysis.Metrics, "metric", nil, "a `column` of results; only those named are reported (repeatable)")
	flags.StringArrayVar(&analysis.Ratings, "rating", nil, "a `column` of ratings, for distributions and rank tests (repeatable)")
	flags.StringArrayVar(&analysis.Missing, "missing", nil, "a `code` that means no value, such as -1 (repeatable)")
	flags.StringVar(&analysis.Wide, "wide", "", "the --metric columns are the levels of a factor with this `name`")
	flags.StringVar(&analysis.Control, "control", "", "compare only with this `condition`, or this level of a factor")
	flags.StringVar(&analysis.Pool, "pool", "", "average over the levels of this `factor` before comparing")
	flags.BoolVar(&analysis.CompleteCases, "complete-cases", false, "test the factors without the participants who lack a value")
	return cmd
}

// reportFolder is where the report on an input goes by default.
func reportFolder(input string) string {
	if info, err := os.Stat(input); err == nil && info.IsDir() {
		return filepath.Join(input, "report")
	}
	return strings.TrimSuffix(input, filepath.Ext(input)) + "-report"
}
