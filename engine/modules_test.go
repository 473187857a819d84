package engine_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

// The program is main.pl, which may load m.pl and n.pl. The goal succeeds, unless a fault is expected.
type loadCase struct{ m, n, main, goal, fault string }

func (c loadCase) run(t *testing.T) {
	files := fstest.MapFS{"m.pl": {Data: []byte(c.m)}, "n.pl": {Data: []byte(c.n)}}
	for _, why := range []bool{false, true} {
		e := engine.New(engine.Options{Why: why})
		err := e.Consult(t.Context(), syntax.Source{Name: "main.pl", Data: []byte(c.main), FS: files})
		if err == nil {
			err = firstAnswer(t, e, c.goal)
		}
		e.Close()
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s\n%s\n%s\n?- %s (why: %t)\n got %v\nwant %s", c.m, c.n, c.main, c.goal, why, err, c.fault)
		}
	}
}

func TestModules(t *testing.T) {
	const (
		use     = ":- use_module(m). "
		has     = ":- module(m, [has/1]). :- use_module(library(lists)).\n"
		mine    = use + "member(mine, _). "
		private = ":- module(m, [q/1]). :- dynamic q/1, s/1.\nq(1). p(1). last(_, mine).\n"
		other   = ":- module(n, [q/1]). q(n)."
	)
	for _, c := range []loadCase{
		{m: ":- module(m, [q/1]). :- table r/1. q(X) :- r(X).", main: use + "r(2).", goal: "q(2)"},
		{m: ":- module(m, [q/1]). :- table r/1. q(X) :- r(X).", main: use, goal: "\\+ q(_)"},
		{m: ":- module(m, [q/1]). q(A) :- G = format(atom(A), '~@~w'), call(G, [p, a:b]). p :- write(m).", main: use + "p.", goal: "q('ma:b'), m:call(format, atom('a:b'), '~w', a:b)"},

		// Modules that a head or a goal names.
		{main: "a:p(1). b:p(2). a:(r(X) :- p(X)). p(3). b:r(X) :- p(X).", goal: "findall(X, (a:p(X) ; b:p(X) ; c:p(X) ; a:r(X) ; b:r(X)), [1, 2, 3, 1, 3])"},
		{main: "a:p --> [a]. b:p --> [b]. s --> a:(p, b:p), a:p.", goal: "phrase(s, [a, b, a]), phrase(b:(p, p), [b, b])"},
		{main: "a:p(1). t(M) :- M:p(_).", goal: "t(a), t(b)", fault: "unknown predicate b:p/1: module a has one"},
		{main: "a:p(1).", goal: "G = (M = a, M:(true, p(1))), G, call(a:p, 1), call(:, a, p(1)), setof(X, M:(Y^(p(X), Y = 1)), [1])"},
		{main: "a:p(1). a:p(2). t(X) :- a:(p(X), !). t(3).", goal: "findall(X, t(X), [1])"},
		{main: "t(X) :- a:(true -> X = 1) ; X = 2. a:(u(X) :- b:(true -> X = 1) ; X = 2).", goal: "findall(X, (t(X) ; a:u(X)), [1, 2, 1, 2])"},
		{main: "_:p(1).", fault: "main.pl:1:1: the name of a module must be an atom"},
		{main: "a:atom(1).", fault: "no permission to modify static procedure atom/1"},
		{goal: "_:p(_)", fault: "not sufficiently instantiated"},
		{main: "member(a, b). system:low(1).", goal: "lists:member(1, [1]), a:member(a, b), a:low(1)"},

		// The database.
		{goal: "forall(member(M, [a, b, user]), M:assertz(p(M))), retractall(b:p(_)), findall(X, (a:p(X) ; b:p(X) ; c:p(X)), [a, user])"},
		{goal: `assertz(p(1)), \+ retract(b:p(_)), clause(b:p(1), true), dynamic(b:p/1), \+ b:p(_), abolish(b:p/1), b:p(1)`},
		{goal: "a:assertz((user:h :- g)), clause(h, a:g), assertz((a:k :- g)), clause(a:k, user:g), assertz(a:(j :- g)), retract((a:j :- g))"},
		{m: has + "has(X) :- assertz(made(X)), made(X).", main: use + "made(0).", goal: `has(1), \+ made(1), m:made(1)`},
		{m: has + "has(X) :- succ(a, X).", main: use, goal: "catch(has(_), _, true), assertz(m:succ(a, b)), has(b)"},
		{m: private, main: use + "t :- assertz(q(2)), assertz(s(2)), retract(q(1)).", goal: `t, findall(X, m:q(X), [2]), \+ m:s(_)`},
		{m: private, main: use + ":- dynamic q/1.", goal: `\+ q(_), m:q(1)`},
		{m: ":- module(m, []). :- multifile user:hook/1. user:hook(X) :- p(X). p(1).", main: ":- multifile hook/1. hook(2). " + use, goal: "findall(X, hook(X), [2, 1])"},

		// Imports.
		{m: private, main: use + "p(2). t(L) :- last([1], L).", goal: "findall(X, p(X), [2]), t(1), last([1], 1), m:last(_, mine)"},
		{m: private, main: use + "\nt :- p(_).", goal: "t", fault: "main.pl:2:6: unknown predicate p/1: module m has one"},
		{m: private, main: ":- use_module(m, except([q/1])). t :- q(_).", goal: "t", fault: "unknown predicate q/1"},
		{m: private, n: other, main: ":- use_module(m, [q/1 as last]), use_module(n). t :- last(1), q(n).", goal: "t"},
		{m: private, n: other, main: use + "\n:- use_module(n).", fault: "main.pl:2:1: use_module: q/1 is imported from both m and n"},
		{m: private, main: ":- use_module(m, [q/1]).\nq(2).", fault: "main.pl:2:1: module user both defines q/1 and imports it from m"},
		{m: ":- module(m, []). :- reexport(n, except([q/1 as r])).", n: other, main: use + "t :- r(n).", goal: "t"},
		{m: ":- module(m, []). :- reexport(n).", n: other, main: use + ":- use_module(n). t :- q(n).", goal: "t"},
		{m: ":- module(m, [a/1]). :- use_module(n). a(s(X)) :- b(X).", n: ":- module(n, [b/1]). :- use_module(m). b(0). b(s(X)) :- a(X).", main: use, goal: "a(s(s(s(0))))"},
		{main: ":- use_module(library(lists), [append/3 as app, member/2 as succ]). t :- app([], [], []), succ(1, [1]).", goal: "t"},
		{m: private, main: ":- module(m, []). " + use, fault: "m.pl:1:1: another file is also module m"},
		{m: ":- table p/1.\n:- export p/1.\np(1).", main: use, fault: "m.pl:3:1: p/1 is also defined at m.pl:1:1, before this file became module m"},
		{m: ":- module(m, [op(700, xfx, likes)]). :- op(200, xfy, -), op(200, xfy, user:to), set_prolog_flag(double_quotes, atom).",
			main: use + `t(a-b-c, "s", a likes b to c).`, goal: "t(-(-(a, b), c), S, _), string(S)"},
		{m: `:- module(m, [s/1]). s("s").`, main: ":- set_prolog_flag(double_quotes, codes). " + use, goal: "s(S), string(S)"},
		{m: ":- set_prolog_flag(double_quotes, atom).", main: `:- ensure_loaded(m). s("s").`, goal: "s(s)"},

		// The library's predicate, or user's.
		{m: has + "has(X) :- member(X, [1]).", main: mine, goal: "has(1), member(mine, [])"},
		{m: ":- module(m, [has/1]). has(X) :- member(X, [1]).", main: mine, goal: "has(mine)"},
		{m: ":- export has/1. :- import member/2 from basics. has(X) :- member(X, [1]).", main: mine, goal: "has(1)"},
		{m: ":- module(m, []). :- reexport(library(lists)).", main: mine + "k:(t(X) :- member(X, [1])).", goal: "k:t(mine), m:member(1, [1])"},
		{m: has + "has(G) :- call(G, 1, [1]).", main: mine, goal: "has(member)"},
		{m: has + "has(L) :- maplist([X]>>member(X, [1]), L), phrase(([], one), L), foldl(two, L, 0, 2). one --> [1]. two(_, _, 2).", main: mine, goal: "has([1])"},
		{m: has + "has(X) :- assertz((h(Y) :- member(Y, [1]))), freeze(V, h(X)), V = 1.", main: mine, goal: "has(X), X == 1"},
		{m: has + "has(A) :- format(atom(A), '~@~w', [say, b]). say :- write(a).", main: use, goal: "findall(A, has(A), [ab])"},

		// Meta-predicates.
		{m: has + ":- meta_predicate has(1). has(G) :- each(G). each(G) :- call(G, u). p(m).", main: use + "p(u).", goal: "has(p)"},
		{m: has + "has(G) :- call(G, m). p(m).", main: use + "p(u).", goal: "has(p)"},
		{m: ":- module(m, [w/2]). :- meta_predicate w(0, -). w(G, G).", main: use, goal: "w(g, user:g), w(a:b:g, b:g), a:w(g, a:g), m:w(g, m:g)"},
		{main: ":- meta_predicate w(:, -). w(M:_, M).", goal: "w(g, user)"},
		{m: has + ":- meta_predicate has(:). has(F) :- assertz(F).", main: use + "t :- has(e(1)), e(1).", goal: `t, \+ current_predicate(m:e/2), user:e(1)`},
		{m: has + "has(M-N) :- context_module(M), strip_module(g, N, g).", main: use, goal: "has(m-m), context_module(user), current_module(m), module_property(m, exports([has/1]))"},
		{m: has + ":- module_transparent has/1, deep/1. has(X) :- p(X), !, deep(X). p(_). deep(M) :- context_module(M), call(p, M).", main: use + "p(user). a:p(a).",
			goal: "has(user), a:has(a)"},

		// Tables.
		{m: has + ":- table p/1. has(X) :- p(X). p(X) :- p(X). p(m).", main: use + ":- table p/1. p(u).", goal: "findall(X, (has(X) ; p(X)), [m, u]), current_table(m:p(_), _)"},
		{m: has + ":- table has(lattice(join/3)). has(1). has(2). join(_, _, m).", main: use + "join(_, _, u).", goal: "has(X), X == m"},
		{m: has + ":- table has/1, v/0. has(1) :- tnot(v). v :- tnot(has(1)).", main: use + "v.", goal: `call_delays(has(1), m:has(1)), call_residual_program(has(1), [(m:has(1) :- tnot(m:v)), _])`},
		{m: has + ":- table has/1. :- dynamic e/1. has(X) :- e(X).", main: use, goal: `\+ has(_), assertz(m:e(1)), abolish_module_tables(m), has(1)`},

		// A query may name a private predicate.
		{m: private, main: use, goal: "p(1), maplist(p, [1]), assertz(s(1)), m:s(1), retract(s(1))"},
		{m: private, n: ":- module(n, []). p(2).", main: use + ":- use_module(n).", goal: "p(_)", fault: "unknown predicate p/1: module m has one"},
		{m: private, main: use, goal: `current_predicate(m:p/1), \+ current_predicate(p/1), current_predicate(M:p/1), M == m, predicate_property(q(_), imported_from(m))`},
		{m: private, main: use, goal: `with_output_to(string("m:p(1).\n\np(1).\n\n"), (listing(p), listing(m:p/1)))`},
	} {
		c.run(t)
	}
}

func TestReloadingAModule(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	for _, c := range []struct{ name, text, goal string }{
		{"main.pl", "t(X) :- p(X).", "true"},
		{"m.pl", ":- module(m, [p/1]). p(X) :- q(X). q(1).", "t(1)"},
		{"m.pl", ":- module(m, [p/1]). p(X) :- q(X). q(2).", "findall(X, t(X), [2])"},
		{"m.pl", ":- module(m, []). p(3).", "catch((t(_), fail), error(existence_error(procedure, p/1), _), true)"},
		{"n.pl", ":- module(n, [p/1]). p(4).", "t(4), m:p(3)"},
	} {
		err := e.Consult(t.Context(), syntax.Source{Name: c.name, Data: []byte(c.text)})
		if err == nil {
			err = firstAnswer(t, e, c.goal)
		}
		if err != nil {
			t.Fatalf("%s ?- %s: %v", c.text, c.goal, err)
		}
	}
}
