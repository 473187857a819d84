package induction

import (
	"runtime/debug"
	"testing"

	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/transform/trace"
)

func TestLongBodiesAreNotUnfolded(t *testing.T) {
	for n, want := range map[int]trace.Verdict{maxFacts / 2: trace.Proved, 10 * maxFacts: ""} {
		s := load(t, "p(X0) :- X0 = a"+testtext.Numbered(n, ", X%d = X%d", "")+". :- theorem(t, (p(X) => X = a)).")
		if got := s.decide(t.Context(), "t", 2*firstSlice).Result.Verdict; got != want {
			t.Errorf("with %d equations the verdict is %q, want %q", n, got, want)
		}
	}
}

func TestLongClaimIsRefuted(t *testing.T) {
	load(t, "p(a, _). :- theorem(t, (p(X, b)"+testtext.Numbered(maxFacts+1, ", p(a, %d-%d)", "")+" => X = b)).").want("t", trace.Refuted)
}

func TestChainOfCallsTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	load(t, testtext.Numbered(20_000, "p%d :- p%d. ", "")+"p20000. p0. :- theorem(t, (p0 => p0)).").want("t", trace.Proved)
}

func TestNoNameIsTheSearchsOwn(t *testing.T) {
	load(t, `p('\0\'(-1)). p('\xff\'(-1)). :- theorem(t, (true => p(X), p(Y), X = '\0\'(_), Y = '\xff\'(_))).`).want("t", trace.Proved)
}
