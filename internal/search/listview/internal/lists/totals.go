package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// total states the linear equations between the counters of a sweep and the totals of its lists.
func (c *Case) total(link int) {
	tr, on := c.note(link).sweep, []int{link}
	if !c.meet(link, meeting{link, -1}) {
		return
	}
	s := make(term.Subst, term.Span(tr.atom))
	s.Match(tr.atom, c.Facts[link])
	parameters, fresh := tr.parameters(), draft.Vars(tr.span)
	actual := mapTerms(parameters, s.Apply)
	var sums []term.Term
	for _, arg := range tr.lists() {
		for _, fact := range c.readings(c.Arg(link, arg)) {
			r, _ := c.reading(fact)
			parameter := r.Parameter
			if parameter != NoParameter {
				if indexOf(actual, parameter) < 0 {
					actual, parameters = append(actual, parameter), append(parameters, fresh.New())
				}
				parameter = parameters[indexOf(actual, parameter)]
			}
			on, sums = append(on, fact), append(sums, r.Gauge.Sums(tr.args[arg], parameter, fresh.Many(len(r.Gauge.Weights))))
		}
	}
	counters := slices.DeleteFunc(slices.Clone(c.note(link).counters), func(n counter) bool { return !n.linear })
	premises := tr.premises(counters, sums...)
	lemma := c.t.remember("totals", premises, func() *draft.Rule {
		equations := c.t.equations(tr, counters, sums, fresh)
		if equations == nil {
			return nil
		}
		return c.t.induct("totals", premises, draft.One(equations...), func() *draft.Rule { return c.t.types(tr, counters) })
	})
	c.become(c.Use(lemma, on...))
}

// equations returns a basis of the linear equations between some counters, their results and
// some totals that hold in every base case of a sweep and are kept by every step. It starts with
// all equations, and drops one for each way to make a pass that the solver finds to break them.
func (t *Theory) equations(tr *traversal, counters []counter, sums []term.Term, fresh draft.Vars) []term.Term {
	var numbers []term.Term
	for _, c := range counters {
		numbers = append(numbers, tr.args[c.arg])
		if i := tr.result(c); i >= 0 {
			numbers = append(numbers, tr.args[i])
		}
	}
	for _, reading := range sums {
		numbers = append(numbers, Totals(reading)...)
	}
	numbers = append(numbers, term.Int(1))
	basis := make([]linear.Expr, len(numbers))
	for i := range basis {
		basis[i] = linear.Variable(linear.Var(i))
	}
	for _, p := range tr.passes {
		vars := fresh
		facts, parts := t.contribution(tr, p, counters, sums, &vars)
		if basis = t.keptBy(basis, facts, parts); basis == nil {
			return nil
		}
	}
	var equations []term.Term
	for _, e := range basis {
		more, less := e.Sides()
		name := func(i linear.Var) term.Term { return numbers[i] }
		equations = append(equations, same(more.Term(name), less.Term(name)))
	}
	return equations
}

// contribution returns what a pass adds to each of the numbers of [Theory.equations], and the facts about that.
func (t *Theory) contribution(tr *traversal, p pass, counters []counter, sums []term.Term, fresh *draft.Vars) (facts, parts []term.Term) {
	const zero = term.Int(0)
	facts = append(tr.binding(p), without(p.conditions, t.Deep)...)
	for _, c := range counters {
		own, result := p.head[c.arg], p.head[c.arg]
		if facts = append(facts, c.typed(own)); p.call != nil {
			own, result = minus(own, p.call[c.arg]), zero
		}
		if parts = append(parts, own); tr.result(c) >= 0 {
			parts = append(parts, result)
		}
	}
	for _, reading := range sums {
		args := term.Args(reading)
		g, element := t.gaugeOf[terms.Functor(reading)], p.element(indexOf(tr.args, args[0]))
		amounts := slices.Repeat(all(zero), len(g.Weights))
		if element != nil {
			amounts = fresh.Many(len(g.Weights))
			facts = append(facts, g.weighing(element, args[1], amounts))
		}
		parts = append(parts, amounts...)
	}
	if p.call != nil {
		return facts, append(parts, zero)
	}
	return facts, append(parts, term.Int(1))
}

// keptBy returns a basis of those combinations of some forms that are zero on the parts whenever the facts hold.
func (t *Theory) keptBy(basis []linear.Expr, facts, parts []term.Term) []linear.Expr {
	s := t.Solver()
	s.Assert(facts...)
	for len(basis) > 0 {
		var broken []solver.Lit
		for _, e := range basis {
			broken = append(broken, s.Lit(transform.Negate(same(e.Term(func(i linear.Var) term.Term { return parts[i] }), term.Int(0)))))
		}
		result, err := s.Check(s.Or(broken...))
		if t.Check(err); result == solver.Unsat {
			return basis
		}
		point := func(i linear.Var) linear.Number {
			e, _ := newReader().Expr(s.Value(parts[i]))
			return e.Const
		}
		pivot := slices.IndexFunc(basis, func(e linear.Expr) bool { return !e.Eval(point).IsZero() })
		if pivot < 0 {
			return nil
		}
		dropped := basis[pivot]
		basis = slices.Delete(basis, pivot, pivot+1)
		for i, e := range basis {
			basis[i] = e.AddScaled(e.Eval(point).Div(dropped.Eval(point)).Neg(), dropped)
		}
	}
	return nil
}
