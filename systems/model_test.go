package systems_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pleat/pleat/systems"
)

func TestModellingErrors(t *testing.T) {
	const start = "init(0).\ntrans(0, 1).\n"
	anything := properties("ag(true)")
	for _, c := range []struct {
		text, want string
		size       *int
	}{
		{text: start + "trans(1, f(_))." + anything, want: `3:1: the successor f\(_\) is not ground.*in the state 1, at depth 1`},
		{text: start + "trans(1, f(_)). :- table trans/2." + anything, want: `3:1: the successor f\(_\) is not ground`},
		{text: ":- dynamic trans/2. " + start + "trans(1, f(_))." + anything, want: `3:1: the successor f\(_\) is not ground`},
		{text: start + "trans(1, X) :- X is 1 // 0." + anything, want: `3:1: .*zero.*in the state 1`},
		{text: start + "trans(1, _) :- throw(oops)." + anything, want: `3:1: .*oops.*in the state 1`},
		{text: start + "trans(1, 2) :- repeat." + anything, want: `3:1: trans has more than a million answers`},
		{text: start + "trans(1, X) :- nxet(X)." + anything, want: `3:\d+: unknown predicate nxet/1`},
		{text: start + "p(X) :- 1 // (X - 1) < 5." + properties("ag(p)"), want: `3:1: .*zero.*in the state 1`},
		{text: start + ":- table p/1. p(X) :- tnot(p(X))." + properties("ag(=(_))", "ag(p)"), want: `5:1: .*undefined.*in the state 0`},
		{text: start + "critical(1)." + properties("ag(true)", "ef(critcal)"), want: `5:20: unknown predicate critcal/1.*critical/1`},
		{text: start + ":- fair(schedule)." + properties("af(true)"), want: `3:9: unknown predicate schedule/1`},
		{text: start + ":- fair(ef(true))." + properties("af(true)"), want: `3:1: a fairness condition is about one state`},
		{text: start + properties("g(true)"), want: `4:1: g/1 is an LTL operator`},
		{text: start + properties("ltl(g(ex(u(true, true))))"), want: `4:1: u/2 is an LTL operator`},
		{text: start + properties("ag((true, true))"), want: `4:1: .*write and\(F, G\)`},
		{text: start + properties("and(true, true, true)"), want: `4:1: the operator is and/2, not and/3`},
		{text: start + properties("mu(Z, not(Z))"), want: `4:1: .*occurs negated`},
		{text: start + properties("mu(z, true)"), want: `4:1: .*must be a variable`},
		{text: start + properties("ag(_)"), want: `4:1: .*no mu or nu binds it`},
		{text: start + properties("nu(Z, ltl(x(Z)))"), want: `4:1: .*cannot occur inside it`},
		{text: start + properties("dia(go, true)"), want: `4:1: the action go needs trans/3`},
		{text: "trans(0, 1).\ninit(0) :- fail." + anything, want: `2:1: there is no initial state`},
		{text: "trans(0, 1).\ninit(f(_))." + anything, want: `2:1: the initial state f\(_\) is not ground`},
		{text: "trans(0, 1).\ninit(0). init(s(X)) :- init(X)." + anything, want: `2:1: the initial states do not end.*--size.*prove`},
		{text: start + "instance(1, 0)." + anything, size: new(2), want: `3:1: there is no initial state of size 2`},
		{text: start + "instance(_, 0). instance(N, s(X)) :- instance(N, X)." + anything, size: new(2), want: `3:1: the initial states do not end: make instance/2`},
	} {
		_, err := checkAll(t, read(t, c.text), systems.Options{Size: c.size})
		if !regexp.MustCompile(`(?s)^m\.pl:` + c.want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%s\ngot %v, want %s", c.text, err, c.want)
		}
	}
}

