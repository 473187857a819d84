package systems_test

import (
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/systems"
)

func wantError(t *testing.T, text string, opts systems.Options, want string) {
	t.Helper()
	_, err := checkAll(t, read(t, text), opts)
	if !regexp.MustCompile(`(?s)^m\.pl:` + want).MatchString(fmt.Sprint(err)) {
		t.Errorf("%s\ngot %v, want %s", text, err, want)
	}
}

// fan has enough states for several jobs.
const fan = ":- dynamic seen/1. init(start). seen(0).\ntrans(start, I) :- between(1, 600, I).\n"

func TestSideEffectsAreRefused(t *testing.T) {
	for goal, want := range map[string]string{
		"assertz(seen(1))":                 "changes the predicate seen/1",
		"asserta((seen(X) :- atom(X)))":    "changes the predicate seen/1",
		"retract(seen(_))":                 "changes the predicate seen/1",
		"retractall(seen(_))":              "changes the predicate seen/1",
		"abolish(seen/1)":                  "changes the predicate seen/1",
		"dynamic(other/1)":                 "changes the predicate other/1",
		"table(seen/1)":                    "changes the predicate seen/1",
		"catch(assertz(seen(1)), _, true)": "changes the predicate seen/1",
		"nb_setval(k, 1)":                  "changes the global variable k",
		"flag(k, N, N + 1)":                "changes the flag k",
		"gensym(k, _)":                     "changes the counter of gensym/2 for k",
		"op(200, xfx, k)":                  "changes the operator k",
		"_ is random(9)":                   "draws a random number",
		"random(_)":                        "draws a random number",
		"random_member(_, [a, b])":         "draws a random number",
		"get_time(_)":                      "reads the clock",
		"statistics(inferences, _)":        "reads the engine's statistics",
		"current_table(_, _)":              "asks which tables exist",
	} {
		for _, jobs := range []int{1, 3} {
			opts := systems.Options{Jobs: jobs}
			wantError(t, fan+"trans(500, end) :- "+goal+"."+properties("ag(true)"), opts, `3:1: trans `+want+`.*in the state 500`)
			wantError(t, fan+"p(500) :- "+goal+"."+properties("ag(or(p, true))"), opts, `[34]:1: a state predicate `+want+`.*in the state 500`)
		}
	}
}

func TestWhatIsNoSideEffect(t *testing.T) {
	for _, goal := range []string{
		"findnsols(2, X, member(X, [a, b, c]), _)", "aggregate_all(count, seen(_), 1)", "retractall(seen(7))", "\\+ retract(seen(7))",
		"fib(20, 6765)", "abolish_all_tables", "format(atom(_), '~w', [a])", "distinct(X, member(X, [a, a]))", "flag(k, N, N)",
	} {
		text := fan + ":- table fib/2. fib(0, 0). fib(1, 1). fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.\n" +
			"go :- flag(k, _, 1). :- go.\ntrans(I, end) :- integer(I), (" + goal + ")." + properties("af(=(end))")
		if got := verdicts(mustCheck(t, text, systems.Options{Jobs: 2})); got != "holds" {
			t.Errorf("%s: got %s", goal, got)
		}
	}
}

func TestWhatInitStoresReachesEveryJob(t *testing.T) {
	for store, fetch := range map[string]string{
		"retractall(top(_)), assertz(top(N))": "top(N)",
		"nb_setval(top, N)":                   "nb_getval(top, N)",
		"flag(top, Old, Old + N)":             "flag(top, N, N)",
		"memo(_), asserta(top(N))":            "memo(N)",
	} {
		text := ":- dynamic top/1. top(2). :- table memo/1. memo(N) :- once(top(N)).\ninstance(N, start) :- " + store + ".\n" +
			"trans(start, I) :- between(1, 600, I).\ntrans(I, I-N) :- integer(I), " + fetch + "." + properties("ag(not(=(600-3)))", "ag(not(=(_-2)))")
		for _, jobs := range []int{1, 3} {
			if got := verdicts(mustCheck(t, text, systems.Options{Size: new(3), Jobs: jobs})); got != "fails holds" {
				t.Errorf("%s with %d jobs: got %s", store, jobs, got)
			}
		}
	}
}

func TestWhatInitMayNotStore(t *testing.T) {
	anything := properties("ag(true)")
	for text, want := range map[string]string{
		"trans(0, 1).\ninit(S) :- member(S, [0, 1]), nb_setval(k, S).":                "2:1: the model changes the global variable k after giving an initial state",
		"trans(0, 1). init(0).\ninit(_) :- assertz(late), fail.":                      "2:1: the model changes the predicate late/0 after",
		"trans(0, go, 1).\ninit(0) :- G =.. [trans, 0, 2], assertz(G).":               `\d:1: .*both trans/2 and trans/3`,
		"trans(0, 1). init(0).\nadd :- G =.. [trans, 0, go, 2], assertz(G).\n:- add.": `\d:1: .*both trans/2 and trans/3`,
	} {
		wantError(t, text+anything, systems.Options{}, want)
	}
}

