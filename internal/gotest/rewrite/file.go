package rewrite

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/internal/gotest/scope"
)

// A file is one that is being rewritten.
type file struct {
	*rewriter
	pkg    *packages.Package
	syntax *ast.File // as the reader has left it, with marks among its statements
	tokens *token.File

	source  []byte
	written *ast.File // parsed again, at the same positions
	edits   edits
	tail    []string // declarations to add
	imports *scope.Names
	aliases map[string]string // by the text of a type

	theoryName string
}

// An edit replaces the text from start to end. Of those that start together, the ones that close
// an expression come first, then statements, and then the ones that open an expression.
type edit struct {
	start, end token.Pos
	rank       int
	text       string
}

type edits []edit

func (es *edits) close(at token.Pos, text string)     { *es = append(*es, edit{at, at, 0, text}) }
func (es *edits) statement(at token.Pos, text string) { *es = append(*es, edit{at, at, 1, text}) }
func (es *edits) open(at token.Pos, text string)      { es.replace(at, 0, text) }

func (es *edits) replace(at token.Pos, length int, text string) {
	*es = append(*es, edit{at, at + token.Pos(length), 2, text})
}

func (r *rewriter) newFile(pkg *packages.Package, syntax *ast.File) *file {
	return &file{
		rewriter: r, pkg: pkg, syntax: syntax, tokens: r.Unit.Fset.File(syntax.Package),
		imports: scope.NewNames(func(string) bool { return false }), aliases: map[string]string{},
	}
}

// apply returns a part of the source, edited.
func (f *file) apply(start, end token.Pos, es edits) string {
	slices.SortStableFunc(es, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.rank, b.rank)) })
	var b strings.Builder
	for _, e := range es {
		b.Write(f.source[f.tokens.Offset(start):f.tokens.Offset(e.start)])
		b.WriteString(e.text)
		start = e.end
	}
	b.Write(f.source[f.tokens.Offset(start):f.tokens.Offset(end)])
	return b.String()
}

// rewrite returns the file's new text, or nil if it needs none.
func (f *file) rewrite() ([]byte, error) {
	var functions []*ast.FuncDecl
	for _, decl := range f.syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && f.needsChecks(f.pkg.TypesInfo.Defs[decl.Name].(*types.Func)) {
			functions = append(functions, decl)
		}
	}
	for i, v := range f.Exports {
		if f.syntax.FileStart <= v.Pos() && v.Pos() < f.syntax.FileEnd && slices.Index(f.Exports, v) == i {
			f.add("var %s = &%s", Export(f.Prefix, v), v.Name())
		}
	}
	if functions == nil && f.tail == nil {
		return nil, nil
	}
	if err := f.read(); err != nil {
		return nil, err
	}
	for _, decl := range functions {
		f.instrument(decl)
	}
	if f.edits == nil && f.tail == nil {
		return nil, nil
	}
	if !Standard(f.pkg) { // which package check imports
		f.add("var _ = $check.Unchanged(%q, %d)", f.tokens.Name(), crc32.ChecksumIEEE(f.source))
		f.imports.Import(f.Check, f.expand("$check"))
	}
	tail := "\n" + strings.Join(f.tail, "\n") + "\n"
	body := f.apply(f.syntax.Name.End(), f.syntax.FileEnd, f.edits) + tail
	text := f.apply(f.syntax.FileStart, f.syntax.Name.End(), nil)
	for _, spec := range f.imports.Imports() {
		if name, _, _ := strings.Cut(spec, " "); strings.Contains(body, name+".") {
			text += "; import " + spec
		}
	}
	return []byte(text + body), nil
}

func (f *file) needsChecks(object *types.Func) bool {
	d := f.declared[object]
	return d != nil && d.annotated || slices.Contains(f.Broken, object)
}

func (f *file) read() (err error) {
	if f.source, err = os.ReadFile(f.tokens.Name()); err != nil {
		return err
	}
	if len(f.source) != f.tokens.Size() {
		return errors.New("it has changed since it was read")
	}
	fset := token.NewFileSet()
	if base := f.tokens.Base(); base > fset.Base() {
		fset.AddFile("", base-1, 0)
	}
	f.written, err = parser.ParseFile(fset, f.tokens.Name(), f.source, parser.SkipObjectResolution)
	return err
}

func (f *file) add(template string, args ...any) {
	f.tail = append(f.tail, f.expand(template, args...))
}

func (f *file) qualifier(p *types.Package) string {
	if p == f.pkg.Types {
		return ""
	}
	return f.imports.Import(p.Path(), f.expand("$import_%s", p.Name()))
}

// theory returns the name of the package's theory.
func (f *file) theory() string {
	if f.theoryName == "" {
		f.theoryName = f.fresh("theory")
		f.add("var %s = &$check.Theory{Pleat: %q, Files: %#v}", f.theoryName, f.Pleat, f.annotations.Package(f.pkg.Types).Theory.Files)
	}
	return f.theoryName
}

// unwritable is thrown where a clause needs a type that has no name in its place.
type unwritable struct{}

func passOverUnwritable() {
	if thrown := recover(); thrown != nil && thrown != (unwritable{}) {
		panic(thrown)
	}
}

// typeName returns a name for a type that no variable of the function hides.
func (f *function) typeName(t types.Type) string {
	if f.annotations.IsTerm(t) {
		return f.expand("$check.Term")
	}
	t = types.Unalias(types.Default(t))
	if !scope.Nameable(t, f.pkg.Types) {
		panic(unwritable{})
	}
	local, hidden := false, false
	for part := range scope.Parts(t) {
		if named, ok := part.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() == f.pkg.Types {
			local = local || named.Obj().Parent() != f.pkg.Types.Scope()
			hidden = hidden || f.locals[named.Obj().Name()]
		}
	}
	text := types.TypeString(t, f.qualifier)
	switch {
	case local && hidden:
		panic(unwritable{})
	case local:
		return text
	case f.aliases[text] == "":
		f.aliases[text] = f.fresh("type")
		f.add("type %s = %s", f.aliases[text], text)
	}
	return f.aliases[text]
}
