package statement

import (
	"errors"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Helpers are numbered as they are made, and traces name them. The first format of traces
// knew only definite clauses, and gave up on a predicate at its first goal of another kind.
// So that every such trace replays, a file is first translated in just that way, and the rest
// of it afterwards. What the first pass makes, and in which order, must never change.

var errIndefinite = errors.New("left for the second pass")

// definiteCall translates, in the first pass, a call to p, which the file does not define.
func (t *translator) definiteCall(goal term.Term, p term.Functor, at site) ([]body, error) {
	switch {
	case slices.Contains([]string{"true/0", "fail/0", "false/0", "=/2", ",/2", ";/2", "|/2"}, indicator(p)):
		return t.builtIn(goal, p, at)
	case slices.Contains(resident, p) && t.file.predicates[p] == nil:
		return t.specialise(goal, library()[p], false, at)
	}
	return nil, errIndefinite
}

// stateDefinite is the first pass. It keeps the predicates and returns the claims that it
// has translated with all that they depend on, and frees the names of the others.
func (t *translator) stateDefinite(claims []Claim) map[string]*Problem {
	t.definite = true
	t.translatePredicates()
	problems := map[string]*Problem{}
	for _, c := range claims {
		if p, err := t.state(c); err == nil {
			problems[c.Name] = p
		}
	}
	t.definite = false

	left := t.callers().dependents(t.faulty()...)
	maps.DeleteFunc(problems, func(_ string, p *Problem) bool { return dependsOn(p.Statement, left) })
	maps.DeleteFunc(t.copies, func(_ string, p term.Functor) bool { return left.has(p) })
	maps.DeleteFunc(t.definitions, func(p term.Functor, _ *definition) bool { return left.has(p) })
	t.order = slices.DeleteFunc(t.order, left.has)
	if left.has(t.reach) {
		t.reach = term.Functor{}
	}
	clear(t.uses)
	return problems
}

// positive reports whether some formulas, which may be nil, have no not/1 among their connectives.
func positive(formulas ...term.Term) bool {
	return !slices.ContainsFunc(formulas, func(formula term.Term) bool {
		p, _ := term.FunctorOf(formula)
		return indicator(p) == "not/1" || connective(p) && !positive(term.Args(formula)...)
	})
}
