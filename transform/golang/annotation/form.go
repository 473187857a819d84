package annotation

import (
	"go/ast"
	"go/types"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A Form says which addition to Go a call is.
type Form uint8

// The forms.
const (
	None Form = iota // a conversion, or a call of a built-in or a pure function
	Old
	Has
	Fresh
	Disjoint
	Copy      // term(x)
	Predicate // of the package's theory
	Forall    // see [Set.Bound]
	Exists
)

var formNames = []string{Old: "old", Has: "has", Fresh: "fresh", Disjoint: "disjoint", Copy: "term", Forall: "forall", Exists: "exists"}

// Form returns the form of a call in a clause. Unless that is None, its Fun is a name that has no object.
func (s *Set) Form(call *ast.CallExpr) Form { return s.forms[call] }

// Bound returns the variables and the body of a quantifier.
func (s *Set) Bound(call *ast.CallExpr) (vars []*types.Var, body ast.Expr) {
	literal := call.Args[0].(*ast.FuncLit)
	for _, field := range literal.Type.Params.List {
		for _, name := range field.Names {
			vars = append(vars, s.Info.Defs[name].(*types.Var))
		}
	}
	return vars, literal.Body.List[0].(*ast.ReturnStmt).Results[0]
}

// IsTerm reports whether t is the type of term(x).
func (s *Set) IsTerm(t types.Type) bool { return t == s.term }

// formOf tells the form by the name. A pure function hides a form, but a variable named old does not.
func (c *checker) formOf(call *ast.CallExpr) Form {
	name, ok := call.Fun.(*ast.Ident)
	if !ok {
		return None
	}
	if f, ok := c.lookup(name).(*types.Func); ok && c.Of(f).Pure {
		return None
	}
	if i := slices.Index(formNames, name.Name); i >= 0 {
		return Form(i)
	}
	if _, conversion := c.lookup(name).(*types.TypeName); !conversion && c.own.Theory != nil && c.own.Theory.Predicate(name.Name, len(call.Args)) != "" {
		return Predicate
	}
	return None
}

// form checks a call and returns its type, unless its form is None.
func (c *checker) form(call *ast.CallExpr) types.Type {
	form := c.formOf(call)
	if form == None {
		return nil
	}
	c.forms[call] = form
	name, args := c.text(call.Fun), call.Args
	arity := 1
	if form == Has || form == Disjoint {
		arity = 2
	}
	if form != Predicate && len(args) != arity || call.Ellipsis.IsValid() {
		c.fail(call.Pos(), "%s takes %s", name, []string{1: "one argument", 2: "two arguments"}[arity])
	}
	if (form == Old || form == Fresh) && c.keyword != "ensures" && !c.inBody() {
		c.fail(call.Pos(), "%s compares with a function's entry, so it has no use in %s here", name, c.keyword)
	}
	switch form {
	case Old:
		t := c.value(args[0])
		name, _ := ast.Unparen(args[0]).(*ast.Ident)
		if v, ok := c.Info.Uses[name].(*types.Var); ok && (v.Kind() == types.LocalVar || v.Kind() == types.ResultVar || v == c.result) {
			c.fail(name.Pos(), "%s is not a parameter, so it has no value at entry", name.Name)
		}
		return types.Default(t)
	case Copy:
		c.expect(args[0], "integers, Booleans, strings, slices, arrays, named structs or pointers", func(t types.Type) bool {
			return c.IsTerm(t) || Copiable(t)
		})
		return c.term
	case Has:
		key := memory.Under(c.expect(args[0], "a map", isMap)).(*types.Map).Key()
		c.expect(args[1], "a key of "+c.text(args[0]), func(t types.Type) bool { return types.AssignableTo(t, key) })
	case Fresh:
		c.expect(args[0], "a pointer, a slice or a map", func(t types.Type) bool { return isPointer(t) || isSlice(t) || isMap(t) })
	case Disjoint:
		first := c.expect(args[0], "a slice", isSlice)
		c.expect(args[1], "a slice with the same type of elements", func(t types.Type) bool { return types.Identical(memory.Under(t), memory.Under(first)) })
	case Predicate:
		if why := c.own.Theory.Refused[term.Functor{Name: term.Atom(name), Arity: len(args)}]; why != nil {
			c.fail(call.Pos(), "%s has no logical meaning: %v", name, why)
		}
		for _, arg := range args {
			c.expect(arg, "an integer or a term(...)", func(t types.Type) bool { return isInteger(t) || c.IsTerm(t) })
		}
	default:
		c.quantifier(call)
	}
	return types.Typ[types.UntypedBool]
}

func (c *checker) quantifier(call *ast.CallExpr) {
	literal, ok := call.Args[0].(*ast.FuncLit)
	if !ok || c.text(call.Fun) != c.text(&ast.BadExpr{From: call.Pos(), To: literal.Type.Params.Opening}) {
		c.fail(call.Pos(), "expected `%s i int :: E`", c.text(call.Fun))
	}
	if len(literal.Body.List) != 1 || len(literal.Body.List[0].(*ast.ReturnStmt).Results) != 1 {
		c.fail(literal.Body.Lbrace, "expected one expression after ::")
	}
	scope := types.NewScope(c.inner, literal.Body.Pos(), literal.Body.End(), "quantifier")
	for _, field := range literal.Type.Params.List {
		if len(field.Names) == 0 {
			c.fail(field.Pos(), "%s needs a type, as in `%s i int :: E`", c.text(field), c.text(call.Fun))
		}
		c.check(field.Type)
		tv := c.Info.Types[field.Type]
		if !tv.IsType() || !plain(tv.Type) {
			c.fail(field.Type.Pos(), "a quantifier ranges over a plain type, with no pointer, slice or map, and %s is not one", c.text(field.Type))
		}
		for _, name := range field.Names {
			v := types.NewVar(name.Pos(), c.pkg, name.Name, tv.Type)
			v.SetKind(types.LocalVar)
			c.Info.Defs[name] = v
			if scope.Insert(v) != nil {
				c.fail(name.Pos(), "%s is declared twice", name.Name)
			}
		}
	}
	_, body := c.Bound(call)
	c.inner = scope
	c.condition(body)
	c.inner = scope.Parent()
}

// plain reports whether t is made of integers, Booleans, strings and type parameters, in structs and arrays.
func plain(t types.Type) bool {
	switch t := memory.Under(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Array:
		return plain(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !plain(f.Type()) })
	}
	return is(t, types.IsInteger|types.IsBoolean|types.IsString)
}

// Constructor returns the name of the terms for a named struct type.
func Constructor(t types.Type) string {
	name := types.Unalias(t).(*types.Named).Obj().Name()
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// Copiable reports whether term has a form for the values of t.
func Copiable(t types.Type) bool { return copiable(t, map[types.Type]bool{}) }

func copiable(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return true
	}
	seen[t] = true
	switch u := memory.Under(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Pointer:
		return copiable(u.Elem(), seen)
	case *types.Slice:
		return copiable(u.Elem(), seen)
	case *types.Array:
		return copiable(u.Elem(), seen)
	case *types.Struct:
		_, named := types.Unalias(t).(*types.Named)
		return named && !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !copiable(f.Type(), seen) })
	}
	return is(t, types.IsInteger|types.IsBoolean|types.IsString)
}

func is(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

func isInteger(t types.Type) bool { return is(t, types.IsInteger) }
func isPointer(t types.Type) bool { _, ok := memory.Under(t).(*types.Pointer); return ok }
func isSlice(t types.Type) bool   { _, ok := memory.Under(t).(*types.Slice); return ok }
func isMap(t types.Type) bool     { _, ok := memory.Under(t).(*types.Map); return ok }
