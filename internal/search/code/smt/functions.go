package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// This file proves that an operation has one result for any inputs, and no more.

// inputsOf returns how many arguments of a predicate determine the others.
func inputsOf(d *lower.Definition) int {
	switch d.Kind {
	case lower.Run:
		return 1 + len(d.Proc.In)
	case lower.Helper: // of a Select
		return 2
	}
	return len(d.In)
}

// proveFunctional unfolds two atoms with the same inputs, and makes their bodies one, literal by literal.
// A procedure is taken together with those that it calls.
func (s script) proveFunctional(d *lower.Definition) {
	if s.functional[d] != nil {
		return
	}
	together := []*lower.Definition{d}
	for i := 0; i < len(together) && d.Kind == lower.Run; i++ {
		for _, literal := range together[i].Clauses[0].Body {
			if callee := s.Lowered.Of(literal); callee != nil && callee.Kind == lower.Run && s.functional[callee] == nil && !slices.Contains(together, callee) {
				together = append(together, callee)
			}
		}
	}
	claims, goals := map[*lower.Definition]*transform.Rule{}, make([]*proof.Goal, len(together))
	for i, d := range together {
		n := inputsOf(d)
		args := term.Args(terms.MostGeneral(term.Functor{Name: d.Name, Arity: 2*d.Arity - n}))
		in, out, other := args[:n], args[n:d.Arity], args[d.Arity:]
		c := transform.Clause{Head: equals(tuple(out), tuple(other)), Body: []term.Term{d.Atom(args[:d.Arity]...), d.Atom(slices.Concat(in, other)...)}}
		var err error
		claims[d], goals[i], err = s.Recorder.Claim(terms.Renumbered(c), 0)
		check(err)
	}
	for _, g := range goals {
		for _, first := range must(g.Unfold(0, true)) {
			for _, both := range must(first.Unfold(1, false)) {
				if both.Case() == first.Case() {
					both = s.align(both, first.Len()-g.Len(), claims)
				}
				if sides := term.Args(both.Head()); d.Kind == lower.Run && !term.Equal(sides[0], sides[1]) {
					check(errOpen)
				}
				s.close(both)
			}
		}
	}
	check(s.Recorder.Finish())
	for _, d := range together {
		s.functional[d] = claims[d]
	}
}

// align unifies what the last two runs of n facts compute alike.
func (s script) align(g *proof.Goal, n int, claims map[*lower.Definition]*transform.Rule) *proof.Goal {
	from := g.Len() - 2*n
	for at := from; at < from+n; at++ {
		d, a, b := s.Lowered.Of(g.Fact(at)), term.Args(g.Fact(at)), term.Args(g.Fact(at+n))
		rule := claims[d]
		if rule == nil {
			rule = s.functional[d]
		}
		switch _, isSum := term.As(g.Fact(at), transform.SameValue, 2); {
		case slices.EqualFunc(a, b, term.Equal):
		case isSum && term.Equal(a[1], b[1]) && terms.IsVar(a[0]):
			g = s.unify(g, s.equateNumbers(g, a[0], b[0], []int{at, at + n}))
		case rule != nil && slices.EqualFunc(a[:inputsOf(d)], b[:inputsOf(d)], term.Equal):
			g = s.unify(g, must(g.Fold(rule, []int{at, at + n}, nil)))
		}
	}
	return g
}

// proveTotal proves that there are results, with their guards, for all inputs whose integers have theirs.
// If the operation is recursive, that goes by induction on a bound of its inputs.
func (s script) proveTotal(op *operation) *transform.Rule {
	scope := s.Lowered.NewScope()
	in, out := normal.Each(op.In, scope.Fresh), normal.Each(op.Out, scope.Fresh)
	guards := slices.DeleteFunc(s.Lowered.Guards(op.In, in), func(guard term.Term) bool { return !transform.Given(guard) })
	some := transform.Clause{Head: term.New(op.Name+" total", in...), Body: []term.Term{op.atom(in, out)}}
	if op.Kind != lower.Truth {
		some.Body = append(some.Body, s.Lowered.Guards(op.Out, out)...)
	}
	if !s.Recorder.Kernel().Known(terms.Functor(some.Head)) {
		check(s.define([]*lower.Definition{s.Lowered.Boolean()}))
		check(s.Recorder.Define(terms.Renumbered(some)))
	}
	total := transform.Clause{Head: some.Head, Body: guards}
	n := scope.Fresh(nil)
	var bounds, sizes []term.Term
	switch op.Kind {
	case lower.Fill:
		bounds, sizes = []term.Term{atMost(in[2], plus(in[1], n))}, []term.Term{minus(in[2], in[1])}
	case lower.BitAnd:
		bounds, sizes = []term.Term{atMost(in[0], n), atMost(minus(term.Int(-1), n), in[0])}, []term.Term{in[0], minus(term.Int(-1), in[0])}
	default:
		return s.lemma(total, nil, func(_ *transform.Rule, g *proof.Goal) { s.construct(g, op, nil, nil) })
	}
	bounded := transform.Clause{Head: some.Head, Body: slices.Concat([]term.Term{term.New(transform.Natural, n)}, guards, bounds)}
	within := s.lemma(bounded, []int{0}, func(claim *transform.Rule, g *proof.Goal) {
		cases := must(g.Unfold(0, true))
		s.construct(cases[0], op, nil, nil)
		s.construct(cases[1], op, claim, cases[1].Fact(cases[1].Len()-1))
	})
	return s.lemma(total, nil, func(_ *transform.Rule, g *proof.Goal) {
		values := make(term.Subst, term.Span(n))
		values.Match(some.Head, g.Head())
		finish := func(g *proof.Goal, n term.Term) {
			s.derive(g, s.Recorder.Law(transform.IsNatural), term.New(transform.Natural, n))
			s.derive(g, within, g.Head())
			check(g.Close())
		}
		for _, size := range sizes {
			side := must(g.Split(atMost(term.Int(0), values.Apply(size))))
			finish(side, must(side.Let(values.Apply(size))))
		}
		finish(g, term.Int(0))
	})
}

