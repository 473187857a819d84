package induction

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// querySteps bounds one question to the solver, in its own steps.
const querySteps = 2_000_000

// unpaced returns a meter for the solver, whose steps the scheduler is not told of.
func unpaced(ctx context.Context) *budget.Meter {
	return budget.NewMeter(budget.Paced(ctx, func(int) {}))
}

// A theory says what follows from the comparisons and guards of one goal.
type theory struct {
	meter, inner *budget.Meter // the search's, and that of the arithmetic
	facts        []fact        // the comparisons, and disequalities of numbers
	guards       map[term.Term]guard
	verdicts     map[string]verdict
	models       []valuation // of the facts, which answer most questions at once
}

// A valuation has values for some variables.
type valuation map[term.Var]linear.Number

// A guard says that a variable is a number.
type guard struct {
	integral bool
	id       int // of the fact, or 0 for a let
}

// A verdict says whether a literal follows, and if so from which facts.
type verdict struct {
	follows bool
	facts   []int
}

// isConstraint reports whether a literal is for a theory.
func isConstraint(literal term.Term) bool {
	atom, _ := transform.AtomOf(literal)
	return transform.Given(atom) || isEquation(atom)
}

func newTheory(meter, inner *budget.Meter, facts []fact) *theory {
	t := &theory{meter: meter, inner: inner, guards: map[term.Term]guard{}, verdicts: map[string]verdict{}}
	for _, f := range facts {
		if v := guarded(f.atom); v != nil && terms.IsVar(v) && !t.guards[v].integral {
			t.guards[v] = guard{terms.Functor(f.atom).Name == transform.Integer, f.id}
		}
	}
	for _, f := range facts {
		if t.reads(f.atom) && !isEquation(f.atom) {
			t.facts = append(t.facts, f)
		}
	}
	return t
}

// reads reports whether a literal compares numbers.
func (t *theory) reads(literal term.Term) bool {
	if atom, _ := transform.AtomOf(literal); isEquation(atom) {
		return t.numeric(argument(atom, 0)) && t.numeric(argument(atom, 1))
	}
	if !isComparison(literal) {
		return false
	}
	for v := range term.Vars(literal) {
		if !t.numeric(v) {
			return false
		}
	}
	return true
}

// define adds the facts of a let. They have no id, and are in no support.
func (t *theory) define(l let) {
	t.guards[l.variable] = guard{integral: l.integral || l.divisor != nil}
	for _, atom := range l.facts() {
		if isComparison(atom) {
			t.facts = append(t.facts, fact{atom: atom})
		}
	}
	for _, m := range t.models {
		value, ok := m.value(l.value)
		if l.divisor != nil {
			divisor, known := m.value(l.divisor)
			ok = ok && known && divisor.Sign() > 0
			if ok {
				value = value.Div(divisor).Floor()
			}
		}
		if ok {
			m[l.variable] = value
		}
	}
}

// numeric reports whether a term is a number, or a variable with a guard.
func (t *theory) numeric(value term.Term) bool {
	switch value.(type) {
	case term.Int, term.Big, term.Fraction:
		return true
	case term.Var:
		_, ok := t.guards[value]
		return ok
	}
	return false
}

// contradiction says whether the facts of g that are constraints cannot all hold.
func (t *theory) contradiction(g *goal) verdict {
	for _, f := range g.facts {
		atom, negated := transform.AtomOf(f.atom)
		if holds, decided := transform.Evaluate(f.atom); decided && !holds || negated && isIdentity(atom) {
			return verdict{true, []int{f.id}}
		}
		if !negated {
			continue
		}
		if at := g.find(atom); at >= 0 {
			return verdict{true, []int{f.id, g.facts[at].id}}
		}
		if v := guarded(atom); v != nil && t.guards[v].integral {
			return verdict{true, []int{f.id, t.guards[v].id}}
		}
	}
	return t.refute(t.facts)
}

// entails says whether a constraint follows from the facts.
func (t *theory) entails(literal term.Term) verdict {
	if holds, decided := transform.Evaluate(literal); decided {
		return verdict{follows: holds}
	}
	atom, negated := transform.AtomOf(literal)
	switch v := guarded(atom); {
	case v != nil:
		g, ok := t.guards[v]
		return verdict{ok && !negated && (g.integral || terms.Functor(atom).Name == transform.Rational), []int{g.id}}
	case isEquation(atom) && negated && !new(term.Unifier).Unify(argument(atom, 0), argument(atom, 1)):
		return verdict{follows: true}
	case !t.reads(literal) || slices.ContainsFunc(t.models, func(m valuation) bool { return m.breaks(literal) }):
		return verdict{}
	}
	key := terms.Key(literal)
	v, ok := t.verdicts[key]
	if !ok {
		denial := transform.Negate(literal)
		if isEquation(denial) {
			denial = term.New(transform.SameValue, term.Args(denial)...)
		}
		v = t.refute(t.linkedTo(denial))
		for _, variable := range terms.Variables(literal) {
			v.facts = append(v.facts, t.guards[variable].id)
		}
		t.verdicts[key] = v
	}
	return v
}

