// Command autograder is the grader inside a Gradescope bundle. It runs in the
// bundle's source tree.
//
//	autograder RUBRIC             check the source, which also fills Go's build cache
//	autograder RUBRIC SUBMISSION  print results.json
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/fruitninjas/fruitninjas/labs/grade"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "autograder:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || len(args) > 2 {
		return errors.New("usage: autograder RUBRIC [SUBMISSION]")
	}
	rubric, err := grade.LoadRubric(args[0])
	if err != nil {
		return err
	}
	grader, err := grade.New(".", rubric)
	if err != nil {
		return err
	}
	if len(args) == 1 {
		return grader.Verify(ctx)
	}
	results, err := grader.Autograde(ctx, args[1])
	if err == nil {
		_, err = os.Stdout.Write(results)
	}
	return err
}
