package grade

import (
	"context"
	_ "embed" // the two scripts
	"os"
	"path/filepath"
	"strings"

	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/internal/zipfile"
)

var (
	//go:embed gradescope/setup.sh
	setupScript string
	//go:embed gradescope/run_autograder
	runScript string
)

// autograder is the folder of the program that run_autograder starts.
const autograder = "labs/grade/internal/autograder"

// Bundle returns a Gradescope autograder, as a zip. It holds the rubric, and
// the part of the source that marking needs, solutions included.
func (g *Grader) Bundle(ctx context.Context) ([]byte, error) {
	files := g.rubric.files(g.seed)
	sources, err := g.tree.Sources(ctx, autograder, runner.Headless)
	if err != nil {
		return nil, err
	}
	for _, name := range sources {
		files["fruitninjas/"+name], err = os.ReadFile(filepath.Join(g.tree.Dir, name))
		if err != nil {
			return nil, err
		}
	}
	for name, text := range map[string]string{"setup.sh": setupScript, "run_autograder": runScript} {
		files[name] = []byte(strings.ReplaceAll(text, "\r\n", "\n")) // as Git for Windows checks them out
	}
	return zipfile.Pack(files, zipfile.FixedDate, "setup.sh", "run_autograder")
}
