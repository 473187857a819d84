package systems_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

const constraintLibraries = ":- use_module(library(clpq)). :- use_module(library(clpfd)).\n"

// timer is a clock that may run to 3, and rings once it has passed 2.
const timer = constraintLibraries + `init(s(on, 0)).
trans(s(on, X), wait(D), s(on, Y)) :- {D > 0, Y = X + D, Y =< 3}.
trans(s(on, X), ring, s(rung, X)) :- {X > 2}.
rung(s(rung, _)). early(s(_, X)) :- {X =< 2}. late(s(_, X)) :- {X > 3}.
`

func TestZones(t *testing.T) {
	text := timer + properties("ag(not(rung))", "ag(not(late))", "ag(implies(early, not(rung)))", "ef(and(rung, early))", "ef(rung)", "not(ef(late))")
	results := mustCheck(t, text, systems.Options{})
	if got := verdicts(results); got != "fails holds holds fails holds holds" {
		t.Errorf("got %s", got)
	}
	run := results[0].Run
	if got := syntax.Format(term.List(append(run.States, run.Actions...)...)); got != "[s(on,0),s(on,3),s(rung,3),wait(3),ring]" || run.Clauses[1].Line != 4 {
		t.Errorf("got %s by %v", got, run.Clauses)
	}
}

func TestZonesThatDoNotEnd(t *testing.T) {
	text := constraintLibraries + "init(0).\ntrans(X, Y) :- {Y > X + 2, Y < X + 2 + 1/1000}.\nbad(-1)." + properties("ag(not(bad))")
	if r := mustCheck(t, text, systems.Options{})[0]; r.Verdict != systems.Unknown || !strings.Contains(r.Reason, "m.pl:3:1") || !strings.Contains(r.Reason, "pleat prove") {
		t.Errorf("got %+v", r)
	}
}

// Each of these goals would give a zone other successors than its states have.
func TestZonesRefuseWhatIsNotLogical(t *testing.T) {
	for _, goal := range []string{
		"X == 1", `X \== 1`, `X \= 1`, "X @< 1", "integer(X)", "nonvar(X)", "ground(X)", "X > 1", `\+ {X > 1}`, `\+ X = 1`,
		"( {X > 1} -> fail ; true )", "memberchk(X, [1, 2])", "once(({X > 1} ; true))", "( {X > 1} *-> fail ; true )",
		"findall(a, {X > 1}, [])", "aggregate_all(count, {X > 1}, 0)", "sort([X, 1], [_])", "catch(X > 1, _, fail)", "entailed(X > 1)",
	} {
		text := timer + "trans(s(on, X), jam, s(jammed, 0)) :- {X > 0}, " + goal + ", true."
		wantError(t, text+properties("ag(not(late))"), systems.Options{}, `3:1: the successor s\(on,_\) is not ground.*cannot be checked here.*pleat prove`)
	}
	wantError(t, timer+"trans(s(rung, _), lose, _)."+properties("ag(not(late))"), systems.Options{}, `3:1: .*no number`)
	wantError(t, timer+properties("ag(early)"), systems.Options{}, `3:1: .*under a negation`)
	wantError(t, timer+properties("af(rung)"), systems.Options{}, `3:1: .*only ag and ef`)
}

func TestZonesReachNoTargetThatIsInDoubt(t *testing.T) {
	for goal, want := range map[string]string{"{X * X = 2}": "cannot decide", "undefined": "undefined"} {
		text := timer + "odd(s(on, X)) :- {X > 1}, " + goal + "." + properties("ef(odd)")
		wantError(t, text, systems.Options{}, `3:1: .*cannot be checked here.*`+want)
	}
}

func TestAnOpenNumberMatchesNoAtom(t *testing.T) {
	text := timer + "trans(s(rung, _), stop, s(off, none)).\ntrans(s(_, none), start, s(on, 0)).\nidle(s(_, none))."
	if got := verdicts(mustCheck(t, text+properties("ag(not(idle))", "ag(not(and(rung, idle)))"), systems.Options{})); got != "fails holds" {
		t.Errorf("got %s", got)
	}
}

func TestZonesTakeLabelling(t *testing.T) {
	text := timer + "trans(s(rung, X), pick, s(K, 0)) :- K in 1..5, {K < X}, labeling([ff], [K]).\npicked(K, s(K, _))."
	if got := verdicts(mustCheck(t, text+properties("ag(not(picked(2)))", "ag(not(picked(3)))"), systems.Options{})); got != "fails holds" {
		t.Errorf("got %s", got)
	}
}

func TestGroundStatesWithHiddenConstraints(t *testing.T) {
	const model = constraintLibraries + "init(0). one(1).\ntrans(0, a(D), 1) :- %s."
	never, ever := properties("ag(not(one))"), properties("box(a(1), false)")
	if r := mustCheck(t, fmt.Sprintf(model, "[D,E,F] ins 1..2, all_different([D,E,F])")+never, systems.Options{})[0]; r.Verdict != systems.Holds {
		t.Errorf("a step with no solution was taken: %+v", r)
	}
	if r := mustCheck(t, fmt.Sprintf(model, "{D > 4}")+never, systems.Options{})[0]; r.Verdict != systems.Fails || syntax.Format(r.Run.Actions[0]) != "a(5)" {
		t.Errorf("got %+v", r)
	}
	wantError(t, fmt.Sprintf(model, "{D > 4}")+ever, systems.Options{}, `3:1: the action a\(_\) has constraints`)
	if _, err := checkAll(t, read(t, fmt.Sprintf(model, "{D * D = 2}")+never), systems.Options{}); !strings.Contains(fmt.Sprint(err), "cannot decide") {
		t.Errorf("got %v", err)
	}
	wantError(t, constraintLibraries+"init(0) :- {X * X = 2}. trans(0, 0)."+properties("ag(true)"), systems.Options{}, `2:1: .*may have no solution`)
}

// A model on bounded integers has a twin whose states are labelled, and so explored one by one.
func TestZonesAgainstGroundStates(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		comparison := func(left, right string) string {
			relation := []string{"#=", "#=", "#<", "#>=", `#\=`}[r.IntN(5)]
			return fmt.Sprintf("%c %s %c + %d", left[r.IntN(len(left))], relation, right[r.IntN(len(right))], r.IntN(4)-1)
		}
		text := constraintLibraries + "init(s(p0, 0, 0)).\ntrans(s(p0, 0, 0), s(p1, U, 0)) :- U in 0..1, settle([U]).\n"
		for range 3 + r.IntN(4) {
			text += fmt.Sprintf("trans(s(p%d, X, Y), s(p%d, U, V)) :- [U,V] ins 0..6, %s, %s, %s, settle([U,V]).\n",
				r.IntN(3), r.IntN(4), comparison("U", "XY"), comparison("V", "XYU"), comparison("XYV", "XYU"))
		}
		text += fmt.Sprintf("bad(s(p%d, X, Y)) :- %s, X #> 1.\n", 1+r.IntN(3), comparison("X", "Y")) + properties("ag(not(bad))")
		got := mustCheck(t, text+"\nsettle(_).", systems.Options{})[0]
		want := mustCheck(t, text+"\nsettle(Xs) :- label(Xs).", systems.Options{Jobs: 1})[0]
		if got.Verdict != want.Verdict || len(got.Run.States) != len(want.Run.States) {
			t.Errorf("seed %d\n%s\n got %+v\nwant %+v", seed, text, got, want)
		}
	}
}
