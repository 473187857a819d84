package induction

import (
	"bytes"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/trace"
)

func TestAssumptionsWithComparisons(t *testing.T) {
	s := load(t, `
		steps(1, 0).
		steps(N, S) :- N > 1, ( N mod 2 =:= 0 -> M is N // 2 ; M is 3 * N + 1 ), steps(M, T), S is T + 1.
		all([], []).
		all([X|Xs], [S|Ss]) :- steps(X, S), all(Xs, Ss).
		positive([]).
		positive([X|Xs]) :- X >= 1, positive(Xs).
		:- assume(conjecture, (N > 0 => steps(N, _))).
		:- theorem(all_end, (positive(Xs) => all(Xs, _))).`)
	if got := s.want("all_end", trace.Proved).Result.Basis; !slices.Equal(got, []string{"conjecture"}) {
		t.Errorf("the basis is %v", got)
	}
}

// No probe of the claim comes near these numbers, but the goal at which its proof fails has them.
func TestCounterexampleFromAStuckGoal(t *testing.T) {
	s := load(t, `
		pairs([]).
		pairs([X, Y|Zs]) :- 3 * X + Y =:= 40000, pairs(Zs).
		fine([]).
		fine([X, Y|Zs]) :- X - Y =\= 4000, fine(Zs).
		:- theorem(t, (pairs(Xs) => fine(Xs))).`)
	if got := syntax.Format(s.want("t", trace.Refuted).Result.Bindings[0].Value); got != "[11000,7000]" {
		t.Errorf("Xs = %s", got)
	}
}

func TestSameTraceEveryTimeWithArithmetic(t *testing.T) {
	var traces [2][]byte
	for i := range traces {
		s := load(t, read(t, "arithmetic/sorting.pl"))
		s.want("quicksort_sorts", trace.Proved)
		traces[i] = s.trace()
	}
	if !bytes.Equal(traces[0], traces[1]) {
		t.Errorf("two runs differ:\n%s\n%s", traces[0], traces[1])
	}
}
