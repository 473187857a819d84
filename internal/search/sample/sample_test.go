package sample

import (
	"errors"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform/statement"
)

func load(text string) (*program.Program, *statement.System) {
	theory := fixture.Theory(":- property(p, ag(not(bad))). bad(none).\n" + text)
	return program.New(program.FromClauses(theory.Root().Source().Clauses)), fixture.Must(theory.Problem("p")).System
}

// In each model reachable/1 says which states are, and each answer of wanted/2 is a kind that a sample should have.
const (
	permits = `
		init(s(K, K, Ps)) :- maplist(=(out), Ps), between(1, inf, K).
		trans(s(K, F, Ps), s(K, G, Qs)) :- F > 0, G is F - 1, select(out, Ps, in, Qs).
		trans(s(K, F, Ps), s(K, G, Qs)) :- G is F + 1, select(in, Ps, out, Qs).
		reachable(s(K, F, Ps)) :- aggregate_all(count, member(in, Ps), N), K =:= F + N, F >= 0, K > 0.
		wanted(0, s(1, 0, [_, _, _])). wanted(1, s(4, 0, _)). wanted(2, s(K, _, _)) :- K > 4.`
	timer = `
		init(t(on, 0, 0)).
		trans(t(M, X, T), t(M, Y, U)) :- {D > 0, Y = X + D, U = T + D}, (M == on -> {Y =< 3} ; true).
		trans(t(on, X, T), t(off, 0, T)) :- {X = 5/2}.
		trans(t(off, X, T), t(on, 0, T)) :- {X >= 20}.
		reachable(t(M, X, T)) :- X >= 0, (M == on, X =< 3, (X =:= T ; T - X >= 45r2) ; M == off, T - X >= 5r2).
		wanted(0, t(on, 3, _)). wanted(1, t(off, 20, _)). wanted(2, t(on, X, T)) :- T > 60, X > 0, X < 1.`
)

func TestStatesAreReachableVariedAndAlwaysTheSame(t *testing.T) {
	for _, text := range []string{permits, timer} {
		p, system := load(text)
		holds := func(name term.Atom, args ...term.Term) bool {
			return eval.Try(fixture.Meter(), p, term.New(name, args...)) == eval.True
		}
		states, seen := fixture.Must(States(fixture.Meter(), p, system, Options{States: 1000})), map[string]bool{}
		for _, s := range states {
			written := syntax.Format(s.Term)
			if !term.Ground(s.Term) || seen[written] || !holds("reachable", s.Term) {
				t.Fatalf("%s is open, repeated or not reachable", written)
			}
			seen[written] = true
		}
		for kind := range term.Int(3) {
			if !slices.ContainsFunc(states, func(s State) bool { return holds("wanted", kind, s.Term) }) {
				t.Errorf("no state of kind %d among %d, in%s", kind, len(states), text)
			}
		}
		again := fixture.Must(States(fixture.Meter(), p, system, Options{States: 1000}))
		if len(states) > 1000 || !slices.EqualFunc(states, again, func(a, b State) bool { return term.Equal(a.Term, b.Term) }) {
			t.Errorf("%d states and then %d others", len(states), len(again))
		}
	}
}

func TestSmallFiniteSizesAreSampledInFull(t *testing.T) {
	p, system := load("init(Ps) :- maplist(=(0), Ps). trans(Ps, Qs) :- select(X, Ps, Y, Qs), X < 2, Y is X + 1.")
	counts := make([]int, 4)
	for _, s := range fixture.Must(States(fixture.Meter(), p, system, Options{Sizes: 4})) {
		counts[s.Size]++
	}
	if !slices.Equal(counts, []int{1, 3, 9, 27}) {
		t.Errorf("the sizes have %v states", counts)
	}
}

func TestTheMeterStopsIt(t *testing.T) {
	p, system := load(timer)
	if states, err := States(fixture.Meter().Sub(2_000_000), p, system, Options{}); !errors.Is(err, budget.ErrSteps) || len(states) == 0 || len(states) > 1000 {
		t.Errorf("got %d states and %v", len(states), err)
	}
}

func BenchmarkStates(b *testing.B) {
	p, system := load(timer)
	for b.Loop() {
		fixture.Must(States(fixture.Meter(), p, system, Options{}))
	}
}
