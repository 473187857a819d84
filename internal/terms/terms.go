// Package terms has the operations on terms that traces, the prover and the
// optimizer share. The trusted packages do without it, to keep what is trusted small.
package terms

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// Equals is the predicate =/2.
var Equals = term.Functor{Name: "=", Arity: 2}

// Opaque stands for a term of which nothing is known. The universe is open, so
// there is always a constant that the program does not mention.
const Opaque term.Atom = "$any"

// Ground takes the instance of t whose variables are all [Opaque].
func Ground(t term.Term) term.Term {
	return term.Map(t, func(term.Var) term.Term { return Opaque })
}

// Atoms returns the head of c and then its body.
func Atoms(c transform.Clause) []term.Term { return append([]term.Term{c.Head}, c.Body...) }

// MostGeneral returns p(X1..Xn).
func MostGeneral(p term.Functor) term.Term {
	args := make([]term.Term, p.Arity)
	for i := range args {
		args[i] = term.Var(i)
	}
	return term.New(p.Name, args...)
}

// Functor returns the predicate of an atom, or the zero value for what is not callable.
func Functor(atom term.Term) term.Functor {
	p, _ := term.FunctorOf(atom)
	return p
}

// IsVar reports whether t is a variable.
func IsVar(t term.Term) bool {
	_, ok := t.(term.Var)
	return ok
}

// Span returns one more than the highest variable of ts.
func Span(ts []term.Term) (n int) {
	for _, t := range ts {
		n = max(n, term.Span(t))
	}
	return n
}

// Key returns a text that two sequences share only if they are equal.
func Key(ts ...term.Term) string {
	var key []byte
	for _, t := range ts {
		key = term.AppendKey(key, t)
	}
	return string(key)
}

// Contains reports whether part is whole or a subterm of it.
func Contains(whole, part term.Term) bool {
	for term.Size(whole) > term.Size(part) {
		c := whole.(*term.Compound)
		last := c.Arity() - 1
		for i := range last {
			if Contains(c.Arg(i), part) {
				return true
			}
		}
		whole = c.Arg(last)
	}
	return term.Equal(whole, part)
}

// Callee returns the predicate that a literal mentions, negated or not.
func Callee(literal term.Term) term.Functor {
	atom, _ := transform.AtomOf(literal)
	return Functor(atom)
}

// Variables returns the distinct variables of some terms, in order of first occurrence.
func Variables(ts ...term.Term) (vars []term.Term) {
	_, distinct := term.Renumber(ts...)
	for _, v := range distinct {
		vars = append(vars, v)
	}
	return vars
}

// Renumbered returns c with its variables numbered by first occurrence.
func Renumbered(c transform.Clause) transform.Clause {
	atoms, _ := term.Renumber(Atoms(c)...)
	return transform.Clause{Head: atoms[0], Body: atoms[1:]}
}
