// Package annotation reads the comments that start with //@ or // @. It is trusted.
//
// It finds them (find.go), attaches each to a package, function, loop or statement
// (attach.go), rewrites ==> and the quantifiers so that go/parser takes them (parse.go),
// and has go/types check all that is ordinary Go (check.go, form.go). The invariant is
// that an annotation is either in the [Set], with every part typed, or an error.
//
// In the trees, A ==> B has become !(A) || (B), and the other additions are calls: see
// [Form]. Integer operators are exact, and their operands may differ in type. Such an
// expression has the type that Go would give it, or else int, and its value may lie
// outside that type. A conversion wraps, and ^x of an unsigned type is its maximum less x.
package annotation

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

// A Set is the annotations of some packages.
type Set struct {
	// Info describes the expressions of all clauses. The name result uses the signature's own variable.
	Info *types.Info

	fset      *token.FileSet
	functions map[*types.Func]*Function
	packages  map[*types.Package]*Package
	forms     map[*ast.CallExpr]Form
	term      types.Type
	limits    *types.Package
	theories  []*Theory
}

// A Package is what a package says outside its functions.
type Package struct {
	Rules  []Rule
	Theory *Theory // or nil
}

// A Rule is an assumption about pure functions.
type Rule struct {
	Name string
	*Clause
}

// A Function is the annotations of a function or a method.
type Function struct {
	Pure, Pending, Trusted, NoOverflow bool

	Requires, Ensures []*Clause
	// Framed says that there is a modifies. Each of its locations is p.f, *p, s[i], s[i:j],
	// m[k], m[:], a package variable, or T.f.
	Framed    bool
	Modifies  []*Clause
	Decreases *Clause

	Loops   []*Loop
	Asserts []*Assert
}

// Unwritten reports whether the function's body is ignored.
func (f *Function) Unwritten() bool { return f.Pending || f.Trusted }

// Clauses returns all that the function has.
func (f *Function) Clauses() []*Clause {
	all := slices.Concat(f.Requires, f.Ensures, f.Modifies, []*Clause{f.Decreases})
	for _, loop := range f.Loops {
		all = append(append(all, loop.Invariants...), loop.Decreases)
	}
	for _, a := range f.Asserts {
		all = append(all, a.Clause)
	}
	return slices.DeleteFunc(all, func(c *Clause) bool { return c == nil })
}

// A Loop is a for statement that has annotations.
type Loop struct {
	Stmt       ast.Stmt
	Body       *ast.BlockStmt
	Invariants []*Clause
	Decreases  *Clause
}

// An Assert holds whenever control passes its comment, which is between statements, or between a label and its statement.
type Assert struct {
	*Clause
	At token.Pos // of the comment
}

// A Clause is one conjunct, measure or location.
type Clause struct {
	Keyword, Text string
	Pos           syntax.Pos
	Expr          ast.Expr
	// Vars are the function's variables that it names. Within old, and throughout ensures,
	// a parameter has its value at entry. Locals and results always have their present values.
	Vars []*types.Var
}

func (c *Clause) String() string { return c.Keyword + " " + c.Text }

// NewSet returns an empty set, for files that fset knows.
func NewSet(fset *token.FileSet) *Set {
	return &Set{
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		fset: fset, functions: map[*types.Func]*Function{}, packages: map[*types.Package]*Package{}, forms: map[*ast.CallExpr]Form{},
		term: types.NewNamed(types.NewTypeName(token.NoPos, nil, "term", nil), types.NewStruct(nil, nil), nil), limits: limits(),
	}
}

// Of returns the annotations of f, or of the generic function of which it is an instance. It is never nil.
func (s *Set) Of(f *types.Func) *Function {
	if f == nil || s.functions[f.Origin()] == nil {
		return &Function{}
	}
	return s.functions[f.Origin()]
}

// Package returns the annotations of p. It is never nil.
func (s *Set) Package(p *types.Package) *Package {
	if s.packages[p] == nil {
		return &Package{}
	}
	return s.packages[p]
}

// Read adds a package, whose imports have been read. It needs the files' comments, and
// the Defs and Scopes of info. A package that is not the user's own may use @ for other
// ends. The error joins one [syntax.Error] for each fault.
func (s *Set) Read(pkg *types.Package, files []*ast.File, info *types.Info, users bool) error {
	r := &reader{Set: s, pkg: pkg, info: info, own: &Package{}}
	notes := r.find(files, users)
	if len(notes) > 0 {
		s.packages[pkg] = r.own
	}
	// An expression may call a pure function or a predicate that is declared after it.
	for _, n := range notes {
		r.try(func() { r.declare(n) })
	}
	if err := statement.Join(append(r.errs, r.readTheory())...); err != nil {
		return err
	}
	for _, n := range notes {
		r.try(func() { r.attach(n) })
	}
	return statement.Join(r.errs...)
}

// A reader is at work on one package.
type reader struct {
	*Set
	pkg     *types.Package
	info    *types.Info
	own     *Package
	sources []syntax.Source // of its theory
	errs    []error
}

// try records the fault with which f fails, if it does.
func (r *reader) try(f func()) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *syntax.Error:
			r.errs = append(r.errs, fault)
		default:
			panic(fault)
		}
	}()
	f()
}

// fail abandons the annotation in hand: see [reader.try].
func (r *reader) fail(at token.Pos, format string, args ...any) {
	panic(&syntax.Error{Pos: r.Position(at), Msg: fmt.Sprintf(format, args...)})
}

// Position returns where a part of a clause is written.
func (s *Set) Position(at token.Pos) syntax.Pos {
	p := s.fset.Position(at)
	return syntax.Pos{File: p.Filename, Line: p.Line, Column: p.Column}
}
