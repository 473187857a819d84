package optimize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove"
)

func TestGoalsStayOrAreDecided(t *testing.T) {
	for text, want := range map[string]string{
		`p(S) :- sign(3, S). sign(X, minus) :- X < 0. sign(X, plus) :- X >= 0.`:             `p(plus).`,
		`p(X) :- T =.. [f, 1, X], functor(T, _, N), arg(N, T, Y), M is N * 2, Y = M.`:       `p(4).`,
		`p(X) :- G = q(a), call(G, X). q(a, 1). q(b, 2).`:                                   `p(1).`,
		`p(X) :- \+ member(c, [a, b]), memberchk(b-X, [a-1, b-2]), f(X) \== g(X), atom(a).`: `p(2).`,
		`p(X) :- f(X) \= f(_).`:                                                                     `p(_) :- fail.`,
		`p(X) :- e(X, Y), Y \== a, e(X, a). e(X, X).`:                                               `p(X) :- X\==a, e(X, a).`,
		`p(X) :- e(X, Y), write(Y), e(a, b). e(X, X).`:                                              "p(X) :- write(X), e_1.\n\ne_1 :- fail.",
		`p(X) :- e(X, Y), first(Y). e(X, X). first(X) :- q(X), !. q(b). q(a).`:                      "p(X) :- first(X).\n\nfirst(X) :- q(X), !.\n\nq(b).\nq(a).",
		`p(Y) :- sign(3, Y). sign(X, S) :- X < 0, !, S = minus. sign(0, zero) :- !. sign(_, plus).`: `p(plus).`,
		`p(Y) :- e(0, X), sign(X, Y). e(X, X). sign(0, zero) :- !. sign(_, plus).`:                  `p(X) :- sign(0, X).`,
		`p(a) :- q(b, _). q(a, X) :- q(X). q(b, _).`:                                                `p(a).`,
		`:- initialization(main). main :- nl. '$note'(1). p(X) :- q(X). q(a).`:                      `p(a).`,
		`:- dynamic(d/1). :- assertz(d(1)). p(X) :- e(X, Y), d(Y). e(X, X).`:                        "p(X) :- d(X).\n\n:- dynamic d/1.\n:- assertz(d(1)).",
		`p(X) :- e(X, Y), t(Y), X > 1. e(X, X). :- table t/1. t(X) :- t(X). t(2).`:                  "p(X) :- t(X), X>1.\n\n:- table t/1.",
		`p(L) :- odds(L, M), all(M). all([]). all([X|M]) :- X > 0, all(M).` + odds + ` unused(1).`:  `p([]).`,
	} {
		if got := optimized(t, text, "p", 1).Text; !strings.HasPrefix(got, want+"\n") {
			t.Errorf("%s: got\n%swant\n%s", text, got, want)
		}
	}
}

const odds = ` odds([], []). odds([X|L], M) :- ( X mod 2 =:= 1 -> M = [X|N] ; M = N ), odds(L, N).`

