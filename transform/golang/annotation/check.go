package annotation

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"
)

// A place is where the names of a note are looked up.
type place struct {
	*note
	scope     *types.Scope
	pos       token.Pos
	signature *types.Signature // nil in a rule
}

// A checker types one tree. Whatever go/types would refuse or misread is typed here, and
// hidden from it behind a variable of the same type, named by its text.
type checker struct {
	*reader
	place
	tree
	inner  *types.Scope // the innermost of those that cover the tree
	result *types.Var   // what the name result declares, if it is free for that
}

// checker makes a scope that covers t, with a copy of the names that are visible at a place.
func (r *reader) checker(at place, t tree) *checker {
	c := &checker{reader: r, place: at, tree: t, inner: types.NewScope(r.pkg.Scope(), t.root.Pos(), t.root.End(), "annotation")}
	for s := at.scope; s != r.pkg.Scope(); s = s.Parent() {
		for _, name := range s.Names() {
			if _, object := at.scope.LookupParent(name, at.pos); object == s.Lookup(name) {
				c.inner.Insert(object)
			}
		}
	}
	if c.lookup(ast.NewIdent("math")) == nil { // Go forbids an import that only comments use
		c.inner.Insert(types.NewPkgName(token.NoPos, r.pkg, "math", r.limits))
	}
	if at.keyword == "ensures" && at.signature.Results().Len() == 1 {
		c.result = types.NewVar(token.NoPos, r.pkg, "result", at.signature.Results().At(0).Type())
		c.inner.Insert(c.result)
	}
	return c
}

// limits returns a package math that has only the bounds of the integer types.
func limits() *types.Package {
	pkg, one := types.NewPackage("math", "math"), constant.MakeInt64(1)
	declare := func(name string, x constant.Value, minus constant.Value) {
		pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, name, types.Typ[types.UntypedInt], constant.BinaryOp(x, token.SUB, minus)))
	}
	for size, bits := range map[string]uint{"": 64, "8": 8, "16": 16, "32": 32, "64": 64} {
		half := constant.Shift(one, token.SHL, bits-1)
		declare("MinInt"+size, constant.MakeInt64(0), half)
		declare("MaxInt"+size, half, one)
		declare("MaxUint"+size, constant.Shift(one, token.SHL, bits), one)
	}
	return pkg
}

func (r *reader) only(at place, trees []tree) *checker {
	if len(trees) > 1 {
		r.fail(trees[1].root.Pos(), "%s takes one expression", at.keyword)
	}
	return r.checker(at, trees[0])
}

func (r *reader) conjuncts(at place) []*Clause {
	c := r.only(at, r.parse(at.first(), at.words))
	c.condition(c.root)
	var split func(e ast.Expr) []*Clause
	split = func(e ast.Expr) []*Clause {
		if and, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && and.Op == token.LAND {
			return append(split(and.X), split(and.Y)...)
		}
		return []*Clause{c.clause(ast.Unparen(e))}
	}
	return split(c.root)
}

func (r *reader) measure(at place, earlier *Clause) *Clause {
	if earlier != nil {
		r.fail(at.at, "there is already a decreases, on line %d", earlier.Pos.Line)
	}
	c := r.only(at, r.parse(at.first(), at.words))
	c.expect(c.root, "an integer", isInteger)
	return c.clause(c.root)
}

// clause makes a clause of a part that has been checked.
func (c *checker) clause(e ast.Expr) *Clause {
	clause := &Clause{Keyword: c.keyword, Text: c.text(e), Pos: c.Position(e.Pos()), Expr: e}
	for node := range ast.Preorder(e) {
		name, _ := node.(*ast.Ident)
		v, ok := c.Info.Uses[name].(*types.Var)
		if !ok || v.IsField() || within(c.root, v.Pos()) {
			continue
		}
		if v == c.result {
			v = c.signature.Results().At(0)
			c.Info.Uses[name] = v
		}
		switch {
		case c.signature == nil:
			c.fail(name.Pos(), "a rule is about pure functions, and cannot read the variable %s", name.Name)
		case v.Kind() == types.ResultVar && c.keyword != "ensures" && !c.inBody():
			c.fail(name.Pos(), "%s is read at entry, where the result %s has no value yet", c.keyword, name.Name)
		case v.Kind() != types.PackageVar && !slices.Contains(clause.Vars, v):
			clause.Vars = append(clause.Vars, v)
		}
	}
	return clause
}

