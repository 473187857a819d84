package golang

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
	"github.com/pleat/pleat/transform/statement"
)

// checkPure returns the faults of the functions that are marked pure.
func (u *Unit) checkPure() error {
	var faults []error
	for _, object := range u.pure {
		f := u.FunctionOf(object)
		_, err := f.translate(func(int) error { return nil }, func(t *translator) {
			if t.blocked == nil {
				t.routine(f, false).specify()
			}
			if t.blocked == nil && !f.Annotations.Unwritten() {
				t.pure(f)
			}
		})
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			faults = append(faults, fault)
		}
	}
	return statement.Join(faults...)
}

// callPure returns the result of a call in an annotation.
func (s scene) callPure(e *ast.CallExpr, callee *types.Func) *logic.Expr {
	var args []*logic.Expr
	var typeArguments []types.Type
	written, name := e.Args, calledName(e.Fun)
	for argument := range s.info().Instances[name].TypeArgs.Types() {
		typeArguments = append(typeArguments, s.instance(argument))
	}
	var receiver types.Type
	if method, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && s.info().Selections[method] != nil {
		selection, x := s.info().Selections[method], method.X
		if selection.Kind() == types.MethodExpr {
			x, written = written[0], written[1:]
		}
		o := s.follow(s.operand(x), selection.Index()[:len(selection.Index())-1])
		switch {
		case pointerTo(callee.Signature().Recv().Type()) == nil:
			o = s.through(o)
			receiver, args = o.typ, append(args, s.load(o))
			if memory.Is(receiver, types.IsInteger) {
				s.need(args[0].In(memory.SortOf(receiver).Range))
			}
		case pointerTo(o.typ) == nil:
			receiver, args = types.NewPointer(o.typ), append(args, s.address(o))
		default:
			receiver, args = o.typ, append(args, s.load(o))
		}
	}
	f := s.unit.instance(callee.Origin(), receiver, typeArguments)
	if f == nil || f.Signature.Results().Len() != 1 || len(written) == 1 && isTuple(s.typeOf(written[0])) {
		s.outside(e, "this call of "+callee.Name())
	}
	for _, v := range f.Parameters()[len(args):] {
		if len(written) == 0 { // no variadic argument
			args = append(args, s.zero(v.Type()))
		} else {
			args, written = append(args, s.valueAs(written[0], v.Type())), written[1:]
		}
	}
	for _, c := range s.sceneOf(f, args, s.now).requires() {
		s.need(c.Formula)
	}
	s.reach(f)
	if f.Annotations.Unwritten() {
		return s.lookUp(f, args, s.now)[0]
	}
	r := s.pure(f)
	results, returns := s.apply(r.proc, r.arguments(args, s.now))
	s.need(returns)
	if i := slices.Index(r.writes, s.layout.Allocator()); i >= 0 && memory.Points(results[0].Sort) {
		s.now.Write(r.writes[i], results[1+i]) // so that two new errors differ
	}
	return results[0]
}

func isTuple(t types.Type) bool { _, ok := t.(*types.Tuple); return ok }

func calledName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return calledName(e.X)
	case *ast.IndexListExpr:
		return calledName(e.X)
	default:
		return e.(*ast.Ident)
	}
}

