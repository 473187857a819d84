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

// A State accepts the terms that one of its rules does.
type State struct {
	Rules []Rule
	Hint  string // a name for its predicate

	Clauses []Clause  // instead of rules
	Counts  *Numerals // if it is a counter

	// Set by [Table.Intern].
	ID        int
	Recursive bool

	bySymbol map[string]bucket // of the first sorted rules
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
	return s.alike(t).rules
}

// A bucket has the rules of a state that begin with one symbol, and their places among all.
type bucket struct {
	rules  []Rule
	places []int
}

func (s *State) alike(t term.Term) bucket {
	if s.sorted != len(s.Rules) {
		s.bySymbol, s.sorted = map[string]bucket{}, len(s.Rules)
		for i, r := range s.Rules {
			key := Key(r.Head)
			b := s.bySymbol[key]
			s.bySymbol[key] = bucket{append(b.rules, r), append(b.places, i)}
		}
	}
	return s.bySymbol[Key(t)]
}

// Accepts reports whether s accepts t, taking its variables as opaque. Once m has
// ended, false means nothing.
func (s *State) Accepts(m *budget.Meter, t term.Term) bool {
	r := run{meter: m}
	return r.accepts(s, t)
}

// A run tries a term on a state. Rules that overlap would make that exponential,
// so one that has gone on for a while remembers its verdicts.
type run struct {
	meter    *budget.Meter
	visits   int
	verdicts map[trial]bool
}

type trial struct {
	state *State
	term  *term.Compound
}

const shortRun = 256 // visits

func (r *run) accepts(s *State, t term.Term) bool {
	if s == nil {
		return true
	}
	r.visits++
	c, compound := t.(*term.Compound)
	if r.visits < shortRun || !compound || !s.Recursive {
		return r.tries(s, t)
	}
	if r.verdicts == nil {
		r.verdicts = map[trial]bool{}
	}
	verdict, known := r.verdicts[trial{s, c}]
	if !known {
		verdict = r.tries(s, t)
		r.verdicts[trial{s, c}] = verdict
	}
	return verdict
}

func (r *run) tries(s *State, t term.Term) bool {
	if s.Clauses != nil {
		return Test{State: s, Arg: t}.Holds(r.meter)
	}
	rules := s.RulesFor(t)
	if r.meter.Spend(len(rules)) != nil {
		return false
	}
	for _, rule := range rules {
		ok := SameSymbol(rule.Head, t)
		for i := 0; ok && i < len(rule.Args); i++ {
			ok = r.accepts(rule.Args[i], t.(*term.Compound).Arg(i))
		}
		if ok {
			return true
		}
	}
	return false
}
