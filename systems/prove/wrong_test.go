package prove

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

const safe = "\n:- property(safe, ag(not(bad)))."

const clpfd = ":- use_module(library(clpfd)). "

// outcome returns what prove says of the last claim of a file.
func outcome(t *testing.T, text string, opts Options) (last Result, err error) {
	t.Helper()
	p, err := New(readJob(t, []byte(text)), opts)
	if err != nil {
		return last, err
	}
	for last, err = range p.Prove(t.Context()) {
	}
	return last, err
}

// Each claim has a verdict in the logical reading that Prolog does not bear out.
func TestReadingsThatDifferAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		":- theorem(t, (9 < 2**3 => false)).":                                  "job:1:16: t computes with 2**3",
		"init(a). trans(A, B) :- A \\== B, B = A. bad(b)." + safe:              "job:1:25: trans/2 may reach A\\==B before B has a value",
		"init(0.5). trans(X, X). bad(X) :- X > 0." + safe:                      "job:1:1: the float 0.5",
		"init(0). trans(N, N+1). bad(N) :- N > 999." + safe:                    "job:1:35: bad/1 goes wrong at N>999, which is given a value that is no integer: 0+1\n  in the reachable state 0+1",
		"init(2). trans(N, M) :- M is N-1, _ is 6 mod M. bad(a)." + safe:       "job:1:35: trans/2 goes wrong at _ is 6 mod M, which divides by zero\n  in the reachable state 1",
		"init(-1). trans(N, M) :- succ(N, M). bad(0)." + safe:                  "succ(N, M), which is given a negative number: -1",
		"init(X) :- member(Y, [1, a]), X is Y. trans(N, N). bad(a)." + safe:    "init/1 goes wrong at X is Y",
		"init(a). trans(L, b) :- findall(X, member(X, L), []). bad(b)." + safe: "no list: a",
		"init([1+1]). trans(L, N) :- sum_list(L, N). bad(2)." + safe:           "goes wrong at sum_list(L, N)",
		"init([1+1]). trans(L, M) :- include(<(1), L, M). bad(a)." + safe:      "job:1:29: include/3 goes wrong at include(<(1), L, M)",
		"init(1r2). trans(X, Y) :- Y is X // 1. bad(a)." + safe:                "no integer: 1r2",
		"init(1+1). trans(X, X). bad(X) :- \\+ X > 1." + safe:                  "bad/1 goes wrong at X>1",
		"init(1+1). trans(X, X). good(X) :- X > 1. :- property(e, ef(good)).":  "good/1 goes wrong",

		"init(0). trans(N, N+1). bad(N) :- {N > 999}." + safe:                                                                "job:1:35: bad/1 goes wrong at {N>999}",
		clpfd + "init(s(0)). trans(s(N), s(M)) :- N #< 300, M #= N+1. trans(s(300), t(300+1)). bad(t(E)) :- E #> 10." + safe: "bad/1",
		clpfd + "init(a). trans(a, b) :- q(E), E #> 10. q(_ + 1). bad(b)." + safe:                                            "trans/2 may reach E#>10 with the stored term _+1",
		"init(a). trans(a, b) :- q(E), {E > 10}. q(inf). q(_ + 1). bad(b)." + safe:                                           "trans/2 may reach {E>10} with the stored term _+1",
		"init(a). trans(a, b) :- q(E), {E > 1}. q(pow(_, 3)). bad(b)." + safe:                                                "with the stored term pow(_,3)",
		"init(a). trans(a, b) :- q(E), {E > 1}. q(exp(_, 3)). bad(b)." + safe:                                                "with the stored term exp(_,3)",
		"init(inf). trans(D, b) :- {1 < D}. bad(b)." + safe:                                                                  "trans/2 goes wrong at {1<D}",
		"init(a). trans(a, N) :- length([a, _|b], N). bad(b)." + safe:                                                        "trans/2 goes wrong at length([a, _|b], N)",
		"init(a). trans(a, b) :- tnot(p(_)). :- table p/1. p(a). bad(b)." + safe:                                             "job:1:25: trans/2 may reach tnot p(_) before _ has a value",
		"len([], 0). len([_|T], N+1) :- len(T, N). :- theorem(t, (len(_, N), N > 0 => false)).":                              "differ at N>0",
		"big(X) :- X > 3. :- theorem(t, (true => X = 5+5, big(X))).":                                                         "differ at X>3",
	} {
		got, err := outcome(t, text, Options{Timeout: 300 * time.Millisecond})
		if err == nil || !strings.Contains(err.Error(), want) || got.Verdict == trace.Proved || got.Verdict == trace.Refuted {
			t.Errorf("%s\n got %s, %v\nwant %s", text, got.Verdict, err, want)
		}
	}
}

