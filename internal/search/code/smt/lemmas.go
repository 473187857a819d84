package smt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// proveLaws proves that an operation is a total function, and its laws. Those of the operations that it calls must have been proved.
func (c *Context) proveLaws(m *budget.Meter, op *operation) error {
	if op.isPrepared {
		return nil
	}
	s := script{Context: c, meter: m}
	err := s.attempt(op, func() {
		if op.total == nil {
			op.total = s.proveTotal(op)
		}
		if op.Kind == lower.Apply {
			s.proveApply(op)
			return
		}
		if op.Kind == lower.Select {
			s.proveFunctional(c.lookOf(op))
		}
		s.proveFunctional(op.Definition)
		switch op.Kind {
		case lower.Select:
			s.proveSelect(op)
		case lower.Fill:
			s.proveFill(op)
		case lower.BitAnd:
			s.proveBitAnd(op)
		default:
			s.proveByCases(append(slices.Clip(op.laws), op.boolean)...)
		}
	})
	op.isPrepared = err == nil
	return err
}

func (s script) attempt(op *operation, steps func()) error {
	if err := attempt(steps); err != nil {
		s.Recorder.Abandon()
		return fmt.Errorf("the laws of %s: %w", op.Name, err)
	}
	return nil
}

func (s script) prove(l *law, steps func(g *proof.Goal)) {
	if l != nil && l.rule == nil {
		l.rule = s.lemma(l.Clause, nil, func(_ *transform.Rule, g *proof.Goal) { steps(g) })
	}
}

func (s script) proveByCases(laws ...*law) {
	for _, l := range laws {
		s.prove(l, func(g *proof.Goal) { s.eachCase(g, 0, s.close) })
	}
}

func (s script) eachCase(g *proof.Goal, at int, steps func(g *proof.Goal)) {
	for _, next := range must(g.Unfold(at, false)) {
		steps(next)
	}
}

// solveEquations unfolds those among the facts.
func (s script) solveEquations(g *proof.Goal) *proof.Goal {
	for at := range g.Len() {
		if terms.Functor(g.Fact(at)) == terms.Equals {
			g = s.unify(g, at)
		}
	}
	return g
}

// agree closes a goal whose head equates the results of two facts that have the same inputs.
func (s script) agree(g *proof.Goal, op *operation, first, second int) {
	must(g.Fold(s.functional[op.Definition], []int{first, second}, nil))
	check(g.Close())
}

func (s script) proveCongruence(op *operation) {
	s.prove(op.congruence, func(g *proof.Goal) { s.agree(s.solveEquations(g), op, 0, 1) })
}

func (s script) proveSelect(op *operation) {
	look, ite := s.lookOf(op), s.Lowered.Ite(nil)
	check(s.prepare(s.meter, ite.Clauses...))
	// finds closes a goal whose head says that fact 0 has the value on its right, which a rule finds in the array.
	finds := func(g *proof.Goal, rule *transform.Rule) {
		args := append(term.Args(g.Fact(0))[:2:2], term.Args(g.Head())[1])
		s.derive(g, rule, look.Atom(args...))
		s.agree(g, op, 0, s.derive(g, s.clause(op.Functor, 0), op.Atom(args...)))
	}
	for i, l := range op.laws[:2] {
		s.prove(l, func(g *proof.Goal) { finds(g, s.clause(look.Functor, i)) })
	}
	s.prove(op.laws[2], func(g *proof.Goal) {
		below := must(g.Unfold(1, false))
		finds(below[0], s.clause(look.Functor, 2))
		above := must(below[1].Unfold(0, false))
		s.eachCase(above[0], below[1].Len(), s.close)
		s.close(above[1])
	})
	for i, l := range op.choices {
		s.prove(l, func(g *proof.Goal) {
			cases := must(g.Unfold(0, false))
			s.agree(cases[i], op, 1, 2)
			s.close(cases[1-i])
		})
	}
	if !op.keyed {
		s.proveCongruence(op)
		return
	}
	deep := script{s.Context, s.meter, true}
	moves := deep.proveMoves(op, look)
	s.prove(op.congruence, func(g *proof.Goal) {
		g = s.solveEquations(g)
		first := must(g.Unfold(0, false))
		args := append(term.Args(first[0].Fact(1))[:2:2], term.Args(first[0].Head())[0])
		s.derive(first[0], moves, look.Atom(args...))
		s.agree(first[0], op, s.derive(first[0], s.clause(op.Functor, 0), op.Atom(args...)), 1)
		second := must(first[1].Unfold(1, false))
		args = append(term.Args(second[0].Fact(0))[:2:2], term.Args(second[0].Head())[1])
		deep.derive(second[0], moves, look.Atom(args...))
		s.close(second[0])
		s.close(second[1])
	})
}

