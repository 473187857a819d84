package golang

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// term is term(e). Only a recursive type has values that are cyclic, and so have no term.
func (s scene) term(e ast.Expr) *logic.Expr {
	t := types.Default(s.typeOf(e))
	switch {
	case s.unit.Annotations.IsTerm(t):
		return s.value(e)
	case !annotation.Copiable(t):
		s.outside(e, "term of "+t.String())
	}
	return s.copy(s.value(e), t, s.now, func(p *logic.Proc, args ...*logic.Expr) *logic.Expr {
		if recursive(s.claim.Copies[p], nil) {
			s.need(s.b.Returns(p, args...))
		}
		return s.b.Apply(p, 0, args...)
	})
}

// recursive reports whether t leads to one of the types around it.
func recursive(t types.Type, around []types.Type) bool {
	if slices.ContainsFunc(around, func(outer types.Type) bool { return types.Identical(outer, t) }) {
		return true
	}
	around = append(around, t)
	switch u := memory.Under(t).(type) {
	case interface{ Elem() types.Type }:
		return recursive(u.Elem(), around)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return recursive(f.Type(), around) })
	}
	return false
}

// A caller gets the result of a generated Proc.
type caller func(p *logic.Proc, args ...*logic.Expr) *logic.Expr

// copy returns the term for a value of some type.
func (t *translator) copy(v *logic.Expr, of types.Type, state memory.State, call caller) *logic.Expr {
	var args []*logic.Expr
	switch u := memory.Under(of).(type) {
	case *types.Struct:
		for i, field := range v.Fields() {
			if u.Field(i).Name() != "_" {
				args = append(args, t.copy(field, u.Field(i).Type(), state, call))
			}
		}
		return t.b.Construct(annotation.Constructor(of), args...)
	case *types.Pointer:
		args = []*logic.Expr{v}
	case *types.Array:
		args = []*logic.Expr{v, t.b.Int(0), t.b.Int(u.Len())}
	default:
		switch v.Sort.Kind {
		case logic.IntKind, logic.TermKind: // the value of a type parameter stands for itself
			return v
		case logic.BoolKind:
			return v.Ite(t.b.Construct("true"), t.b.Construct("false"))
		}
		args = []*logic.Expr{v.Field(0), memory.Offset(v), memory.Len(v)}
	}
	p := t.copier(memory.Under(of), args[0].Sort)
	for _, h := range t.heapsBehind(of) {
		args = append(args, state.Read(h))
	}
	return call(p, args...)
}

// copier returns the Proc for the terms of a pointer, slice, array or string type. Its inputs are
// the pointer, or else the elements' base, an offset and a length; and then the heaps that it reads.
func (t *translator) copier(of types.Type, base *logic.Sort) *logic.Proc {
	if known := t.copiers.At(of); known != nil {
		return known.(*logic.Proc)
	}
	name := "term of " + memory.Key(of)
	for t.copierNames[name] { // two local types may have one name
		name += "'"
	}
	p := t.generated(name, logic.Term, t.b.Var("base", base))
	t.copiers.Set(of, p)
	t.copierNames[name], t.claim.Copies[p] = true, of
	if pointerTo(of) == nil {
		p.In = append(p.In, t.b.Var("offset", logic.Integer), t.b.Var("length", logic.Integer))
	}
	state := &scratch{}
	for _, h := range t.heapsBehind(of) {
		state.Write(h, t.heapVar(h, AtEntry))
		p.In = append(p.In, state.Read(h))
	}
	call := func(callee *logic.Proc, args ...*logic.Expr) *logic.Expr { return callFrom(p, callee, args...) }
	if target := pointerTo(of); target != nil {
		returnWhen(p, memory.IsNil(p.In[0]), t.b.Construct("nil"))
		returnWhen(p, t.b.True, t.copy(t.layout.Deref(p.In[0], target).Load(state), target, state, call))
		return p
	}
	offset, length := p.In[1], p.In[2]
	returnWhen(p, length.Le(t.b.Int(0)), t.b.Construct(string(term.Nil)))
	var first *logic.Expr
	switch u := of.(type) {
	case *types.Slice:
		row := t.layout.Row(t.b.Record(memory.ArrayPointer, p.In[0], offset), u.Elem())
		first = t.copy(row.At(t.b.Int(0)).Load(state), u.Elem(), state, call)
	case *types.Array:
		first = t.copy(p.In[0].Select(offset), u.Elem(), state, call)
	default:
		first = p.In[0].Select(offset)
	}
	rest := call(p, append([]*logic.Expr{p.In[0], offset.Plus(1), length.Plus(-1)}, p.In[3:]...)...)
	returnWhen(p, t.b.True, t.b.Construct(string(term.Cons), first, rest))
	return p
}

// heapsBehind returns the heaps of all that the values of a type may lead to.
func (t *translator) heapsBehind(of types.Type) []*memory.Heap {
	found, seen := map[*memory.Heap]bool{}, typeutil.Map{}
	var visit func(types.Type)
	visit = func(of types.Type) {
		if seen.Set(of, true) != nil {
			return
		}
		var cells []memory.Place
		switch u := memory.Under(of).(type) {
		case *types.Struct:
			for f := range u.Fields() {
				visit(f.Type())
			}
		case *types.Array:
			visit(u.Elem())
		case *types.Pointer:
			cells = t.layout.Deref(t.zero(of), u.Elem()).Scalars()
		case *types.Slice:
			cells = t.layout.Row(t.zero(of), u.Elem()).At(t.b.Int(0)).Scalars()
		case *types.Map:
			found[t.layout.Map(of, t.zero(of)).Heap] = true
			visit(u.Elem())
		}
		for _, cell := range cells {
			found[cell.Heap()] = true
			visit(cell.Type)
		}
	}
	visit(of)
	return slices.SortedFunc(maps.Keys(found), (*memory.Heap).Compare)
}

// generated returns a Proc that is not from any function, with one result and no steps yet.
func (t *translator) generated(name string, result *logic.Sort, inputs ...*logic.Expr) *logic.Proc {
	return &logic.Proc{Name: name, In: inputs, Out: []*logic.Expr{t.b.Var("result", result)}, Status: t.b.Var("status", statusSort())}
}

func returnWhen(p *logic.Proc, when, result *logic.Expr) {
	p.Steps = append(p.Steps, logic.Step{Action: logic.Return, When: when, Args: []*logic.Expr{result}, Site: &logic.Site{Condition: "return"}})
}

func callFrom(p, callee *logic.Proc, args ...*logic.Expr) *logic.Expr {
	b := p.Status.Builder
	result := b.Var("result", callee.Out[0].Sort)
	p.Steps = append(p.Steps, logic.Step{
		Action: logic.Call, When: b.True, Callee: callee, Args: args, Vars: []*logic.Expr{result},
		Status: b.Var("status", statusSort()), Site: &logic.Site{Condition: callee.Name},
	})
	return result
}
