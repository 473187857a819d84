package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform/verbatim"
)

// The kernel unifies with the occurs check, and Prolog without. Where the two differ,
// unfolding would lose a clause that Prolog uses, so such an atom is left as it is.

// makesCycle reports whether atom unifies with head only by making a cyclic term.
// The two must share no variable.
func makesCycle(atom, head term.Term) bool {
	return !linear(head) && !linear(atom) && !new(term.Unifier).Unify(atom, head) && verbatim.UnifiesUnchecked(atom, head)
}

// linear reports whether no variable occurs twice in t. Such a term never needs the occurs check.
func linear(t term.Term) bool {
	return !slices.ContainsFunc(occurrences(t), func(n int) bool { return n > 1 })
}

// needsCycle reports whether Prolog would resolve atom with a clause that the kernel would not.
func (p *plan) needsCycle(atom term.Term) bool {
	if linear(atom) || isGoal(atom) {
		return false
	}
	return slices.ContainsFunc(p.of(atom).Candidates(new(term.Unifier), atom), func(c *program.Clause) bool {
		return p.upkeep.Spend(term.Size(c.Head)) != nil || makesCycle(atom, term.Shift(c.Head, term.Span(atom)))
	})
}
