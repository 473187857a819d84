package optimize_test

import (
	"slices"
	"strings"
	"testing"
)

// The interpreted program lists the leaves of a tree. Its goals are wrapped in obj/1.
const objectProgram = `
	rule(obj(cat([], L, L)), []).
	rule(obj(cat([X|A], B, [X|C])), [obj(cat(A, B, C))]).
	rule(obj(leaves(leaf(X), [X])), []).
	rule(obj(leaves(node(L, R), C)), [obj(leaves(L, A)), obj(leaves(R, B)), obj(cat(A, B, C))]).

	body(obj(cat([], L, L)), true).
	body(obj(cat([X|A], B, [X|C])), obj(cat(A, B, C))).
	body(obj(leaves(leaf(X), [X])), true).
	body(obj(leaves(node(L, R), C)), (obj(leaves(L, A)), obj(leaves(R, B)), obj(cat(A, B, C)))).
`

func TestInterpretersDisappear(t *testing.T) {
	for what, interpreter := range map[string]string{
		"a list of goals": `top(T, L, _) :- run([obj(leaves(T, L))]).
			run([]). run([G|Gs]) :- rule(G, B), run(B), run(Gs).`,
		"conjunctions": `top(T, L, _) :- run(obj(leaves(T, L))).
			run(true). run((A, B)) :- run(A), run(B). run(G) :- G \= true, G \= (_, _), body(G, B), run(B).`,
		"branches": `top(T, L, _) :- run(obj(leaves(T, L))).
			run(G) :- ( G == true -> true ; G = (A, B) -> run(A), run(B) ; body(G, B), run(B) ).`,
		"cuts": `top(T, L, _) :- run(obj(leaves(T, L))).
			run(true) :- !. run((A, B)) :- !, run(A), run(B). run(G) :- atom(G), !, fail. run(G) :- body(G, B), run(B).`,
		"a threaded numeral": `top(T, L, N) :- run([obj(leaves(T, L))], 0, N).
			run([], N, N). run([G|Gs], A, C) :- rule(G, Body), run(Body, s(A), B), run(Gs, B, C).`,
		"a threaded integer": `top(T, L, N) :- run([obj(leaves(T, L))], 0, N).
			run([], N, N). run([G|Gs], A, D) :- B is A + 1, rule(G, Body), run(Body, B, C), run(Gs, C, D).`,
		"a bound on depth": `top(T, L, N) :- run([obj(leaves(T, L))], N).
			run([], _). run([G|Gs], s(N)) :- rule(G, B), run(B, N), run(Gs, s(N)).`,
		"a known bound": `top(T, L, _) :- run([obj(leaves(T, L))], 40).
			run([], _). run([G|Gs], N) :- N > 0, M is N - 1, rule(G, B), run(B, M), run(Gs, N).`,
		"the size of a proof": `top(T, L, N) :- run([obj(leaves(T, L))], N).
			run([], 0). run([G|Gs], s(N)) :- rule(G, B), run(B, J), run(Gs, K), add(J, K, N).
			add(0, N, N). add(s(J), K, s(N)) :- add(J, K, N).`,
		"a ground representation": `top(T, L, _) :- run([obj(leaves(T, L))], [
				[f(obj, [f(cat, [k([]), v(1), v(1)])])],
				[f(obj, [f(cat, [c(v(1), v(2)), v(3), c(v(1), v(4))])]), f(obj, [f(cat, [v(2), v(3), v(4)])])],
				[f(obj, [f(leaves, [f(leaf, [v(1)]), c(v(1), k([]))])])],
				[f(obj, [f(leaves, [f(node, [v(1), v(2)]), v(3)])]), f(obj, [f(leaves, [v(1), v(4)])]),
					f(obj, [f(leaves, [v(2), v(5)])]), f(obj, [f(cat, [v(4), v(5), v(3)])])]]).
			run([], _). run([G|Gs], P) :- pick(P, [G|B]), run(B, P), run(Gs, P).
			pick([C|_], I) :- lifts(C, vars(_, _, _, _, _), I). pick([_|P], I) :- pick(P, I).
			lifts([], _, []). lifts([X|Xs], E, [Y|Ys]) :- lift(X, E, Y), lifts(Xs, E, Ys).
			lift(k(K), _, K). lift(v(N), E, X) :- arg(N, E, X). lift(c(A, B), E, [X|Y]) :- lift(A, E, X), lift(B, E, Y).
			lift(f(F, As), E, T) :- lifts(As, E, Xs), T =.. [F|Xs].`,
	} {
		text := interpreter + objectProgram
		result := optimized(t, text, "top", 3).Text
		if strings.Contains(result, "obj") {
			t.Errorf("%s: an interpreted goal is left in\n%s", what, result)
		}
		const goal = "top(node(node(leaf(a), leaf(b)), leaf(c)), L, N)"
		if want, got := answers(t, load(t, text), goal), answers(t, load(t, result), goal); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
}

// No clause has an equation or a failure as a goal of its own, and q/1 is no misspelling of p/1.
func TestAnInterpreterMayCallBuiltIns(t *testing.T) {
	const interpreter = `run(G) :- known(G), !, call(G). run(G) :- body(G, B), run(B).
		known(_ = _). known(fail). known(\+ _). body(q(X), X = a). body(q(_), fail). body(r(X), \+ run(q(X))). `
	for _, root := range []string{"p(X) :- run(q(X)).", "p(b) :- run(r(b)).", "p(X) :- member(X, [a, b]), once(run(q(X)))."} {
		text := interpreter + root
		if agree(t, text, optimized(t, text, "p", 1).Text, "p(X)") == 0 {
			t.Errorf("%s: the source does not answer", root)
		}
	}
}
