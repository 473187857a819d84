package automaton

import (
	"iter"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// Rules cannot count, so a state may have clauses instead. As in a rule, every
// variable of a clause is in its head. But the head may be nested, and a state that
// counts, a counter, takes a second argument: the number to compare with, its bound.

// A Clause accepts the instances of Arg and Bound for which its body holds.
type Clause struct {
	Arg, Bound term.Term
	Body       []Test
}

// Span returns the number of c's variables.
func (c Clause) Span() int { return max(term.Span(c.Arg), term.Span(c.Bound)) }

// Numerals are the symbols in which a counter's bound is written.
type Numerals struct {
	Zero term.Term
	Succ term.Atom
}

// Plus returns the numeral that is n more than base.
func (num *Numerals) Plus(base term.Term, n int) term.Term {
	for range n {
		base = term.New(num.Succ, base)
	}
	return base
}

// A Test says that a state accepts a term. Bound is nil unless it is a counter.
type Test struct {
	State      *State
	Arg, Bound term.Term
}

// Map returns t with f applied to its arguments.
func (t Test) Map(f func(term.Term) term.Term) Test {
	t.Arg = f(t.Arg)
	if t.Bound != nil {
		t.Bound = f(t.Bound)
	}
	return t
}

// Cases yields the index and the body of each rule or clause that matches t.
func (t Test) Cases() iter.Seq2[int, []Test] {
	return func(yield func(int, []Test) bool) {
		b := bucket{rules: t.State.Rules}
		if len(b.rules) >= ManySymbols {
			b = t.State.alike(t.Arg)
		}
		for i, r := range b.rules {
			if b.places != nil {
				i = b.places[i]
			}
			if SameSymbol(r.Head, t.Arg) && !yield(i, r.Body(t.Arg)) {
				return
			}
		}
		for i, c := range t.State.Clauses {
			values := make(term.Subst, c.Span())
			if !values.Match(c.Arg, t.Arg) || c.Bound != nil && !values.Match(c.Bound, t.Bound) {
				continue
			}
			body := make([]Test, len(c.Body))
			for j, sub := range c.Body {
				body[j] = sub.Map(values.Apply)
			}
			if !yield(i, body) {
				return
			}
		}
	}
}

// Definition returns the clauses of s, or its rules as clauses.
func (s *State) Definition() []Clause {
	clauses := s.Clauses
	for _, r := range s.Rules {
		clauses = append(clauses, Clause{Arg: r.Head, Body: r.Body(r.Head)})
	}
	return clauses
}

// Body returns the tests on the arguments of t, which begins as r's head does.
func (r Rule) Body(t term.Term) (body []Test) {
	for i, s := range r.Args {
		if s != nil {
			body = append(body, Test{State: s, Arg: t.(*term.Compound).Arg(i)})
		}
	}
	return body
}

// Holds reports whether t is true, taking its variables as opaque. Once m has
// ended, false means nothing.
func (t Test) Holds(m *budget.Meter) bool {
	if t.State.Clauses == nil {
		return t.State.Accepts(m, t.Arg)
	}
	if m.Spend(len(t.State.Clauses)) != nil {
		return false
	}
cases:
	for _, body := range t.Cases() {
		for _, sub := range body {
			if !sub.Holds(m) {
				continue cases
			}
		}
		return true
	}
	return false
}
