package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/transform"
)

// questionSteps bounds the work on one question about a clause's comparisons.
const questionSteps = 1e6

// A deduction is the kind of number that a variable is by a clause's comparisons. With no variable, they are contradictory.
type deduction struct {
	variable term.Term
	kind     types.Number
}

// testOf returns the type test that the numbers of a kind pass.
func testOf(x term.Term, kind types.Number) term.Term {
	if kind == types.Rational {
		return term.New(transform.Rational, x)
	}
	return term.New(transform.Integer, x)
}

// boundOf returns the comparison that makes an integer positive or natural.
func boundOf(x term.Term, kind types.Number) term.Term {
	return term.New(transform.AtMost, term.Int(types.Natural-kind), x)
}

// spelling returns the literals that say that x is a number of some kind.
func spelling(x term.Term, kind types.Number) []term.Term {
	if kind < types.Integer {
		return []term.Term{testOf(x, kind), boundOf(x, kind)}
	}
	return []term.Term{testOf(x, kind)}
}

// kindOf returns the kind of number that a term is by the first so many facts, if it is known to be one.
func (w *walk) kindOf(x term.Term, count int) types.Number {
	if t := w.typeOf(x, count); t.IsNumeric() {
		return t.Number
	}
	return types.NoNumber
}

func (w *walk) applyComparisons() {
	count := len(w.facts)
	for i, c := range w.clause.comparisons {
		if x, _ := w.integerEquation(c.literal, count); x != nil {
			w.add(fact{term: x, typ: w.Numbers(types.Integer), why: integral, from: count, index: i})
		}
	}
	if !w.Signs || len(w.clause.comparisons) == 0 || len(w.facts) > count {
		return
	}
	var kinds []byte
	for _, v := range w.clause.numeric {
		kinds = append(kinds, byte(w.kindOf(v, count)))
	}
	deductions, known := w.clause.deductions[string(kinds)]
	if !known {
		deductions = w.deduce(count)
		w.clause.deductions[string(kinds)] = deductions
	}
	for _, d := range deductions {
		w.add(fact{term: d.variable, typ: w.Numbers(d.kind), why: deduced, from: count})
	}
}

// integerEquation returns the sides of X =:= E, if E is an integer and X is known only to be rational.
// In a file with fractions, that is all that `is` says of its result.
func (w *walk) integerEquation(literal term.Term, count int) (x, e term.Term) {
	equation, ok := term.As(literal, transform.SameValue, 2)
	for i := 0; ok && i < 2; i++ {
		x, e = equation.Arg(i), equation.Arg(1-i)
		if _, isVar := x.(term.Var); isVar && w.kindOf(x, count) == types.Rational && w.isIntegral(e, count) {
			return x, e
		}
	}
	return nil, nil
}

func (w *walk) isIntegral(e term.Term, count int) bool {
	if _, compound := e.(*term.Compound); !compound {
		kind := w.kindOf(e, count)
		return kind != types.NoNumber && kind <= types.Integer
	}
	p, _ := term.FunctorOf(e)
	isOperator := p.Arity == 2 && (p.Name == "+" || p.Name == "*") || p.Arity <= 2 && p.Name == "-"
	return isOperator && !slices.ContainsFunc(term.Args(e), func(arg term.Term) bool { return !w.isIntegral(arg, count) })
}

// arithmetic returns the comparisons that are known to hold, and what is known of their variables.
func (w *walk) arithmetic(count int) (literals []term.Term) {
	for _, c := range w.clause.comparisons {
		unguarded := slices.ContainsFunc(c.instance.Body, func(literal term.Term) bool {
			x, kind := guardOf(literal)
			return kind != types.NoNumber && !w.Within(w.typeOf(x, count), w.Numbers(kind))
		})
		if !unguarded {
			literals = append(literals, c.literal)
		}
	}
	for _, v := range w.clause.numeric {
		if kind := w.kindOf(v, count); kind != types.NoNumber {
			literals = append(literals, spelling(v, kind)...)
		}
	}
	return literals
}

func (w *walk) deduce(count int) (deductions []deduction) {
	literals := slices.Clip(w.arithmetic(count))
	decision := certify.Decide(w.meter.Sub(questionSteps), literals)
	if decision.Result == linear.Infeasible {
		return []deduction{{}}
	}
	for _, v := range w.clause.numeric {
		known := w.kindOf(v, count)
		for kind := types.Positive; kind < min(known, types.Integer) && known != types.Rational; kind++ {
			if value, ok := decision.Values[v]; ok && value.Cmp(linear.Int(int64(types.Natural-kind))) < 0 {
				continue
			}
			if certify.Contradictory(w.meter.Sub(questionSteps), append(literals, transform.Negate(boundOf(v, kind)))) {
				deductions = append(deductions, deduction{v, kind})
				break
			}
		}
	}
	return deductions
}