func (p place) inBody() bool { return len(p.path()) > 0 }

func (c *checker) condition(e ast.Expr) {
	c.expect(e, "a condition", func(t types.Type) bool { return is(t, types.IsBoolean) })
}

// expect checks a value whose type must be of some kind, and returns that type.
func (c *checker) expect(e ast.Expr, kind string, fits func(types.Type) bool) types.Type {
	t := c.value(e)
	if !fits(t) {
		c.fail(e.Pos(), "expected %s, but %s has type %s", kind, c.text(e), types.TypeString(t, types.RelativeTo(c.pkg)))
	}
	return t
}

// value checks an expression that must have one value, and returns its type.
func (c *checker) value(e ast.Expr) types.Type {
	c.check(e)
	tv := c.Info.Types[e]
	if _, several := tv.Type.(*types.Tuple); several || tv.IsType() || tv.IsBuiltin() || tv.Type == nil {
		c.fail(e.Pos(), "%s is not one value", c.text(e))
	}
	return tv.Type
}

// check records the types of e and its parts.
func (c *checker) check(e ast.Expr) {
	hidden := map[ast.Node]ast.Expr{}
	shown := astutil.Apply(e, func(at *astutil.Cursor) bool {
		part, _ := at.Node().(ast.Expr)
		t := c.special(part)
		if t == nil {
			return true
		}
		c.Info.Types[part] = types.TypeAndValue{Type: t, Value: c.Info.Types[part].Value}
		name := c.standIn(part)
		hidden[name] = part
		at.Replace(name)
		return false
	}, nil)
	c.checkGo(shown.(ast.Expr))
	astutil.Apply(shown, func(at *astutil.Cursor) bool {
		if part := hidden[at.Node()]; part != nil {
			at.Replace(part)
			return false
		}
		return true
	}, func(at *astutil.Cursor) bool {
		c.admit(at.Node())
		return true
	})
}

func (c *checker) checkGo(e ast.Expr) {
	err := types.CheckExpr(c.fset, c.pkg, e.Pos(), e, c.Info)
	if fault, ok := errors.AsType[types.Error](err); ok {
		c.fail(fault.Pos, "%s%s", fault.Msg, c.advice(fault.Msg))
	} else if err != nil {
		c.fail(e.Pos(), "%v", err)
	}
}

func (c *checker) advice(msg string) string {
	switch {
	case msg != "undefined: result":
		return ""
	case c.keyword != "ensures":
		return "; only ensures may use that name"
	}
	return "; that name is for a function's only result, so name the results"
}

