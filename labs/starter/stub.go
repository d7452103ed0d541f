package starter

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
)

// A file in stubs has a lab file's imports, types and functions, and no more. The
// comments and constants come from the lab file itself, so they are written once.
// Only doc comments are taken: one that answers a question of the handout goes
// after the package clause, or inside a function.
//
//go:embed stubs
var stubs embed.FS

// rescueNote is in every stub, because the compiler's message leads a student
// there, and no command of ours can run to tell them.
const rescueNote = `
// While this file does not compile, "go run ./cmd/ninjas" does not work.
// Use "go run ./labs/rescue lab" to read a handout or to hand in your work.
`

// Stub returns a lab file as a student first gets it, given the file's name and
// the finished source. The stub of a stub is the same stub.
func Stub(name string, source []byte) ([]byte, error) {
	bodies, err := stubs.ReadFile("stubs/" + path.Base(name) + ".txt")
	if err != nil {
		return nil, fmt.Errorf("%s has no stub", name)
	}
	stub, err := parse(name, bodies)
	if err != nil {
		return nil, err
	}
	finished, err := parse(name, bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")))
	if err != nil {
		return nil, err
	}

	var b bytes.Buffer
	fmt.Fprintf(&b, "%spackage %s\n%s", finished.comment(finished.Doc), finished.Name, rescueNote)
	empty := make(map[string][]byte)
	for _, decl := range stub.Decls {
		if d := describe(decl); d.kind == token.IMPORT {
			fmt.Fprintf(&b, "\n%s\n", stub.text(decl))
		} else {
			empty[d.name] = stub.text(decl)
		}
	}
	for _, decl := range finished.Decls {
		d := describe(decl)
		text, stubbed := empty[d.name]
		switch {
		case !d.exported:
			continue
		case d.kind == token.CONST:
			text = finished.text(decl)
		case !stubbed:
			return nil, fmt.Errorf("%s exports %s, which its stub in labs/starter/stubs lacks", name, d.name)
		}
		fmt.Fprintf(&b, "\n%s%s\n", finished.comment(d.doc), text)
	}
	return format.Source(b.Bytes())
}

type goFile struct {
	*ast.File
	source []byte
}

func parse(name string, source []byte) (goFile, error) {
	f, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
	return goFile{f, source}, err
}

func (f goFile) text(n ast.Node) []byte { return f.source[n.Pos()-f.FileStart : n.End()-f.FileStart] }

func (f goFile) comment(doc *ast.CommentGroup) string {
	if doc == nil {
		return ""
	}
	return string(f.text(doc)) + "\n"
}

type declaration struct {
	kind     token.Token
	name     string // the first, if there are several
	exported bool   // all of them
	doc      *ast.CommentGroup
}

func describe(decl ast.Decl) declaration {
	if f, ok := decl.(*ast.FuncDecl); ok {
		return declaration{token.FUNC, f.Name.Name, f.Name.IsExported(), f.Doc}
	}
	group := decl.(*ast.GenDecl) // a file that parses has no other sort
	var names []*ast.Ident
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		case *ast.ValueSpec:
			names = append(names, spec.Names...)
		}
	}
	d := declaration{kind: group.Tok, doc: group.Doc}
	for i, name := range names {
		if i == 0 {
			d.name, d.exported = name.Name, true
		}
		d.exported = d.exported && name.IsExported()
	}
	return d
}
