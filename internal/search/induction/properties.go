package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/transform"
)

// The standard lemmas here say that an output has a property, such as being sorted, if the inputs have.

// A property is a recursive predicate that tests one term, perhaps against a scalar.
type property struct {
	pred *program.Predicate
	at   int // the position of the term
}

func (p property) atom(subject, parameter term.Term) term.Term {
	return withArgument(term.New(p.pred.Name, slices.Repeat([]term.Term{parameter}, p.pred.Arity)...), p.at, subject)
}

// propertiesOf returns those that the statement has for a sort.
func (s *search) propertiesOf(sort *sorts.Sort) (all []property) {
	for _, pred := range slices.Concat(s.vocabulary(1), s.vocabulary(2)) {
		st := s.newStudy(pred)
		if len(st.data) == 1 && st.sortOf(st.data[0]) == sort && !slices.Contains(s.outputs(pred), true) && !st.isMembership() {
			all = append(all, property{pred, int(st.data[0].(term.Var))})
		}
	}
	return all
}

// properties guesses, for each property of each result, what the other arguments must be like.
func (st *study) properties() {
	function := slices.Contains(st.outputs(st.pred), true)
	for _, result := range st.data {
		for _, p := range st.propertiesOf(st.sortOf(result)) {
			if function && !st.isOutput(result) {
				st.inherited(p, result)
			} else if function || len(st.data) > 1 {
				st.property(p, result)
			}
		}
	}
	if len(st.data) == 1 && !st.isMembership() {
		st.implied(st.data[0])
	}
}

func (st *study) property(p property, result term.Term) {
	parameter := st.fresh()
	conclusion := []term.Term{p.atom(result, parameter)}
	same, others := []term.Term{st.atom}, []term.Term(nil)
	for _, input := range st.inputs(st.data) {
		for _, q := range st.propertiesOf(st.sortOf(input)) {
			if input != result && q == p {
				same = append(same, q.atom(input, parameter))
			} else if input != result && q.pred.Arity <= p.pred.Arity {
				others = append(others, q.atom(input, parameter))
			}
		}
	}
	numbers := numeric(st.inputs(st.scalars), st.solutionsOf(st.atom))
	same = append(same, st.guards(numbers...)...)
	attempts := [][]term.Term{same, slices.Concat(same, others)}
	if p.pred.Arity > 1 {
		same = append(same, st.guards(parameter)...)
		attempts[0], attempts[1] = same, slices.Concat(same, others)
		for _, compare := range []func(a, b term.Term) term.Term{atMost, below} {
			attempts = append(attempts,
				slices.Concat(same, mapTerms(numbers, func(n term.Term) term.Term { return compare(n, parameter) })),
				slices.Concat(same, mapTerms(numbers, func(n term.Term) term.Term { return compare(parameter, n) })))
		}
		st.againstScalars(p, result, same[:1])
	}
	for _, left := range attempts {
		if len(st.solutionsOf(left...)) > 2 && st.holds(left, conclusion) {
			st.propose(standard{onDemand: true}, st.needed(left, parameter, conclusion), conclusion)
			return
		}
	}
	if p.pred.Arity == 1 {
		st.unlessDisordered(p, same, conclusion)
	}
}

// inherited guesses that an input has a property if the outputs have it, as a part of a sorted list does.
func (st *study) inherited(p property, input term.Term) {
	parameter, left := st.fresh(), []term.Term{st.atom}
	for _, output := range st.data {
		if st.isOutput(output) && st.sortOf(output) == st.sortOf(input) {
			left = append(left, p.atom(output, parameter))
		}
	}
	if conclusion := []term.Term{p.atom(input, parameter)}; len(left) > 1 && st.holds(left, conclusion) {
		st.propose(standard{onDemand: true}, left, conclusion)
	}
}

// againstScalars guesses that a result has a property for one of the predicate's own scalars, as
// what is filtered has for its pivot.
func (st *study) againstScalars(p property, result term.Term, left []term.Term) {
	for _, scalar := range st.scalars {
		conclusion := []term.Term{p.atom(result, scalar)}
		if st.always(st.solutionsOf(left...), conclusion) {
			st.propose(standard{onDemand: true}, left, conclusion)
		}
	}
}

