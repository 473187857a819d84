package picture

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// hasRealNumbers reports whether the model loads a library of constraints over them.
func (r *Report) hasRealNumbers() bool {
	return slices.ContainsFunc(r.File.Clauses, func(c syntax.Clause) bool {
		directive, ok := term.As(c.Term, ":-", 1)
		return ok && slices.ContainsFunc(term.Args(directive.Arg(0)), func(t term.Term) bool {
			library, ok := term.As(t, "library", 1)
			return ok && (library.Arg(0) == term.Atom("clpq") || library.Arg(0) == term.Atom("clpr"))
		})
	})
}

// delay guesses whether a step is the passing of time. It is if it changes nothing but numbers, and
// several grow alike or, where numbers are real, any grows. The length is nil if their rates differ.
func delay(before, after term.Term, continuous bool) (length *big.Rat, ok bool) {
	var gains []*big.Rat
	for todo := [][2]term.Term{{before, after}}; len(todo) > 0; todo = todo[1:] {
		old, now := todo[0][0], todo[0][1]
		was, _ := term.FunctorOf(old)
		is, _ := term.FunctorOf(now)
		switch from, to := term.Exact(old), term.Exact(now); {
		case from != nil && to != nil:
			if from.Cmp(to) != 0 {
				gains = append(gains, new(big.Rat).Sub(to, from))
			}
		case was == is && is.Arity > 0:
			args := term.Args(now)
			for i, arg := range term.Args(old) {
				todo = append(todo, [2]term.Term{arg, args[i]})
			}
		case !term.Equal(old, now):
			return nil, false
		}
	}
	if !slices.ContainsFunc(gains, func(g *big.Rat) bool { return g.Sign() > 0 }) {
		return nil, false
	}
	if slices.ContainsFunc(gains, func(g *big.Rat) bool { return g.Cmp(gains[0]) != 0 }) {
		return nil, continuous
	}
	return gains[0], continuous || len(gains) > 1
}
