package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fruitninjas/fruitninjas/game/ui"
	"github.com/fruitninjas/fruitninjas/labs/lesson"
)

func init() { commands = append(commands, lessonCommand) }

type lessonFlags struct {
	list, check bool
	example     string
	player      playerFlags
}

func lessonCommand() *cobra.Command {
	var f lessonFlags
	cmd := &cobra.Command{
		Use:   "lesson [NAME | FILE.toml]...",
		Short: "Learn a technique in about a minute",
		Long: "In a lesson you feel a problem, see why it happens, switch its remedy on, and\n" +
			"see what the remedy costs. If you name no lesson, or several, you choose from a\n" +
			"list. In a starter, a lesson runs your own code.",
		Example: "  ninjas lesson sword\n" +
			"  ninjas lesson --example fair > mine.toml\n" +
			"  ninjas lesson mine.toml --check",
		ValidArgsFunction: cobra.FixedCompletions(lesson.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              f.run,
	}
	cmd.Flags().BoolVar(&f.list, "list", false, "list the lessons")
	cmd.Flags().BoolVar(&f.check, "check", false, "check each step's claim in virtual time, and show nothing")
	cmd.Flags().StringVar(&f.example, "example", "", "print the lesson of this `name`, to copy and edit")
	_ = cmd.RegisterFlagCompletionFunc("example", cobra.FixedCompletions(lesson.Names(), cobra.ShellCompDirectiveNoFileComp))
	cmd.MarkFlagsMutuallyExclusive("list", "check", "example")
	f.player.register(cmd)
	return cmd
}

func (f *lessonFlags) run(cmd *cobra.Command, paths []string) error {
	if f.example != "" {
		text, err := lesson.Source(f.example)
		if err != nil {
			return usageError{err}
		}
		_, err = cmd.OutOrStdout().Write(text)
		return err
	}
	lessons, err := namedLessons(cmd, paths)
	switch {
	case err != nil:
		return usageError{err}
	case f.list:
		for _, entry := range lesson.Menu(lessons) {
			fmt.Fprintf(cmd.OutOrStdout(), "%-15s %s\n", entry.Title, entry.Hint)
		}
		return nil
	case f.check:
		return checkLessons(cmd, lessons)
	case needTerminal() != nil:
		return usageError{errors.New("a lesson needs a terminal: --list and --check work without one")}
	}
	letWarningsBeRead(cmd)
	return f.player.session(func(s *ui.Session) error {
		if len(lessons) == 1 {
			return lessons[0].Teach(cmd.Context(), s)
		}
		s.Lessons = lesson.Menu(lessons)
		return ui.LessonsEntry().Run(cmd.Context(), s)
	})
}

// namedLessons returns the lessons that are named, or else the built-in ones.
func namedLessons(cmd *cobra.Command, paths []string) ([]*lesson.Lesson, error) {
	if len(paths) == 0 {
		return lesson.BuiltIn(), nil
	}
	var lessons []*lesson.Lesson
	for _, path := range paths {
		l, err := lesson.Load(path)
		if err != nil {
			return nil, err
		}
		if err := l.Missing(); err != nil {
			return nil, err
		}
		warn(cmd, l.Warnings...)
		lessons = append(lessons, l)
	}
	return lessons, nil
}

// visitorLessons returns the lessons in a folder, if one is named, and then the
// built-in ones. A host's visitors all share the list, so each claim is checked once.
func visitorLessons(cmd *cobra.Command, dir string) ([]ui.Entry, error) {
	var own []*lesson.Lesson
	if dir != "" {
		var err error
		own, err = lesson.LoadFolder(dir)
		if err != nil {
			return nil, usageError{fmt.Errorf("--lessons: %w", err)}
		}
	}
	for _, l := range own {
		warn(cmd, l.Warnings...)
	}
	return lesson.Menu(append(own, lesson.BuiltIn()...)), nil
}

func checkLessons(cmd *cobra.Command, lessons []*lesson.Lesson) error {
	failed := 0
	for _, l := range lessons {
		if err := l.Missing(); err != nil {
			warn(cmd, err.Error())
			continue
		}
		report, holds := l.Check()
		fmt.Fprint(cmd.OutOrStdout(), report)
		if !holds {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("a claim does not hold in %d of %d lessons", failed, len(lessons))
	}
	return nil
}