// implied guesses the properties that the only term among the arguments always has.
func (st *study) implied(subject term.Term) {
	left := []term.Term{st.atom}
	for _, p := range st.propertiesOf(st.sortOf(subject)) {
		if p.pred == st.pred {
			continue
		}
		if p.pred.Arity > 1 {
			st.againstScalars(p, subject, left)
		} else if conclusion := []term.Term{p.atom(subject, nil)}; st.always(st.solutionsOf(left...), conclusion) {
			st.propose(standard{onDemand: true}, left, conclusion)
		}
	}
}

// needed returns left without the premises that tests do not miss. It keeps the first, a guard
// of what is compared, and some mention of the parameter.
func (st *study) needed(left []term.Term, parameter term.Term, right ...[]term.Term) []term.Term {
	for i := len(left) - 1; i > 0; i-- {
		rest, v := without(left, i), guarded(left[i])
		compared := v != nil && slices.ContainsFunc(rest, func(other term.Term) bool { return isComparison(other) && sharesVariable(other, v) })
		if !compared && (!sharesVariable(left[i], parameter) || sharesVariable(term.List(rest...), parameter)) && st.holds(rest, right...) {
			left = rest
		}
	}
	return left
}

// unlessDisordered guesses that a conclusion holds unless two inputs have elements that are
// out of order, as when two sorted lists are joined.
func (st *study) unlessDisordered(p property, left, conclusion []term.Term) {
	type source struct {
		element term.Term
		atoms   []term.Term
	}
	var sources []source
	for _, input := range st.inputs(st.data) {
		if all := st.memberships(st.sortOf(input)); len(all) == 1 {
			element := st.fresh()
			sources = append(sources, source{element, []term.Term{all[0].atom(element, input)}})
		}
	}
	for _, scalar := range numeric(st.inputs(st.scalars), st.solutionsOf(st.atom)) {
		sources = append(sources, source{element: scalar})
	}
	if len(sources) != 2 {
		return
	}
	a, b := sources[0], sources[1]
	for _, compare := range []func(a, b term.Term) term.Term{atMost, below} {
		for _, order := range []term.Term{st.inOrder(compare, a.element, b.element), st.inOrder(compare, b.element, a.element)} {
			exception := slices.Concat(a.atoms, b.atoms, []term.Term{transform.Negate(order)})
			if st.holds(left, conclusion, exception) {
				st.propose(standard{onDemand: true, about: p.pred}, st.needed(left, term.Nil, conclusion, exception), conclusion, exception)
				return
			}
		}
	}
}

// total guesses that a function has a result if its inputs have a property, or are not negative.
func (st *study) total() {
	numbers := numeric(st.inputs(st.scalars), st.solutionsOf(st.atom))
	inputs, outputs := st.flowOf(st.atom)
	if len(outputs) == 0 || len(numbers)+len(st.inputs(st.data)) < len(inputs) {
		return
	}
	attempts := [][]term.Term{nil}
	for _, input := range st.inputs(st.data) {
		var longer [][]term.Term
		for _, p := range st.propertiesOf(st.sortOf(input)) {
			for _, left := range attempts {
				if p.pred.Arity == 1 && len(longer) < maxAssignments {
					longer = append(longer, append(slices.Clip(left), p.atom(input, nil)))
				}
			}
		}
		attempts = longer
	}
	for _, left := range attempts {
		left = append(left, st.guards(numbers...)...)
		signs := mapTerms(numbers, func(n term.Term) term.Term { return atMost(term.Int(0), n) })
		for _, premises := range [][]term.Term{left, slices.Concat(left, signs)} {
			if len(premises) > 0 && st.holds(premises, []term.Term{st.atom}) {
				st.propose(standard{onDemand: true}, premises, []term.Term{st.atom})
				break
			}
		}
	}
}
