package markdown

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/table"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// Terminal lays Markdown out in a number of columns. Its one colour reads on a
// dark background and on a light one, so the terminal need not be asked which it has.
func Terminal(source string, columns int, colour bool) string {
	code := ansi.Style{}.Bold()
	if colour {
		code = ansi.Style{}.ForegroundColor(ansi.Cyan)
	}
	t := terminal{Parse(source), code}
	t.Style = func(n ast.Node, text string) string {
		if n.Kind() == ast.KindCodeSpan {
			return styleEach(code, text, " ")
		}
		return styleEach(ansi.Style{}.Bold(), text, " ")
	}
	return t.blocks(t.Root, columns, "\n\n") + "\n"
}

type terminal struct {
	Document
	code ansi.Style
}

// styleEach styles the words or lines of a text one by one, because a pager
// forgets the style at the end of a line.
func styleEach(style ansi.Style, text, separator string) string {
	parts := strings.Split(text, separator)
	for i, part := range parts {
		parts[i] = style.Styled(part)
	}
	return strings.Join(parts, separator)
}

func (t terminal) blocks(parent ast.Node, columns int, gap string) string {
	var parts []string
	for _, n := range Children(parent) {
		parts = append(parts, t.block(n, columns))
	}
	return strings.Join(parts, gap)
}

func (t terminal) block(n ast.Node, columns int) string {
	switch n := n.(type) {
	case *ast.Heading:
		t.Style = nil
		return styleEach(ansi.Style{}.Bold().Underline(true), Wrap(t.Text(n), columns), "\n")
	case *ast.CodeBlock, *ast.FencedCodeBlock, *ast.HTMLBlock:
		// Never wrapped: these are diagrams, and commands to copy.
		return hang("    ", styleEach(t.code, t.Verbatim(n), "\n"))
	case *ast.Blockquote:
		return hang("  ", t.blocks(n, columns-2, "\n\n"))
	case *ast.List:
		return t.list(n, columns)
	case *tables.Table:
		rows := t.Rows(n)
		cell := lipgloss.NewStyle().Padding(0, 1)
		grid := table.New().Headers(rows[0]...).Rows(rows[1:]...).StyleFunc(func(int, int) lipgloss.Style { return cell })
		if lipgloss.Width(grid.String()) > columns {
			grid.Width(columns)
		}
		return grid.String()
	}
	return Wrap(t.Text(n), columns)
}

func (t terminal) list(list *ast.List, columns int) string {
	gap := "\n\n"
	if list.IsTight {
		gap = "\n"
	}
	var items []string
	for i, item := range Children(list) {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprint(list.Start+i, ". ")
		}
		items = append(items, hang(marker, t.blocks(item, columns-ansi.StringWidth(marker), gap)))
	}
	return strings.Join(items, gap)
}

// Wrap breaks lines only at spaces. The library would break a --flag at its
// hyphens, so it is shown non-breaking ones.
func Wrap(text string, columns int) string {
	const nonBreaking = "\u2011"
	return strings.ReplaceAll(ansi.Wordwrap(strings.ReplaceAll(text, "-", nonBreaking), columns, ""), nonBreaking, "-")
}

// hang puts a marker before a text, and indents its other lines to match.
func hang(marker, text string) string {
	indent := "\n" + strings.Repeat(" ", ansi.StringWidth(marker))
	return marker + strings.ReplaceAll(strings.ReplaceAll(text, "\n", indent), indent+"\n", "\n\n")
}
