package engine_test

import "testing"

func TestMatchingRules(t *testing.T) {
	const rules = `max(X, Y, Z), X >= Y => Z = X.
		max(_, Y, Z) => Z = Y.
		len([], N) => N = 0.
		len([_|T], N) => len(T, M), N is M + 1.
		same(X, f(X), R) => R = yes.
		same(X, _, R), X = g(_) => R = g.
		same(_, _, R) => R = no.
		`
	for _, c := range []loadCase{
		{main: rules, goal: `findall(Z, (max(2, 1, Z) ; max(1, 3, Z)), [2, 3]), \+ max(2, 1, 1), len([a, b], 2)`},
		{main: rules, goal: "same(A, f(A), yes), same(A, f(B), no), same(A, B, no), same(g(1), B, g), var(A), var(B)"},
		{main: rules, goal: "len([a|_], _)", fault: "no => rule matches len("},
		{m: ":- module(m, [p/1]). p(a) => true.", main: ":- use_module(m). q(a) => true.",
			goal: "p(a), q(a), catch((p(b), fail), error(existence_error(matching_rule, m:p(b)), _), true)"},
		{main: "p(a) => true.\np(b).", fault: "main.pl:2:1: p/1 has => rules, so it can have no other clauses"},
		{main: "p(a).\np(b) => true.", fault: "main.pl:2:1: p/1 has => rules, so it can have no other clauses"},
		{main: ":- discontiguous p/1.\np(a) => true.\nq => true.\n:- p(a).\np(b) => true.\nr.\np(c) => fail.", goal: "p(a), p(b), \\+ p(c), q, p(d)", fault: "no => rule matches p(d)"},
		{goal: "assertz((p(a) => true))", fault: "a => rule cannot be asserted"},
		{main: "1 => true.", fault: "main.pl:1:1: type error"},
	} {
		c.run(t)
	}
}
