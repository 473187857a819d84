package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A scene gives the names in an annotation their values.
//
// An expression may have no value. So it comes with what it needs in order to have one, and a
// condition has two formulas: that it evaluates to true, and that it evaluates to false.
type scene struct {
	*translator
	pkg        *types.Package
	function   *Function // nil in a rule
	entry, now memory.State
	// values has the parameters at entry, the results in an ensures, and the bound variables.
	values map[*types.Var]*logic.Expr
	body   *frame // for the present values of the others, in an annotation within a body
	inOld  bool

	known []*logic.Expr               // are true wherever the part in hand is evaluated
	needs *[]*logic.Expr              // of the part in hand, less those that are known
	homes map[*types.Var]memory.Place // of the variables that are values, but whose addresses it takes
}

// An unsupported is thrown where an annotation is outside the subset.
type unsupported struct{ *logic.Site }

func (t *translator) sceneOf(f *Function, params []*logic.Expr, entry memory.State) scene {
	signature := f.Object.Signature()
	vars := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		vars = slices.Insert(vars, 0, signature.Recv())
	}
	s := scene{translator: t, pkg: f.Object.Pkg(), function: f, entry: entry, now: entry}.with(vars, params)
	if f.NeedsReceiver() {
		return s.knowing(memory.IsNil(params[0]).Not())
	}
	return s
}

func (s scene) with(vars []*types.Var, values []*logic.Expr) scene {
	outer := s.values
	s.values = map[*types.Var]*logic.Expr{}
	maps.Copy(s.values, outer)
	for i, v := range vars {
		s.values[v] = values[i]
	}
	return s
}

func (s scene) old() scene {
	s.now, s.inOld = s.entry, true
	return s
}

func (s scene) knowing(f *logic.Expr) scene {
	s.known = append(slices.Clip(s.known), parts(f)...)
	return s
}

// parts returns the conjuncts of a formula.
func parts(f *logic.Expr) (all []*logic.Expr) {
	if f.Op != logic.OpAnd {
		return []*logic.Expr{f}
	}
	for _, arg := range f.Args {
		all = append(all, parts(arg)...)
	}
	return all
}

// need says that the part in hand has no value unless some formulas are true.
func (s scene) need(formulas ...*logic.Expr) {
	for _, f := range parts(s.b.And(formulas...)) {
		if !slices.Contains(s.known, f) {
			*s.needs = append(*s.needs, f)
		}
	}
}

// attempt runs an evaluation, and returns the formula that it has a value.
func (s scene) attempt(evaluate func(scene)) *logic.Expr {
	s.needs, s.now, s.homes = new([]*logic.Expr), &scratch{State: s.now}, map[*types.Var]memory.Place{}
	evaluate(s)
	return s.b.And(*s.needs...)
}

// A scratch is a state whose changes are its own.
type scratch struct {
	memory.State
	changed map[*memory.Heap]*logic.Expr
}

func (s *scratch) Read(h *memory.Heap) *logic.Expr {
	if s.changed[h] != nil {
		return s.changed[h]
	}
	return s.State.Read(h)
}

func (s *scratch) Write(h *memory.Heap, v *logic.Expr) {
	if s.changed == nil {
		s.changed = map[*memory.Heap]*logic.Expr{}
	}
	s.changed[h] = v
}

// outside ends the translation, at a part of an annotation that is outside the subset.
func (s scene) outside(e ast.Expr, construct string) {
	panic(unsupported{&logic.Site{Ends: logic.Outside, Pos: s.unit.Position(e.Pos()), Condition: construct + " in an annotation"}})
}

// refuse ends the translation, at a fault in the source.
func (t *translator) refuse(at syntax.Pos, format string, args ...any) {
	panic(abort{&syntax.Error{Pos: at, Msg: fmt.Sprintf(format, args...)}})
}

