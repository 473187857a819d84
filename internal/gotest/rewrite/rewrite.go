// Package rewrite turns annotations into calls of package check, by splicing text into the user's files.
//
// Nothing that it adds within a file has a line break, so every line keeps its number. What needs room
// goes at the file's end: aliases for types whose names a variable may hide, and copies of functions.
//
//   - A function that annotations call has a twin. That takes the evaluation as one more parameter, so it
//     can tell that it will not end, and does not check its own annotations, which might call it again.
//   - A function with a measure has a forwarder, which checks that against the measure of a recursive caller.
//
// So no state belongs to a goroutine. Every added name starts with a prefix that the packages do not use.
// A clause that needs a type which its file cannot name is left unchecked.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/annotation"
)

// A Rewriter rewrites the packages of one program.
type Rewriter struct {
	prefix string // in lower case, and ending in _
	check  string // the import path of package check
	pleat  string // the binary that answers queries

	declared map[*types.Func]*declaration // those that are not the standard library's
	names    int                          // how many have been made
	// Two units may each have loaded a package, so these go by the positions of declarations.
	twins, broken map[token.Position]bool
	exports       map[token.Position]string
}

// New returns a rewriter.
func New(prefix, check, pleat string) *Rewriter {
	return &Rewriter{
		prefix: prefix, check: check, pleat: pleat, declared: map[*types.Func]*declaration{},
		twins: map[token.Position]bool{}, broken: map[token.Position]bool{}, exports: map[token.Position]string{},
	}
}

func positionOf(u *golang.Unit, o types.Object) token.Position {
	return u.Fset.PositionFor(o.Pos(), false)
}

// Export has a package declare a pointer to one of its variables, and returns the exported name of that.
func (r *Rewriter) Export(u *golang.Unit, v *types.Var) string {
	r.exports[positionOf(u, v)] = v.Name()
	return r.derived(pointerKind, v.Name())
}

// Break says that a test is to break what a function implies. Only such a function checks that
// it is pure, which is slow, or that its receiver is not nil in a package with no annotations.
func (r *Rewriter) Break(f *golang.Function) { r.broken[positionOf(f.Unit, f.Object)] = true }

// A declaration is a function, and what its code and its annotations name.
type declaration struct {
	pkg       *packages.Package
	annotated bool // the package is, and does not use cgo
	callees   []*types.Func
	pure      []*types.Func // that its annotations call
	variables []*types.Var  // of packages
}

// A File is the new text of one in a package.
type File struct {
	Package *packages.Package
	Name    string
	Text    []byte
}

// Files returns those that change.
func (r *Rewriter) Files(units []*golang.Unit) (changed []File, err error) {
	var files []*file
	seen := map[string]bool{}
	for _, u := range units {
		var called []*types.Func
		for _, pkg := range u.Packages {
			if !Standard(pkg) {
				called = append(called, r.survey(pkg, u.Annotations)...)
			}
			for _, syntax := range pkg.Syntax {
				if f := r.newFile(u, pkg, syntax); !seen[f.path] && slices.Contains(pkg.GoFiles, f.path) {
					seen[f.path], files = true, append(files, f)
				}
			}
		}
		for _, f := range r.reach(called...) {
			r.twins[positionOf(u, f)] = r.declared[f].annotated
		}
	}
	// A function may ask another package for an export, so no file is finished until all have their checks.
	for _, step := range []func(*file) error{(*file).addChecks, (*file).addExports} {
		for _, f := range files {
			if err := step(f); err != nil {
				return nil, fmt.Errorf("cannot add checks to %s: %w", f.path, err)
			}
		}
	}
	for _, f := range files {
		if f.edits != nil || f.tail != nil {
			changed = append(changed, File{f.pkg, filepath.Base(f.path), f.text()})
		}
	}
	return changed, nil
}

// Standard reports whether a package is in the standard library.
func Standard(pkg *packages.Package) bool {
	return pkg.Module == nil && pkg.PkgPath != "command-line-arguments"
}

// Site returns a clause as a failed check names it.
func Site(c *annotation.Clause) string { return fmt.Sprintf("%v: %v", c.Pos, c) }

// Annotated reports whether a function has any annotation.
func Annotated(a *annotation.Function) bool {
	return len(a.Clauses()) > 0 || a.Framed || a.NoOverflow || a.Pure || a.Unwritten()
}

// survey notes a package's functions, and returns those that its annotations call.
func (r *Rewriter) survey(pkg *packages.Package, annotations *annotation.Set) (called []*types.Func) {
	var all []*declaration
	annotated := false
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil {
				continue
			}
			object, d := pkg.TypesInfo.Defs[decl.Name].(*types.Func), &declaration{pkg: pkg}
			a := annotations.Of(object)
			d.callees = d.scan(pkg.TypesInfo, decl.Body)
			for _, c := range a.Clauses() {
				d.pure = append(d.pure, d.scan(annotations.Info, c.Expr)...)
			}
			r.declared[object], all, called = d, append(all, d), append(called, d.pure...)
			annotated = annotated || Annotated(a)
		}
	}
	for _, d := range all {
		d.annotated = annotated && len(pkg.GoFiles) == len(pkg.CompiledGoFiles)
	}
	return called
}

// scan notes the package variables that some syntax names, and returns the functions.
func (d *declaration) scan(info *types.Info, syntax ast.Node) (functions []*types.Func) {
	for node := range ast.Preorder(syntax) {
		name, _ := node.(*ast.Ident)
		switch o := info.Uses[name].(type) {
		case *types.Func:
			functions = append(functions, o.Origin())
		case *types.Var:
			if o.Kind() == types.PackageVar {
				d.variables = append(d.variables, o)
			}
		}
	}
	return functions
}

// reach returns some functions and all that they may call, in a fixed order.
func (r *Rewriter) reach(start ...*types.Func) (reached []*types.Func) {
	seen := map[*types.Func]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !seen[f] && r.declared[f] != nil {
			seen[f], reached, queue = true, append(reached, f), append(queue, r.declared[f].callees...)
		}
	}
	return reached
}

// The kinds of thing that are derived from the user's functions and variables.
const (
	twinKind      = "twin_"
	forwarderKind = "recur_"
	pointerKind   = "var_"
)

func (r *Rewriter) derived(kind, name string) string {
	return strings.ToUpper(r.prefix[:1]) + r.prefix[1:] + kind + name
}

// fresh returns a name that no package has.
func (r *Rewriter) fresh(hint string) string {
	r.names++
	return fmt.Sprintf("%s%s_%d", r.prefix, hint, r.names)
}

// expand formats generated code, in whose template $ stands for the prefix.
func (r *Rewriter) expand(template string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(template, "$", r.prefix), args...)
}
