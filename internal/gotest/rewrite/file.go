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
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/annotation"
)

// A file is one that is being rewritten.
type file struct {
	*Rewriter
	unit        *golang.Unit
	annotations *annotation.Set
	path        string
	pkg         *packages.Package
	syntax      *ast.File // as the reader has left it, with marks among its statements
	tokens      *token.File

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

func (r *Rewriter) newFile(u *golang.Unit, pkg *packages.Package, syntax *ast.File) *file {
	tokens := u.Fset.File(syntax.Package)
	return &file{
		Rewriter: r, unit: u, annotations: u.Annotations, path: tokens.Name(), pkg: pkg, syntax: syntax, tokens: tokens,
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

func (f *file) addChecks() error {
	for _, decl := range f.syntax.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok || decl.Body == nil {
			continue
		}
		object := f.pkg.TypesInfo.Defs[decl.Name].(*types.Func)
		if d := f.declared[object]; d != nil && d.annotated || f.broken[positionOf(f.unit, object)] {
			if err := f.read(); err != nil {
				return err
			}
			f.instrument(decl)
		}
	}
	return nil
}

func (f *file) addExports() error {
	var names []string
	for at, name := range f.exports {
		if at.Filename == f.path {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		f.add("var %s = &%s", f.derived(pointerKind, name), name)
	}
	return f.read()
}

// text returns the file with all that has been added.
func (f *file) text() []byte {
	if !Standard(f.pkg) { // which package check imports
		f.add("var _ = $check.Unchanged(%q, %d)", f.path, crc32.ChecksumIEEE(f.source))
		f.imports.Import(f.check, f.expand("$check"))
	}
	tail := "\n" + strings.Join(f.tail, "\n") + "\n"
	body := f.apply(f.syntax.Name.End(), f.syntax.FileEnd, f.edits) + tail
	text := f.apply(f.syntax.FileStart, f.syntax.Name.End(), nil)
	for _, spec := range f.imports.Imports() {
		if name, _, _ := strings.Cut(spec, " "); strings.Contains(body, name+".") {
			text += "; import " + spec
		}
	}
	return []byte(text + body)
}

func (f *file) twin(object *types.Func) bool {
	return object != nil && f.twins[positionOf(f.unit, object)]
}

func (f *file) read() (err error) {
	if f.source != nil {
		return nil
	}
	if f.source, err = os.ReadFile(f.path); err != nil {
		return err
	}
	if len(f.source) != f.tokens.Size() {
		return errors.New("it has changed since it was read")
	}
	fset := token.NewFileSet()
	if base := f.tokens.Base(); base > fset.Base() {
		fset.AddFile("", base-1, 0)
	}
	f.written, err = parser.ParseFile(fset, f.path, f.source, parser.SkipObjectResolution)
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
		f.add("var %s = &$check.Theory{Pleat: %q, Files: %#v}", f.theoryName, f.pleat, f.annotations.Package(f.pkg.Types).Theory.Files)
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
