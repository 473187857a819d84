package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// Exhausts reports whether unfolding atom, a call of the recursive pred, soon uses the
// recursion up, whatever its variables stand for. So it is with member(X, [a, Y]): every
// recursive call takes one argument apart, and that is ground or a list of known length.
func (pred *Predicate) Exhausts(atom term.Term) bool {
	call, ok := atom.(*term.Compound)
	if !ok || len(pred.Component.Members) > 1 {
		return false
	}
	for i, arg := range call.All() {
		if term.Ground(arg) && pred.alwaysShrinks(i, terms.Contains) {
			return true
		}
		if _, end := term.Items(arg); end == term.Nil && pred.alwaysShrinks(i, hasTail) {
			return true
		}
	}
	return false
}

// alwaysShrinks reports whether, in every recursive call, argument i is such a part of the head's.
func (pred *Predicate) alwaysShrinks(i int, has func(whole, part term.Term) bool) bool {
	pred.measure()
	for _, c := range pred.Clauses {
		whole := c.Head.(*term.Compound).Arg(i)
		for _, ways := range c.descents {
			if !slices.ContainsFunc(ways, func(d descent) bool { return d.at == i && has(whole, d.smaller) }) {
				return false
			}
		}
	}
	return true
}

func hasTail(list, tail term.Term) bool {
	for cell, ok := term.As(list, term.Cons, 2); ok; cell, ok = term.As(cell.Arg(1), term.Cons, 2) {
		if term.Equal(cell.Arg(1), tail) {
			return true
		}
	}
	return false
}
