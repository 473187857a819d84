package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Specialise splits a case on the parameters of a sweep or a negation that have few values, so that what it counts
// or rules out has none. kinds has patterns for the elements of each anchor, and the last case is that the
// values fit none. It reports false if there are no such parameters.
func (c *Case) Specialise(kinds [][]term.Term) (cases []*Case, applies bool) {
	for fact := range c.Facts {
		parameters, values := c.choices(fact, kinds)
		if values == nil {
			continue
		}
		for _, value := range values {
			side := c.Split(equal(parameters, value))
			for _, next := range c.spawn(side.Unfold(side.Last()), note{}) {
				next.rereadChanged(c)
				cases = append(cases, next)
			}
		}
		return append(cases, c), true
	}
	return nil, false
}

// rereadChanged has the sweeps and negations recognised afresh, if they are not as they were in an earlier case.
func (c *Case) rereadChanged(earlier *Case) {
	for fact, old := range earlier.Facts {
		if len(earlier.parameters(fact)) > 0 && !term.Equal(c.Facts[fact], old) {
			*c.note(fact) = c.inherited(fact)
		}
	}
}

// parameters returns the variables that a sweep or a negation is given, other than lists.
func (c *Case) parameters(fact int) []term.Term {
	if tr := c.note(fact).sweep; tr != nil {
		actual := make(term.Subst, term.Span(tr.atom))
		actual.Match(tr.atom, c.Facts[fact])
		return terms.Variables(mapTerms(tr.parameters(), actual.Apply)...)
	}
	if lists := c.guarded(fact); lists != nil {
		return without(terms.Variables(c.Facts[fact]), func(v term.Term) bool { return draft.Mentions(v, lists...) })
	}
	return nil
}

// choices returns some parameters of a fact that have not been split on, and their values. These
// are fixed by the kind of a cell, or else the known facts confine one to the numbers that kinds show.
func (c *Case) choices(fact int, kinds [][]term.Term) (parameters term.Term, values []term.Term) {
	vars := c.parameters(fact)
	if len(vars) == 0 {
		return nil, nil
	}
	numbers := numbersIn(slices.Concat(kinds...), nil)
	for _, v := range vars {
		outside := mapTerms(numbers, func(n term.Term) term.Term { return transform.Negate(equal(v, n)) })
		if numbers != nil && c.t.Valid(transform.False, append(outside, c.At(c.Known())...)...) {
			return v, numbers
		}
	}
	for list, anchor := range c.Anchors {
		for _, cell := range c.Cells(c.Arg(anchor, 0)) {
			parameters, values = valuesOf(vars, c.Arg(cell, 2), kinds[list])
			if values != nil && c.meet(cell, meeting{fact, -1}) {
				return parameters, values
			}
		}
	}
	return nil, nil
}

// numbersIn adds the integers in some terms to those that have been found.
func numbersIn(ts, found []term.Term) []term.Term {
	for _, t := range ts {
		if _, number := t.(term.Int); number && !slices.Contains(found, t) {
			found = append(found, t)
		}
		found = numbersIn(term.Args(t), found)
	}
	return found
}

// valuesOf returns a list of those variables that every kind of an element fixes, and its value for each kind.
func valuesOf(vars []term.Term, element term.Term, kinds []term.Term) (fixed term.Term, values []term.Term) {
	var fitting []*term.Unifier
	for _, kind := range kinds {
		if u := new(term.Unifier); u.Unify(element, term.Shift(kind, max(term.Span(element), term.Span(term.List(vars...))))) {
			fitting = append(fitting, u)
		}
	}
	vars = without(vars, func(v term.Term) bool {
		return slices.ContainsFunc(fitting, func(u *term.Unifier) bool { return !term.Ground(u.Apply(v)) })
	})
	fixed = term.List(vars...)
	for _, u := range fitting {
		if value := u.Apply(fixed); len(vars) > 0 && indexOf(values, value) < 0 {
			values = append(values, value)
		}
	}
	return fixed, values
}
