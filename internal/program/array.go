package program

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/horn/array"
)

// OfArrays reports whether p reads, writes or guards arrays. It is recursive, but the solver decides its literals.
func (p *Predicate) OfArrays() bool {
	_, isGuard := p.ArraySort()
	return isGuard || p.Functor == term.Functor{Name: array.At, Arity: 3} || p.Functor == term.Functor{Name: array.Store, Arity: 4}
}

// ArraySort returns the sort of arrays of which p is the guard, if it is one.
func (p *Predicate) ArraySort() (array.Sort, bool) {
	if p.Arity != 1 || len(p.Clauses) != 2 || len(p.Clauses[1].Body) < 2 {
		return array.Sort{}, false
	}
	_, ok := term.As(term.Args(p.Clauses[1].Head)[0], array.Cell, 3)
	guards := p.Clauses[1].Body
	return array.Sort{Name: p.Name, Index: terms.Functor(guards[0]).Name, Element: terms.Functor(guards[1]).Name}, ok
}
