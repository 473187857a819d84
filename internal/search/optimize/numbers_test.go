package optimize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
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
	random, fused := rand.New(rand.NewPCG(1, 0)), uint64(0)
	for range *programs {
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
		before, after := load(t, text), load(t, result.Text)
		for _, list := range []string{"[]", "[2]", "[0,1]", "[3,-2,3]", "[-1,4,0,2]"} {
			if want, got := answers(t, before, "p("+list+", L)"), answers(t, after, "p("+list+", L)"); !slices.Equal(got, want) {
				t.Fatalf("%s on %s gives %v, and not %v:\n%s", goals, list, got, want, result.Text)
			}
		}
	}
	if fused < *programs/10 {
		t.Errorf("only %d pipelines were rewritten", fused)
	}
}

func TestAProgramMustPassTheGroundnessCheck(t *testing.T) {
	// The source passes, but this fold puts the negation first.
	const steps = "pleat trace 3\ndefine [0] r(X, Y) :- s(X, Y)\nfold p.1 using r.1 giving p(X) :- \\+ q(Y), r(X, Y)\nprogram p\n" +
		"and p(X) :- \\+ q(Y), r(X, Y)\nand q(a)\nand r(X, Y) :- s(X, Y)\nand s(a, a)"
	if got := replay(t, "q(a).\ns(a, a).\np(X) :- s(X, Y), \\+ q(Y).", steps).Programs[0]; !strings.Contains(got.Reason, "may reach") {
		t.Errorf("%+v", got)
	}
}

// The two calls of top/2 share no variable, but the offset is known only when the first has ended.
func TestArithmeticStaysBehindItsValues(t *testing.T) {
	const text = `
		top(Xs, S) :- same(N, Offset), count(Xs, 0, N), total(Xs, Offset, S).
		same(X, X). same(0, 0).
		count([], N, N). count([_|Xs], M, N) :- K is M + 1, count(Xs, K, N).
		total([], S, S). total([X|Xs], A, S) :- B is A + X, total(Xs, B, S).`
	if got := answers(t, load(t, optimized(t, text, "top", 2).Text), "top([4, 5], S)"); !slices.Equal(got, []string{"[11]"}) {
		t.Error(got)
	}
}
