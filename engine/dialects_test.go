package engine_test

import "testing"

func TestAutoTable(t *testing.T) {
	const graph = `
path(X, Y) :- step(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
step(X, Y) :- call(path, X, Y).
twice(X) :- edge(a, X) ; edge(a, X).
edge(a, b). edge(b, a).
`
	for _, c := range []loadCase{
		{main: ":- auto_table." + graph, goal: "findall(Y, path(a, Y), L), msort(L, [a, b]), findall(X, twice(X), [b, b])"},
		{main: ":- auto_table." + graph + ":- path(a, a), assertz(ran).", goal: "ran"},
		{main: ":- auto_table. :- table p(min). p(2). p(1) :- p(_).", goal: "findall(X, p(X), [1])"},
		{m: ":- export path/2. :- auto_table." + graph, main: ":- use_module(m). n(0). n(s(X)) :- n(X).", goal: "path(a, a), once(n(_))"},
	} {
		c.run(t)
	}
}

func TestMessages(t *testing.T) {
	loadCase{
		main: ":- multifile prolog:message//1.\nprolog:message(mine(X)) --> ['~w!'-[X], nl].\nmessage_hook(_, Kind, Lines) :- assertz(said(Kind, Lines)).",
		goal: "print_message(informational, mine(1)), said(informational, ['~w!'-[1], nl])",
	}.run(t)
}

func TestConsumerKeepsBacktrackableVariables(t *testing.T) {
	loadCase{
		main: ":- table p/1, q/1.\np(0).\np(X) :- b_setval(step, 2), q(Y), Y < 5, b_getval(step, S), X is Y + S.\nq(X) :- p(X), b_getval(step, 2).",
		goal: "b_setval(step, 1), findall(X, p(X), L), msort(L, [0, 2, 4, 6]), b_getval(step, 1)",
	}.run(t)
}