// The first answer of a subgoal in a cycle depends on where the cycle was entered.
func TestOrderOfTabledAnswersDoesNotDependOnJobs(t *testing.T) {
	text := fan + `:- table near/2.
		near(G-A, X) :- B is 1 - A, near(G-B, X).
		near(_-A, A).
		trans(I, I-X) :- integer(I), G is I // 200, A is I mod 2, once(near(G-A, X)).
		same(I-X) :- X =:= I mod 2.` + properties("ag(not(=(_-2)))", "ef(same)", "ef(=(401-0))", "ef(=(550-0))", "ef(=(599-0))")
	var first []systems.Result
	for _, jobs := range []int{1, 2, 5} {
		results, err := checkAll(t, read(t, text), systems.Options{Jobs: jobs})
		for i := range results {
			results[i].Elapsed = 0
		}
		if first == nil {
			first = results
		}
		if err != nil || len(results) != 5 || !reflect.DeepEqual(results, first) {
			t.Errorf("%d jobs gave %+v, %v\nand one gave %+v", jobs, results, err, first)
		}
	}
}

func TestFiniteInitIsNotCalledEndless(t *testing.T) {
	for init, states := range map[string]int64{
		"init(L) :- between(1, 1500, N), length(L, N), maplist(=(a), L).":                1500,
		"init(L) :- between(1, 1500, K), N is 1501 - K, length(L, N), maplist(=(a), L).": 1500,
		"init(X) :- nat(X), !.":                                                        1,
		"init(X) :- once(nat(X)).":                                                     1,
		"init(X) :- ( true -> X = 0 ; nat(X) ).":                                       1,
		"init(X) :- below(X, s(s(s(0)))), nat(X).":                                     3,
		"init(0). init(X) :- never(X), nat(X). never(a).":                              1,
		"init(L) :- N = 2, length(L, N), maplist(=(a), L).":                            1,
		"init(L) :- member(N, [1, 2]), length(L, N), maplist(=(a), L).":                2,
		":- table init/1. init(a). init(X) :- init(X).":                                1,
		":- table least(min). least(0). least(s(X)) :- least(X). init(X) :- least(X).": 1,
		"first(0) :- !. first(s(X)) :- first(X). init(X) :- first(X).":                 1,
		"init(X) :- between(1, inf, X), X > 3, !.":                                     1,
		"init(0). init(X) :- X = 1, between(1, inf, X).":                               2,
		"init(X) :- limit(4, nat(X)).":                                                 4,
	} {
		text := "nat(0). nat(s(X)) :- nat(X). below(0, s(_)). below(s(X), s(Y)) :- below(X, Y). trans(S, S).\n" + init + properties("ag(true)")
		if r := mustCheck(t, text, systems.Options{})[0]; r.Verdict != systems.Holds || r.States != states {
			t.Errorf("%s\ngot %+v", init, r)
		}
	}
}

func TestEndlessInit(t *testing.T) {
	model := func(init string) string { return "trans(0, 1).\n" + init + properties("ag(true)") }
	for _, init := range []string{
		"init(0). init(s(X)) :- init(X). :- table init/1.",
		"init(s(X)) :- init(X). init(0).",
		"init(L) :- length(L, _), maplist(bit, L). bit(0). bit(1).",
		"init(A-B) :- same_length(A, B), maplist(=(a), A), maplist(=(b), B).",
		"init(L) :- length(L, N), N >= 2, maplist(=(a), L).",
		"init(S) :- sizes(N), numlist(1, N, S). sizes(N) :- between(2, inf, N).",
		"init(S) :- L = [a|_], maplist(=(a), L), msort(L, S).",
		"init(T) :- T = leaf ; T = node(L, R), init(L), init(R).",
	} {
		wantError(t, model(init), systems.Options{}, `2:1: the initial states do not end.*--size.*prove`)
	}
	defer func(was int) { *systems.MaxSymbols = was }(*systems.MaxSymbols)
	*systems.MaxSymbols = 1 << 20
	wantError(t, model("init(X) :- grow(0, X). grow(X, X). grow(X, Y) :- grow(s(X), Y)."), systems.Options{}, `2:1: .*more than 1000 sizes.*--size.*prove`)
	r := mustCheck(t, model("init(X) :- init(X), atom(X)."), systems.Options{Engine: engine.Options{Memory: 16 << 20}})[0]
	if r.Verdict != systems.Unknown || !regexp.MustCompile(`m\.pl:2:1.*initial states.*--size`).MatchString(r.Reason) {
		t.Errorf("got %+v", r)
	}
}

func TestAssertedPredicateDoesNotLoseToAnOperator(t *testing.T) {
	const steps = "trans(a, b). trans(b, a). add(F) :- assertz(F).\n"
	for _, start := range []string{
		"init(a). :- initialization(forall(member(F, [deadlock(b)]), assertz(F))).",
		"init(a) :- add(deadlock(b)).",
	} {
		const want = `3:1: deadlock could be the formula of that name or the file's own deadlock/1`
		wantError(t, steps+start+properties("ag(not(deadlock))"), systems.Options{}, want)
		wantError(t, steps+start+"\n:- fair(deadlock)."+properties("ag(true)"), systems.Options{}, want)
		if got := verdicts(mustCheck(t, steps+start+properties("ag(ex(true))"), systems.Options{})); got != "holds" {
			t.Errorf("%s: a claim without deadlock got %s", start, got)
		}
	}
}

func TestOperatorThatComesTooLate(t *testing.T) {
	const model = "init(a-b-c). trans(S, S). bad(a-_). right :- op(200, xfy, -).\n"
	claim := properties("ag(not(bad))")
	for _, directive := range []string{":- right.", ":- initialization(right, now)."} {
		wantError(t, model+directive+claim, systems.Options{}, `2:1: this directive calls op/3, but the text after it has been read`)
	}
	if got := verdicts(mustCheck(t, model+":- initialization(right)."+claim, systems.Options{})); got != "holds" {
		t.Errorf("an operator that is declared after loading got %s", got)
	}
}
