// Package shape describes sets of terms of bounded depth with numbers at their leaves,
// such as the states lock(Next, idle) and lock(Next, waiting(Ticket)).
//
// A [Shape] is a tree. It does not relate one argument to another: that is left to the
// invariant. Shapes grow by [Join], which gives up on a part that keeps nesting, so every
// ascending chain ends. A [Layout] flattens a shape into a fixed row of fields.
package shape

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Sort is a set of numbers. Each contains those before it.
type Sort uint8

// The sorts.
const (
	NoNumber Sort = iota
	Integer
	Rational
)

// A Shape is the union of its options: some cases, the numbers of a sort, and perhaps
// all other terms. It is immutable, and nil is the empty set.
type Shape struct {
	Cases  []Case // all constants if Other is set, and none a number of the sort
	Number Sort
	Other  bool
}

// A Case is a constant, or a constructor with the shapes of its arguments.
type Case struct {
	Symbol term.Term // the constant, or the constructor's name
	Args   []*Shape
}

// maxCases lets a set of options fit one word.
const maxCases = 60

// Any is the set of all terms, among which it tells none apart.
var Any = &Shape{Other: true}

// Array is the same set, for a place that holds arrays. They are told apart by features.
var Array = &Shape{Other: true}

// Construct returns a shape for the terms with the symbol of t and the given arguments, of which none is nil.
func Construct(t term.Term, args ...*Shape) *Shape {
	if c, ok := t.(*term.Compound); ok {
		t = c.Name()
	}
	s := &Shape{Cases: []Case{{t, args}}}
	if s.size() > maxSize {
		return Any
	}
	return s
}

// Options counts the cases, then the numbers as one, then the other terms as one.
func (s *Shape) Options() int {
	n := len(s.Cases)
	if s.Number != NoNumber {
		n++
	}
	if s.Other {
		n++
	}
	return n
}

// Option returns the option that has the outermost symbol of t, which is no variable, or -1.
func (s *Shape) Option(t term.Term) int {
	symbol, arity := t, 0
	if c, ok := t.(*term.Compound); ok {
		symbol, arity = c.Name(), c.Arity()
	}
	switch i := s.find(symbol, arity); {
	case i >= 0:
		return i
	case s.Number.Has(t):
		return len(s.Cases)
	case s.Other:
		return s.Options() - 1
	}
	return -1
}

func (s *Shape) find(symbol term.Term, arity int) int {
	return slices.IndexFunc(s.Cases, func(c Case) bool { return len(c.Args) == arity && term.Equal(c.Symbol, symbol) })
}

func sortOf(t term.Term) Sort {
	switch t.(type) {
	case term.Int, term.Big:
		return Integer
	case term.Fraction:
		return Rational
	}
	return NoNumber
}

// Has reports whether t is a number of the sort.
func (s Sort) Has(t term.Term) bool { return sortOf(t) != NoNumber && sortOf(t) <= s }

// Guard returns the literal that t is a number of the sort.
func (s Sort) Guard(t term.Term) term.Term {
	if s == Integer {
		return term.New(transform.Integer, t)
	}
	return term.New(transform.Rational, t)
}

// Numeric returns the least sort that contains s, or NoNumber if none does.
func (s *Shape) Numeric() Sort {
	sort := s.Number
	for _, c := range s.Cases {
		if sortOf(c.Symbol) == NoNumber {
			return NoNumber
		}
		sort = max(sort, sortOf(c.Symbol))
	}
	if s.Other {
		return NoNumber
	}
	return sort
}

// Admits reports whether each symbol of t under u has a place in s. It calls visit,
// unless that is nil, with each variable and the shape of its place.
func (s *Shape) Admits(u *term.Unifier, t term.Term, visit func(term.Var, *Shape)) bool {
	if s == nil {
		return false
	}
	t = u.Walk(t)
	if v, ok := t.(term.Var); ok {
		if visit != nil {
			visit(v, s)
		}
		return true
	}
	option := s.Option(t)
	if c, ok := t.(*term.Compound); ok && 0 <= option && option < len(s.Cases) {
		for i, arg := range c.All() {
			if !s.Cases[option].Args[i].Admits(u, arg, visit) {
				return false
			}
		}
	}
	return option >= 0
}

// Skeleton returns what all the terms of s have in common, with fresh variables for the rest.
func (s *Shape) Skeleton(fresh func() term.Var) term.Term {
	if s.Options() > 1 || len(s.Cases) == 0 {
		return fresh()
	}
	return s.Cases[0].Term(func(i int) term.Term { return s.Cases[0].Args[i].Skeleton(fresh) })
}

// Term returns the term of this case that has the given arguments.
func (c Case) Term(arg func(i int) term.Term) term.Term {
	if len(c.Args) == 0 {
		return c.Symbol
	}
	args := make([]term.Term, len(c.Args))
	for i := range args {
		args[i] = arg(i)
	}
	return term.New(c.Symbol.(term.Atom), args...)
}

// Functor returns the constructor of a case that has arguments.
func (c Case) Functor() term.Functor {
	return term.Functor{Name: terms.Functor(c.Symbol).Name, Arity: len(c.Args)}
}
