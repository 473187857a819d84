package optimize_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/optimize"
)

func TestPrograms(t *testing.T) {
	mixed := example("mixed")
	for _, c := range []struct {
		what, text string
		name       term.Atom
		arity      int
		want       string // how the text begins
	}{
		{"no intermediate list", example("double_append"), "double_append", 4, `
double_append([], Xs, Ys, Zs) :- append(Xs, Ys, Zs).
double_append([X|Xs], Ys, Zs, [X|Us]) :- double_append(Xs, Ys, Zs, Us).`},
		{"no intermediate tree", mixed, "flip_twice", 2, `
flip_twice(leaf, leaf).
flip_twice(node(X, Y, Z), node(U, Y, V)) :- flip_twice(X, U), flip_twice(Z, V).`},
		{"one traversal", mixed, "sum_and_length", 3, `
sum_and_length([], 0, 0).
sum_and_length([N|Xs], M, s(K)) :- sum_and_length(Xs, J, K), add(N, J, M).`},
		{"one traversal with an accumulator", example("two_traversals"), "summary", 3, `
summary([], 0, none).
summary([X|Xs], s(N), Y) :- len_final(Xs, N, X, Y).

len_final([], 0, X, X).
len_final([X|Xs], s(N), _, Y) :- len_final(Xs, N, X, Y).`},
		{"no interpreter", mixed, "interpreted", 3, `
interpreted([], Xs, Xs).
interpreted([X|Xs], Ys, [X|Zs]) :- interpreted(Xs, Ys, Zs).`},
		{"a consumer with several recursive clauses", "top(L, N) :- labels(L, M), ons(M, N). labels([], []). labels([_-X|L], [X|M]) :- labels(L, M). " +
			"ons([], 0). ons([on|M], s(N)) :- ons(M, N). ons([off|M], N) :- ons(M, N).", "top", 2, `
top([], 0).
top([_-on|Xs], s(N)) :- top(Xs, N).
top([_-off|Xs], N) :- top(Xs, N).`},
		{"a consumer that looks at two items", "top(L, N) :- copy(L, M), pairs(M, N). copy([], []). copy([X|L], [X|M]) :- copy(L, M). " +
			"pairs([], 0). pairs([_], 0). pairs([a, a|M], s(N)) :- pairs(M, N). pairs([a, b|M], N) :- pairs(M, N).", "top", 2, `
top([], 0).
top([X|Xs], N) :- copy_pairs(Xs, X, N).

copy_pairs([], _, 0).
copy_pairs([a|Xs], a, s(N)) :- top(Xs, N).
copy_pairs([b|Xs], a, N) :- top(Xs, N).`},
		{"a subtree that is checked but not built", "top(T, N) :- copy(T, U), left(U, N). copy(e, e). copy(t(A, B), t(C, D)) :- copy(A, C), copy(B, D). " +
			"left(e, 0). left(t(A, _), s(N)) :- left(A, N).", "top", 2, `
top(e, 0).
top(t(X, Y), s(N)) :- top(X, N), copy_1(Y).

copy_1(e).
copy_1(t(X, Y)) :- copy_1(X), copy_1(Y).`},
		{"an automaton", mixed, "search", 1, `
search([a|Xs]) :- step_1(Xs).
search([b|Xs]) :- search(Xs).

step_1([a|Xs]) :- step_2(Xs).
step_1([b|Xs]) :- search(Xs).

step_2([a|Xs]) :- step_2(Xs).
step_2([b|_]).`},
		{"facts", mixed, "colour", 1, "colour(red).\ncolour(green).\ncolour(blue)."},
		{"no answer", mixed, "strange", 1, "strange(_) :- fail."},
		{"nothing to gain", mixed, "both", 1, "both(Xs) :- member(a, Xs), member(b, Xs)."},
		{"nothing to gain in a recursion", mixed, "rev", 2, "rev([], []).\nrev([X|Xs], Ys) :- rev(Xs, Zs), append(Zs, [X], Ys)."},
		{"a table's kind", ":- table p/1 as subsumptive. p(a). p(X) :- p(f(X)).", "p", 1, ":- table p/1 as subsumptive."},
		{"a subsumed clause", "p(a). p(X) :- q(X). q(_).", "p", 1, "p(_)."},
		{"the file's operators", ":- op(700, xfx, likes). p(a likes 'B', \"c\").", "p", 2, `p(likes(a, 'B'), "c").`},
		{"an equation that needs a cyclic term", "p :- X = f(X).", "p", 0, "p :- X=f(X)."},
		{"a clause that needs a cyclic term", "p :- e(X, f(X)). e(X, X). e(a, b).", "p", 0, "p :- e(X, f(X))."},
		{"a clash beside a cycle", "p :- g(X, a) = g(f(X), b).", "p", 0, "p :- fail."},
		{"a symbol as a predicate", "(+).", "+", 0, "(+)."},
	} {
		if got := optimized(t, c.text, c.name, c.arity).Text; !strings.HasPrefix(got, strings.TrimPrefix(c.want, "\n")+"\n") {
			t.Errorf("%s: got\n%swant\n%s", c.what, got, c.want)
		}
	}
}

