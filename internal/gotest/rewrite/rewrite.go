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
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/annotation"
)

// A Request says what to rewrite.
type Request struct {
	Unit   *golang.Unit
	Prefix string // in lower case, and ending in _
	Check  string // the import path of package check
	Pleat  string // the binary that answers queries
	// Broken are functions whose implicit annotations a test is to break. Only they check that they
	// are pure, which is slow, and that their receivers are not nil in a package with no annotations.
	Broken []*types.Func
	// Exports are package variables that tests in other packages set, by the names of [Export].
	Exports []*types.Var
}

// Export returns the name of an added, exported variable that points to v.
func Export(prefix string, v *types.Var) string { return exported(prefix) + "var_" + v.Name() }

func exported(prefix string) string { return strings.ToUpper(prefix[:1]) + prefix[1:] }

// A rewriter knows the functions of the packages that are not the standard library's.
type rewriter struct {
	Request
	annotations *annotation.Set
	declared    map[*types.Func]*declaration
	twins       map[*types.Func]bool
	names       int // that have been made
}

// A declaration is a function, and what its code and its annotations name.
type declaration struct {
	pkg       *packages.Package
	annotated bool // the package is, and does not use cgo
	callees   []*types.Func
	pure      []*types.Func // that its annotations call
	variables []*types.Var  // of packages
}

// Files returns the new text of each file that has one, by its path.
func Files(request Request) (map[string][]byte, error) {
	r := &rewriter{Request: request, annotations: request.Unit.Annotations, declared: map[*types.Func]*declaration{}, twins: map[*types.Func]bool{}}
	var called []*types.Func
	for _, pkg := range r.Unit.Packages {
		if !Standard(pkg) {
			called = append(called, r.survey(pkg)...)
		}
	}
	for _, f := range r.reach(called...) {
		r.twins[f] = r.declared[f].annotated
	}
	// A function may ask for an export from a package that it imports, so those come last.
	files := map[string][]byte{}
	for _, pkg := range slices.Backward(r.Unit.Packages) {
		for _, syntax := range pkg.Syntax {
			path := r.Unit.Fset.File(syntax.Package).Name()
			if !slices.Contains(pkg.GoFiles, path) {
				continue
			}
			text, err := r.newFile(pkg, syntax).rewrite()
			if err != nil {
				return nil, fmt.Errorf("cannot add checks to %s: %w", path, err)
			}
			if text != nil {
				files[path] = text
			}
		}
	}
	return files, nil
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
func (r *rewriter) survey(pkg *packages.Package) (called []*types.Func) {
	var all []*declaration
	annotated := false
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil {
				continue
			}
			object, d := pkg.TypesInfo.Defs[decl.Name].(*types.Func), &declaration{pkg: pkg}
			a := r.annotations.Of(object)
			d.callees = d.scan(pkg.TypesInfo, decl.Body)
			for _, c := range a.Clauses() {
				d.pure = append(d.pure, d.scan(r.annotations.Info, c.Expr)...)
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
func (r *rewriter) reach(start ...*types.Func) (reached []*types.Func) {
	seen := map[*types.Func]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if f := queue[0]; !seen[f] && r.declared[f] != nil {
			seen[f], reached, queue = true, append(reached, f), append(queue, r.declared[f].callees...)
		}
	}
	return reached
}

func (r *rewriter) twin(f *types.Func) bool { return f != nil && r.twins[f.Origin()] }

// The kinds of function that are derived from one of the user's.
const (
	twinKind      = "twin_"
	forwarderKind = "recur_"
)

func (r *rewriter) derived(kind, name string) string { return exported(r.Prefix) + kind + name }

// fresh returns a name that no package has.
func (r *rewriter) fresh(hint string) string {
	r.names++
	return fmt.Sprintf("%s%s_%d", r.Prefix, hint, r.names)
}

// expand formats generated code, in whose template $ stands for the prefix.
func (r *rewriter) expand(template string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(template, "$", r.Prefix), args...)
}