// proveMoves proves that what an array has at an index, it has at one that is the same.
func (s script) proveMoves(op *operation, look *lower.Definition) *transform.Rule {
	l, v := op.congruence, term.Var(terms.Span(op.congruence.Body))
	a, i, j := l.params[0], l.params[1], l.params[3]
	c := transform.Clause{Head: look.Atom(a, j, v), Body: append([]term.Term{look.Atom(a, i, v)}, l.Body[3:]...)}
	return s.lemma(c, []int{0}, func(claim *transform.Rule, g *proof.Goal) {
		for k, next := range must(g.Unfold(0, true)) {
			args := slices.Clone(term.Args(next.Head()))
			if k == 2 {
				args[0] = term.Args(args[0])[0]
				s.derive(next, claim, look.Atom(args...))
			}
			s.derive(next, s.clause(look.Functor, k), next.Head())
			check(next.Close())
		}
	})
}

// proveApply leaves unproved what needs a function, if the procedure's results turn out to depend on a choice.
func (s script) proveApply(op *operation) {
	run := s.Lowered.Run(op.Proc)
	s.proveByCases(op.laws[:applyLaws]...)
	op.calls[1].rule = s.clause(run.Functor, 1)
	err := attempt(func() { s.proveFunctional(run) })
	if errors.Is(err, errOpen) {
		s.Recorder.Abandon()
		return
	}
	check(err)
	s.proveFunctional(op.Definition)
	s.proveCongruence(op)
	s.prove(op.calls[0], func(g *proof.Goal) {
		g = s.solveEquations(g)
		args := term.Args(g.Fact(1))
		in, out := args[1:1+len(op.In)], args[2+len(op.In):]
		s.agree(g, op, 0, s.derive(g, s.clause(op.Functor, 0), op.atom(in, append([]term.Term{lower.True}, out...))))
	})
	for _, l := range op.laws[applyLaws:] {
		s.provePromise(l)
	}
}

// provePromise proves a law on the results of an application from its procedure's clause, or leaves it unproved.
func (s script) provePromise(l *law) {
	check(s.prepare(s.meter, transform.Clause{Head: l.Head, Body: l.Body[1:]}))
	deep := script{s.Context, s.meter, true}
	err := attempt(func() {
		s.prove(l, func(g *proof.Goal) {
			cases := must(g.Unfold(0, false))
			deep.close(only(cases[0], g.Len()))
			deep.close(cases[1])
		})
	})
	s.Recorder.Abandon()
	if !errors.Is(err, errOpen) {
		check(err)
	}
}

// proveFill goes by induction on the writes. The search, which knows of reads by now, takes each case.
func (s script) proveFill(op *operation) {
	s.proveCongruence(op)
	for _, l := range op.laws {
		check(s.prepare(s.meter, transform.Clause{Head: l.Head, Body: l.Body[1:]}))
	}
	rules := normal.Each(op.laws, func(l *law) *transform.Rule {
		return s.lemma(l.Clause, []int{0}, func(claim *transform.Rule, g *proof.Goal) {
			cases := must(g.Unfold(0, true))
			s.recur(cases[0], claim, cases[0].Len()-1)
			for _, next := range cases {
				script{s.Context, s.meter, true}.close(next)
			}
		})
	})
	for i, l := range op.laws {
		l.rule = rules[i]
	}
}

// recur applies a hypothesis whose first literal is the fact at a position.
func (s script) recur(g *proof.Goal, claim *transform.Rule, at int) {
	values, body := make(term.Subst, claim.Span()), claim.Body()
	values.Match(body[0], g.Fact(at))
	must(g.Fold(claim, append([]int{at}, normal.Each(body[1:], func(l term.Term) int { return s.premise(g, values, l) })...), nil))
}
