package terms

import "github.com/pleat/pleat/engine/term"

// An Embedding decides homeomorphic embedding: whether one term is got from another
// by striking out symbols, all variables being alike. In every infinite sequence
// of terms, some term embeds an earlier one. It remembers the pairs that it has
// met, which makes it quadratic. Past maxPairs of them it takes any term for embedded
// in one as large, which only makes a search give up sooner.
type Embedding map[[2]*term.Compound]bool

const maxPairs = 1 << 17

// Couples reports whether a and b have one functor, and each argument of a is
// embedded in that of b.
func (e Embedding) Couples(a, b term.Term) bool {
	x, ok := a.(*term.Compound)
	if !ok {
		return IsVar(a) && IsVar(b) || term.Equal(a, b)
	}
	y, ok := term.As(b, x.Name(), x.Arity())
	if !ok {
		return false
	}
	for i, arg := range x.All() {
		if term.Size(arg) > term.Size(y.Arg(i)) {
			return false
		}
	}
	for i, arg := range x.All() {
		if !e.Embedded(arg, y.Arg(i)) {
			return false
		}
	}
	return true
}

// Embedded reports whether striking out symbols of b can leave a.
func (e Embedding) Embedded(a, b term.Term) bool {
	y, ok := b.(*term.Compound)
	if !ok {
		return e.Couples(a, b)
	}
	if term.Size(a) > term.Size(b) || !term.Ground(a) && term.Ground(b) {
		return false
	}
	x, compound := a.(*term.Compound)
	pair := [2]*term.Compound{x, y}
	found, known := e[pair]
	if known {
		return found
	}
	found = len(e) >= maxPairs || e.Couples(a, b)
	for i := 0; i < y.Arity() && !found; i++ {
		found = e.Embedded(a, y.Arg(i))
	}
	if compound {
		e[pair] = found
	}
	return found
}
