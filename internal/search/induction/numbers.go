package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/induction/internal/fit"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The standard lemmas here give the types, bounds and equations of the numbers among the arguments.

// numbers guesses what holds of the numbers among the arguments.
func (st *study) numbers() {
	left := []term.Term{st.atom}
	solutions := st.solutionsOf(left...)
	numbers := numeric(st.scalars, solutions)
	for _, v := range st.scalars {
		st.typeOf(left, solutions, v)
	}
	signs := mapTerms(st.inputs(numbers), func(v term.Term) term.Term { return atMost(term.Int(0), v) })
	for i, v := range numbers {
		st.bound(left, solutions, v)
		for _, w := range numbers[:i] {
			if !st.order(left, solutions, v, w) && st.isOutput(v) && !st.isOutput(w) {
				st.order(slices.Concat(left, signs), satisfying(solutions, signs...), v, w)
			}
		}
	}
	equations, _ := fit.NewTable(numbers, solutions).Equations()
	for _, equation := range equations {
		if !hasProduct(equation) {
			st.proposeComparison(left, equation)
		}
	}
}

// products guesses an equation of degree two between the arguments, or else any equation that
// holds while a loop has not gone past its end.
func (st *study) products() {
	for _, left := range st.ranges() {
		solutions := st.solutionsOf(left...)
		equations, _ := fit.NewTable(numeric(st.scalars, solutions), solutions).Equations()
		for _, equation := range equations {
			st.proposeComparison(left, equation)
		}
		if len(equations) > 0 {
			return
		}
	}
}

// ranges returns the atom alone, and then with each test between two inputs that a recursive call
// depends on. That is eased by one, so that it still holds of the last call.
func (st *study) ranges() [][]term.Term {
	all := [][]term.Term{{st.atom}}
	for _, test := range st.testsOf(st.atom) {
		atom, negated := transform.AtomOf(test)
		eased := atMost(argument(atom, 0), term.New("+", argument(atom, 1), term.Int(1)))
		if negated {
			eased = atMost(argument(atom, 1), argument(atom, 0))
		}
		variables := terms.Variables(eased)
		if len(variables) == 2 && term.Span(eased) <= st.pred.Arity && len(st.inputs(st.data)) == 0 {
			all = append(all, slices.Concat([]term.Term{st.atom, eased}, st.guards(variables...)))
		}
	}
	return all
}

func hasProduct(t term.Term) (found bool) {
	eachSubterm(t, func(part term.Term) {
		e, ok := term.As(part, "*", 2)
		found = found || ok && !term.Ground(e.Arg(0)) && !term.Ground(e.Arg(1))
	})
	return found
}

// numeric returns those of some variables that are numbers in many solutions.
func numeric(variables []term.Term, solutions []term.Subst) []term.Term {
	return slices.DeleteFunc(slices.Clone(variables), func(v term.Term) bool {
		return 4*len(satisfying(solutions, term.New(transform.Rational, v))) <= len(solutions)
	})
}

// satisfying returns the solutions in which some given literals hold.
func satisfying(solutions []term.Subst, literals ...term.Term) []term.Subst {
	return slices.DeleteFunc(slices.Clone(solutions), func(values term.Subst) bool {
		return slices.ContainsFunc(literals, func(literal term.Term) bool {
			holds, decided := transform.Evaluate(values.Apply(literal))
			return !holds || !decided
		})
	})
}

// fewest returns as few of some premises as make a conclusion hold in all solutions, all being
// given literals. It reports false if all of them together do not.
func fewest(solutions []term.Subst, premises []term.Term, conclusion term.Term) ([]term.Term, bool) {
	suffice := func(premises []term.Term) bool {
		met := satisfying(solutions, premises...)
		return len(met) > 2 && len(satisfying(met, conclusion)) == len(met)
	}
	if !suffice(premises) {
		return nil, false
	}
	for i := len(premises) - 1; i >= 0; i-- {
		if suffice(without(premises, i)) {
			premises = without(premises, i)
		}
	}
	return premises, true
}

// guards returns those of the program's kind for some variables.
func (st *study) guards(variables ...term.Term) []term.Term {
	return mapTerms(variables, func(v term.Term) term.Term { return term.New(st.knowledge().guard, v) })
}

// typeOf guesses that v is a number, or is one if some inputs are.
func (st *study) typeOf(left []term.Term, solutions []term.Subst, v term.Term) {
	others := slices.DeleteFunc(st.inputs(st.scalars), func(w term.Term) bool { return w == v })
	for _, guard := range slices.Compact([]term.Atom{transform.Integer, st.knowledge().guard}) {
		conclusion := term.New(guard, v)
		all := st.guards(numeric(others, solutions)...)
		if premises, ok := fewest(solutions, all, conclusion); ok {
			if !st.propose(standard{}, slices.Concat(left, premises), []term.Term{conclusion}) {
				st.propose(standard{}, slices.Concat(left, all), []term.Term{conclusion})
			}
			return
		}
	}
}

// bound guesses that v is not negative, or is positive, perhaps only if some inputs are.
func (st *study) bound(left []term.Term, solutions []term.Subst, v term.Term) {
	others := slices.DeleteFunc(numeric(st.inputs(st.scalars), solutions), func(w term.Term) bool { return w == v || !st.isOutput(v) })
	solutions = satisfying(solutions, st.guards(v)...)
	for _, compare := range []func(a, b term.Term) term.Term{below, atMost} {
		sign := func(w term.Term) term.Term { return compare(term.Int(0), w) }
		premises, ok := fewest(solutions, mapTerms(others, sign), sign(v))
		if ok {
			st.proposeComparison(slices.Concat(left, premises), sign(v))
		}
		if ok && len(premises) == 0 {
			return
		}
	}
}

// order guesses how two numbers compare, and reports whether they do.
func (st *study) order(left []term.Term, solutions []term.Subst, v, w term.Term) (found bool) {
	table := fit.NewTable([]term.Term{v, w}, solutions)
	for _, pair := range [][]term.Term{{v, w}, {w, v}} {
		if comparison := table.AtMost(pair[:1], pair[1:], st.lore.prober.Landmarks...); comparison != nil {
			st.proposeComparison(left, comparison)
			found = true
		}
	}
	return found
}

// proposeComparison adds a lemma that concludes a comparison, for numbers only.
func (st *study) proposeComparison(left []term.Term, comparison term.Term) {
	compared := append(slices.DeleteFunc(slices.Clone(left), func(literal term.Term) bool { return !isComparison(literal) }), comparison)
	guards := slices.DeleteFunc(st.guards(terms.Variables(compared...)...), func(guard term.Term) bool { return among(left, guard) })
	st.propose(standard{}, slices.Concat(left, guards), []term.Term{comparison})
}