func TestAFilterKeepsItsBranches(t *testing.T) {
	const want = "p([], 0).\np([X|Xs], Y) :- ( X mod 2=:=1 -> p(Xs, Z), Y is Z+X ; p(Xs, Y) ).\n"
	if got := optimized(t, "p(L, S) :- odds(L, M), sum(M, S). sum([], 0). sum([X|M], S) :- sum(M, R), S is R + X."+odds, "p", 2).Text; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWhyNothingChanges(t *testing.T) {
	const lists = " copy([], []). copy([X|L], [X|M]) :- copy(L, M). nat(0). nat(s(N)) :- nat(N). q(a). q(b)."
	for text, want := range map[string]string{
		"p(X) :- q(X), !.":                        "test.pl:1:1: p/1 has a cut",
		"p(X) :- t(X). :- table t/1. t(a).":       "the call of t/1 stays, since it is tabled",
		"p(X) :- d(X). :- dynamic d/1.":           "d/1 is dynamic",
		"p(G) :- call(G).":                        "its goal is not known",
		"p(X) :- nat(X).":                         "no two recursions walk one structure",
		"p(X) :- var(X).":                         "the outcome of none of its goals is known",
		"p(L) :- member(a, L).":                   "a copy of member/2 for its known arguments would save no step",
		"p(L) :- copy(L, M), nl, copy(M, _), nl.": "",
		"p(X) :- '$q'(X). '$q'(a).":               "the call of '$q'/1 stays",
		"p(L-K) :- include(q, L, M), copy(M, K).": "copy/2 walks what include/3 gives",
		`p(L-K) :- r(L, M), copy(M, K). r([], []). r([X|L], [X|M]) :- X \== a, r(L, M). r([a|L], M) :- r(L, M).`:     "cannot run in step",
		`p(L) :- r(L, M), r(M, M). r([X|L], [X|M]) :- var(X), r(L, M). r([_|L], [a|M]) :- var(L), r(L, M). r(L, L).`: "var/1 depends on what is bound",
	} {
		if got := optimized(t, text+lists, "p", 1).Unchanged; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestChangesThatTheTextDoesNotShow(t *testing.T) {
	const add = "add(F) :- assertz(F). "
	for text, unsettled := range map[string]bool{
		add + ":- add(q(c)). p(X) :- q(X). q(a).":                                                                    true,
		add + "p(X) :- add(last(a, b)), last(a, X).":                                                                 true,
		add + ":- initialization(add(last(a, b))). p(X) :- last(a, X).":                                              true,
		":- maplist(assertz, [q(c)]). p(X) :- q(X). q(a).":                                                           true,
		"how(assertz). :- how(N), G =.. [N, q(c)], G. p(X) :- q(X). q(a).":                                           true,
		"open_up(P) :- dynamic(P). :- open_up(q/1). q(a). q(b). p(X) :- F = q(a), retract(F), q(X).":                 true,
		":- assertz(subset(a, b)). p(X) :- subset(a, X).":                                                            true,
		"p(X) :- subset(a, X). :- F = subset(a, b), assertz(F).":                                                     true,
		":- auto_table. p(X) :- q(X). q(X) :- q(X). q(a).":                                                           true,
		":- F = q/1, dynamic(F). p(X) :- q(X). q(a).":                                                                true,
		"p(X) :- T = f(a), catch(setarg(1, T, b), _, true), T = f(X).":                                               true,
		"p(X) :- q(X), X \\== b. q(a). assert(G, _) :- G. r :- assert(q(a), oops), retract(q(a), _).":                false,
		add + "p(X) :- put_attr(V, user, a), V = b, last(a, X). attr_unify_hook(A, B) :- add(last(A, B)).":           true,
		add + "p(X) :- last([a, b], X).":                                                                             false,
		add + ":- initialization(add(r(c))). p(X) :- q(X). q(a).":                                                    false,
		add + "q(a). p(X) :- q(X). :- add(r(c)).":                                                                    false,
		"p(X) :- run(assert(_), X), X \\== b. run(assert(_), dynamic).":                                              false,
		":- dynamic d/1. :- assertz(d((a :- r(a)))), assertz((d(X) :- r(X))). r(b). e(X, X). p(X) :- e(X, Y), d(Y).": false,
	} {
		result := optimized(t, text, "p", 1)
		if strings.Contains(result.Unchanged, "the text does not show") != unsettled || !unsettled && result.Unchanged != "" {
			t.Errorf("%s: unchanged is %q", text, result.Unchanged)
		}
		if want, got := answers(t, load(t, text), "p(X)"), answers(t, load(t, result.Text), "p(X)"); want == nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v from\n%s", text, got, want, result.Text)
		}
	}
}

func TestTheResultHasWhatItsGoalsNeed(t *testing.T) {
	const rest = " e(X, X). d(a, 3). d(a, 1). p(X) :- e(a, Y), "
	for _, text := range []string{
		":- table d(_, lattice(least/3)). least(A, B, C) :- C is min(A, B)." + rest + "d(Y, X).",
		":- table d(_, po(user:less/2)). less(A, B) :- A < B." + rest + "d(Y, X).",
		"portray(a) :- write(first)." + rest + `format("~p", [Y]), X = Y.`,
		":- op(700, xfx, to), op(0, yfx, mod)." + rest + "write(mod(1, 2) to Y), X = Y.",
	} {
		var wanted, written strings.Builder
		result := optimized(t, text, "p", 1)
		want, got := answers(t, loadWriting(t, text, &wanted), "p(X)"), answers(t, loadWriting(t, result.Text, &written), "p(X)")
		if result.Unchanged != "" || want == nil || !slices.Equal(got, want) || written.String() != wanted.String() {
			t.Errorf("%s: got %v and %q, want %v and %q from\n%s", text, got, &written, want, &wanted, result.Text)
		}
	}
}

func TestATraceCannotSayWhatAGoalMeans(t *testing.T) {
	const text, header = `p(X) :- X \== a. q(X) :- \+ X = f(_).`, "pleat trace 3 verbatim p/1\n"
	for steps, want := range map[string]string{
		"decide X \\== a\nprogram p":                                "is not known from its text",
		"unfold p.1 at 1\nunfold p.2 at 1\nprogram p":               "is given, and has no clauses",
		"empty none: p\ndrop p.1 by none\nprogram p":                "empty",
		"unfold p.1 at 1\nprogram p\nand p(X) :- '$opaque'(X\\==a)": "$opaque/1",
		"define [0] r(X, Y) :- '$goal'(\\+ X = f(Y))\nfold q.1 using r.1\nprogram q\nand q(X) :- r(X, '_'(1))\n" +
			"and r(X, Y) :- '$goal'(\\+ X = f(Y))\nand '$goal'(G) :- '$opaque'(G)": "belongs to a negation",
	} {
		report, err := prove.ReplayAll(t.Context(), read(text), syntax.Source{Name: "test.trace", Data: []byte(header + steps)}, nil, prove.Options{})
		if err == nil {
			err = fmt.Errorf("%s %v", report.Programs[0].Reason, report.Rejections)
		}
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", steps, err, want)
		}
	}
	_, _, err := prove.OptimizeInto(t.Context(), read(text), term.Functor{Name: "q", Arity: 1}, syntax.Source{Name: "p.trace", Data: []byte(header)}, prove.Options{})
	if err == nil || !strings.Contains(err.Error(), "a trace of their own") {
		t.Errorf("the trace of another predicate: got %v", err)
	}
}

// goal writes one of any nature, to be nested no deeper than depth. It calls only the predicates in g.callees.
func (g generator) goal(depth int) string {
	arg := func() string { return g.one("X", "X", "X", "Y", "Y", "Y", "Z", "Ys", "_", "a", "0", "s(X)", "[X|_]") }
	a, b := arg(), arg()
	switch n := g.IntN(16); {
	case n < 3:
		return a + g.one(` \== `, ` \== `, ` == `, ` \= `, ` = `, ` = `) + b
	case n < 5:
		return g.one("var", "var", "nonvar", "nonvar", "atom", "compound", "ground") + "(" + a + ")"
	case n < 7:
		p := g.one(g.callees...)
		return g.one(p+"(", "call("+p+", ", "first("+p+", ") + a + ", " + b + ")"
	case n < 8:
		return "nonvar(" + a + "), " + g.one("functor("+a+", "+b+", _)", a+" =.. [_|_]", "memberchk("+b+", ["+a+", a])")
	case n < 9:
		return "( integer(" + a + ") -> " + b + " is " + a + " + 1 ; true )"
	case n < 12 && g.writes:
		return g.one("show("+a+")", "show("+a+")", "write(here)", "( show("+a+"), fail ; true )")
	case depth == 0:
		return g.one("true", "true", a+" = "+b, a+" = "+b, "!", "dif(a, "+a+")")
	}
	form := g.one(`\+ (%s)`, `once((%s))`, `( %s -> %s ; %s )`, `( %s -> %s ; %s )`, `( %s -> %s )`, `( %s ; %s )`, `( %s ; %s )`, `( %s *-> %s ; %s )`)
	var parts []any
	for range strings.Count(form, "%s") {
		parts = append(parts, g.goal(depth-1))
	}
	return fmt.Sprintf(form, parts...)
}

// sprinkle may put such a goal into a body.
func (g generator) sprinkle(body []string) []string {
	if g.callees == nil || g.IntN(2) == 0 {
		return body
	}
	return slices.Insert(body, g.IntN(len(body)+1), g.goal(1))
}

// layers writes predicates with no recursion, which mostly succeed and can often be unfolded in one way.
func (g generator) layers() string {
	var text strings.Builder
	text.WriteString("e(X, X).\nf(a, _).\nh(s(X), X).\nh(a, 0).\n")
	for p := range 3 {
		for range 1 + g.IntN(2) {
			var body []string
			for range 1 + g.IntN(2) {
				callee := g.one("e", "f", "h", "=", fmt.Sprint("p", p+1), fmt.Sprint("p", p+1))
				body = append(body, g.one(g.goal(1), g.one("var(X)", "var(Y)", `X \== Y`, `X \== a`)), callee+g.one("(X, Y)", "(Y, X)", "(X, Z)", "(Z, Y)", "(Y, _)"))
			}
			fmt.Fprintf(&text, "p%d(%s) :- %s.\n", p, g.one("X, Y", "X, Y", "X, Y", "s(X), Y", "X, X"), strings.Join(body[g.IntN(2):], ", "))
		}
	}
	return text.String() + "p3(_, 0).\n"
}

// cutting writes predicates with cuts, and a p0 whose calls may show which of those they reach.
func (g generator) cutting() string {
	var text strings.Builder
	text.WriteString("e(X, X).\nf(a, _).\nh(s(X), X).\nh(a, 0).\n")
	known := func() string { return g.one("a", "0", "s(a)", "s(0)", "s(s(X))", "s(X)", "X", "Y") }
	for p := 1; p <= 2; p++ {
		for range 2 + g.IntN(3) {
			first, body := g.one("a", "0", "s(X)", "s(X)", "X", "X"), []string{"true"}
			for range g.IntN(3) {
				body = append(body, g.one(g.goal(0), "h(X, Y)", "h(Z, _)", "Y = X", "Y = Z", fmt.Sprintf("p%d(X, Y)", p+1)))
			}
			if first == "s(X)" && g.IntN(2) == 0 {
				body = append(body, fmt.Sprintf("p%d(X, %s)", p, g.one("Y", "Z")))
			}
			if g.IntN(4) > 0 {
				body = slices.Insert(body, g.IntN(len(body)+1), "!")
			}
			fmt.Fprintf(&text, "p%d(%s, %s) :- %s.\n", p, first, g.one("Y", "Y", "Y", "a", "s(Y)", "X"), strings.Join(body, ", "))
		}
	}
	body := g.sprinkle([]string{g.one("true", "true", "h(X, Z)"), "p1(" + known() + ", " + g.one("Y", "Z", known()) + ")", g.one("true", "p2(Z, Y)", "e(X, a)")})
	return text.String() + "p3(_, 0).\np3(a, a).\np0(X, Y) :- " + strings.Join(body, ", ") + ".\n"
}

const impureHelpers = `
	first(G, X, Y) :- call(G, X, Y), !.
	show(X) :- var(X), write(v).
	show(X) :- nonvar(X), functor(X, F, _), write(F).
`

// Queries may share variables and leave any part open. With effects, the output must be the same too.
func TestRandomGoalsKeepTheirMeaning(t *testing.T) {
	smallTerm := func(g generator) string { return g.term(2, new([]string)) }
	list := func(g generator) string {
		return g.one("[]", "[0]", "[X]", "[a, 0]", "[X, X]", "[0, Y, a]", "[X, 0, _]")
	}
	for name, c := range map[string]struct {
		program, argument func(generator) string
		callees           []string
	}{
		"pipelines": {generator.pipeline, list, []string{"bit", "bit", "w1", "w2"}},
		"layers":    {generator.layers, func(g generator) string { return g.one("X", "X", "Y", "a", "s(X)") }, []string{"e", "f", "h"}},
		"cuts":      {generator.cutting, func(g generator) string { return g.one("X", "X", "Y", "a", "0", "s(X)") }, []string{"e", "f", "h"}},
		"any":       {generator.program, smallTerm, []string{"p1", "p2", "p3"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var compared uint64
			for seed := range *programs {
				g := generator{Rand: rand.New(rand.NewPCG(seed, 3)), shrinking: true, callees: c.callees, writes: seed%3 == 0}
				text := strings.ReplaceAll(c.program(g), ":- table", "%") + impureHelpers // a cut over a table is an error
				result := optimized(t, text, "p0", 2)
				if result.Unchanged != "" || !strings.Contains(result.trace, "verbatim") { // a pure one may lose instances of answers
					continue
				}
				var wanted, written strings.Builder
				before, after := loadWriting(t, text, &wanted), loadWriting(t, result.Text, &written)
				for range 6 {
					goal := fmt.Sprintf("G = p0(%s, %s), G", c.argument(g), g.one("_", "_", "X", c.argument(g)))
					if out, err := runsOut(t, before, goal, sourceFuel); out || err != nil {
						continue
					}
					wanted.Reset()
					written.Reset()
					goal += ", acyclic_term(G), copy_term(G, A, _), numbervars(A, 0, _), print(A), nl"
					if out, err := runsOut(t, before, goal, resultFuel); out || err != nil {
						continue
					}
					out, err := runsOut(t, after, goal, resultFuel)
					want, got := wanted.String(), written.String()
					if !slices.ContainsFunc(slices.Collect(strings.Lines(want)), func(line string) bool { return !strings.HasPrefix(line, "p0(") }) { // only answers
						want, got = lineSet(want), lineSet(got)
					}
					if out || err != nil || got != want {
						t.Fatalf("seed %d: %s gives\n%s\nin\n%s\nbut (endless: %t, error: %v)\n%s\nin\n%s", seed, goal, want, text, out, err, got, result.Text)
					}
					if want != "" {
						compared++
					}
				}
				before.Close()
				after.Close()
			}
			t.Logf("%d queries had something to compare", compared)
			if compared < *programs/10 {
				t.Error("the programs are too dull to test anything")
			}
		})
	}
}

func lineSet(text string) string {
	return strings.Join(slices.Compact(slices.Sorted(strings.Lines(text))), "")
}
