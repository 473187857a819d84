package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
)

const explained = `
:- dynamic edge/2.
:- table path/2, far(_, _, min), win/1, under/1, reach/1 as subsumptive.
edge(a, b).  edge(b, c).  edge(c, b).
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
far(X, Y, 1) :- edge(X, Y).
far(X, Y, N) :- far(X, Z, M), edge(Z, Y), N is M + 1.
win(X) :- edge(X, Y), tnot(win(Y)).
under(X) :- dif(X, a).
reach(Y) :- path(a, Y).
either(G) :- G.
either(_).
`

// explanations returns the text of each answer's proof and residual program, or of the failure.
func explanations(t *testing.T, rows *engine.Rows, err error, between func()) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var text strings.Builder
	w := engine.NewStepWriter(&text, nil)
	for first := true; rows.Next() || first; first = false {
		between()
		steps, err := rows.Why(t.Context())
		if err == nil {
			err = w.Write(t.Context(), steps)
		}
		if err != nil {
			t.Fatal(err)
		}
		if rows.Undefined() {
			clauses, _ := rows.Residual(t.Context())
			text.WriteString(strings.Repeat("residual\n", len(clauses)))
		}
	}
	return text.String()
}

func TestExplainIsOptionsWhyForOneQuery(t *testing.T) {
	h := newHost(t, engine.Options{}, explained)
	for _, goal := range []string{
		"path(a, X)", "path(a, d)", "far(a, c, N)", "win(a)", `tnot(path(c, a))`, "dif(X, b), under(X)", "under(c)", "reach(b)", "reach(X)",
		"either(!)", "upper(a, X), range(1, 2, Y)", "upper(a, b)", "findall(Y, path(b, Y), L), path(b, c)",
	} {
		rows, err := newHost(t, engine.Options{Why: true}, explained).Query(t.Context(), goal)
		want := explanations(t, rows, err, func() {})
		plain := func() { answerOf(t, h.Engine, goal) }
		for range 2 {
			plain()
			rows, err = h.Explain(t.Context(), goal)
			if got := explanations(t, rows, err, plain); got != want || got == "" {
				t.Errorf("%s is explained by\n%s, not by\n%s", goal, got, want)
			}
		}
	}
	rows, err := h.Explain(t.Context(), "either(?)", "!")
	if got := explanations(t, rows, err, func() {}); strings.Count(got, "either(!)") != 2 {
		t.Errorf("the cut of a variable goal is not its own:\n%s", got)
	}
}

func TestExplainKeepsOtherTablesAndNoNotes(t *testing.T) {
	h, calls := newHost(t, engine.Options{}, ":- table t/1.\nt(_) :- counted."), 0
	err := h.DefinePure("counted", 0, func(context.Context, engine.Args) (engine.Answers, error) { calls++; return engine.If(true), nil })
	if err != nil {
		t.Fatal(err)
	}
	h.expect("t(1), t(2)", "[]")
	explain := func() {
		rows, err := h.Explain(t.Context(), "t(1)")
		explanations(t, rows, err, func() {})
	}
	explain()
	if h.expect("t(1), t(2)", "[]"); calls != 3 {
		t.Errorf("there were %d evaluations, not one more for the subgoal that was explained", calls)
	}
	before := h.Stats().Memory
	for range 2000 {
		explain()
	}
	if after := h.Stats().Memory; after > before+1<<20 {
		t.Errorf("memory grows from %d to %d", before, after)
	}
}