// special types e if it is an addition to Go, a negation or a binary operation, and otherwise returns nil.
func (c *checker) special(e ast.Expr) types.Type {
	switch e := e.(type) {
	case *ast.FuncLit:
		c.fail(e.Pos(), "an annotation cannot have a function literal")
	case *ast.CallExpr:
		return c.form(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.UnaryExpr:
		if e.Op == token.NOT { // it may stand for ==>, so go/types would name the wrong operator
			c.condition(e.X)
			return c.Info.TypeOf(e.X)
		}
	}
	return nil
}

func (c *checker) binary(e *ast.BinaryExpr) types.Type {
	x, y := c.value(e.X), c.value(e.Y)
	if _, generic := types.Unalias(x).(*types.TypeParam); generic && types.Identical(x, y) && (e.Op == token.EQL || e.Op == token.NEQ) {
		return types.Typ[types.UntypedBool] // even if Go cannot compare them, they may be the same
	}
	folded := c.Info.Types[e.X].Value != nil && c.Info.Types[e.Y].Value != nil
	if folded || !c.integral(e.X) || !c.integral(e.Y) || e.Op == token.LAND || e.Op == token.LOR {
		plain := &ast.BinaryExpr{X: c.standIn(e.X), OpPos: e.OpPos, Op: e.Op, Y: c.standIn(e.Y)}
		c.checkGo(plain)
		c.Info.Types[e] = c.Info.Types[plain]
		return c.Info.Types[e].Type
	}
	switch {
	case e.Op.Precedence() == token.EQL.Precedence():
		return types.Typ[types.UntypedBool]
	case is(x, types.IsUntyped) && (e.Op == token.SHL || e.Op == token.SHR):
		return types.Typ[types.Int]
	case is(x, types.IsUntyped):
		return y
	case is(y, types.IsUntyped) || types.Identical(x, y) || e.Op == token.SHL || e.Op == token.SHR:
		return x
	}
	return types.Typ[types.Int]
}

// integral reports whether e, which has been checked, is an integer or a constant such as 1e9.
func (c *checker) integral(e ast.Expr) bool {
	tv := c.Info.Types[e]
	return isInteger(tv.Type) || tv.Type == types.Typ[types.UntypedFloat] && constant.ToInt(tv.Value).Kind() == constant.Int
}

// standIn returns a name that has the type of e, which has been checked, and its value if that is constant.
func (c *checker) standIn(e ast.Expr) ast.Expr {
	tv := c.Info.Types[e]
	name := &ast.Ident{NamePos: e.Pos(), Name: c.text(e)}
	switch {
	case tv.IsNil():
		name.Name = "nil"
	case token.IsIdentifier(name.Name):
	case tv.Value != nil:
		c.inner.Insert(types.NewConst(token.NoPos, c.pkg, name.Name, tv.Type, tv.Value))
	default:
		c.inner.Insert(types.NewVar(token.NoPos, c.pkg, name.Name, tv.Type))
	}
	return name
}

// admit refuses what is good Go, but has an effect.
func (c *checker) admit(node ast.Node) {
	switch e := node.(type) {
	case *ast.UnaryExpr:
		if _, literal := ast.Unparen(e.X).(*ast.CompositeLit); e.Op == token.ARROW || e.Op == token.AND && literal {
			c.fail(e.Pos(), "an annotation cannot allocate or receive")
		}
	case *ast.CompositeLit:
		switch c.Info.TypeOf(e).Underlying().(type) {
		case *types.Slice, *types.Map, *types.Pointer:
			c.fail(e.Pos(), "an annotation cannot allocate: only structs and arrays have literals there")
		}
	case *ast.CallExpr:
		switch callee := typeutil.Callee(c.Info, e).(type) {
		case *types.Builtin:
			if !slices.Contains([]string{"len", "cap", "min", "max"}, callee.Name()) {
				c.fail(e.Pos(), "an annotation cannot call %s", callee.Name())
			}
		case *types.Func:
			if !c.Of(callee).Pure {
				c.fail(e.Pos(), "an annotation may call only pure functions, and %s is not marked //@ pure", callee.Name())
			}
			if params := callee.Signature().Params().Len(); callee.Signature().Variadic() && !e.Ellipsis.IsValid() && len(e.Args) >= params {
				c.fail(e.Pos(), "an annotation cannot allocate: pass a slice to %s, with ...", callee.Name())
			}
		default:
			if !c.Info.Types[e.Fun].IsType() {
				c.fail(e.Pos(), "an annotation may call only pure functions, by their names")
			}
		}
	}
}

func (c *checker) lookup(name *ast.Ident) types.Object {
	_, object := c.inner.LookupParent(name.Name, token.NoPos)
	return object
}

func signatureVariables(s *types.Signature) []*types.Var {
	all := slices.AppendSeq(slices.Collect(s.Params().Variables()), s.Results().Variables())
	if s.Recv() != nil {
		all = append(all, s.Recv())
	}
	return all
}
