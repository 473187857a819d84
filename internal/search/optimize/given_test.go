package optimize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove"
)

// stages each take a list of integers to another.
const stages = `
squares([], []).
squares([X|Xs], [Y|Ys]) :- Y is X * X - 3, squares(Xs, Ys).
evens([], []).
evens([X|Xs], Ys) :- ( X mod 2 =:= 0 -> Ys = [X|Zs] ; Ys = Zs ), evens(Xs, Zs).
big(X) :- X > 0.
bigs(Xs, Ys) :- include(big, Xs, Ys).
shares([], []).
shares([X|Xs], [Y|Ys]) :- shares(Xs, Ys), Y is 12 // X.
nonzero([], []).
nonzero([X|Xs], [X|Ys]) :- X \== 0, nonzero(Xs, Ys).
distinct([], []).
distinct([X|Xs], Ys) :- distinct(Xs, Zs), ( memberchk(X, Xs) -> Ys = Zs ; Ys = [X|Zs] ).
smaller([], []).
smaller([X|Xs], [Y|Ys]) :- Top is min(abs(X), 1), between(0, Top, Y), smaller(Xs, Ys).
sorted(Xs, Ys) :- msort(Xs, Ys).
counted(Xs, [N|Xs]) :- aggregate_all(count, (member(X, Xs), X @< 1), N).
sum([], [0]).
sum([X|Xs], [S]) :- sum(Xs, [S0]), S is S0 + X.
`

func TestPipelinesOfNumbersKeepTheirAnswers(t *testing.T) {
	names := []string{"squares", "evens", "bigs", "safe_shares", "nonzero", "distinct", "smaller", "sorted", "counted", "sum"}
	random, fused := rand.New(rand.NewPCG(1, 0)), 0
	for range 60 {
		var goals []string
		n := 2 + random.IntN(2)
		for i := range n {
			goals = append(goals, fmt.Sprintf("%s(L%d, L%d)", names[random.IntN(len(names))], i-random.IntN(min(i, 1)+1)*random.IntN(2), i+1))
		}
		text := fmt.Sprintf("p(L0, L%d) :- %s.\nsafe_shares(Xs, Zs) :- nonzero(Xs, Ys), shares(Ys, Zs).%s", n, strings.Join(goals, ", "), stages)
		result := optimized(t, text, "p", 2)
		if result.Folds > 0 {
			fused++
		}
		if strings.Contains(result.Text, "#") {
			t.Errorf("%s needs constraints:\n%s", goals, result.Text)
			continue
		}
		before, after := load(t, text), load(t, result.Text)
		for _, list := range []string{"[]", "[2]", "[0,1]", "[3,-2,3]", "[-1,4,0,2]"} {
			if want, got := answers(t, before, "p("+list+", L)"), answers(t, after, "p("+list+", L)"); !slices.Equal(got, want) {
				t.Fatalf("%s on %s gives %v, and not %v:\n%s", goals, list, got, want, result.Text)
			}
		}
	}
	if fused < 20 {
		t.Errorf("only %d pipelines were rewritten", fused)
	}
}

func TestKnownNumbersAreCompared(t *testing.T) {
	const text = "sign(X, minus) :- X < 0.\nsign(X, plus) :- X >= 0.\np(S) :- sign(3, S)."
	if got := optimized(t, text, "p", 1).Text; got != "p(plus).\n" {
		t.Error(got)
	}
}

func TestAProgramMustPassTheGroundnessCheck(t *testing.T) {
	_, err := prove.Optimize(t.Context(), read("q(a).\np(X) :- \\+ q(Y), Y = X."), term.Functor{Name: "p", Arity: 1}, prove.Options{})
	if err == nil || !strings.Contains(err.Error(), "test.pl:2:9: p/1 may reach") {
		t.Error(err)
	}
	// The source passes, but this fold puts the negation first.
	const steps = "pleat trace 3\ndefine [0] r(X, Y) :- s(X, Y)\nfold p.1 using r.1 giving p(X) :- \\+ q(Y), r(X, Y)\nprogram p\n" +
		"and p(X) :- \\+ q(Y), r(X, Y)\nand q(a)\nand r(X, Y) :- s(X, Y)\nand s(a, a)"
	if got := replay(t, "q(a).\ns(a, a).\np(X) :- s(X, Y), \\+ q(Y).", steps).Programs[0]; !strings.Contains(got.Reason, "may reach") {
		t.Errorf("%+v", got)
	}
}

func TestOtherAnswersAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"p(_) :- memberchk(X, [a, b]), X = b.": "before X has a value",
		"p(L) :- (member(X, L) -> X = b).":     "before X has a value",
		"p(_) :- X == Y, q(X, Y). q(_, _).":    "before X has a value",
		"p(X) :- r(X), X > 0. r(1.5). r(2).":   "test.pl:1:15: p/1 may reach X>0 with the stored term 1.5",
		":- use_module(library(clpfd)). p(Y) :- r(X), integer(X), Y #> X. :- table r/1. r(a). r(1).": "this type test cannot be told",
		"p(X) :- r(X), X > 0. r(1+2). r(2).":         "with the stored term 1+2",
		"p(X) :- member(Y, [pi, 2]), X is Y.":        "with the stored term pi",
		"p(X) :- r(L), sum_list(L, X). r([1, 2*3]).": "with the stored term 2*3",
	} {
		_, err := prove.Optimize(t.Context(), read(text), term.Functor{Name: "p", Arity: 1}, prove.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestTermsThatNoArithmeticReachesMayBeStored(t *testing.T) {
	for _, text := range []string{
		"p(X) :- member(_-N, [a-1, b-2]), member(M, [1, 2]), X is N + M.",
		"p(X) :- r(X), integer(X), X > 0. r(1+2). r(2).",
		"p(X) :- value(1+2, X). value(N, N) :- integer(N). value(A+B, V) :- value(A, U), value(B, W), V is U + W.",
	} {
		if want, got := answers(t, load(t, text), "p(X)"), answers(t, load(t, optimized(t, text, "p", 1).Text), "p(X)"); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, and not %v", text, got, want)
		}
	}
}

func TestAConditionWithEndlessProofsIsRefused(t *testing.T) {
	const text = "linked(a).\nlinked(X) :- linked(X).\np(X) :- once(linked(X))."
	_, err := prove.Optimize(t.Context(), read(text), term.Functor{Name: "p", Arity: 1}, prove.Options{})
	if err == nil || !strings.Contains(err.Error(), "test.pl:3:1: linked/1 may not end") {
		t.Error(err)
	}
}