func atMost(a, b term.Term) term.Term { return term.New(transform.AtMost, a, b) }
func plus(a, b term.Term) term.Term   { return term.New("+", a, b) }
func minus(a, b term.Term) term.Term  { return term.New("-", a, b) }

// construct closes a goal that says that an operation has results. It splits on each clause that
// has one literal, and runs the clause that is left. A recursive one needs a hypothesis, and the smaller bound.
func (s script) construct(g *proof.Goal, op *operation, hypothesis *transform.Rule, smaller term.Term) {
	in := term.Args(g.Head())
	start := func(c transform.Clause) term.Subst {
		values := make(term.Subst, terms.Span(terms.Atoms(c)))
		values.Match(term.List(term.Args(c.Head)[:len(in)]...), term.List(in...))
		return values
	}
	finish := func(g *proof.Goal, clause int, values term.Subst) {
		c := op.Clauses[clause]
		on := normal.Each(c.Body, func(literal term.Term) int { return s.premise(g, values, literal) })
		must(g.Fold(s.clause(op.Functor, clause), on, values.Apply(c.Head)))
		s.derive(g, s.clause(terms.Functor(g.Head()), 0), g.Head())
		check(g.Close())
	}
	last := 0
	if op.Kind == lower.BitAnd {
		last = 2
	}
	for i, c := range op.Clauses {
		values := start(c)
		if i != last {
			finish(must(g.Split(values.Apply(c.Body[0]))), i, values)
		}
	}
	c := op.Clauses[last]
	values, out := start(c), term.Args(c.Head)[len(in):]
	switch op.Kind {
	case lower.Select, lower.Apply:
		g = only(g, g.Len()-1)
	case lower.Divide:
		q := must(g.Floor(in[0], in[1]))
		values.Match(term.List(out...), term.List(q, must(g.Let(minus(in[0], term.New("*", in[1], q))))))
	case lower.Wrap:
		k := must(g.Floor(minus(in[0], op.lo), op.size.Term()))
		values.Match(term.List(out...), term.List(must(g.Let(minus(in[0], term.New("*", op.size.Term(), k)))), k))
	case lower.Fill, lower.BitAnd:
		if hypothesis == nil {
			s.close(g)
			return
		}
		g = s.compute(g, c.Body, values, op, hypothesis, smaller)
	}
	finish(g, last, values)
}

// compute gives values to the results of the sums and operations among some literals.
func (s script) compute(g *proof.Goal, literals []term.Term, values term.Subst, self *operation, hypothesis *transform.Rule, smaller term.Term) *proof.Goal {
	for i, literal := range literals {
		if z, sum, ok := definedSum(literals[i:], func(v term.Var) bool { return values[v] != nil }); ok {
			values[z] = must(g.Let(values.Apply(sum)))
		} else if op, in, _ := s.operationOf(literal); op != nil {
			rule, head := op.total, term.New(op.Name+" total", normal.Each(in, values.Apply)...)
			if op == self {
				rule = hypothesis
			}
			given := make(term.Subst, rule.Span())
			if op == self {
				given.Match(rule.Body()[0], smaller)
			}
			given.Match(rule.Head(), head)
			at := must(g.Fold(rule, normal.Each(rule.Body(), func(l term.Term) int { return s.premise(g, given, l) }), head))
			g = only(g, at)
			values.Match(literal, g.Fact(at+1))
		}
	}
	return g
}
