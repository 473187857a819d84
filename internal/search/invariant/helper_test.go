package invariant_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/trace"
)

// The lock is safe because its counter stays even. No learned pattern can say so,
// and that alone does not keep a second process out.
const evenLock = `
	:- property(mutex, ag(not(two))).
	init(st(N, free, [idle, idle])) :- start(N).
	trans(st(s(s(N)), L, Ps), tick, st(N, L, Ps)).
	trans(st(N, free, Ps), enter, st(N, held, Qs)) :- select(idle, Ps, busy, Qs).
	trans(st(s(0), L, Ps), barge, st(s(0), L, Qs)) :- select(idle, Ps, busy, Qs).
	two(st(_, _, [busy, busy])).
	twice(0). twice(s(s(N))) :- twice(N).
	even(st(N, _, _)) :- twice(N).
	odd(st(s(N), _, _)) :- twice(N).
	start(N) :- twice(N).
`

func TestHelperJoinsPatterns(t *testing.T) {
	const entered, kept = "never odd/1, which no step enters", "always even/1, which every step keeps"
	for _, c := range [][2]string{
		{"trans(X, _, Y), odd(Y) => odd(X)", entered},
		{"odd(Y), trans(X, _, Y) => odd(X)", entered},
		{"trans(X, _, Y), even(X) => even(Y)", kept},
		{"even(X), trans(X, _, Y) => even(Y)", kept},
	} {
		src := text(":- assume(parity, (" + c[0] + "))." + evenLock)
		o, written, err := prove(t.Context(), src, "mutex")
		if err != nil || !slices.Equal(o.Result.Basis, []string{"parity"}) || !slices.Contains(o.Learned, c[1]) || len(o.Learned) < 2 {
			t.Errorf("%s: got %+v, %v", c[0], o, err)
		} else if verdict := replay(src, "mutex", written); verdict != trace.Proved {
			t.Errorf("%s: the trace replays as %s", c[0], verdict)
		}
	}
}

func TestHelperThatDoesNotApply(t *testing.T) {
	t.Parallel()
	far := "N = " + strings.Repeat("s(", 121) + "0" + strings.Repeat(")", 121)
	for _, c := range [][2]string{
		{"trans(X, tick, Y), odd(Y) => odd(X)", ""}, // of some steps only
		{"trans(X, _, Y), odd(X) => odd(Y)", ""},    // of no initial state
		// An odd initial state, too large for the search to meet.
		{"trans(X, _, Y), odd(Y) => odd(X)", "start(N) :- " + far + "."},
		{"trans(X, _, Y), even(X) => even(Y)", "start(N) :- " + far + "."},
	} {
		o, _, err := prove(t.Context(), text(":- assume(parity, ("+c[0]+"))."+evenLock+c[1]), "mutex")
		if err != nil || o.Result.Verdict == trace.Proved {
			t.Errorf("%s: got %+v, %v", c, o, err)
		}
	}
}

func TestHelperStaysOutOfLaterProofs(t *testing.T) {
	t.Parallel()
	src := text(":- assume(parity, (trans(X, _, Y), odd(Y) => odd(X)))." + evenLock +
		"leak(st(s(0), held, [idle, idle])). :- property(no_leak, ag(not(leak))). :- property(again, ag(not(two))).")
	th := theory(src)
	prover := newSolo(must(proof.NewRecorder(th.Root().Source())), nil)
	for _, c := range [][2]string{{"mutex", "parity"}, {"no_leak", ""}, {"again", "parity"}} {
		o, err := run(t.Context(), prover, must(th.Problem(c[0])))
		if err != nil || o.Result.Verdict != trace.Proved || strings.Join(o.Result.Basis, " ") != c[1] {
			t.Errorf("%s: got %+v, %v", c[0], o, err)
		}
	}
}
