package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Given is a kind of literal whose truth is given. Its predicate has no clauses, and
// yet is not empty: it must never be resolved.
type Given int

// The kinds. Every predicate that has its meaning from clauses is Ordinary.
const (
	Ordinary  Given = iota
	Negation        // \+ A, for the atoms A of one predicate
	Integer         // integer(X)
	Rational        // '$rational'(X)
	AtMost          // A =< B
	SameValue       // A =:= B
	Before          // A @< B
	Opaque          // '$opaque'(X), which only optimize meets
)

var givens = map[term.Functor]Given{
	{Name: transform.Integer, Arity: 1}:   Integer,
	{Name: transform.Rational, Arity: 1}:  Rational,
	{Name: transform.AtMost, Arity: 2}:    AtMost,
	{Name: transform.SameValue, Arity: 2}: SameValue,
	{Name: transform.Before, Arity: 2}:    Before,
	{Name: transform.Opaque, Arity: 1}:    Opaque,
}

// negated returns the predicate of the literals that negate an atom of pred.
func (pred *Predicate) negated() *Predicate {
	if pred.negation == nil {
		pred.negation = &Predicate{Functor: term.Functor{Name: transform.Not, Arity: 1}, Given: Negation, Negates: pred}
	}
	return pred.negation
}

// Mentioned returns the predicate that pred negates, or else pred.
func (pred *Predicate) Mentioned() *Predicate {
	if pred.Negates != nil {
		return pred.Negates
	}
	return pred
}

// Definite reports whether pred is ordinary, and depends on no given literal.
func (pred *Predicate) Definite() bool { return pred.Component.definite }

// Definite reports whether all the literals of a statement are of definite predicates.
func (p *Program) Definite(s transform.Statement) bool {
	return !slices.ContainsFunc(slices.Concat(s.Obligations, s.Refutable), func(o transform.Obligation) bool {
		return slices.ContainsFunc(terms.Atoms(o.Clause), func(literal term.Term) bool { return !p.Of(literal).Definite() })
	})
}
