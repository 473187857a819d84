package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

// Each program either means what it does in SWI-Prolog, or is refused.
func TestOneNameSpace(t *testing.T) {
	const (
		lists   = ":- module(m, [has/1]). :- use_module(library(lists)).\n"
		unknown = "a goal here is not known from the text, and "
		clause  = "a clause here is not known from the text"
		twice   = lists + ":- meta_predicate has(1). has(G) :- call(G, a), maplist(G, [a])."
		store   = ":- module(m, [get/1]). :- dynamic s/1. get(X) :- s(X)."
		adder   = ":- module(m, [add/1]).\nadd(F) :- assertz(F)."
		private = ":- module(m, [q/1]). :- dynamic q/1.\nq(1). p(1). last(_, mine).\n"
	)
	for _, c := range []struct{ m, main, goal, refusal string }{
		{"", "a:p(1).\nb:p(2).", "true", "main.pl:2:1: p/1 is defined here in module b, and at main.pl:1:1 in module a"},
		{"", "a:(p(1) :- true).\np(2).", "true", "main.pl:2:1: p/1 is defined here in module user"},
		{"", "a:p --> [].\nb:p --> [].", "true", "main.pl:2:1: p/2 is defined here"},
		{"", ":- dynamic a:p/1.\n:- dynamic b:(q/0, p/1).", "true", "main.pl:2:1: p/1 is defined here"},
		{"", "_:p(1).", "true", "the name of a module must be an atom"},
		{"", "a:p(1).\nt(L) :- findall(X, b:p(X), L).", "true", "main.pl:2:1: p/1 belongs to module a, and module b does not import it"},
		{"", "a:p(1).\nt :- maplist(b:p, [1]).", "true", "main.pl:2:1: p/1 belongs to module a"},
		{"", "s :- assertz(a:p(1)).\nt :- assertz(b:p(2)).", "true", "main.pl:2:1: in module b, p/1 means a predicate of its own"},
		{"", "member(a, b).\nt(X) :- lists:member(X, [1]).", "true", "main.pl:2:1: in module lists, member/2 means the library's"},
		{"", "a:p(1).\nt(M) :- M:p(_).", "t(b)", "main.pl:2:1: no permission to access procedure b:p/1"},
		{"", "a:p(1).", "M = b, call(M:p, _)", "b:p/1"},
		{"", "a:p(1).", "G = (M = b, M:(true, p(_))), G", "b:p/1"},
		{"", "a:p(1).", "M = b, setof(X, M:p(X), _)", "b:p/1"},
		{"", "a:p(1).", "_:p(_)", "not sufficiently instantiated"},
		{"", "", "forall(member(M, [a, b]), assertz(M:p(M)))", "b:p/1"},
		{"", "", "assertz(a:p(1)), assertz(p(2))", "user:p/1"},
		{"", "", "assertz(a:p(1)), retractall(b:p(_))", "b:p/1"},
		{"", "", "assertz(p(1)), retract(b:p(_))", "b:p/1"},
		{"", "", "assertz(p(1)), abolish(b:p/1)", "b:p/1"},
		{"", "", "assertz(p(1)), dynamic(b:p/1), b:p(_)", "b:p/1"},
		{"", "a:p(1). user:q(1). q(2). t :- a:p(1), b:q(2), lists:member(_, [1]).", "t, G = (M = a, M:p(1)), G, call(a:p, 1)", ""},
		{"", "", "assertz(a:p(1)), a:p(1), retract(a:(p(1) :- true)), assertz(user:q(1)), assertz(q(2))", ""},
		{"", "a:p(1).", `\+ current_predicate(b:p/1), current_predicate(a:p/1), \+ predicate_property(b:p(_), _)`, ""},

		{lists + "has(L) :- member(x, L).", ":- use_module(m). member(a, b).", "true", "m.pl:2:1: in module m, member/2 means the library's"},
		{lists + "has(L) :- each(member(x), L).\neach(G, X) :- call(G, X).", "member(a, b). :- use_module(m).", "true", "m.pl:3:1: " + unknown + "in module m, member/2"},
		{lists + "has(L) :- test(G), each(G, L).\ntest(member(x)). each(G, X) :- call(G, X).", "member(a, b). :- use_module(m).", "true", "m.pl:3:18: " + unknown + "in module m, member/2"},
		{lists + "has(L) :- atom_concat(mem, ber, G), call(G, x, L).", "member(a, b). :- use_module(m).", "true", "m.pl:2:1: a goal here is not known"},
		{lists + "has(G) :- call(G, a, b).", "member(a, b). :- use_module(m).", "has(member)", "m.pl:2:1: " + unknown},
		{":- export has/1. :- import member/2 from basics.\nhas(L) :- member(x, L).", ":- [m]. member(a, b).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + "has(L) :- mine(L), append(_, _, L).", ":- use_module(m). member(a, b). mine([]).", "has([])", ""},
		{":- module(m, [has/1]). :- use_module(library(lists), except([member/2])). has(L) :- member(a, L).", ":- use_module(m). member(a, b).", "has(b)", ""},

		{private, ":- use_module(m).\np(2).", "true", "main.pl:2:1: p/1 is defined here in module user, and at m.pl:2:7 in module m"},
		{private, ":- multifile p/1. p(2). :- use_module(m).", "true", "m.pl:2:7: p/1 is defined here in module m"},
		{private, ":- use_module(m).\nt :- p(_).", "true", "main.pl:2:1: p/1 belongs to module m"},
		{private, ":- use_module(m, []).\nt :- q(_).", "true", "main.pl:2:1: q/1 belongs to module m"},
		{private, ":- use_module(m).\nt :- assertz(p(2)).", "true", "main.pl:2:1: in module user, p/1 means a predicate of its own"},
		{private, ":- use_module(m).\nt(X) :- last([1], X).", "true", "main.pl:2:1: in module user, last/2 means the library's"},
		{private, ":- use_module(m).", "last([1], _)", "goal:1:1: in module user, last/2 means the library's"},
		{private, ":- use_module(m, [q/1 as last]).", "true", "main.pl:1:1: importing under another name"},
		{private, ":- module(m, []). :- use_module(m).", "true", "m.pl:1:1: another file is also module m"},
		{private, ":- use_module(m). t :- assertz(q(2)), m:p(1), m:last(_, mine).", "t, q(2), p(1)", ""},
		{":- module(m, []). :- multifile user:hook/1. user:hook(1).", ":- multifile hook/1. hook(2). :- use_module(m).", "hook(1), hook(2)", ""},

		// Goals that are computed.
		{lists + "has(G) :- G.", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: " + unknown},
		{lists + "has(Gs) :- maplist(call, Gs).", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: " + unknown},
		{lists + "has(G) :- apply(G, [a, []]).", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: " + unknown},
		{lists + "has(L) :- call([]>>member, a, L).", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + "has(L) :- phrase(([a], member), L).", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + "has(L) :- map_list_to_pairs(last, L, _).", ":- use_module(m). last(a, a).", "true", "m.pl:2:1: in module m, last/2"},
		{lists + "has(_) :- assertz((h(L) :- member(a, L))).", ":- use_module(m). member(a, _).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + ":- table h(lattice(union/3)).", ":- use_module(m). union(_, _, _).", "true", "m.pl:2:1: in module m, union/3"},
		{lists + "has(_).", ":- use_module(m). member(a, _).", "G = m:findall(X, member(X, [b]), _), G", "m:member/2"},
		{lists + "has(_).", ":- use_module(m). member(a, _).", "G = m:(H = member(_, [b]), H), catch(G, _, true)", unknown},
		{private, ":- use_module(m). test(last([1])).\nt(X) :- test(G), call(G, X).", "true", "main.pl:2:1: " + unknown + "in module user, last/2"},
		{private, ":- use_module(m).\n:- theorem(t, (last(L, X) => member(X, L))).", "true", "main.pl:2:1: in module user, last/2"},
		{private, ":- use_module(m).\n:- property(p, ag(last([]))).", "true", "main.pl:2:1: in module user, last/2"},
		{private, ":- use_module(m).\n:- property(p, ag(maplist(last, [[a]]))).", "true", "main.pl:2:1: in module user, last/2"},
		{":- module(m, []). succ(_, mine).", ":- use_module(m).\nt(G) :- G.", "true", "main.pl:2:1: " + unknown + "in module user, succ/2"},
		{twice, ":- use_module(m). member(a, a).", "has(member(a))", ""},
		{twice + " last(_, _).", ":- use_module(m).\nt :- has(last([a])).", "true", "main.pl:2:1: in module user, last/2"},
		{lists + ":- meta_predicate has(0).\nhas(G) :- call(G, a).", ":- use_module(m). member(a, a).", "true", "m.pl:3:1: " + unknown},

		// Clauses that are computed.
		{lists + "has(L) :- member(x, L).", ":- use_module(m). :- initialization(maplist(assertz, [member(a, _)])).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + "has(L) :- member(x, L).", ":- maplist(assertz, [member(a, _)]). :- use_module(m).", "true", "m.pl:2:1: in module m, member/2"},
		{lists + "has(L) :- member(x, L).", ":- use_module(m).", "catch(assertz(member(a, _)), _, true)", "m.pl:2:1: in module m, member/2"},
		{lists + "has(G) :- G.", ":- use_module(m).", "assertz(member(a, _))", "m.pl:2:1: " + unknown},
		{lists + "has(L) :- member(x, L).", ":- use_module(m). :- maplist(assertz, [e(1)]).", "e(1), has([x])", ""},
		{store, ":- use_module(m).\nadd(F) :- assertz(F).", "true", "main.pl:2:1: " + clause},
		{store, ":- use_module(m). act(a, b). act(b, assertz(s(1))).\ndo(A) :- act(A, G), G.", "true", "main.pl:2:1: " + clause},
		{store, ":- use_module(m). act(assertz(user:e(1))). do :- act(G), G.", "do, e(1)", ""},
		{lists + "has(_).", ":- use_module(m). member(a, _).", "M = m, assertz(M:(h :- member(b, [b])))", "m:member/2"},
		{store, ":- use_module(m). add(F) :- assertz(user:F).", "add(s(1))", "user:s/1"},
		{store, ":- use_module(m). add(F) :- assertz(user:F). do(G) :- G.", `add(e(1)), do(e(1)), \+ get(_)`, ""},
		{store, ":- use_module(m).\nt(H) :- clause(H, true).", "true", "main.pl:2:1: " + clause},
		{adder, ":- use_module(m). :- dynamic e/1.", "true", "m.pl:2:1: " + clause},
		{adder, ":- use_module(m).\nt :- last([], _).", "add(last(_, _))", "main.pl:2:1: in module user, last/2"},
		{adder, ":- use_module(m).\nmine(F) :- assertz(F).", "add(e(1))", "main.pl:2:1: " + clause},
		{adder + " :- dynamic s/1.", ":- use_module(m).", "add(s(1)), add(e(1)), m:s(1), m:e(1)", ""},
		{adder + " :- meta_predicate add(:).", ":- use_module(m). :- dynamic e/1. t :- add(e(1)), e(1).", "t", ""},
		{adder + " :- meta_predicate add(:). :- dynamic s/1.", ":- use_module(m).\nt :- add(s(1)).", "true", "main.pl:2:1: " + clause},
		{"", "", "forall(member(M, [a, b]), M:assertz(p(M)))", "p/1"},
		{":- module(m, [t/0]).\nt :- retract(e(_)).", ":- use_module(m). :- dynamic e/1.", "true", "m.pl:2:1: in module m, e/1 means a predicate of its own"},

		// Data is not a call, and a name alone is no clash.
		{":- module(m, [t/1]). t(X) :- clause(e(X), true).", ":- use_module(m). :- dynamic e/1. e(a).", "t(a)", ""},
		{":- module(m, []). white(w). white(_, _). edges(_). for(_, _, _).", ":- use_module(m). s(white). do(G) :- G.", "do(s(white))", ""},
		{":- module(m, []). white(_, _).", ":- use_module(m). :- use_module(library(dcg/basics)).\ndo(G) :- G.", "true", "main.pl:2:1: " + unknown},
		{private + "delete(_, _, _).", ":- use_module(m). t(delete(X)) :- X = last. :- property(p, ag(box(delete(_), true))).", "t(delete(last))", ""},
		{lists + "has(select(_)).", ":- use_module(m). select(_, _). select(_, _, _).", "has(select(a))", ""},
		{lists + "has(G) :- G.", ":- use_module(m). select(a, b).", "has(select(a, b))", ""},

		{":- module(m, [op(700, xfx, likes)]). :- op(200, xfy, -), op(200, xfy, user:to), set_prolog_flag(double_quotes, atom).",
			`:- use_module(m). t(a-b-c, "s", a likes b to c).`, "t(-(-(a, b), c), S, _), string(S)", ""},
		{`:- module(m, [s/1]). s("s").`, ":- set_prolog_flag(double_quotes, codes). :- use_module(m).", "s(S), string(S)", ""},
		{":- set_prolog_flag(double_quotes, atom).", `:- ensure_loaded(m). s("s").`, "s(s)", ""},
	} {
		t.Run("", func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.WriteFile("m.pl", []byte(c.m), 0o644); err != nil {
				t.Fatal(err)
			}
			for _, why := range []bool{false, true} {
				e := engine.New(engine.Options{Why: why})
				err := e.Consult(t.Context(), syntax.Source{Name: "main.pl", Data: []byte(c.main)})
				if err == nil {
					err = firstAnswer(t, e, c.goal)
				}
				e.Close()
				if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("%s\n%s\n?- %s (why: %t)\n got %v\nwant %s", c.m, c.main, c.goal, why, err, c.refusal)
				}
			}
		})
	}
}