// A matcher is linear if each clause takes one item off its only argument.
func TestMatcherReadsEachItemOnce(t *testing.T) {
	for _, pattern := range []string{"a,a,a,a,a,a,a,b", "a,b,a,b,b,a,b,a,a,b,a,b,b,b,a", "b,a"} {
		text := strings.Replace(example("matcher"), "a,a,a,a,a,a,a,b", pattern, 1)
		result := optimized(t, text, "find", 1)
		if items := strings.Count(pattern, ",") + 1; len(result.Clauses) != 2*items+1 {
			t.Errorf("%s: want two clauses for each item:\n%s", pattern, result.Text)
		}
		for _, c := range ownClauses(result.Text)[1:] {
			list, ok := term.As(term.Args(c.Head)[0], term.Cons, 2)
			if !ok || len(c.Body) > 1 || len(c.Body) == 1 && !slices.Equal(term.Args(c.Body[0]), []term.Term{list.Arg(1)}) {
				t.Fatalf("%s: not an automaton:\n%s", pattern, result.Text)
			}
		}
	}
}

// The engine runs left to right, so a lost table or a misplaced atom would never end.
func TestQueriesStillEnd(t *testing.T) {
	text := example("mixed")
	before := load(t, text)
	for _, c := range []struct {
		name  term.Atom
		arity int
		args  string
	}{
		{"sum_and_length", 3, "[s(0), s(s(0))], S, N"},
		{"shift_and_filter", 3, "s(0), [0, s(0), s(s(s(0)))], R"},
		{"sum_of_evens", 3, "[0, s(0), s(s(0))], S, N"},
		{"flip_twice", 2, "node(leaf, a, node(leaf, b, leaf)), T"},
		{"palindrome", 1, "[a, X, b, c, Y]"},
		{"search", 1, "[X, Y, Z, b]"},
		{"interpreted", 3, "X, Y, [a, b]"},
		{"from_a", 1, "X"},
		{"from_b", 1, "X"},
	} {
		goal := fmt.Sprintf("%s(%s)", c.name, c.args)
		want, got := answers(t, before, goal), answers(t, load(t, optimized(t, text, c.name, c.arity).Text), goal)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", goal, got, want)
		}
	}
}

