package induction

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// headFor returns one atom that stands for the right side of k, inventing a
// predicate if the right side has cases, conjuncts or witnesses.
func (s *search) headFor(k *conjecture) term.Term {
	switch {
	case len(k.right) == 0:
		return transform.False
	case len(k.right) == 1 && len(k.right[0]) == 1 && term.Span(k.right[0][0]) <= k.universals:
		return k.right[0][0]
	}
	var shared []term.Term
	for _, atom := range slices.Concat(k.right...) {
		for v := range term.Vars(atom) {
			if int(v) < k.universals && !among(shared, v) {
				shared = append(shared, v)
			}
		}
	}
	var key string
	var definition [][]term.Term
	for _, atoms := range k.right {
		renamed, _ := term.Renumber(slices.Concat(shared, atoms)...)
		key += terms.Key(term.List(renamed...))
		definition = append(definition, renamed)
	}
	pred := s.invent(fmt.Sprint(len(shared), key), len(shared), func(name term.Atom) (clauses []transform.Clause) {
		for _, atoms := range definition {
			clauses = append(clauses, transform.Clause{Head: term.New(name, atoms[:len(shared)]...), Body: atoms[len(shared):]})
		}
		return clauses
	})
	return term.New(pred.Name, shared...)
}

// invent returns the predicate that key stands for. If it is new, define gives its clauses.
func (s *search) invent(key string, arity int, define func(name term.Atom) []transform.Clause) *program.Predicate {
	if s.heads[key] == nil {
		name := rigid + term.Atom(fmt.Sprint(len(s.heads)))
		s.heads[key] = s.program.Define(term.Functor{Name: name, Arity: arity}, define(name))
	}
	return s.heads[key]
}
