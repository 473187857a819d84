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
			if parameter != NoParameter && (!term.Ground(parameter) || indexOf(actual, parameter) >= 0) {
				if indexOf(actual, parameter) < 0 {
					actual, parameters = append(actual, parameter), append(parameters, fresh.New())
				}
				parameter = parameters[indexOf(actual, parameter)]
			}
			on, sums = append(on, fact), append(sums, r.Gauge.Sums(tr.args[arg], parameter, fresh.Many(len(r.Gauge.Weights))))
		}
	}
	counters := slices.DeleteFunc(slices.Clone(c.note(link).counters), func(n counter) bool { return !n.linear })
	var differences []term.Term
	for i := range actual {
		for j := max(i+1, len(tr.parameters())); j < len(actual); j++ {
			if c.Entails(transform.Negate(equal(actual[i], actual[j]))) {
				differences = append(differences, transform.Negate(equal(parameters[i], parameters[j])))
			}
		}
	}
	premises := tr.premises(counters, slices.Concat(sums, differences)...)
	lemma := c.t.remember("totals", premises, func() *draft.Rule {
		laws := c.t.laws(tr, counters, sums, differences, fresh)
		if laws == nil {
			return nil
		}
		return c.t.Induct(draft.Lemma{Name: "totals", Premises: premises, Cases: draft.One(laws...)}, func() []*draft.Rule {
			support := []*draft.Rule{c.t.types(tr, counters)}
			for _, reading := range sums {
				if numbers := c.t.bounds(c.t.gaugeOf[terms.Functor(reading)], 0); !slices.Contains(support, numbers) {
					support = append(support, numbers)
				}
			}
			return support
		})
	})
	c.become(c.Use(lemma, on...))
}

// laws returns a basis of the linear equations between some counters, their results and some
// totals that hold in every base case of a sweep and are kept by every step, given some facts. It starts
// with all equations, and drops one for each way to make a pass that the solver finds to break them.
// It also returns the totals that can only fall, or only rise, from one list to another.
func (t *Theory) laws(tr *traversal, counters []counter, sums, given []term.Term, fresh draft.Vars) (laws []term.Term) {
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
	var gaps []linear.Expr
	for _, a := range sums {
		for _, b := range sums {
			if a == b || terms.Functor(a) != terms.Functor(b) || term.Args(a)[1] != term.Args(b)[1] {
				continue
			}
			for j, total := range Totals(a) {
				gaps = append(gaps, basis[indexOf(numbers, total)].Sub(basis[indexOf(numbers, Totals(b)[j])]))
			}
		}
	}
	for _, p := range tr.passes {
		vars, s := fresh, t.Solver()
		facts, parts := t.contribution(tr, p, counters, sums, &vars)
		s.Assert(append(facts, given...)...)
		basis = t.keptBy(s, basis, parts)
		gaps = slices.DeleteFunc(gaps, func(e linear.Expr) bool {
			result, err := s.Check(s.Lit(Less(e.Term(func(i linear.Var) term.Term { return parts[i] }), term.Int(0))))
			t.Check(err)
			return result != solver.Unsat
		})
	}
	name := func(i linear.Var) term.Term { return numbers[i] }
	for _, e := range basis {
		laws = append(laws, linear.Constraint{Expr: e, Relation: linear.Zero}.Literal(name))
	}
	for _, e := range gaps {
		if !slices.ContainsFunc(gaps, e.Neg().Equal) {
			laws = append(laws, linear.Constraint{Expr: e, Relation: linear.NonNegative}.Literal(name))
		}
	}
	return laws
}

// contribution returns what a pass adds to each of the numbers of [Theory.laws], and the facts about that.
func (t *Theory) contribution(tr *traversal, p pass, counters []counter, sums []term.Term, fresh *draft.Vars) (facts, parts []term.Term) {
	const zero = term.Int(0)
	facts = append(tr.binding(p), without(p.conditions, t.Deep)...)
	for _, c := range counters {
		own, result := p.head[c.arg], p.head[c.arg]
		facts = append(facts, c.typed(own))
		if p.call != nil {
			own, result = minus(own, p.call[c.arg]), zero
		}
		parts = append(parts, own)
		if tr.result(c) >= 0 {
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

// keptBy returns a basis of those combinations of some forms that are zero on the parts in every model of a solver.
func (t *Theory) keptBy(s *solver.Solver, basis []linear.Expr, parts []term.Term) []linear.Expr {
	for len(basis) > 0 {
		var broken []solver.Lit
		for _, e := range basis {
			broken = append(broken, s.Lit(transform.Negate(same(e.Term(func(i linear.Var) term.Term { return parts[i] }), term.Int(0)))))
		}
		result, err := s.Check(s.Or(broken...))
		t.Check(err)
		if result == solver.Unsat {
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
