package induction

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The standard lemmas here say where the elements of a list or a tree come from, where they
// go, and how they compare.

// A membership relates a term to each of its elements of one sort.
type membership struct {
	pred    *program.Predicate
	at      int // the position of the element
	element *sorts.Sort
}

func (m membership) atom(element, whole term.Term) term.Term {
	return withArgument(term.New(m.pred.Name, whole, whole), m.at, element)
}

// memberships returns those of a sort: the program's own, or else invented ones.
func (s *search) memberships(sort *sorts.Sort) (all []membership) {
	if !sort.Recursive() {
		return nil
	}
	for _, c := range sort.Constructors() {
		for _, element := range c.Args {
			if element != sort && !slices.ContainsFunc(all, func(m membership) bool { return m.element == element }) {
				all = append(all, s.membership(sort, element))
			}
		}
	}
	return all
}

func (s *search) membership(sort, element *sorts.Sort) membership {
	var patterns []term.Term // each has the variable 0 for an element, or 1 for a part that has it
	for _, c := range sort.Constructors() {
		for i, arg := range c.Args {
			args := identity(2 + c.Arity)[2:]
			if arg == element {
				args[i] = term.Var(0)
			} else if arg == sort {
				args[i] = term.Var(1)
			} else {
				continue
			}
			patterns = append(patterns, term.New(c.Name, args...))
		}
	}
	define := func(m membership) (clauses []transform.Clause) {
		for _, pattern := range patterns {
			atoms := []term.Term{m.atom(term.Var(0), pattern)}
			if terms.Contains(pattern, term.Var(1)) {
				atoms = append(atoms, m.atom(term.Var(0), term.Var(1)))
			}
			atoms, _ = term.Renumber(atoms...)
			clauses = append(clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
		}
		return clauses
	}
	for _, pred := range s.vocabulary(2) {
		for at := range 2 {
			if m := (membership{pred, at, element}); hasClauses(pred, define(m)) {
				return m
			}
		}
	}
	return membership{element: element, pred: s.invent("member"+terms.Key(patterns...), 2, func(name term.Atom) []transform.Clause {
		return define(membership{pred: &program.Predicate{Functor: term.Functor{Name: name}}})
	})}
}

// hasClauses reports whether pred has just some clauses, in any order.
func hasClauses(pred *program.Predicate, clauses []transform.Clause) bool {
	return len(pred.Clauses) == len(clauses) && !slices.ContainsFunc(pred.Clauses, func(c *program.Clause) bool {
		atoms := []term.Term{c.Head}
		for _, call := range c.Calls {
			atoms = append(atoms, call.Term)
		}
		atoms, _ = term.Renumber(atoms...)
		return !slices.ContainsFunc(clauses, func(other transform.Clause) bool { return slices.EqualFunc(terms.Atoms(other), atoms, term.Equal) })
	})
}

// isMembership reports whether the predicate of a study is one.
func (st *study) isMembership() bool {
	return slices.ContainsFunc(st.data, func(whole term.Term) bool {
		return slices.ContainsFunc(st.memberships(st.sortOf(whole)), func(m membership) bool { return m.pred == st.pred })
	})
}

// elements guesses what holds of every element of each argument, and of which arguments a scalar is one.
func (st *study) elements() {
	if st.isMembership() {
		return
	}
	for _, whole := range st.data {
		for _, m := range st.memberships(st.sortOf(whole)) {
			element := st.fresh()
			left := []term.Term{st.atom, m.atom(element, whole)}
			solutions := st.solutionsOf(left...)
			if len(solutions) == 0 {
				continue
			}
			st.typeOf(left, solutions, element)
			for _, scalar := range st.scalars {
				st.order(left, solutions, element, scalar)
			}
			st.places(left, solutions, element, m.element, whole)
			st.firstAndRest(whole, m)
		}
	}
	for _, scalar := range st.scalars {
		st.places([]term.Term{st.atom}, st.solutionsOf(st.atom), scalar, st.sortOf(scalar), scalar)
	}
}

// places guesses where else an element is, that is known to be or to be in the argument from: among
// the inputs if that is an output, and otherwise among the outputs, or among all the rest.
func (st *study) places(left []term.Term, solutions []term.Subst, element term.Term, sort *sorts.Sort, from term.Term) {
	var opposite, same disjunction
	for _, arg := range slices.Concat(st.data, st.scalars) {
		var place term.Term
		if arg != from && st.sortOf(arg) == sort {
			place = term.New("=", element, arg)
		}
		for _, m := range st.memberships(st.sortOf(arg)) {
			if arg != from && m.element == sort {
				place = m.atom(element, arg)
			}
		}
		if place != nil && st.isOutput(arg) != st.isOutput(from) {
			opposite = append(opposite, []term.Term{place})
		} else if place != nil {
			same = append(same, []term.Term{place})
		}
	}
	function := slices.Contains(st.outputs(st.pred), true)
	how, places := standard{onDemand: function && !st.isOutput(from)}, opposite
	if !function {
		places = same
	}
	var certain int
	for _, place := range places {
		if st.always(solutions, place) && !isEquation(place[0]) {
			st.propose(how, left, place)
			certain++
		}
	}
	if certain > 0 || !st.always(solutions, places...) {
		return
	}
	for i := len(places) - 1; i >= 0; i-- {
		if st.always(solutions, without(places, i)...) {
			places = without(places, i)
		}
	}
	if slices.ContainsFunc(places, func(place []term.Term) bool { return !isEquation(place[0]) }) {
		st.propose(how, left, places...)
	}
}

// firstAndRest guesses how an element at the top of a term compares with those beneath it,
// if the predicate is a property such as being sorted.
func (st *study) firstAndRest(whole term.Term, m membership) {
	if len(st.data) > 1 || slices.Contains(st.outputs(st.pred), true) {
		return
	}
	sort := st.sortOf(whole)
	for _, c := range sort.Constructors() {
		args := mapTerms(make([]term.Term, c.Arity), func(term.Term) term.Term { return st.fresh() })
		top := slices.Index(c.Args, m.element)
		for i, part := range args {
			if top < 0 || c.Args[i] != sort {
				continue
			}
			element := st.fresh()
			left := []term.Term{withArgument(st.atom, int(whole.(term.Var)), term.New(c.Name, args...)), m.atom(element, part)}
			solutions := st.solutionsOf(left...)
			for _, comparison := range []term.Term{below(args[top], element), atMost(args[top], element), below(element, args[top]), atMost(element, args[top])} {
				if len(solutions) > 2 && len(satisfying(solutions, comparison)) == len(solutions) {
					st.propose(standard{anyFact: true}, left, append(st.guards(args[top], element), comparison))
					break
				}
			}
		}
	}
}

// inOrder returns an atom which says that two numbers compare in some way.
func (st *study) inOrder(compare func(a, b term.Term) term.Term, a, b term.Term) term.Term {
	x, y := term.Var(0), term.Var(1)
	pred := st.invent(fmt.Sprint("order", terms.Key(compare(x, y))), 2, func(name term.Atom) []transform.Clause {
		return []transform.Clause{{Head: term.New(name, x, y), Body: append(st.guards(x, y), compare(x, y))}}
	})
	return term.New(pred.Name, a, b)
}
