package tidy

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
)

// beneath defines a view, proves that its predicates are implied, and returns them.
func beneath(t *testing.T, text string, guards Guards) (*View, []*program.Predicate) {
	t.Helper()
	h := fixture.NewHorn(fixture.ListLibrary + text)
	v := fixture.Must(New(fixture.Meter(), h.Recorder, Queries(strategy.Setting{}, h.Problem), guards))
	if err := v.Define(); err != nil {
		t.Fatal(err)
	}
	if err := v.simulate(); err != nil {
		t.Fatal(err)
	}
	return v, program.New(program.FromKernel(h.Recorder.Kernel())).Beneath(v.Queries...)
}

func TestGuardsStayOnlyWhereNumbersAreCompared(t *testing.T) {
	_, preds := beneath(t, "false :- rev(K, L), insert(N, L, M)", Drop)
	var indefinite []term.Atom
	for _, pred := range preds {
		if !pred.Definite() {
			indefinite = append(indefinite, pred.Name)
		}
	}
	if len(preds) != 3 || !slices.Equal(indefinite, []term.Atom{"insert_2"}) {
		t.Errorf("got %d predicates, of which %v have given literals", len(preds), indefinite)
	}
}

func TestWhatDoesNotChangeIsNotCopied(t *testing.T) {
	v, _ := beneath(t, "wrong :- len(L, 1)\n false :- wrong", Keep)
	if got := syntax.Format(term.List(v.Queries[0].Body...)); len(v.Queries) != 1 || got != "[len(_G0,1)]" {
		t.Errorf("got %d queries, the first with %s", len(v.Queries), got)
	}
}

func TestCasesDoNotMultiplyOut(t *testing.T) {
	v, _ := beneath(t, `
		apart(A, B) :- \+ A =< B
		apart(A, B) :- \+ B =< A
		false :- len(L, N), apart(N, N1), apart(N1, N2), apart(N2, N3), apart(N3, N4), apart(N4, N5), apart(N5, N6), apart(N6, N7)`, Keep)
	if n := len(v.Queries); n < 2 || n > room/helperCost {
		t.Errorf("got %d queries", n)
	}
}

func TestClosedForms(t *testing.T) {
	for text, closes := range map[string]bool{
		"p(0, N, N)\n p(N1, N, N3) :- N1 =:= N2+1, N3 =:= N4+1, p(N2, N, N4)":                                    true,
		"p(0, N, yes)\n p(N, 0, no) :- 1 =< N\n p(N1, N3, B) :- N1 =:= N2+1, N3 =:= N4+1, 0 =< N4, p(N2, N4, B)": true,
		"p(0, 0, a)\n p(N1, N3, B) :- N1 =:= N2-1, N3 =:= N4+2, N4 =< 9, p(N2, N4, B)":                           true,
		"p(0, a, a)\n p(N1, A, B) :- N1 =:= N2+2, p(N2, A, B)":                                                   false, // it needs a remainder
		"p(0, 0, a)\n p(N1, N3, B) :- N1 =:= N2+1, N3 =:= N4+N2, p(N2, N4, B)":                                   false,
		"p(0, 1, a)\n p(N1, N, B) :- N1 =:= N2+1, \\+ N2 =:= 3, p(N2, N, B)":                                     false, // the test is not convex
		"p(0, a, b)\n p(N1, A, B) :- N1 =:= N2+1, p(N2, B, A)":                                                   false,
	} {
		_, preds := beneath(t, text+"\n false :- p(X, Y, Z)", Drop)
		if preds[0].Recursive() == closes {
			t.Errorf("the recursion is left: %v, in\n%s", preds[0].Recursive(), text)
		}
	}
}

func TestCounterexamplesAreMadeWellSorted(t *testing.T) {
	v, _ := beneath(t, "false :- app(K, L, M)", Drop)
	found := v.Counterexample(0, []term.Term{fixture.Term("app_2([a,b], c, [a,b|c])")})
	if got := syntax.Format(term.List(found.Literals...)); got != "[app([0,1],[2],[0,1,2])]" || found.Query.Head != transform.False {
		t.Errorf("got %s", got)
	}
}