// conjuncts returns the formulas that some clauses evaluate to true. Each stands alone.
func (s scene) conjuncts(kind logic.SiteKind, clauses ...*annotation.Clause) (all []logic.Conjunct) {
	for _, c := range clauses {
		all = append(all, logic.Conjunct{Formula: s.is(c.Expr, true), Site: clauseSite(kind, c)})
	}
	return all
}

// measure returns the value of a decreases, and the formula that it has one that is not negative.
func (s scene) measure(c *annotation.Clause) (value, natural *logic.Expr) {
	defined := s.attempt(func(s scene) { value = s.value(c.Expr) })
	return value, defined.And(s.b.Int(0).Le(value))
}

// is returns the formula that a condition evaluates to a truth value.
func (s scene) is(e ast.Expr, want bool) *logic.Expr {
	if f := s.compound(e, want); f != nil {
		return f
	}
	var v *logic.Expr
	defined := s.attempt(func(s scene) { v = s.value(e) })
	return defined.And(v.Eq(s.b.Bool(want)))
}

// compound is like is, but returns nil unless e has a connective or a quantifier at its top.
func (s scene) compound(e ast.Expr, want bool) *logic.Expr {
	s.tick()
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return s.is(e.X, !want)
		}
	case *ast.BinaryExpr:
		if e.Op != token.LAND && e.Op != token.LOR {
			return nil
		}
		short := e.Op == token.LOR // the value of the first operand that settles it
		goesOn := s.is(e.X, !short)
		second := s.knowing(goesOn).is(e.Y, want)
		if want != short {
			return s.b.And(append(parts(goesOn), second)...)
		}
		if settled := s.is(e.X, short); settled != goesOn.Not() {
			return settled.Or(goesOn.And(second))
		}
		return s.b.And(append(parts(goesOn), second.Not())...).Not()
	case *ast.CallExpr:
		if form := s.unit.Annotations.Form(e); form == annotation.Forall || form == annotation.Exists {
			return s.quantifier(e, want, want == (form == annotation.Forall))
		}
	}
	return nil
}

// quantifier returns the formula that the body evaluates to want for all values, or for some.
func (s scene) quantifier(e *ast.CallExpr, want, all bool) *logic.Expr {
	vars, body := s.unit.Annotations.Bound(e)
	var bound []*logic.Expr
	for _, v := range vars {
		if t := s.instance(v.Type()); !memory.Plain(t) { // a type parameter may have any number of values
			s.outside(e, "quantifier over "+t.String())
		}
		bound = append(bound, s.bound(v))
	}
	f := s.with(vars, bound).is(body, want)
	if all {
		return forall(bound, f)
	}
	return forall(bound, f.Not()).Not()
}

// bound returns a quantifier's variable. It is the same each time, so that
// the two formulas of a condition are seen to be opposites.
func (s scene) bound(v *types.Var) *logic.Expr {
	t := s.instance(v.Type())
	key := binder{v, memory.SortOf(t).Name}
	if s.binders[key] == nil {
		s.binders[key] = s.b.Bound(v.Name(), memory.SortOf(t))
		s.claim.about[s.binders[key]] = Variable{Name: v.Name(), Type: t}
	}
	return s.binders[key]
}

type binder struct {
	variable *types.Var
	sort     string
}

// forall takes in the quantifier of a body that is one, or ends in one, so that one instance serves for both.
func forall(vars []*logic.Expr, body *logic.Expr) *logic.Expr {
	b, conditions, inner := body.Builder, []*logic.Expr(nil), body
	if denied := body.Not(); denied.Op == logic.OpAnd {
		last := len(denied.Args) - 1
		conditions, inner = denied.Args[:last], denied.Args[last].Not()
	}
	if inner.Op != logic.OpForall {
		return b.Forall(vars, body)
	}
	rest := inner.Args[len(inner.Args)-1].Not()
	return b.Forall(slices.Concat(vars, inner.Binds()), b.And(slices.Concat(conditions, parts(rest))...).Not())
}