// pure returns the translation of a pure function, and makes sure that its results depend on its inputs alone.
//
// An annotation drops what the function writes. So it is no matter of soundness that only those
// are refused that write and do not allocate. The others have it in their claims: see [scene.modifies].
func (t *translator) pure(f *Function) *routine {
	r := t.routine(f, false)
	if t.admitted[r] {
		return r
	}
	called := closure([]*routine{r}, func(r *routine) []*routine { return r.callees })
	for _, callee := range t.reached {
		// Had it a value, the function would be defined through its own negation.
		if called[callee] && !callee.done {
			t.refuse(f.Pos, "a requires calls %s, which makes a call that has that requires, so neither has a value", f.Name)
		}
	}
	var outside *logic.Site
	for _, p := range t.claim.Procs {
		if owner := t.routines[version{t.claim.functions[p], false}]; !called[owner] || p != owner.proc && p.Entry != owner.proc {
			continue
		}
		for _, step := range p.Steps {
			if step.Action == logic.Choose && step.Vars != nil {
				t.refuse(step.Site.Pos, "%s is pure, so it must be deterministic, but %s", f.Name, choiceText(step.Site))
			}
			if step.Action == logic.Check && step.Site.Ends == logic.Outside && outside == nil {
				outside = step.Site
			}
		}
	}
	written := slices.DeleteFunc(r.touched(), func(h *memory.Heap) bool { return !r.footprint.heaps[h] || h.Kind == memory.Allocator })
	switch {
	case t.stale: // the footprint may lag
	case len(written) > 0 && !r.footprint.heaps[t.layout.Allocator()]:
		t.refuse(f.Pos, "%s is pure, so it may write only its own locals", f.Name)
	case len(written) > 0 && slices.ContainsFunc(r.results, func(v *logic.Expr) bool { return memory.Points(v.Sort) }):
		t.refuse(f.Pos, "%s is pure and allocates, so its results may hold no pointer, slice or map", f.Name)
	case outside != nil:
		panic(unsupported{outside})
	}
	t.admitted[r] = true
	return r
}

func choiceText(site *logic.Site) string {
	switch site.Kind {
	case logic.Capacity:
		return "Go leaves the capacity of this slice open"
	case logic.MapOrder:
		return "Go leaves the order of this map open"
	}
	return "it reaches " + site.Condition + ", which is not pure"
}

// apply returns the results of a pure function's Proc, and the formula that it returns.
// One with no loop and no recursion is written out.
func (t *translator) apply(p *logic.Proc, args []*logic.Expr) (results []*logic.Expr, returns *logic.Expr) {
	t.tick()
	r := t.routines[version{t.claim.functions[p], false}]
	if len(r.loops) > 0 || closure(slices.Clone(r.callees), func(r *routine) []*routine { return r.callees })[r] {
		for i := range p.Out {
			results = append(results, t.b.Apply(p, i, args...))
		}
		return results, t.b.Returns(p, args...)
	}
	values := logic.Subst{}
	for i, v := range p.In {
		values[v] = args[i]
	}
	var exits []logic.Step
	var needs []*logic.Expr
	running := t.b.True
	for _, step := range p.Steps {
		when := values.Apply(step.When)
		step.When, step.Args = when, slices.Clone(step.Args)
		for i, arg := range step.Args {
			step.Args[i] = values.Apply(arg)
		}
		switch step.Action {
		case logic.Check:
			needs = append(needs, running.And(when).Implies(values.Apply(step.Holds)))
		case logic.Call:
			received, ends := t.apply(step.Callee, step.Args)
			for i, v := range step.Vars {
				values[v] = received[i]
			}
			needs = append(needs, running.And(when).Implies(ends))
		case logic.Return:
			exits, running = append(exits, step), running.And(when.Not())
		}
	}
	for i, out := range p.Out {
		result := t.b.Zero(out.Sort)
		for j, exit := range slices.Backward(exits) {
			if j == len(exits)-1 {
				result = exit.Args[i]
			}
			result = exit.When.Ite(exit.Args[i], result)
		}
		results = append(results, result)
	}
	return results, t.b.And(needs...)
}

// theory returns that of a package, as this claim names it.
func (t *translator) theory(pkg *types.Package) *annotation.Theory {
	th := t.unit.Annotations.Package(pkg).Theory
	i := slices.IndexFunc(t.claim.Theories, func(other *annotation.Theory) bool { return other.File == th.File })
	if i >= 0 {
		return t.claim.Theories[i]
	}
	if th != t.unit.Annotations.Package(t.goal.Object.Pkg()).Theory {
		th = th.Foreign()
	}
	t.claim.Theories = append(t.claim.Theories, th)
	return th
}