// differences returns the equations of numbers by which two terms are the same, if they all follow.
func (t *theory) differences(a, b term.Term) (equations []term.Term, alike bool) {
	x, ok := a.(*term.Compound)
	if !ok {
		if term.Equal(a, b) {
			return nil, true
		}
		equation := term.New("=", a, b)
		return []term.Term{equation}, t.reads(equation) && t.entails(equation).follows
	}
	y, alike := term.As(b, x.Name(), x.Arity())
	for i := 0; alike && i < x.Arity(); i++ {
		var more []term.Term
		more, alike = t.differences(x.Arg(i), y.Arg(i))
		equations = append(equations, more...)
	}
	return equations, alike
}

// only returns the one value that the facts leave for a variable, or nil.
func (t *theory) only(v term.Var) term.Term {
	for _, m := range t.models {
		if n, ok := m[v]; ok {
			if t.entails(term.New("=", v, n.Term())).follows {
				return n.Term()
			}
			break
		}
	}
	return nil
}

// equalFactors returns a simple equation that follows from the linear facts, if some others have
// products. To have it as a fact spares the search for products much.
func (t *theory) equalFactors() term.Term {
	flat := &theory{meter: t.meter, inner: t.inner, guards: t.guards, verdicts: map[string]verdict{}}
	var factors []term.Term
	for _, f := range t.facts {
		if f.id > 0 && hasProduct(f.atom) {
			factors = append(factors, f.atom)
		} else if f.id > 0 {
			flat.facts = append(flat.facts, f)
		}
	}
	if len(factors) == 0 || flat.refute(flat.facts).follows || len(flat.models) == 0 {
		return nil
	}
	var all []term.Term
	for _, f := range flat.facts {
		all = append(all, f.atom)
	}
	all = terms.Variables(all...)
	for _, v := range terms.Variables(factors...) {
		if n := flat.only(v.(term.Var)); n != nil {
			return term.New("=", v, n)
		}
		for _, w := range all {
			if equation := term.New("=", v, w); v != w && among(all, v) && flat.entails(equation).follows {
				return equation
			}
		}
	}
	for _, f := range flat.facts {
		if atom, negated := transform.AtomOf(f.atom); !negated && terms.Functor(atom).Name == transform.AtMost {
			equation := term.New(transform.SameValue, term.Args(atom)...)
			if !slices.ContainsFunc(t.facts, func(f fact) bool { return term.Equal(f.atom, equation) }) && flat.entails(equation).follows {
				return equation
			}
		}
	}
	return nil
}

// linkedTo returns a literal with the facts that a chain of shared variables links to it.
func (t *theory) linkedTo(literal term.Term) []fact {
	taken, reached := make([]bool, len(t.facts)), map[term.Var]bool{}
	reach := func(atom term.Term) {
		for v := range term.Vars(atom) {
			reached[v] = true
		}
	}
	reach(literal)
	for count := 0; count < len(reached); {
		count = len(reached)
		for i, f := range t.facts {
			for v := range term.Vars(f.atom) {
				if !taken[i] && reached[v] {
					taken[i] = true
					reach(f.atom)
				}
			}
		}
	}
	var linked []fact
	for i, f := range t.facts {
		if taken[i] {
			linked = append(linked, f)
		}
	}
	return append(linked, fact{atom: literal})
}

// refute says whether some comparisons are contradictory, and keeps their model if they are not.
func (t *theory) refute(facts []fact) (v verdict) {
	if len(facts) == 0 {
		return v
	}
	var literals []term.Term
	for _, f := range facts {
		literals = append(literals, f.atom)
	}
	for _, variable := range terms.Variables(literals...) {
		if t.guards[variable].integral {
			literals = append(literals, integer(variable))
		} else {
			literals = append(literals, term.New(transform.Rational, variable))
		}
	}
	start := t.inner.Steps()
	decision := certify.Decide(t.inner.Sub(querySteps), literals)
	t.meter.Spend(len(literals) + (t.inner.Steps()-start)/stepTime)
	if decision.Result == linear.Feasible {
		t.models = append(t.models, decision.Values)
	}
	v.follows = decision.Result == linear.Infeasible
	for _, at := range decision.Core {
		v.facts = append(v.facts, facts[at].id)
		for variable := range term.Vars(facts[at].atom) {
			v.facts = append(v.facts, t.guards[variable].id)
		}
	}
	return v
}

// breaks reports whether a comparison or an equation of numbers is false in m.
func (m valuation) breaks(literal term.Term) bool {
	atom, negated := transform.AtomOf(literal)
	excess, ok := m.value(term.New("-", argument(atom, 1), argument(atom, 0)))
	return ok && (excess.IsZero() || excess.Sign() > 0 && terms.Functor(atom).Name == transform.AtMost) == negated
}

func (m valuation) value(e term.Term) (n linear.Number, ok bool) {
	switch e := e.(type) {
	case term.Var:
		n, ok = m[e]
		return n, ok
	case *term.Compound:
		a, okA := m.value(e.Arg(0))
		if e.Arity() != 2 {
			return a.Neg(), okA && e.Name() == "-"
		}
		b, okB := m.value(e.Arg(1))
		switch e.Name() {
		case "+":
			return a.Add(b), okA && okB
		case "-":
			return a.Sub(b), okA && okB
		}
		return a.Mul(b), okA && okB && e.Name() == "*"
	}
	return linear.NumberOf(e)
}
