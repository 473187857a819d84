package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// A descent says that smaller, an argument of a recursive call, is a strict
// subterm of the head's argument at.
type descent struct {
	at      int
	smaller term.Term
}

// measure finds the descents of pred's clauses, when they are first asked for.
func (pred *Predicate) measure() {
	if !pred.measured {
		pred.findDescents()
	}
}

func (pred *Predicate) findDescents() {
	pred.measured = true
	for _, c := range pred.Clauses {
		for _, a := range c.Calls {
			if a.Pred.Component == pred.Component {
				ways := descents(c.Head, a.Term, a.Pred == pred)
				c.descents, pred.loops = append(c.descents, ways), pred.loops || len(ways) == 0
			}
		}
	}
}

func descents(head, call term.Term, samePredicate bool) (ways []descent) {
	parts := term.Args(call)
	for i, whole := range term.Args(head) {
		for j, part := range parts {
			if (i == j || !samePredicate) && term.Size(part) < term.Size(whole) && terms.Contains(whole, part) {
				ways = append(ways, descent{i, part})
			}
		}
	}
	return ways
}

// Loops reports whether some recursive call of pred shrinks no argument.
func (pred *Predicate) Loops() bool {
	pred.measure()
	return pred.loops
}

// Recursion reports whether c, a clause of pred, has a recursive call, and whether
// it has one that shrinks no argument.
func (pred *Predicate) Recursion(c *Clause) (recurses, loops bool) {
	loops = pred.Loops() && slices.ContainsFunc(c.descents, func(ways []descent) bool { return ways == nil })
	return c.descents != nil, loops
}

// DescendsOn reports whether some clause shrinks argument i in a recursive call.
func (pred *Predicate) DescendsOn(i int) bool {
	pred.measure()
	for _, c := range pred.Clauses {
		for _, ways := range c.descents {
			if slices.ContainsFunc(ways, func(d descent) bool { return d.at == i }) {
				return true
			}
		}
	}
	return false
}

// Shrinks reports whether every recursive call of c gets an argument smaller than
// atom's was, now that [Predicate.Resolve] has yielded c for the same u, atom and base.
func (pred *Predicate) Shrinks(c *Clause, u *term.Unifier, atom term.Term, base int) bool {
	pred.measure()
	for _, ways := range c.descents {
		if !slices.ContainsFunc(ways, func(d descent) bool {
			return term.Size(u.Apply(term.Shift(d.smaller, base))) < term.Size(atom.(*term.Compound).Arg(d.at))
		}) {
			return false
		}
	}
	return true
}
