package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

func TestExpansion(t *testing.T) {
	const twice = "goal_expansion(twice(X, Y), Y is 2 * X).\n"
	for _, c := range []loadCase{
		{main: "both(a, b). term_expansion(both(X, Y), [e(X, Y), e(Y, X)]). term_expansion(no, []). both(1, 2). no.",
			goal: `findall(X-Y, e(X, Y), [1-2, 2-1]), both(a, b), \+ both(1, _), \+ current_predicate(no/0)`},
		{main: "term_expansion((:- var(N)), [(:- dynamic N/1), (:- op(700, xfx, N))]). :- var(v). t(a v b).", goal: `\+ v(_), t(v(a, b))`},
		{main: "term_expansion(word(W), (w --> [W])). term_expansion((old --> B), (new --> B)). word(a). old --> w, w.", goal: "phrase(new, [a, a])"},
		{m: "q(1).", n: "q(2).", main: ":- dynamic seen/1. term_expansion(q(X), []) :- assertz(seen(X)).\n" +
			"term_expansion(end_of_file, [all(L), end_of_file, all(never)]) :- findall(X, seen(X), L). :- include(m). :- include(n).", goal: "findall(L, all(L), [[1, 2]])"},
		{main: ":- assertz(term_expansion(a, b)). a.", goal: "b"},
		{main: "term_expansion(a, _, b, _). a.", goal: "b"},
		{main: "term_expansion(a, b). term_expansion(b, c). a.", goal: `b, \+ current_predicate(c/0)`},
		{main: "term_expansion(a, _) :- throw(no).\n:- if(fail).\na.\n:- endif.", goal: "true"},
		{m: ":- module(m, [t/1]). term_expansion(a, t(b)). a.", main: "term_expansion(t(b), t(c)). :- use_module(m). a.", goal: "a, findall(X, t(X), [c])"},
		{m: ":- module(m, []). user:term_expansion(here, in(M)) :- prolog_load_context(module, M). system:term_expansion(in(M), at(M)). here.",
			main: "term_expansion(x, y). :- use_module(m). here.", goal: "m:at(m), at(user)"},

		{main: twice + `t(L) :- findall(Y, (member(X, [1, 2]), \+ twice(X, 2), twice(X, Y)), L). :- twice(1, Y), assertz(d(Y)).`, goal: "t([4]), d(2)"},
		{main: twice + "t(L) :- maplist(twice, [1, 2], L). u(Y) :- call(twice(3), Y). g(Y) --> {twice(1, Y)}.", goal: "t([2, 4]), u(6), phrase(g(2), [])"},
		{main: twice + "goal_expansion(four(X, Z), (twice(X, Y), twice(Y, Z))). t(Z) :- four(1, Z). d(twice(1, 2)).", goal: "t(4), d(twice(1, 2))"},
		{main: twice + ":- meta_predicate run(0). run(G) :- G. t(Y) :- run(twice(1, Y)).", goal: "t(2)"},
		{main: "goal_expansion(p(X), (nonvar(X), p(X))). p(1). t(X) :- p(X).", goal: `t(1), \+ t(_)`},
		{main: twice, goal: "expand_goal((a, twice(1, Y)), G), G == (a, Y is 2 * 1), expand_term((h --> [a]), (h([a], []) :- B)), B, expand_term(x, x)"},
		{goal: "dcg_translate_rule((hello --> [hi]), C), assertz(C), hello([hi], [])"},

		{main: "term_expansion(a, X) :- X is foo + 1.\n  a.", fault: "main.pl:2:3: main.pl:1:1: "},
		{main: "term_expansion(a, [p, 1]).\na.", fault: "main.pl:2:1: type error"},
		{main: "term_expansion(a, _).\na.", fault: "main.pl:2:1: arguments are not sufficiently instantiated"},
		{main: "term_expansion(a, X) :- X = f(X).\na.", fault: "main.pl:2:1: cyclic term"},
		{main: "term_expansion(a, (1 --> b)).\na.", fault: "main.pl:2:1: type error"},
		{main: "goal_expansion(g(X), g(s(X))).\nt :- g(0).", fault: "main.pl:2:1: g/1: limit exceeded: goal expansion"},
	} {
		c.run(t)
	}
}

func TestEndlessExpansionNamesItsClause(t *testing.T) {
	e := engine.New(engine.Options{Memory: 8 << 20})
	defer e.Close()
	err := e.Consult(t.Context(), syntax.Source{Name: "main.pl", Data: []byte("up(X) :- up(s(X)), X.\nterm_expansion(a, b) :- up(0).\na.")})
	if limit, ok := errors.AsType[*engine.LimitError](err); !ok || limit.Pos.Line != 3 {
		t.Errorf("got %v, want a limit on line 3", err)
	}
}

func TestExpandForLoad(t *testing.T) {
	for text, fault := range map[string]string{
		"term_expansion(a, b). a. :- initialization(throw(ran)).": "",
		"term_expansion(a, b) :- assertz(c).\na.":                 "main.pl:2:1: ",
		":- assertz(term_expansion(a, b)). a.":                    "main.pl:1:1: term_expansion and goal_expansion come too late",
	} {
		clauses, _, err := engine.Expand(t.Context(), syntax.Source{Name: "main.pl", Data: []byte(text)}, 0)
		e := engine.New(engine.Options{})
		if err == nil && fault == "" {
			clauses = clauses[:1]
		}
		if err == nil {
			err = e.Load(t.Context(), clauses)
		}
		if err == nil {
			err = firstAnswer(t, e, "b")
		}
		e.Close()
		if (err == nil) != (fault == "") || err != nil && !strings.HasPrefix(err.Error(), fault) {
			t.Errorf("%s: got %v, want %q", text, err, fault)
		}
	}
}