// spell makes facts of the literals that say that a term is a number of some kind, given
// the fact that it has a numeric type, and returns their positions.
func (g *goal) spell(x term.Term, have *types.Type, kind types.Number) (on []int) {
	wanted := spelling(x, kind)
	if have.Number < types.Integer && slices.ContainsFunc(spelling(x, have.Number), g.lacks) {
		g.open(g.find(g.literal(have, x)))
	}
	switch {
	case kind == types.Rational && g.lacks(wanted[0]):
		g.fold(g.recorder.Law(transform.IntegerIsRational), nil, g.find(testOf(x, types.Integer)))
	case kind < types.Integer && g.lacks(wanted[1]):
		g.derive(wanted[1], g.find(boundOf(x, have.Number)))
	}
	for _, literal := range wanted {
		on = append(on, g.find(literal))
	}
	return on
}

// derive adds a literal that follows by arithmetic from some facts.
func (g *goal) derive(literal term.Term, from ...int) {
	if side := g.split(transform.Negate(literal)); side != nil {
		side.closeByArithmetic(append(from, side.Len()-1))
	}
}

func (g *goal) closeByArithmetic(facts []int) {
	if g.err != nil {
		return
	}
	closed, err := certify.Close(g.meter, g.Goal, facts)
	if g.check(err) && !closed {
		g.check(errUnproved)
	}
}

// showIntegral proves a fact whose reason is integral: the variable is a new one that names the integer.
func (g *goal) showIntegral(f fact) {
	equation := g.clause.comparisons[f.index].literal
	x, e := g.integerEquation(equation, f.from)
	for _, v := range variablesOf(e) {
		g.establish(v, g.Numbers(types.Integer), f.from)
	}
	g.establish(x, g.Numbers(types.Rational), f.from)
	stated := g.comparisonFact(g.clause.comparisons[f.index], f.from)
	if g.err != nil {
		return
	}
	z, err := g.Let(g.instance(e))
	if g.check(err) {
		g.derive(term.New("=", g.instance(x), z), stated, g.find(term.New(transform.SameValue, z, g.instance(e))))
		g.open(g.Len() - 1)
	}
}

// showDeduced proves a fact whose reason is deduced, from no more than the contradiction uses.
func (g *goal) showDeduced(f fact) {
	literals := g.arithmetic(f.from)
	var conclusion term.Term
	if f.term != nil {
		conclusion = boundOf(f.term, f.typ.Number)
		literals = append(literals, transform.Negate(conclusion))
		g.establish(f.term, g.Numbers(types.Integer), f.from)
	}
	var facts []int
	for _, at := range certify.Decide(g.meter, literals).Core {
		if conclusion != nil && at == len(literals)-1 {
			continue
		}
		variables := variablesOf(literals[at])
		for _, v := range variables {
			g.establish(v, g.Numbers(max(g.kindOf(v, f.from), types.Integer)), f.from)
		}
		if i := slices.IndexFunc(g.clause.comparisons, func(c comparison) bool { return c.literal == literals[at] }); i >= 0 {
			facts = append(facts, g.comparisonFact(g.clause.comparisons[i], f.from))
			continue
		}
		sign := g.typeOf(variables[0], f.from)
		g.establish(variables[0], sign, f.from)
		facts = append(facts, g.spell(g.instance(variables[0]), sign, sign.Number)[1])
	}
	if conclusion == nil {
		g.closeByArithmetic(facts)
	} else if g.lacks(g.instance(conclusion)) {
		g.derive(g.instance(conclusion), facts...)
	}
}

// comparisonFact returns the position of a comparison. That of an else branch is first
// derived: if the test held, so would the helper that is negated.
func (g *goal) comparisonFact(c comparison, count int) int {
	literal := g.instance(c.literal)
	if c.helper != nil && g.lacks(literal) {
		for _, guard := range c.instance.Body {
			if x, kind := guardOf(guard); kind != types.NoNumber {
				g.establish(x, g.Numbers(kind), count)
			}
		}
		if side := g.split(transform.Negate(literal)); side != nil {
			side.contradict(c.helper, c.helper.Clauses[0], g.instance(c.instance.Head))
		}
	}
	return g.find(literal)
}
