package optimize

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// generalise returns the most specific generalisation of two conjunctions of the
// same predicates, with its variables numbered by first occurrence.
func generalise(as, bs []term.Term) []term.Term {
	variables := map[string]term.Var{}
	var meet func(a, b term.Term) term.Term
	meet = func(a, b term.Term) term.Term {
		if term.Ground(a) && term.Equal(a, b) {
			return a
		}
		if x, ok := a.(*term.Compound); ok && terms.Functor(a) == terms.Functor(b) {
			args := term.Args(b)
			for i, arg := range x.All() {
				args[i] = meet(arg, args[i])
			}
			return term.New(x.Name(), args...)
		}
		pair := terms.Key(a, b)
		if _, ok := variables[pair]; !ok {
			variables[pair] = term.Var(len(variables))
		}
		return variables[pair]
	}
	general := slices.Clone(as)
	for i := range general {
		general[i] = meet(as[i], bs[i])
	}
	return general
}
