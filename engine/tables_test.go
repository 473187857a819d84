package engine_test

import (
	"context"
	"testing"

	"github.com/pleat/pleat/engine"
)

func expectHolds(t *testing.T, e *engine.Engine, goal string, want bool) {
	t.Helper()
	if got, err := e.Holds(t.Context(), goal); got != want || err != nil {
		t.Fatalf("%s: %v, %v", goal, got, err)
	}
}

// With variant tabling p/1 would never end.
func TestEveryReplicaSharesAnswers(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 32 << 20}, ":- table p/1 as subsumptive.\np(X) :- p(f(X)).\np(f(f(a))).")
	atFirstRow(t, e, "between(1,3,X)")
	succeed(t, e.Exec(t.Context(), "assertz(other)"))
	expectHolds(t, e, "p(X), X == a", true)
}

func TestGoPredicatesAreCalledAsWritten(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, `:- table (p/1, q/1) as subsumptive.
p(1).
p(X) :- n(X), q(X).
q(X) :- bound(X), p(_).
n(2).`)
	succeed(t, e.Define("bound", 1, func(_ context.Context, args engine.Args) (engine.Answers, error) {
		var n int
		return nil, args.Scan(&n)
	}))
	expectHolds(t, e, "p(X), X == 1", true)
}

func TestChangesAfterUntrack(t *testing.T) {
	e := loadedEngine(t, engine.Options{}, ":- table p/1, g/1.\n:- dynamic e/1.\np(X) :- e(X).\ng(X) :- nb_getval(v,X).\n:- nb_setval(v,1).")
	for _, n := range []int{2, 3} {
		expectHolds(t, e, "nb_getval(v,N), g(M), M == N, \\+ p(_)", true)
		succeed(t, e.Exec(t.Context(), "nb_setval(v,?)", n))
		expectHolds(t, e, "nb_getval(v,N), g(M), M == N, \\+ p(_)", true)
		succeed(t, e.Exec(t.Context(), "assertz(e(1))"))
		expectHolds(t, e, "p(_)", true)
		succeed(t, e.Exec(t.Context(), "retract(e(1))"))
		e.Untrack()
	}
}
