package invariant_test

import (
	"context"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/trace"
)

// fuel is a context that ends once it has been looked at some number of times, so
// that a test can stop a search at the same point on every run.
type fuel struct {
	context.Context
	looks int
}

func (f *fuel) Err() error {
	f.looks--
	if f.looks < 0 {
		return context.Canceled
	}
	return nil
}

// Wherever a limit strikes, the search gives the right verdict or none, and the
// prover is as good as new for the next try.
func TestStoppedAtAnyPoint(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, claim string
		want        trace.Verdict
	}{{"ring.pl", "never_lost", trace.Proved}, {"semaphore.pl", "mutex", trace.Proved}, {"semaphore.pl", "all_rest", trace.Refuted}} {
		src := model(c.file)
		th := theory(src)
		for looks, stopped := 0, true; stopped; looks += 1 + looks/20 {
			prover := newSolo(must(proof.NewRecorder(th.Root().Source())), nil)
			o, err := run(&fuel{t.Context(), looks}, prover, must(th.Problem(c.claim)))
			stopped = o.Result.Verdict == ""
			if stopped && err == nil && strings.HasPrefix(o.Reason, "interrupted") {
				o, err = run(t.Context(), prover, must(th.Problem(c.claim)))
			}
			if err != nil || o.Result.Verdict != c.want {
				t.Fatalf("%s after %d looks: %+v, %v", c.claim, looks, o, err)
			}
		}
	}
}

func TestStepThatDoesNotExistIsNoCounterexample(t *testing.T) {
	src := text(`:- property(safe, ag(not(bad))).
		init(s(s(0), 0, go)).
		trans(s(R, K, go), inc, s(s(R), K, go)).
		trans(s(R, K, go), inc, s(R, s(K), go)).
		trans(s(R, K, go), win, s(R, K, bad)) :- add(R, K, 0).
		add(0, K, K).
		add(s(R), K, Sum) :- add(R, s(K), Sum).
		bad(s(_, _, bad)).`)
	o, _, err := prove(&fuel{t.Context(), 20_000}, src, "safe")
	if want := "wrongly supposed a step from s(s(0),0,go) to s(s(0),0,bad)"; err != nil || !strings.HasPrefix(o.Reason, "interrupted") ||
		!strings.Contains(o.Reason, want) || strings.Contains(o.Reason, "counterexample") {
		t.Errorf("got %q, %v", o.Reason, err)
	}
}
