package automaton

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/fixture"
)

var symbols = []term.Term{term.Atom("a"), term.Atom("b"), fixture.Term("f(_)"), fixture.Term("g(_, _)")}

// randomDraft returns the first of n states whose rules lead to one another, or to any term.
func randomDraft(r *rand.Rand, n int) *State {
	states := make([]*State, n+1)
	for i := range n {
		states[i] = new(State)
	}
	for _, s := range states[:n] {
		for range 1 + r.IntN(3) {
			rule := Rule{Head: symbols[r.IntN(len(symbols))]}
			for range term.Span(rule.Head) {
				rule.Args = append(rule.Args, states[r.IntN(n+1)])
			}
			s.Rules = append(s.Rules, rule)
		}
	}
	return states[0]
}

// accepts is the definition: some clause of the state matches, and its body holds.
func accepts(s *State, t term.Term) bool {
	return s == nil || slices.ContainsFunc(s.Definition(), func(c Clause) bool {
		values := make(term.Subst, c.Span())
		return values.Match(c.Arg, t) && !slices.ContainsFunc(c.Body, func(sub Test) bool { return !accepts(sub.State, values.Apply(sub.Arg)) })
	})
}

func TestInternedStateAcceptsWhatItsDraftDoes(t *testing.T) {
	var table Table
	m, universe := fixture.Meter(), fixture.Terms(2)
	for seed := range uint64(300) {
		draft := func() *State { return randomDraft(rand.New(rand.NewPCG(seed, 1)), 1+int(seed%4)) }
		original := draft()
		s := fixture.Must(table.Intern(m, original))
		for _, x := range universe {
			if got := s.Accepts(m, x); got != accepts(original, x) {
				t.Fatalf("seed %d: %t for %s", seed, got, syntax.Format(x))
			}
		}
		if fixture.Must(table.Intern(m, draft())) != s {
			t.Errorf("seed %d: an equal draft gives another state", seed)
		}
	}
}

func TestInternSharesPartsAndMarksRecursion(t *testing.T) {
	number := func() *State {
		s := new(State)
		s.Rules = []Rule{{Head: symbols[0]}, {symbols[2], []*State{s}}}
		return s
	}
	pair := func(x, y *State) *State { return &State{Rules: []Rule{{symbols[3], []*State{x, y}}}} }
	shared := number()
	states := fixture.Must(new(Table).InternAll(fixture.Meter(), pair(shared, shared), pair(number(), number()), number()))
	if states[0] != states[1] || states[0].Rules[0].Args[1] != states[2] {
		t.Error("equal states are not shared")
	}
	if states[0].Recursive || !states[2].Recursive {
		t.Errorf("recursive: the pair %t, the number %t", states[0].Recursive, states[2].Recursive)
	}
}

// clique returns n states that all lead to one another, and accept no term that ends in b.
func clique(n int) *State {
	states := make([]*State, n)
	for i := range states {
		states[i] = &State{Rules: []Rule{{Head: term.Int(i)}}}
	}
	for _, s := range states {
		for _, next := range states {
			s.Rules = append(s.Rules, Rule{symbols[2], []*State{next}})
		}
	}
	return states[0]
}

func TestInternIsNotExponential(t *testing.T) {
	var table Table
	if _, err := table.Intern(fixture.Meter().Sub(1000), clique(30)); !errors.Is(err, budget.ErrSteps) || len(table.states) > 0 {
		t.Errorf("with few steps: %v, and %d states", err, len(table.states))
	}
	if _, err := table.Intern(fixture.Meter().Sub(1_000_000), clique(30)); err != nil || len(table.states) != 30 {
		t.Errorf("with enough: %v, and %d states", err, len(table.states))
	}
}

func TestAcceptsStops(t *testing.T) {
	m := fixture.Meter().Sub(1000)
	deep := fixture.Term(strings.Repeat("f(", 100) + "b" + strings.Repeat(")", 100))
	if clique(3).Accepts(m, deep) || m.Err() == nil || m.Steps() > 10_000 {
		t.Errorf("%d steps, %v", m.Steps(), m.Err())
	}
}

func TestDifferenceAgainstBruteForce(t *testing.T) {
	var table Table
	m, universe := fixture.Meter(), fixture.Terms(2)
	all := new(State)
	for _, symbol := range symbols {
		all.Rules = append(all.Rules, Rule{symbol, slices.Repeat([]*State{all}, term.Span(symbol))})
	}
	typ, made := fixture.Must(table.Intern(m, all)), 0
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		in, out := fixture.Must(table.Intern(m, randomDraft(r, 2))), fixture.Must(table.Intern(m, randomDraft(r, 2)))
		d := fixture.Must(table.Difference(m, typ, in, out))
		if d == nil {
			continue
		}
		made++
		for _, x := range universe {
			if got := accepts(d, x); got != (accepts(in, x) && !accepts(out, x)) {
				t.Fatalf("pair %d: %t for %s", i, got, syntax.Format(x))
			}
		}
	}
	if made < 100 {
		t.Errorf("only %d differences were made", made)
	}
}
