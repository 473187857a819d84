// Package automaton has the top-down tree automata into which types and
// forbidden patterns are compiled.
//
// A state is a unary predicate with one clause for each rule:
//
//	state(f(X1, ..., Xn)) :- arg1(X1), ..., argn(Xn).
//
// No such clause has a variable that is not in its head, so a state can be
// expanded on the right of an implication by matching alone. The nil state
// accepts every term.
package automaton

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// Opaque stands for a term of which nothing is known. The universe is open, so
// there is always a constant that the program does not mention.
const Opaque term.Atom = "$any"

// A State accepts the terms that one of its rules does.
type State struct {
	Rules []Rule
	Hint  string // a name for its predicate

	Clauses []Clause  // instead of rules
	Counts  *Numerals // if it is a counter

	// Set by [Table.Intern].
	ID        int
	Recursive bool

	bySymbol map[string][]Rule // of the first sorted rules
	sorted   int
}

// A Rule accepts the instances of Head whose arguments Args accept.
type Rule struct {
	Head term.Term // a constant, or a symbol applied to the variables 0..n-1
	Args []*State
}

// Symbol returns the head of a rule for terms that begin as t does.
func Symbol(t term.Term) term.Term {
	c, ok := t.(*term.Compound)
	if !ok {
		return t
	}
	args := make([]term.Term, c.Arity())
	for i := range args {
		args[i] = term.Var(i)
	}
	return term.New(c.Name(), args...)
}

// SameSymbol reports whether a and b begin with the same constant or functor.
func SameSymbol(a, b term.Term) bool {
	if c, ok := a.(*term.Compound); ok {
		_, same := term.As(b, c.Name(), c.Arity())
		return same
	}
	return term.Equal(a, b)
}

// ManySymbols is the number from which symbols are worth finding by their [Key].
const ManySymbols = 64

// Key is the same for terms that begin with the same constant or functor.
func Key(t term.Term) string { return string(term.AppendKey(nil, Symbol(t))) }

// RulesFor returns the rules of s, perhaps without some that do not begin as t does.
func (s *State) RulesFor(t term.Term) []Rule {
	if len(s.Rules) < ManySymbols {
		return s.Rules
	}
	if s.sorted != len(s.Rules) {
		s.bySymbol, s.sorted = map[string][]Rule{}, len(s.Rules)
		for _, r := range s.Rules {
			s.bySymbol[Key(r.Head)] = append(s.bySymbol[Key(r.Head)], r)
		}
	}
	return s.bySymbol[Key(t)]
}

// Accepts reports whether s accepts t, taking its variables as opaque. Rules that
// overlap can make that exponential. Once m has ended, false means nothing.
func (s *State) Accepts(m *budget.Meter, t term.Term) bool {
	if s == nil {
		return true
	}
	if s.Clauses != nil {
		return Test{State: s, Arg: t}.Holds(m)
	}
	rules := s.RulesFor(t)
	if m.Spend(len(rules)) != nil {
		return false
	}
	for _, r := range rules {
		ok := SameSymbol(r.Head, t)
		for i := 0; ok && i < len(r.Args); i++ {
			ok = r.Args[i].Accepts(m, t.(*term.Compound).Arg(i))
		}
		if ok {
			return true
		}
	}
	return false
}