func TestVariablesOfTheorems(t *testing.T) {
	for claim, want := range map[string]string{
		"(X > 0 -> Y = pos ; Y = nonpos) => Y = pos":                            "refuted",
		"true => (X > 0 -> fail ; true)":                                        "proved",
		"(X > 0 -> Y = X ; Y = none) => integer(Y)":                             "refuted",
		"true => (member(f(_), [f(a)]) -> fail ; true)":                         "refuted",
		"L = [a], (L = [_H|_] -> Y = _H ; Y = none) => Y = a":                   "proved",
		"(X = a -> Y = pos ; Y = nonpos) => Y = pos":                            "job:1:29: t has X in one if-then-else only",
		"true => (member(X, [1]), X > 0 -> fail ; true)":                        "t has X in one if-then-else only",
		"between(1, H, _) => integer(H)":                                        "refuted",
		"memberchk(X, [a, b]) => X = a":                                         "refuted",
		`\+ p(X) => \+ r(X)`:                                                    "t has X on both sides",
		`X = X, \+ p(X) => \+ r(X)`:                                             "refuted",
		"forall(member(X, L), p(X)) => forall(member(X, L), r(X))":              "t has L on both sides",
		"L = [a], forall(member(X, L), p(X)) => forall(member(X, L), \\+ r(X))": "proved",
	} {
		got, err := outcome(t, "p(a). r(b). :- theorem(t, ("+claim+")).", Options{})
		if string(got.Verdict) != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s\n got %s, %v\nwant %s", claim, got.Verdict, err, want)
		}
	}
}