func TestGrowthIsBounded(t *testing.T) {
	var calls, terms strings.Builder
	for i := range 12 {
		fmt.Fprintf(&calls, "p%d(X, Z) :- p%d(X, Y), p%[2]d(Y, Z).\n", i, i+1)
		fmt.Fprintf(&terms, "p%d(X, Y) :- p%d(f(X, X), Y).\n", i, i+1)
	}
	for _, text := range []string{
		calls.String() + "p12(X, s(X)).",
		terms.String() + "p12(X, X).",
		"p0(X, Y) :- ack(s(s(s(s(0)))), s(s(X)), Y). ack(0, N, s(N)). ack(s(M), 0, R) :- ack(M, s(0), R). ack(s(M), s(N), R) :- ack(s(M), N, K), ack(M, K, R).",
		"p0(X, Y) :- q([], X, Y). q(A, [], A). q(A, [X|Xs], Y) :- q([X|A], Xs, Z), q([a|Z], Xs, Y).",
	} {
		if got := optimized(t, text, "p0", 2).Text; len(got) > 20*len(text) {
			t.Errorf("%d bytes became %d:\n%.200s", len(text), len(got), text)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optimize.Predicate(ctx, input(example("matcher")), term.Functor{Name: "find", Arity: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Wherever a limit strikes, there is either an error or the result that there would be without it.
func TestStoppedAtAnyPoint(t *testing.T) {
	file, p := input(example("mixed")), term.Functor{Name: "sum_and_length", Arity: 3}
	want := must(optimize.Predicate(t.Context(), file, p)).Theorem.Clauses()
	for looks := 0; ; looks++ {
		result, err := optimize.Predicate(&fuel{t.Context(), looks}, file, p)
		if errors.Is(err, context.Canceled) {
			continue
		}
		if err != nil || !reflect.DeepEqual(result.Theorem.Clauses(), want) || looks < 10 {
			t.Errorf("after %d looks: got %v, %v", looks, result, err)
		}
		return
	}
}

func TestProgramStep(t *testing.T) {
	const text = "p(X) :- q(X). q(a). q(b). r :- q(c). :- assume(none, (q(_) => false))."
	for steps, want := range map[string]string{
		"unfold p.1 at q\nprogram p\nand p(b)\nand p(a)":               "",
		"unfold p.1 at q\nprogram p\nand p(a)":                         "p(b), which is not listed",
		"unfold p.1 at q\nprogram p\nand p(a)\nand p(b)\nand p(b)":     "p(b) is listed, but",
		"program p\nand p(X) :- q(X)":                                  "q(a), which is not listed",
		"program p\nand p(X) :- q(Y)\nand q(a)\nand q(b)":              "p(A) :- q(A), which is not listed",
		"define n\nprogram n\nand n":                                   "the file has no clause for n/0",
		"define [0] (X;X) :- q(X)\nfold p.1 using ;.1\nprogram p":      "(;)/2 has a meaning of its own in Prolog",
		"define [0] atom(X) :- q(X)\nfold p.1 using atom.1\nprogram p": "atom/1 has a meaning of its own in Prolog",
		"define [0] (X=>X) :- q(X)\nfold p.1 using =>.1\nprogram p":    "has a meaning of its own in Prolog",
		"program nothing/1":                                            "is unknown",
		"program p.1":                                                  "is not a predicate",
		"unfold r.1 at q\nprogram r":                                   "",
		"unfold r.1 at q\nprogram r\nand 3":                            "is listed, but",
	} {
		reason := replay(t, text, "pleat trace 1\n"+steps).Programs[0].Reason
		if (reason == "") != (want == "") || !strings.Contains(reason, want) {
			t.Errorf("%q: got %v, want %q", steps, reason, want)
		}
	}
	if got := replay(t, text, "pleat trace 1\ndrop p.1 by none\nprogram p").Programs[0]; got.Reason != "" || !slices.Equal(got.Basis, []string{"none"}) {
		t.Errorf("a program that rests on an assumption: got %+v", got)
	}
}

func TestEmptiedPredicateDoesNotBecomeTheLibrarys(t *testing.T) {
	const steps = "pleat trace 1\nempty e: member/2\ndrop member.1 by e\nprogram p\nand p(X) :- member(X, [a])"
	program := replay(t, "p(X) :- member(X, [a]). member(X, Y) :- member(X, Y).", steps).Programs[0]
	want := []string{"p(X) :- member(X, [a]).", "member(_, _) :- fail."}
	if got := program.Clauses; !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, program.Reason)
	}
}
