package systems_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// outcome words the verdicts, bindings and warnings of a file, or its error.
func outcome(t *testing.T, text string) string {
	results, err := checkAll(t, read(t, text), systems.Options{})
	var words []string
	for _, r := range results {
		words = append(words, string(r.Verdict))
		for _, b := range r.Bindings {
			words = append(words, b.Name+"="+syntax.Format(b.Value))
		}
		for _, w := range r.Warnings {
			words = append(words, fmt.Sprintf("[%d: %s]", w.Pos.Line, w.Message))
		}
	}
	if err != nil {
		words = append(words, err.Error())
	}
	return strings.Join(words, " ")
}

func TestFairActionsAndQuantifiers(t *testing.T) {
	const (
		exit  = "init(0). trans(0, wait, 0). trans(0, go(1), 1). at(S, S).\n"
		three = "init(0). trans(0, 1). trans(1, 2). at(S, S). place(I, _) :- between(0, 3, I).\n"
	)
	for _, c := range []struct{ name, text, want string }{
		{"an action with a variable", "init(0). trans(0, wait, 0). trans(0, go(_), 1). at(S, S).\n:- weak_fair(go(2))." + properties("af(at(1))"), "holds"},
		{"a loop by such an action", "init(0). trans(0, go(1, 2), 0). trans(0, go(X, X), 0). trans(0, end, 1). at(S, S).\n:- weak_fair(go(3, _))." + properties("af(at(1))"), "fails"},
		{"an open condition", "init(0). trans(0, go(_), 0).\n:- weak_fair(go(I))." + properties("af(false)"),
			"m.pl:2:1: the action go(_) is not ground, so weak_fair cannot tell its conditions apart: trans must bind all of it"},
		{"a constrained action", "init(0). trans(0, go(X), 0) :- {X > 0}.\n:- strong_fair(go(_))." + properties("af(false)"),
			"m.pl:2:1: the action go(_) is not ground, so strong_fair cannot tell its conditions apart: trans must bind all of it"},
		{"no actions", three + ":- weak_fair(_)." + properties("af(at(2))"), "m.pl:2:1: weak_fair is about actions, and trans/2 has none: write trans(State, Action, Next)"},
		{"a misspelt action", exit + ":- weak_fair(og(_))." + properties("af(at(1))"),
			"fails [2: no transition has an action that matches og(_), so this weak_fair rules out no path]"},
		{"an action that never comes", "init(0). trans(S, go(S), T) :- T is 1 - S.\n:- weak_fair(go(2))." + properties("ltl(g(true))"),
			"holds [2: no transition has an action that matches go(2), so this weak_fair rules out no path]"},
		{"no fair path", exit + ":- fair(at(0)).\n:- weak_fair(go(_))." + properties("af(false)"),
			"holds [2: no path from the initial state 0 is fair, so c0 says nothing about it]"},
		{"an infinite system", "init(0). trans(S, up, T) :- T is S + 1. trans(2, down, 0). at(S, S).\n:- strong_fair(A)." + properties("af(at(5))"), "fails"},
		{"the file's own predicate", "weak_fair(_).\n" + exit + ":- weak_fair(go(_))." + properties("af(at(1))"), "fails"},
		{"one that comes too late", ":- weak_fair(go(_)).\nweak_fair(_).\n" + exit + properties("af(at(1))"),
			"m.pl:1:1: weak_fair/1 is defined after this directive: rename the predicate, or call it after its clauses"},

		{"the first answer to fail", three + properties("forall(place(I), ef(at(I)))"), "fails I=3"},
		{"the nearest to fail", three + "back(I, _) :- member(I, [2, 1])." + properties("forall(back(I), ag(not(at(I))))", "forall(back(I), ag(ef(at(I))))"), "fails I=1 fails I=1"},
		{"an empty range", three + "below(I, S) :- between(1, S, I)." + properties("forall(below(I), ef(at(I)))", "exists(below(I), ef(at(I)))"),
			"holds [3: below(I) has no answer in the initial state 0, so the forall of c0 says nothing there] " +
				"fails [4: below(I) has no answer in the initial state 0, so the exists of c1 is false there]"},
		{"an unused variable", three + properties("exists(place(I), at(0))"), "holds [3: in c0, the formula of exists does not use I: write _I if that is meant]"},
		{"the file's own forall", three + "forall(a, b, 0)." + properties("forall(a, b)"), "holds"},
		{"below the top", three + properties("ag(forall(place(I), at(I)))"), "m.pl:3:1: forall/2 stands only at the top of a property, or just inside another forall or exists"},
		{"an open answer", three + "any(_, _)." + properties("forall(any(I), at(I))"), "m.pl:3:1: any(I) has an answer in which I is not ground\n  in the initial state 0"},
		{"too many answers", three + "n(I, _) :- between(0, 20000, I)." + properties("forall(n(I), at(I))"), "m.pl:3:1: c0 has more than 10000 instances"},
		{"zones", "init(0). trans(X, Y) :- {Y > X, Y =< 2}. over(N, X) :- {X > N}. n(I, _) :- member(I, [2, 1])." + properties("forall(n(I), ag(not(over(I))))"), "fails I=1"},
	} {
		if got := outcome(t, c.text); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

// Each of many rooms has an exit that only strong fairness forces, into the next room.
func TestManyConditions(t *testing.T) {
	const rooms = `init(0-a). trans(I-a, turn, I-b). trans(I-b, turn, I-a). trans(I-a, exit(I), J-a) :- J is (I + 1) mod 300.
		in(I, I-_). `
	if got := outcome(t, rooms+":- strong_fair(exit(I))."+properties("ltl(g(f(in(0))))", "ltl(f(g(in(0))))")); got != "holds fails" {
		t.Errorf("with strong fairness: %s", got)
	}
	if got := outcome(t, rooms+":- weak_fair(exit(I))."+properties("ltl(g(f(in(0))))")); got != "fails" {
		t.Errorf("with weak fairness: %s", got)
	}
}