func TestInstanceHint(t *testing.T) {
	for init, want := range map[string]string{
		"init(Ps) :- idle(Ps).":              "instance(N, S) :- length(S, N), init(S)",
		"init([t|Ps]) :- idle(Ps).":          "instance(N, S) :- length(S, N), init(S)",
		"init(net('Up', Cs)) :- idle(Cs).":   "instance(N, net('Up', Ps)) :- length(Ps, N), init(net('Up', Ps))",
		"init(As-Bs) :- idle(As), idle(Bs).": "gives the list of processes in the state a length, and then calls init/1",
	} {
		file := read(t, init+" idle(_). trans(S, S). :- property(p, ag(true)).")
		if _, err := checkAll(t, file, systems.Options{Size: new(2)}); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s\ngot %v, want %s", init, err, want)
		}
	}
}

func TestOnlyTheorems(t *testing.T) {
	file := read(t, "p(a). :- theorem(t, (p(X) => p(X))).")
	_, checked := checkAll(t, file, systems.Options{})
	_, explored := systems.Explore(t.Context(), file, systems.Options{})
	_, translated := systems.Clauses(file, "", systems.Options{})
	for _, err := range []error{checked, explored, translated} {
		if !strings.Contains(fmt.Sprint(err), "use `pleat prove`") {
			t.Errorf("got %v", err)
		}
	}
}

// Each of these models goes from 0 to 1 to 2 and no further, by the clauses on the given lines.
func TestWaysToWriteAModel(t *testing.T) {
	for _, c := range []struct{ text, lines, goal string }{
		{text: "trans(0, 1) :- !.\ntrans(X, 2) :- X < 2, !.\ntrans(X, 3) :- X < 2.", lines: "1 2"},
		{text: ":- table trans/2.\ntrans(X, Y) :- trans(X, Y).\ntrans(0, 1).\ntrans(1, 2).", lines: "2 2"},
		{text: ":- table trans(_, min).\ntrans(0, 3).\ntrans(0, 1).\ntrans(1, 2).", lines: "3 4"},
		{text: ":- dynamic trans/2.\ntrans(0, 1).\ntrans(1, 2).", lines: "2 3"},
		{text: ":- dynamic trans/2.\ntrans(0, 1). trans(0, 3).\nedit :- retract(trans(0, 3)), assertz(trans(1, 2)).\n:- edit."},
		{text: "trans(0, 1).\ntrans --> { true }, onward.\nonward(1, 2).", lines: "1 2"},
		{text: "trans(0, 1).\nuser:trans(1, 2).", lines: "1 2"},
		{text: "member(0, 1). append(1, 2, _). length(_).\ntrans(X, Y) :- member(X, Y) ; append(X, Y, _).", lines: "2 2"},
		{text: ":- op(700, xfx, ~>). 0 ~> 1. 1 ~> 2.\ntrans(X, Y) :- X ~> Y.", lines: "2 2"},
		{text: "initial(3). reachable(3). next(2, 3). true_1(_). false_1(_). verdict(c0, none).\ntrans(0, 1). trans(1, 2).", lines: "2 2", goal: "verdict_"},
		{text: ":- dynamic step/3, next/2.\ntrans(0, 1). trans(1, 2). trans(X, 3) :- step(X, _, _) ; next(X, _).", lines: "2 2"},
		{text: "f(N, N). g(_, _) :- fail.\ntrans(0, 1). trans(1, 2). :- property(own, ef(and(f(2), not(g(2))))).", lines: "2 2"},
	} {
		text := c.text + "\ninit(0)." + properties("ag(not(deadlock))", "ag(>(3))", "ax(ax(ax(=(2))))")
		results := mustCheck(t, text, systems.Options{})
		results = results[len(results)-3:]
		run := results[0].Run
		var lines []string
		for _, pos := range run.Clauses {
			lines = append(lines, fmt.Sprint(pos.Line))
		}
		if verdicts(results) != "fails holds holds" || fmt.Sprint(run.States) != "[0 1 2]" || strings.Join(lines, " ") != c.lines {
			t.Errorf("%s\ngot %+v", text, results)
		}
		byClauses := runClauses(t, read(t, text), cmp.Or(c.goal, "verdict"), systems.Options{})
		for _, r := range results {
			if byClauses[r.Claim] != r.Verdict {
				t.Errorf("%s\nthe clauses give %v", text, byClauses)
			}
		}
	}
}
