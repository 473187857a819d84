package measures

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A measure is a number that a constructor computes from its elements and the measures of its children.
type measure int

const (
	size     measure = iota // the constructors that have fields
	sum                     // of the elements
	count                   // of the elements that equal the key
	least                   // element, or 0 if there is none
	greatest                // likewise
	disorder                // 0 if the elements never fall from left to right, and otherwise more
)

// A reading gives each measure of a term as a variable.
type reading map[measure]term.Term

// An item is a field of a constructor: an element, or a child of a sort that leads back to its own.
type item struct {
	element term.Term
	child   reading
}

// A step computes the measures of one constructor. Each operation defines one variable.
type step struct {
	items      []item
	key        term.Term
	choose     term.Atom
	next       term.Var
	operations []operation
}

// An operation gives its result the value of an expression, or of a choice.
type operation struct {
	result     term.Var
	expression term.Term
	choice     []term.Term // A, B, X, Y: it is X if A =< B, and Y if not
}

var zero, one = term.Int(0), term.Int(1)

func integer(t term.Term) term.Term { return term.New(transform.Integer, t) }

func (s *step) add(o operation) term.Term {
	o.result = s.next
	s.next++
	s.operations = append(s.operations, o)
	return o.result
}

func (s *step) total(parts []term.Term) term.Term {
	switch len(parts) {
	case 0:
		return zero
	case 1:
		return parts[0]
	}
	return s.add(operation{expression: term.Chain("+", parts[:len(parts)-1], parts[len(parts)-1])})
}

func (s *step) ifAtMost(a, b, then, otherwise term.Term) term.Term {
	if term.Equal(then, otherwise) {
		return then
	}
	return s.add(operation{choice: []term.Term{a, b, then, otherwise}})
}

// unlessEmpty is the value for an item that has elements, or else the fallback.
func (s *step) unlessEmpty(it item, value, fallback term.Term) term.Term {
	if it.child == nil {
		return value
	}
	return s.ifAtMost(it.child[size], zero, fallback, value)
}

func (it item) get(m measure) term.Term {
	if it.child == nil {
		return it.element
	}
	return it.child[m]
}

// value returns a measure of the constructor, which has fields.
func (s *step) value(m measure) term.Term {
	if m == least || m == greatest {
		return s.extreme(m)
	}
	var parts []term.Term
	for _, it := range s.items {
		switch {
		case it.child != nil || m == sum:
			parts = append(parts, it.get(m))
		case m == count:
			parts = append(parts, s.ifAtMost(it.element, s.key, s.ifAtMost(s.key, it.element, one, zero), zero))
		}
	}
	switch m {
	case size:
		parts = append(parts, one)
	case disorder:
		parts = append(parts, s.inversions()...)
	}
	return s.total(parts)
}

func (s *step) extreme(m measure) term.Term {
	best := term.Term(zero)
	for i, it := range s.items {
		if i == 0 || it.child == nil {
			best = it.get(m)
		}
	}
	for _, it := range s.items {
		a, b := it.get(m), best
		if m == greatest {
			a, b = b, a
		}
		best = s.unlessEmpty(it, s.ifAtMost(a, b, it.get(m), best), best)
	}
	return best
}

// inversions has a 1 for each child on the wrong side of the first element. The last child
// comes after it, as the tail of a list or the right of a search tree does, and the others before.
func (s *step) inversions() (parts []term.Term) {
	var pivot term.Term
	var children []item
	for _, it := range s.items {
		if it.child != nil {
			children = append(children, it)
		} else if pivot == nil {
			pivot = it.element
		}
	}
	for i := 0; pivot != nil && i < len(children); i++ {
		a, b := children[i].get(greatest), pivot
		if i == len(children)-1 {
			a, b = pivot, children[i].get(least)
		}
		parts = append(parts, s.unlessEmpty(children[i], s.ifAtMost(a, b, zero, one), zero))
	}
	return parts
}

// literals returns those that define the results of the operations.
func (s *step) literals() (all []term.Term) {
	for _, o := range s.operations {
		all = append(all, integer(o.result))
		if o.choice == nil {
			all = append(all, term.New(transform.SameValue, o.result, o.expression))
		} else {
			all = append(all, term.New(s.choose, append(o.choice[:4:4], o.result)...))
		}
	}
	return all
}
