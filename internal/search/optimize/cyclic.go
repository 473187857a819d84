package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// The kernel unifies with the occurs check, and Prolog without. Where the two differ,
// unfolding would lose a clause that Prolog uses, so such an atom is left as it is.

// makesCycle reports whether atom unifies with head only by making a cyclic term.
// The two must share no variable.
func makesCycle(atom, head term.Term) bool {
	return !linear(head) && !linear(atom) && !new(term.Unifier).Unify(atom, head) && unifiesUnchecked(atom, head)
}

// linear reports whether no variable occurs twice in t. Such a term never needs the occurs check.
func linear(t term.Term) bool {
	return !slices.ContainsFunc(occurrences(t), func(n int) bool { return n > 1 })
}

// unifiesUnchecked reports whether a and b unify without the occurs check. It merges
// each pair of compounds before it looks inside them, so it ends on a cycle.
func unifiesUnchecked(a, b term.Term) bool {
	merged := map[term.Term]term.Term{}
	find := func(t term.Term) term.Term {
		for merged[t] != nil {
			t = merged[t]
		}
		return t
	}
	for todo := [][2]term.Term{{a, b}}; len(todo) > 0; todo = todo[1:] {
		x, y := find(todo[0][0]), find(todo[0][1])
		if terms.IsVar(y) {
			x, y = y, x
		}
		compound, isCompound := x.(*term.Compound)
		switch {
		case x == y:
		case terms.IsVar(x):
			merged[x] = y
		case isCompound && terms.Functor(x) == terms.Functor(y):
			merged[x] = y
			for i, arg := range term.Args(y) {
				todo = append(todo, [2]term.Term{compound.Arg(i), arg})
			}
		case !term.Equal(x, y):
			return false
		}
	}
	return true
}

// needsCycle reports whether Prolog would resolve atom with a clause that the kernel would not.
func (p *plan) needsCycle(atom term.Term) bool {
	if linear(atom) || p.of(atom).opaque {
		return false
	}
	return slices.ContainsFunc(p.of(atom).Candidates(new(term.Unifier), atom), func(c *program.Clause) bool {
		return p.upkeep.Spend(term.Size(c.Head)) != nil || makesCycle(atom, term.Shift(c.Head, term.Span(atom)))
	})
}
