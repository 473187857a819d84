package lower

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
)

// Run returns the predicate of a procedure. Its first clause has the runs that end, from inputs that
// keep their promises. The second is for a call that is not taken, whose status and results are zero.
func (p *Program) Run(proc *logic.Proc) *Definition {
	return p.define("$run "+term.Atom(proc.Name), len(proc.In)+len(proc.Out)+2, Run, func(d *Definition) {
		s, flow := p.NewScope(), proc.Flow()
		in := each(proc.In, s.Value)
		for _, v := range proc.In {
			s.Assume(v.Meets(v.Sort))
		}
		for _, given := range proc.Given {
			s.Assume(given)
		}
		d.Proc, d.Calls = proc, make([]int, len(proc.Steps))
		for i, step := range proc.Steps {
			switch step.Action {
			case logic.Choose:
				s.promise(flow.Taken[i], step.Vars)
				s.Assume(flow.Taken[i].Implies(step.Holds))
			case logic.Call, logic.Jump:
				d.Calls[i] = s.call(flow.Taken[i], step)
			}
		}
		d.addFirst(slices.Concat([]term.Term{True}, in, []term.Term{s.Value(flow.Status)}, each(flow.Results, s.Value)), s)

		off := p.NewScope()
		in = each(proc.In, func(*logic.Expr) term.Term { return off.variable() })
		d.add(slices.Concat([]term.Term{False}, in, []term.Term{term.Int(logic.Returned)}, each(sorts(proc.Out), p.Zero)))
	})
}

// call adds the atom of a step, and returns its position.
func (s *Scope) call(taken *logic.Expr, step logic.Step) int {
	args := append([]term.Term{s.Value(taken)}, each(step.Args, s.Value)...)
	results, at := append([]*logic.Expr{step.Status}, step.Vars...), len(s.Body)
	s.Body = append(s.Body, nil)
	args = append(args, each(results, s.Value)...)
	s.Body[at] = s.program.Run(step.Callee).Atom(args...)
	returned := step.Status.Eq(s.program.Builder.Int(int64(logic.Returned)))
	s.promise(taken, results[:1])
	s.promise(taken.And(returned), step.Vars)
	return at
}

// promise declares variables, which keep their promises if a formula is true. If it is not, they are or may be zero.
func (s *Scope) promise(when *logic.Expr, vars []*logic.Expr) {
	b := s.program.Builder
	for _, v := range vars {
		s.Value(v)
		if b.Zero(v.Sort).Meets(v.Sort) == b.True {
			s.Assume(v.Meets(v.Sort))
		} else {
			s.Assume(when.Implies(v.Meets(v.Sort)))
		}
	}
}

// A Lemma says that for all values of Vars there are values of Witnesses that make Body true.
// They range over their kinds: what else their sorts promise is for Body to say.
type Lemma struct {
	Vars, Witnesses []*logic.Expr
	Body            *logic.Expr
	// If Proc is not nil, the lemma speaks only of the values with which its atom is true. Args are
	// that atom's arguments, On first. Each is one of Vars, or a constant.
	Proc *logic.Proc
	Args []*logic.Expr
}

// LemmaOf returns what a Spec says. Its variables are On, the inputs, the status, the results and the ghosts.
func LemmaOf(spec *logic.Spec) Lemma {
	proc, b := spec.Proc, spec.Proc.Status.Builder
	on := b.Var("on", logic.Bool)
	pre, post := []*logic.Expr{on}, []*logic.Expr{proc.Status.Eq(b.Int(int64(logic.Returned)))}
	for _, v := range spec.Ghosts {
		pre = append(pre, v.Meets(v.Sort))
	}
	for _, c := range spec.Pre {
		pre = append(pre, c.Formula)
	}
	for _, c := range spec.Post {
		post = append(post, c.Formula)
	}
	args := slices.Concat([]*logic.Expr{on}, proc.In, []*logic.Expr{proc.Status}, proc.Out)
	return Lemma{Vars: slices.Concat(args, spec.Ghosts), Body: b.And(pre...).Implies(b.And(post...)), Proc: proc, Args: args}
}

// Clause returns a lemma as a clause, and the predicate of its head, whose arguments are the lemma's variables.
// With no witness the head denies a counterexample, and with some it says that they exist, if the guards in
// the body hold. The procedure's atom comes first.
func (p *Program) Clause(l Lemma) (transform.Clause, *Definition) {
	inner, outer := p.NewScope(), p.NewScope()
	params := each(l.Vars, inner.Value)
	var c transform.Clause
	var d *Definition
	if len(l.Witnesses) == 0 {
		for _, v := range l.Vars {
			outer.values[v] = outer.variable()
		}
		inner.Assume(l.Body.Not())
		d = p.formula("$unless", params, inner)
		c.Head = transform.Negate(d.Atom(each(l.Vars, outer.Value)...))
	} else {
		each(l.Witnesses, inner.Value)
		inner.Assume(l.Body)
		d = p.formula("$holds", params, inner)
		// The clauses may have been made for other variables.
		d = &Definition{Functor: d.Functor, Kind: Formula}
		d.addFirst(params, inner)
		c.Head = d.Atom(each(l.Vars, outer.Value)...)
	}
	if l.Proc != nil {
		c.Body = []term.Term{p.Run(l.Proc).Atom(each(l.Args, outer.Value)...)}
	}
	c.Body = append(c.Body, outer.Body...)
	return c, d
}

func (p *Program) formula(prefix term.Atom, params []term.Term, s *Scope) *Definition {
	name := p.name(prefix, term.List(params...), term.List(s.Body...))
	return p.define(name, len(params), Formula, func(d *Definition) {
		d.Source, d.Params = s.binder, s.hoisted
		d.addFirst(params, s)
	})
}

func sorts(es []*logic.Expr) []*logic.Sort {
	return each(es, func(e *logic.Expr) *logic.Sort { return e.Sort })
}

func each[A, B any](list []A, f func(A) B) []B {
	results := make([]B, len(list))
	for i, a := range list {
		results[i] = f(a)
	}
	return results
}
