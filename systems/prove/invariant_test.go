package prove

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// lastResult proves a claim, or all if it is empty, and checks that the last replays.
func lastResult(t *testing.T, program, claim string) (last Result) {
	t.Helper()
	file, err := statement.Read(syntax.Source{Name: "m.pl", Data: []byte(program)})
	if err != nil {
		t.Fatal(err)
	}
	p, err := New(file, Options{Claim: claim})
	if err != nil {
		t.Fatal(err)
	}
	for r, err := range p.Prove(t.Context()) {
		last = r
		if err != nil {
			t.Fatal(err)
		}
	}
	var written bytes.Buffer
	if _, err := p.WriteTo(&written); err != nil {
		t.Fatal(err)
	}
	replayed, _, err := Replay(t.Context(), file, syntax.Source{Data: written.Bytes()}, nil, Options{Claim: last.Claim})
	if err != nil || replayed[0].Verdict != last.Verdict {
		t.Fatalf("%s (%s) replays as %v, %v", last.Verdict, last.Reason, replayed, err)
	}
	return last
}

func TestEarlierPropertyIsUsed(t *testing.T) {
	const program = `:- property(helper, ag(even)).
		:- property(never_one, ag(not(one))).
		init(N) :- even(N).
		trans(s(s(N)), N).
		even(0). even(s(s(N))) :- even(N).
		one(s(0)).`
	for _, claim := range []string{"", "never_one"} {
		if r := lastResult(t, program, claim); r.Verdict != trace.Proved || !slices.Contains(r.Learned, "the invariant of helper") {
			t.Errorf("claim %q: %+v", claim, r)
		}
	}
}

func TestAssumptionEntersBasis(t *testing.T) {
	t.Parallel()
	const program = `:- assume(backwards, (trans(X, Y), bad(Y) => bad(X))).
		:- property(mutex, ag(not(bad))).
		init(t(end)). init(n(X)) :- init(X).
		join(end, Y, Y). join(t(X), Y, t(Z)) :- join(X, Y, Z). join(n(X), Y, n(Z)) :- join(X, Y, Z).
		trans(X, Y) :- join(A, B, X), join(B, A, Y).
		token(t(_)). token(n(X)) :- token(X).
		bad(t(X)) :- token(X). bad(n(X)) :- bad(X).`
	if r := lastResult(t, program, ""); r.Verdict != trace.Proved || !slices.Equal(r.Basis, []string{"backwards"}) {
		t.Errorf("%+v", r)
	}
}

func TestInvariantWarnings(t *testing.T) {
	const start = ":- property(p, ag(not(bad))). init([a]). init([a|X]) :- init(X).\n"
	for program, want := range map[string]string{
		"bad([b,b|_]).\ntrans([A|X], [b|X]) :- A = z ; A = a.":                          "[]",
		"bad([b,b|_]).\ntrans([A|X], [b|X]) :- A = z ; A = a.\ntrans([z|X], X).":        "[m.pl:4:1 this clause of trans never fired]",
		"bad([c|_]).\ntrans([y|X], X).\ntrans([z|X], X).":                               "[m.pl:2:1 no state of the system's type sa m.pl:3:1 none of the transitions can fire]",
		"bad([c|_]).\ntrans([a|X], [b|X]).":                                             "[m.pl:2:1 no state of the system's type sa]",
		"bad(X) :- member(b, X), maplist(=(a), X).\ntrans(X, Y) :- select(a, X, b, Y).": "[m.pl:2:1 no term satisfies bad/1, so p sa]",
	} {
		var got []string
		for _, w := range lastResult(t, start+program, "").Warnings {
			got = append(got, fmt.Sprintf("%s %.32s", w.Pos, w.Message))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s\ngot %v, want %s", program, got, want)
		}
	}
}

func TestRunNamesItsClauses(t *testing.T) {
	run := lastResult(t, `:- property(p, ag(not(bad))). init(a). bad(c).
		trans(X, c) :- X = z ; X = b.
		trans(a, b).`, "").Run
	if len(run.Clauses) != 2 || run.Clauses[0].Line != 3 || run.Clauses[1].Line != 2 {
		t.Errorf("clauses at %v", run.Clauses)
	}
}

func TestAssertedDeadlockIsRefused(t *testing.T) {
	const program = "add(F) :- assertz(F). init(a) :- add(deadlock(b)). trans(a, b). trans(b, a). :- property(p, ag(not(deadlock)))."
	if _, err := New(readJob(t, []byte(program)), Options{}); err == nil || !strings.Contains(err.Error(), "the file's own deadlock/1") {
		t.Errorf("got %v", err)
	}
}
