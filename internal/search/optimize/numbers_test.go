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
safe_shares(Xs, Zs) :- nonzero(Xs, Ys), shares(Ys, Zs).
`

// walks are stages that can be fused with each other. Some fail, and some raise an error, on what others let by.
const walks = `
copy([], []).
copy([X|Xs], [X|Ys]) :- copy(Xs, Ys).
bare([], []).
bare([n(X)|Xs], [X|Ys]) :- bare(Xs, Ys).
twice([], []).
twice([X|Xs], [Y|Ys]) :- Y is 2 * X, twice(Xs, Ys).
halves([], []).
halves([X|Xs], [Y|Ys]) :- halves(Xs, Ys), Y is X // 2.
positive([], []).
positive([X|Xs], [X|Ys]) :- X > 0, positive(Xs, Ys).
odds([], []).
odds([X|Xs], Ys) :- ( X mod 2 =:= 1 -> Ys = [X|Zs] ; Ys = Zs ), odds(Xs, Zs).
small([], []).
small([X|Xs], [X|Ys]) :- X < 3, small(Xs, Ys).
small([X|Xs], Ys) :- X >= 3, small(Xs, Ys).
from(N, Top, []) :- N > Top.
from(N, Top, [N|Ns]) :- N =< Top, M is N + 1, from(M, Top, Ns).
from_one([Top|_], Ns) :- Top < 9, from(1, Top, Ns).
from_first([N|_], Ns) :- N > -9, from(N, 3, Ns).
len([], 0).
len([_|Xs], N) :- len(Xs, M), N is M + 1.
total([], 0).
total([X|Xs], S) :- total(Xs, R), S is R + X.
count([], N, N).
count([_|Xs], M, N) :- K is M + 1, count(Xs, K, N).
add([], S, S).
add([X|Xs], A, S) :- B is A + X, add(Xs, B, S).
last_plus_one([], S, S).
last_plus_one([X|Xs], A, S) :- A + 1 > 0, last_plus_one(Xs, X, S).
`

func TestRandomPipelinesOfNumbersKeepTheirAnswers(t *testing.T) {
	names := []string{"squares", "evens", "bigs", "safe_shares", "nonzero", "distinct", "smaller", "sorted", "counted", "sum"}
	random, fused := rand.New(rand.NewPCG(1, 0)), uint64(0)
	for range *programs {
		var goals []string
		n := 2 + random.IntN(2)
		for i := range n {
			goals = append(goals, fmt.Sprintf("%s(L%d, L%d)", names[random.IntN(len(names))], i-random.IntN(min(i, 1)+1)*random.IntN(2), i+1))
		}
		text := fmt.Sprintf("p(L0, L%d) :- %s.%s", n, strings.Join(goals, ", "), stages)
		result := optimized(t, text, "p", 2)
		if result.Folds > 0 {
			fused++
		}
		agree(t, text, result.Text, "p([], L)", "p([2], L)", "p([0,1], L)", "p([3,-2,3], L)", "p([-1,4,0,2], L)", "p([0.5|x], L)", "p([2,a], [1])", "p([2,X], [X|_])")
	}
	if fused < *programs/10 {
		t.Errorf("only %d pipelines were rewritten", fused)
	}
}

// The queries have terms that are no numbers, floats that overflow, wrong results, and variables in several places.
func TestRandomArithmeticRaisesNoNewError(t *testing.T) {
	var fused, compared uint64
	for seed := range *programs {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 4))}
		stage := func(from, to string) string {
			return g.one("copy", "bare", "bare", "twice", "halves", "positive", "odds", "small", "from_one", "from_first") + "(" + from + ", " + to + ")"
		}
		fold := func(list, result string) string {
			start := g.one("0", "0", "A")
			return fmt.Sprintf(g.one("len(%s, %s)", "total(%s, %s)", "count(%s, "+start+", %s)", "add(%s, "+start+", %s)", "last_plus_one(%s, "+start+", %s)"), list, result)
		}
		goals := g.one(
			stage("L", "M")+", "+stage("M", "B"),
			stage("L", "M")+", "+fold("M", "B"),
			stage("L", "M")+", "+stage("M", "N")+", "+fold("N", "B"),
			fold("L", g.one("A", "B", "_"))+", "+fold("L", g.one("B", "_")))
		text := "p(L, A, B) :- " + goals + "." + walks
		result := optimized(t, text, "p", 3)
		if result.Folds == 0 {
			continue
		}
		var queries []string
		for range 24 {
			list, item := g.one("[]", "[]", "x", "[other]", "[0]"), g.one("%s", "%s", "n(%s)")
			for range 1 + g.IntN(3) {
				list = "[" + fmt.Sprintf(item, g.one("1", "2", "3", "-1", "a", "X", "0.5", "8.0e307")) + "|" + list + "]"
			}
			queries = append(queries, fmt.Sprintf("p(%s, %s, %s)", list, g.one("0", "1", "X", "Y", "a"), g.one("Z", "Z", "X", "Y", "2", "[]")))
		}
		fused, compared = fused+1, compared+agree(t, text, result.Text, queries...)
	}
	t.Logf("%d programs were fused, and %d queries compared", fused, compared)
	if fused < *programs/5 || compared < *programs {
		t.Error("the programs are too dull to test anything")
	}
}

// agree requires the same answers to each query that ends without an error in the source, and counts those.
func agree(t *testing.T, source, result string, queries ...string) (compared uint64) {
	t.Helper()
	before, after := load(t, source), load(t, result)
	defer before.Close()
	defer after.Close()
	for _, goal := range queries {
		goal = "G = " + goal + ", G, acyclic_term(G)"
		if out, err := runsOut(t, before, goal, sourceFuel); out || err != nil {
			continue
		}
		if out, err := runsOut(t, after, goal, resultFuel); out || err != nil || !slices.Equal(answers(t, before, goal), answers(t, after, goal)) {
			first, _, _ := strings.Cut(source, "\n")
			t.Fatalf("%s differs (endless: %t, error: %v) between\n%s\nand\n%s", goal, out, err, first, result)
		}
		compared++
	}
	return compared
}

func TestArithmeticThatCouldRaiseAnErrorStays(t *testing.T) {
	for goals, query := range map[string]string{
		"bare(L, M), positive(M, B)":               "p([n(a), other], _, _)",
		"twice(L, M), odds(M, B)":                  "p([0.5|x], _, _)",
		"twice(L, M), add(M, 0, B)":                "p([8.0e307, 8.0e307|x], _, _)",
		"len(L, A), total(L, B)":                   "p([1, a], 5, _)",
		"count(L, 0, A), add(L, 0, B)":             "p([X], X, _)",
		"copy(L, M), count(M, A, B)":               "p([1|x], a, _)",
		"copy(L, M), last_plus_one(M, 0, B)":       "p([a, 1|x], _, _)",
		"len(L, A), len(L, N), total(L, B), N > 1": "p([1, a], 5, _)",
	} {
		text := "p(L, A, B) :- " + goals + "." + walks
		if agree(t, text, optimized(t, text, "p", 3).Text, query) == 0 {
			t.Errorf("%s: the source does not answer %s", goals, query)
		}
	}
}

func TestArithmeticThatCannotRaiseAnErrorMoves(t *testing.T) {
	for goals, walk := range map[string]string{
		"twice(L, M), positive(M, B)":              "positive",
		"twice(L, M), small(M, B)":                 "small",
		"bare(L, M), count(M, 0, B)":               "count",
		"positive(L, M), len(M, B)":                "len",
		"odds(L, M), add(M, 0, B)":                 "add",
		"from(1, A, M), twice(M, N), add(N, 0, B)": "add",
		"total(L, A), len(L, B)":                   "len",
		"len(L, N), total(L, S), B is S / N":       "total",
		"length(L, N), copy(L, M), count(M, N, B)": "count",
	} {
		if got := optimized(t, "p(L, A, B) :- "+goals+"."+walks, "p", 3).Text; strings.Contains(got, "\n"+walk+"(") {
			t.Errorf("%s: %s is not fused in\n%s", goals, walk, got)
		}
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