func TestRefutationNeedsOnlyItsOwnRun(t *testing.T) {
	got, err := outcome(t, "init(0). trans(N, M) :- M is N+1. trans(2, oops). bad(1)."+safe, Options{})
	if err != nil || got.Verdict != trace.Refuted || len(got.Run.States) != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVerdictSaysThatNumbersAreRational(t *testing.T) {
	for step, rational := range map[string]bool{"1": false, "1r2": true} {
		got, err := outcome(t, "init(0). trans(N, M) :- M is N + "+step+". bad(N) :- N > 1."+safe, Options{})
		if err != nil || got.Verdict != trace.Refuted || got.Rational != rational {
			t.Errorf("steps of %s: got %+v, %v", step, got, err)
		}
	}
}

const counter = "init(s(0, a)). trans(s(N, X), s(M, X)) :- M is N + 1. bad(s(_, b))." + safe

func proofOf(t *testing.T, text string) string {
	t.Helper()
	p, err := New(readJob(t, []byte(text)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	var claims []string
	for result, err := range p.Prove(t.Context()) {
		if err != nil || result.Verdict != trace.Proved {
			t.Fatalf("got %+v, %v", result, err)
		}
		claims = append(claims, result.Claim)
	}
	if !slices.Equal(claims, []string{"safe"}) {
		t.Errorf("the claims are %q", claims)
	}
	var steps strings.Builder
	if _, err := p.WriteTo(&steps); err != nil {
		t.Fatal(err)
	}
	return steps.String()
}

var provisoLine = regexp.MustCompile(`(?m)^proved '\$fine.*$`)

func TestReplayNeedsTheProvisos(t *testing.T) {
	whole := proofOf(t, counter)
	for _, c := range []struct {
		name, file, steps string
		want              trace.Verdict
	}{
		{"the whole trace", counter, whole, trace.Proved},
		{"no proviso", counter, provisoLine.ReplaceAllString(whole, ""), trace.Missing},
		{"a file that goes wrong", strings.Replace(counter, "s(0, a)", "s(0+0, a)", 1), whole, trace.Rejected},
	} {
		results, _, err := Replay(t.Context(), readJob(t, []byte(c.file)), syntax.Source{Data: []byte(c.steps)}, nil, Options{Claim: "safe"})
		if err != nil || len(results) != 1 || results[0].Verdict != c.want {
			t.Errorf("%s: got %+v, %v", c.name, results, err)
		}
	}
}

func TestStoreGainsTheProvisoThatItLacks(t *testing.T) {
	steps := provisoLine.ReplaceAllString(proofOf(t, counter), "")
	for _, kept := range []bool{false, true} {
		p, err := New(readJob(t, []byte(counter)), Options{})
		if err != nil {
			t.Fatal(err)
		}
		store, err := p.Resume(t.Context(), syntax.Source{Data: []byte(steps)})
		if err != nil {
			t.Fatal(err)
		}
		for result, err := range p.Prove(t.Context()) {
			if err != nil || result.Verdict != trace.Proved || result.Kept != kept || store.Grown() == kept {
				t.Errorf("got %+v, %v", result, err)
			}
		}
		var text strings.Builder
		if _, err := store.WriteTo(&text); err != nil {
			t.Fatal(err)
		}
		steps = text.String()
	}
}

func TestSearchThatLiesAboutProvisos(t *testing.T) {
	p, err := New(readJob(t, []byte(counter)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	honest, err := p.finder.Find(t.Context(), "safe")
	if err != nil || len(honest.Provisos) != 1 {
		t.Fatalf("got %+v, %v", honest, err)
	}
	for what, provisos := range map[string]map[string]*transform.Theorem{
		"none":                    nil,
		"the claim's own theorem": {"$fine(trans)": honest.Theorem},
	} {
		p.find = func(context.Context, string) (finder.Finding, error) {
			return finder.Finding{Theorem: honest.Theorem, Provisos: provisos}, nil
		}
		for result := range p.Prove(t.Context()) {
			if result.Verdict != Unknown {
				t.Errorf("offered %s: the verdict is %s", what, result.Verdict)
			}
		}
	}
}

func TestBasisHasTheAssumptionsOfProvisos(t *testing.T) {
	const text = "init(0). trans(N, N). bad(N) :- N > 0, fail. :- assume(absurd, (true => false))." + safe
	const steps = `pleat trace 3
claim l: false :- '$reach'(S), bad(S)
unfold bad
close
qed
proved safe by l
claim m: false :- '$reach'(S), '$wrong(state bad)'(S)
fold absurd
close
qed
proved '$fine(state bad)' by m
`
	results, _, err := Replay(t.Context(), readJob(t, []byte(text)), syntax.Source{Data: []byte(steps)}, nil, Options{})
	if err != nil || results[0].Verdict != trace.Proved || !slices.Equal(results[0].Basis, []string{"absurd"}) {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestInfCanStandForNoDeadline(t *testing.T) {
	got, err := outcome(t, `
		init(s(inf, 0)).
		trans(s(inf, Now), s(Deadline, Now)) :- {Deadline = Now + 2}.
		trans(s(Deadline, Now), s(Deadline, Later)) :- Deadline \== inf, {Later > Now, Later =< Deadline}.
		trans(s(_, Now), s(inf, Now)).
		bad(s(Deadline, Now)) :- Deadline \== inf, {Now > Deadline}.`+safe, Options{})
	if err != nil || got.Verdict != trace.Proved {
		t.Errorf("got %s, %v", got.Verdict, err)
	}
}

func TestAListOfOneElementIsNoOperandOfAConstraint(t *testing.T) {
	got, err := outcome(t, `
		same(X, X).
		init(s([0], 0)).
		trans(s(L, N), s(L1, N1)) :- same(L, L1), same(N, N0), {N1 > N0}.
		bad(s(_, N)) :- {N < 0}.`+safe, Options{})
	if err != nil || got.Verdict != trace.Proved {
		t.Errorf("got %s, %v", got.Verdict, err)
	}
}
