package golang

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// computed returns the value of an operator or a call, or nil if that is outside the subset.
func (s scene) computed(e ast.Expr, t types.Type) *logic.Expr {
	if yes := s.compound(e, true); yes != nil {
		s.need(yes.Or(s.compound(e, false)))
		return yes
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return s.binary(e)
	case *ast.CallExpr:
		return s.call(e, t)
	case *ast.UnaryExpr:
		switch o := s.operand(e.X); {
		case e.Op == token.AND:
			return s.address(o)
		case !memory.Is(t, types.IsInteger):
		case e.Op == token.SUB:
			return s.load(o).Neg()
		case e.Op == token.XOR:
			return complement(s.load(o), t)
		default:
			return s.load(o)
		}
	}
	return nil
}

func (s scene) binary(e *ast.BinaryExpr) *logic.Expr {
	if e.Op == token.EQL || e.Op == token.NEQ {
		return s.equal(e.X, e.Y).Eq(s.b.Bool(e.Op == token.EQL))
	}
	x, y := s.value(e.X), s.value(e.Y)
	switch {
	case x.Sort.Kind != y.Sort.Kind || x.Sort.Kind != logic.IntKind && x.Sort != memory.String:
		s.outside(e, e.Op.String()+" on "+s.typeOf(e.X).String())
	case e.Op.Precedence() == token.LSS.Precedence():
		return compare(e.Op, s.typeOf(e.X), x, y)
	case x.Sort == memory.String:
		return memory.Concat(x, y)
	case e.Op == token.SHL || e.Op == token.SHR:
		s.need(s.b.Int(0).Le(y))
		return s.exactShift(e.Op, x, y)
	case e.Op == token.QUO || e.Op == token.REM:
		s.need(y.Eq(s.b.Int(0)).Not())
	}
	return arithmetic(e.Op, x, y)
}

// equal is x == y. The values of a type parameter, which can only be copied, are equal if they are the same.
func (s scene) equal(x, y ast.Expr) *logic.Expr {
	if s.info().Types[x].IsNil() {
		x, y = y, x
	}
	t, a := types.Default(s.typeOf(x)), s.value(x)
	switch _, generic := memory.Under(t).(*types.TypeParam); {
	case s.info().Types[y].IsNil() && memory.Points(a.Sort):
		return memory.IsNil(a)
	case s.unit.Annotations.IsTerm(t):
		return a.Eq(s.value(y))
	case a.Sort.Kind == logic.IntKind:
		if b := s.value(y); b.Sort.Kind == logic.IntKind {
			return a.Eq(b)
		}
	case memory.IsError(t):
		if b := s.valueAs(y, t); plainError(a).Or(plainError(b)) == s.b.True {
			return a.Eq(b)
		}
	case memory.Comparable(t) || generic && !s.info().Types[y].IsNil():
		return memory.Equal(t, a, s.valueAs(y, t))
	}
	s.outside(x, "comparison of "+t.String())
	return nil
}

// exactShift is x times or over 2 to the n, for any n that is not negative.
func (s scene) exactShift(op token.Token, x, n *logic.Expr) *logic.Expr {
	const word, cases = 64, 256
	if n.Le(s.b.Int(cases)) == s.b.True {
		return shift(op, x, n, cases)
	}
	near := shift(op, x, n, word)
	if op == token.SHR && x.In(logic.Range{Lo: power(s.b, word).Neg().Int, Hi: power(s.b, word).Plus(-1).Int}) == s.b.True {
		return near
	}
	factor := s.b.Apply(s.powers(), 0, n)
	far := x.Mul(factor)
	if op == token.SHR {
		far = x.Div(factor)
	}
	return n.Le(s.b.Int(word)).Ite(near, far)
}

// powers returns the Proc that gives 2 to the n.
func (t *translator) powers() *logic.Proc {
	if t.power == nil {
		n := t.b.Var("n", logic.Integer)
		t.power = t.generated("power of two", memory.Natural, n)
		last := n.Le(t.b.Int(0))
		returnWhen(t.power, last, t.b.Int(1))
		returnWhen(t.power, t.b.True, callFrom(t.power, t.power, n.Plus(-1)).Mul(t.b.Int(2)))
	}
	return t.power
}

func (s scene) call(e *ast.CallExpr, t types.Type) *logic.Expr {
	switch s.unit.Annotations.Form(e) {
	case annotation.Old:
		old, copies := s.old(), &scratch{State: s.entry}
		old.now, old.homes = copies, map[*types.Var]memory.Place{}
		if v := old.value(e.Args[0]); copies.changed == nil || !memory.Points(v.Sort) {
			return v
		}
		return nil // it may point to a copy, which is gone
	case annotation.Has:
		m := s.mapOf(e.Args[0])
		return m.Has(s.now, s.valueAs(e.Args[1], m.Type.Key()))
	case annotation.Fresh:
		return s.entry.Read(s.layout.Allocator()).Le(memory.Allocation(s.value(e.Args[0])))
	case annotation.Disjoint:
		return disjoint(s.value(e.Args[0]), s.value(e.Args[1]))
	case annotation.Copy:
		return s.term(e.Args[0])
	case annotation.Predicate:
		var args []*logic.Expr
		for _, arg := range e.Args {
			args = append(args, s.value(arg))
		}
		return s.b.Atom(string(s.theory(s.pkg).Predicate(e.Fun.(*ast.Ident).Name, len(args))), args...)
	}
	switch callee := typeutil.Callee(s.info(), e).(type) {
	case *types.Func:
		return s.callPure(e, callee)
	case *types.Builtin:
		return s.builtin(callee.Name(), e.Args, t)
	}
	return s.convert(e.Args[0], t)
}

func disjoint(x, y *logic.Expr) *logic.Expr {
	b := x.Builder
	before := func(x, y *logic.Expr) *logic.Expr {
		return memory.Len(x).Le(b.Int(0)).Or(memory.Offset(x).Add(memory.Len(x)).Le(memory.Offset(y)))
	}
	return b.Or(memory.LocationOf(x).Eq(memory.LocationOf(y)).Not(), before(x, y), before(y, x))
}

func (s scene) builtin(name string, args []ast.Expr, t types.Type) *logic.Expr {
	switch {
	case name == "len" && s.isMap(args[0]):
		return s.mapOf(args[0]).Len(s.now)
	case name == "len" || name == "cap":
		o, n := s.sequence(args[0])
		if name == "cap" && elementType(o.typ) != nil {
			return memory.Cap(o.value)
		}
		return n
	case !memory.Is(t, types.IsInteger|types.IsString):
		return nil
	}
	var values []*logic.Expr
	for _, arg := range args {
		values = append(values, s.value(arg))
	}
	return extreme(name, t, values)
}

func (s scene) convert(e ast.Expr, to types.Type) *logic.Expr {
	switch from := s.typeOf(e); {
	case memory.Is(from, types.IsInteger) && memory.Is(to, types.IsInteger):
		return s.value(e).Wrap(memory.SortOf(to))
	case memory.Is(from, types.IsInteger) && memory.Is(to, types.IsString):
		return memory.Encode(s.value(e))
	case memory.Is(to, types.IsString) && types.Identical(memory.Under(from), types.NewSlice(types.Typ[types.Byte])):
		bytes := s.value(e)
		return memory.Spell(memory.Len(bytes), func(i *logic.Expr) *logic.Expr { return s.layout.Row(bytes, elementType(from)).At(i).Load(s.now) })
	case s.info().Types[e].IsNil() || types.IdenticalIgnoreTags(memory.Under(types.Default(from)), memory.Under(to)):
		return s.valueAs(e, to)
	}
	return nil
}
