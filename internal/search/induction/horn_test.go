package induction

import (
	"testing"

	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform/trace"
)

func TestHornClauses(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       trace.Verdict
	}{
		{"a disequality by clauses", "false :- rev(K, L), rev(L, M), differ(K, M)", trace.Proved},
		{"a disequality of terms", `false :- app(K, [], L), \+ K = L`, trace.Proved},
		{"Boolean structure", `
			bool(false)
			bool(true)
			unlike(A, B) :- A = true, \+ B = true
			unlike(A, B) :- \+ A = true, B = true
			wrong :- bool(A), bool(B), \+ N =:= N1, has(N, K, A), insert(N1, K, L), has(N, L, B), unlike(A, B)
			false :- wrong`, trace.Proved},
		{"a sum by counting", `
			plus(N1, N, N) :- N1 =< 0
			plus(N1, N, N3) :- N1 =:= N2+1, N3 =:= N4+1, 0 =< N2, 0 =< N4, plus(N2, N, N4)
			false :- drop(N2, K, L), drop(N1, L, M), plus(N1, N2, N), drop(N, K, R), differ(M, R)`, trace.Proved},
		{"a predicate for each block", `
			copy(K, L) :- entry(K, L)
			entry([], [])
			entry([N|K], L) :- step(N, K, L)
			step(N, K, [N|L]) :- copy(K, L)
			false :- copy(K, L), differ(K, L)`, trace.Proved},
		{"no case is left", "wrong :- 1 =< 0, rev(K, L)\n false :- wrong", trace.Proved},
		{"a counterexample behind a wrapper", "wrong :- rev(K, L), differ(K, L)\n wrong :- len(L, -1)\n false :- wrong", trace.Refuted},
		{"a counterexample that leaves terms open", "false :- app([N|K], L, M), list(R)", trace.Refuted},
		{"a counterexample that needs two elements", `false :- app(K, L, M), app(L, K, R), \+ M = R`, trace.Refuted},
		{"a counterexample by counting", `
			twice(0, 0)
			twice(N1, N3) :- N1 =:= N2+1, N3 =:= N4+2, twice(N2, N4)
			false :- len(L, N), twice(N, 4)`, trace.Refuted},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fixture.NewHorn(fixture.ListLibrary+c.text).Decide(t, New, 500_000*stepTime); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
