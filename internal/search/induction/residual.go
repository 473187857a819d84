package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
)

// Bounds on unfolding a right side. Stopping early is always correct.
const (
	maxDisjuncts       = 24
	maxRightUnfoldings = 200
)

// A reducer works out what is left to prove of a right side, given the facts of
// a goal. The variables from the goal's span up are existential.
type reducer struct {
	*search
	goal  *goal
	facts *eval.Solver
	// eager allows unfoldings that split a universal variable. They are needed to
	// keep the states of an automaton finite, but make a lemma harder to generalise.
	eager bool
}

// residual returns a right side that is equivalent to atoms, given the facts of g.
func (s *search) residual(g *goal, atoms []term.Term, eager bool) disjunction {
	r := reducer{s, g, s.solverFor(g), eager}
	var done disjunction
	todo := disjunction{atoms}
	for n := 0; len(todo) > 0; n++ {
		atoms, ok := r.tidy(todo[0])
		todo = todo[1:]
		if !ok {
			continue
		}
		i := -1
		if n < maxRightUnfoldings && len(done)+len(todo) < maxDisjuncts {
			i = slices.IndexFunc(atoms, func(atom term.Term) bool { return r.unfoldable(atom, n == 0) })
		}
		if i >= 0 {
			if cases := r.unfold(atoms, i); len(cases) <= maxFacts && !slices.ContainsFunc(cases, unwieldy) {
				todo = append(cases, todo...)
				continue
			}
		}
		if !slices.ContainsFunc(done, func(other []term.Term) bool { return slices.EqualFunc(other, atoms, term.Equal) }) {
			done = append(done, atoms)
		}
	}
	return done
}

func unwieldy(atoms []term.Term) bool { return len(atoms) > maxFacts || sizeOf(atoms) > maxAtomSize }

// tidy solves the equations of a conjunction and removes what the facts give.
func (r reducer) tidy(atoms []term.Term) (rest []term.Term, satisfiable bool) {
	var u term.Unifier
	var kept []term.Term
	for _, atom := range r.unproved(atoms) {
		if e, ok := equation(atom); !ok {
			kept = append(kept, atom)
		} else if !u.Unify(e.Arg(0), e.Arg(1)) {
			return nil, false
		}
	}
	if u.Mark() == 0 {
		return kept, true
	}
	return r.unproved(slices.Concat(r.equations(&u), mapTerms(kept, u.Apply))), true
}

// equations returns what u says of the universal variables.
func (r reducer) equations(u *term.Unifier) (atoms []term.Term) {
	for v := range term.Var(r.goal.span) {
		if u.Walk(v) != v {
			atoms = append(atoms, term.New("=", v, u.Apply(v)))
		}
	}
	return atoms
}

func (r reducer) unproved(atoms []term.Term) (rest []term.Term) {
	for _, part := range components(atoms, r.goal.span) {
		if !r.derives(r.facts, r.goal.span, part...) {
			for _, atom := range part {
				if !among(rest, atom) {
					rest = append(rest, atom)
				}
			}
		}
	}
	return rest
}

func (r reducer) unfoldable(atom term.Term, outermost bool) bool {
	if isEquation(atom) {
		return false
	}
	span := max(r.goal.span, term.Span(atom))
	n, ready := r.cases(atom, span)
	if !ready || r.eager || n <= 1 || outermost && !r.program.Of(atom).Recursive() {
		return ready
	}
	if term.Span(atom) > r.goal.span && r.program.Of(atom).Recursive() {
		return false // a later fact may supply the witness without a case split
	}
	var u term.Unifier
	for range r.program.Of(atom).Resolve(nil, &u, atom, span) {
		if len(r.equations(&u)) > 0 {
			return false
		}
	}
	return true
}

func (r reducer) unfold(atoms []term.Term, i int) (cases disjunction) {
	var u term.Unifier
	span := max(r.goal.span, terms.Span(atoms))
	for c := range r.program.Of(atoms[i]).Resolve(nil, &u, atoms[i], span) {
		var body []term.Term
		for _, a := range c.Calls {
			body = append(body, term.Shift(a.Term, span))
		}
		rest := mapTerms(slices.Concat(atoms[:i], body, atoms[i+1:]), u.Apply)
		cases = append(cases, slices.Concat(r.equations(&u), rest))
	}
	return cases
}

// components groups the atoms that are linked by variables from locals up.
func components(atoms []term.Term, locals int) (parts [][]term.Term) {
	for _, atom := range atoms {
		var merged []term.Term
		parts = slices.DeleteFunc(parts, func(part []term.Term) bool {
			for v := range term.Vars(atom) {
				if int(v) >= locals && slices.ContainsFunc(part, func(other term.Term) bool { return terms.Contains(other, v) }) {
					merged = append(merged, part...)
					return true
				}
			}
			return false
		})
		parts = append(parts, append(merged, atom))
	}
	return parts
}
