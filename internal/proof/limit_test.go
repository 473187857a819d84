package proof_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/trace"
)

func TestLargeStepsAreRefused(t *testing.T) {
	const n = 5000
	var atoms, facts strings.Builder
	for i := range n {
		fmt.Fprintf(&atoms, ", p(X%d)", i)
		fmt.Fprintf(&facts, "|and d(%d)", i)
	}
	src := source(t, "p(a). :- theorem(t, (p(X) => p(X))).")
	for _, c := range []struct{ steps, want string }{
		{"define d :- p(a)" + atoms.String() + "|claim c: false :- p(a)" + atoms.String() + "|fold d.1", "too many ways"},
		{"define d(a)" + facts.String() + "|claim c: false :- d(X), p(f(" + strings.Repeat("X,", n) + "X))|unfold 1", "the goals would grow beyond the limit"},
		{"claim c: p(`" + strings.Repeat("a", 1<<21) + "`)", "limit of 4194304 symbols"},
		{"define d(a)" + strings.Repeat("|and d(a)", 10_000) + "|fold" + strings.Repeat(" d.1", 10_001) + " using" + strings.Repeat(" d.1", 10_001), "10000 clauses at most"},
		{"define d(a)" + facts.String() + "|implies i: d d", "too many ways to pair"},
		{"claim c counting" + strings.Repeat(" p", 1001) + ": false :- p(a)", "may count 1000 atoms at most"},
		{"define [0] d :- p(a)" + atoms.String() + atoms.String() + "|define e :- p(a)" + atoms.String() + atoms.String() + "|fold e.1 using d.1 giving e :- d", "takes too many tries"},
		{"define d(f(" + strings.Repeat("X,", 2*n) + "X)) :- p(X)|claim c: false :- p(f(" + strings.Repeat("Y,", 2*n) + "Y)), p(a)|fold d.1", "too many ways"},
		{"define d :- p(a)" + atoms.String() + "|empty e: d", "..., calls no predicate"},
		{`proved t by 'a\n' 'a\z'`, "t:2:21:"},
	} {
		if got := summary(replay(t, src, lines(c.steps), proof.Options{})); !strings.Contains(got, c.want) {
			t.Errorf("%.40s: got %.200s, want %s", c.steps, got, c.want)
		}
	}
}

func TestEachObligationTakesItsOwnLemma(t *testing.T) {
	src := source(t, "p(_). :- theorem(t, (X = a => p(X))).")
	steps := "claim wide: p(X)|fold p.1|close|qed|claim own: p(Y) :- Y = a|fold p.1|fold p.1|close|qed|proved t by wide own"
	if got := replay(t, src, lines(steps), proof.Options{}).Results[0]; got.Verdict != trace.Proved || got.Folds != 2 {
		t.Errorf("got %+v, want a proof by the two folds of own", got)
	}
}
