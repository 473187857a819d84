package systems_test

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/systems"
)

func mustCheck(t *testing.T, text string, opts systems.Options) []systems.Result {
	t.Helper()
	results, err := checkAll(t, read(t, text), opts)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return results
}

func verdicts(results []systems.Result) string {
	var words []string
	for _, r := range results {
		words = append(words, string(r.Verdict))
	}
	return strings.Join(words, " ")
}

func properties(formulas ...string) (text string) {
	for i, f := range formulas {
		text += fmt.Sprintf("\n:- property(c%d, %s).", i, f)
	}
	return text
}

func TestFairLock(t *testing.T) {
	data, err := os.ReadFile("../testdata/check/fair_lock.pl")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		string(data): "holds holds holds",
		strings.ReplaceAll(string(data), ":- fair(", "% "): "holds fails fails",
	} {
		results, byClauses := mustCheck(t, text, systems.Options{}), runClauses(t, read(t, text), "verdict", systems.Options{})
		if got := verdicts(results); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, r := range results {
			if byClauses[r.Claim] != r.Verdict || r.Warnings != nil || (r.Verdict == systems.Fails) != (r.Run.Loop != nil) {
				t.Errorf("got %+v, and %s from the clauses", r, byClauses[r.Claim])
			}
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	text := `init(s(0, 0, 0)). init(s(1, 0, 2)).
		trans(s(X, Y, Z), x, s(N, Y, Z)) :- N is (X + 1) mod 20.
		trans(s(X, Y, Z), y, s(X, N, Z)) :- N is (3 * Y + X) mod 20.
		trans(s(X, Y, Z), z, s(X, Y, N)) :- N is (Z + Y) mod 20.
		far(s(19, 19, 19)). zero(s(0, _, _)).
		:- fair(zero).` + properties("ag(not(far))", "ltl(g(f(far)))", "ag(ef(far))", "ag(af(zero))",
		"nu(Y, mu(Z, and(box(x, Y), box(y, Z))))", "ag(not(deadlock))")
	var first []systems.Result
	for _, jobs := range []int{1, 2, 5} {
		results := mustCheck(t, text, systems.Options{Jobs: jobs})
		for i := range results {
			results[i].Elapsed = 0
		}
		if first == nil {
			first = results
		}
		if verdicts(results) != "fails fails holds holds fails holds" || results[5].States != 8000 || !reflect.DeepEqual(results, first) {
			t.Errorf("%d jobs gave\n%+v\nand one gave\n%+v", jobs, results, first)
		}
	}
}

// counter is infinite.
const counter = `init(0).
	trans(X, up, Y) :- Y is X + 1.
	trans(X, double, Y) :- X > 0, Y is 2 * X.
	trans(7, reset, 3).
	at(N, N). below(N, X) :- X < N.`

func TestOnTheFly(t *testing.T) {
	for formula, want := range map[string]string{
		"ag(below(100))": "fails", "not(ef(at(100)))": "fails", "ef(at(100))": "holds", "not(ag(below(9)))": "holds",
		"eu(below(9), at(16))": "holds", "eu(below(9), at(17))": "fails", "ax(ax(at(2)))": "holds",
		"af(at(2))": "holds", "af(at(9))": "fails", "eg(below(8))": "holds", "au(below(3), not(below(3)))": "holds",
		"ltl(f(at(9)))": "fails", "ltl(f(g(not(at(3)))))": "fails", "ltl(u(below(2), at(2)))": "holds",
		"ag(implies(at(6), af(at(12))))": "fails", "ef(and(at(3), eg(below(8))))": "holds",
		"mu(Z, or(at(30), dia(up, Z)))": "holds", "nu(Z, and(below(30), box(_, Z)))": "fails",
		"nu(Y, mu(Z, or(dia(reset, Y), dia(up, Z))))": "holds", "mu(Y, nu(Z, and(box(reset, Y), box(_, Z))))": "fails",
	} {
		r := mustCheck(t, counter+properties(formula), systems.Options{Why: true, Timeout: time.Minute})[0]
		if string(r.Verdict) != want || r.States > 1000 || len(r.Why) != 1 {
			t.Errorf("%s: got %+v, want %s within a few states", formula, r, want)
		}
	}
}

func TestLimits(t *testing.T) {
	text := counter + properties("ag(true)", "ag(below(5))", "ltl(g(not(at(5))))", "ag(ef(true))", "mu(Z, or(at(5), dia(_, Z)))")
	for cause, opts := range map[string]systems.Options{
		"time":   {Timeout: 500 * time.Millisecond},
		"memory": {Engine: engine.Options{Memory: 16 << 20}},
	} {
		results := mustCheck(t, text, opts)
		if got := verdicts(results); got != "unknown fails fails unknown holds" {
			t.Errorf("%s limit: got %s", cause, got)
		}
		if r := results[0]; r.States < 100 || !strings.Contains(r.Reason, fmt.Sprintf("%s limit reached after %d states", cause, r.States)) {
			t.Errorf("%s limit: got %+v", cause, r)
		}
	}
}

func TestWarnings(t *testing.T) {
	const flip = ":- discontiguous trans/2. init(0).\ntrans(0, 1).\ntrans(1, 0).\non(1). never(2). at(X, X)."
	for text, want := range map[string][]string{
		flip + properties("ag(implies(on, ax(not(on))))", "ag(implies(not(never), true))"):       nil,
		flip + "\ntrans(2, 0)." + properties("ag(true)", "ag(true)"):                             {"5:1: this clause of trans never fired"},
		":- table trans/2.\n" + flip + "\ntrans(2, 0)." + properties("ag(true)"):                 {"6:1: this clause of trans never fired"},
		":- dynamic trans/2.\n" + flip + properties("ag(true)"):                                  nil,
		"init(0).\ntrans(0, 0)." + properties("ag(true)"):                                        {"2:1: the system has only one state"},
		flip + properties("ag(implies(never, af(on)))"):                                          {"5:1: never is true in no reachable state, so the implication in c0 says nothing"},
		flip + properties("ag(implies(and(on, at(0)), false))"):                                  {"5:1: and(on,at(0)) is true in no"},
		flip + properties("ltl(implies(g(f(never)), g(on)))"):                                    {"5:1: never is true in no"},
		flip + "\n:- fair(never)." + properties("af(never)", "ag(true)"):                         {"5:1: no path from the initial state 0 is fair"},
		flip + properties("implies(on, af(never))"):                                              {"5:1: on is true in no initial state"},
		flip + properties("ag(not(and(on, never)))", "ag(or(not(at(3)), on))", "ag(not(never))"): {"5:1: never is true in no", "6:1: at(3) is true in no"},
		flip + "\ngo :- fail.\n:- go." + properties("ag(true)"):                                  {"6:1: the directive failed"},
		flip + "\n:- fair(on)." + properties("ag(af(on))"):                                       nil,
	} {
		wantWarnings(t, text, want)
	}
}

func wantWarnings(t *testing.T, text string, want []string) {
	t.Helper()
	var got []string
	for _, r := range mustCheck(t, text, systems.Options{}) {
		for _, w := range r.Warnings {
			got = append(got, fmt.Sprintf("%d:%d: %s", w.Pos.Line, w.Pos.Column, w.Message))
		}
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s\ngot %q, want %q", text, got, want)
	}
}

func TestStepsThatNeverFire(t *testing.T) {
	const table = "move(a, b).\nmove(b, c).\nmove(cc, a).\ninit([a, a]).\n"
	const step = "3:1: this step of move/2 never fired"
	for text, want := range map[string][]string{
		table + "trans(S, T) :- select(P, S, Q, T), move(P, Q).":                                             {step},
		table + "trans([P|S], [Q|S]) :- move(P, Q). trans([P|S], [P|T]) :- trans(S, T).":                     {step},
		table + "trans(S, T) :- one(S, T). one([P|S], [Q|S]) :- move(P, Q). one([P|S], [P|T]) :- one(S, T).": {step},
		table + "trans([P, R], [Q, R]) :- ( move(P, Q) -> true ; Q = a ).":                                   {step},
		table + "trans([P, R], [Q, R]) :- move(P, Q), Q \\== c.":                                             {"2:1: this step", "3:1: this step"},
		table + "trans([P, R], [Q, R]) :- move(P, Q). trans([c, _], S) :- maplist(move, [cc, cc], S).":       nil,
		table + "trans([P, R], [Q, R]) :- move(P, Q). trans([c, _], [cc, b]).":                               nil,
		"init(0). trans(X, Y) :- up(X, Y). up(9, _) :- !, fail. up(X, Y) :- Y is X + 1.":                     nil,
		"init(0). trans(X, Y) :- X < 5000, up(X, Y). up(3333, 0). up(X, Y) :- Y is X + 1.":                   nil,
		"init(0). trans(X, go(X), Y) :- X < 3, Y is X + 1." + "\n:- property(p, ag(box(go(7), false))).":     {"2:1: no transition has an action that matches go(7)"},
	} {
		wantWarnings(t, text+properties("ag(true)"), want)
	}
}

// An interrupter ends a context when the model writes for the nth time.
type interrupter struct {
	n    int
	stop context.CancelFunc
}

func (w *interrupter) Write(data []byte) (int, error) {
	if w.n--; w.n == 0 {
		w.stop()
	}
	return len(data), nil
}

func TestLimitAfterTheVerdict(t *testing.T) {
	// The search calls trans once in the state 0. The second call is for a warning, or for the justification.
	const model = "init(0).\ntrans(0, X) :- write(x), \\+ (between(1, 100000, _), fail), move(0, X).\nmove(0, 1).\n"
	for text, want := range map[string]string{
		model + "move(2, 3)." + properties("ag(true)"): "some steps may never fire; the search for them was cut short: interrupted",
		model + properties("eu(=(0), deadlock)"):       "c0 has no justification: interrupted",
	} {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		for r, err := range systems.Check(ctx, read(t, text), "", systems.Options{Why: true, Engine: engine.Options{Output: &interrupter{2, stop}}}) {
			if err != nil || r.Verdict != systems.Holds || len(r.Warnings) == 0 || r.Warnings[0].Message != want {
				t.Errorf("%s\ngot %+v, %v", text, r, err)
			}
		}
	}
}

func TestWhyFollowsALongPathToItsEnd(t *testing.T) {
	text := "init(0). trans(X, Y) :- X < 200, Y is X + 1." + properties("eu(>(200), =(200))")
	step := mustCheck(t, text, systems.Options{Why: true})[0].Why[0]
	if step.Cut || len(step.Reasons) != 201 {
		t.Errorf("got %d reasons, want one for each of 201 states", len(step.Reasons))
	}
}

func TestBadStateBeforeAFault(t *testing.T) {
	text := "init(0). trans(0, 1). trans(0, 2). bad(X) :- 1 // (2 - X) > 0." + properties("ag(not(bad))", "ag(true)")
	results, err := checkAll(t, read(t, text), systems.Options{Why: true})
	if verdicts(results) != "fails" || len(results[0].Warnings) != 1 || !strings.Contains(fmt.Sprint(err), "in the state 2") {
		t.Errorf("got %+v, %v; want the run to 1, and then the fault in 2", results, err)
	}
}
