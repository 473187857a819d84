package infer_test

import (
	"testing"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/facts"
	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/infer"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/testgo"
)

var examples = testgo.Load(".", "./testdata/blocked")

// No round of guesses is played, so every invariant comes from a counter-model.
func TestBlockingProvesOnlyWhatIsTrue(t *testing.T) {
	for name, isTrue := range map[string]bool{"Reverse": true, "Late": false} {
		t.Run(name, func(t *testing.T) {
			m, claim := fixture.Meter(), examples.Claim(name)
			lowered := claim.Lower()
			context := smt.New(lowered, fixture.Must(proof.NewRecorder(lowered.Source())))
			p := fixture.Must(hoare.New(m, hoare.Problem{Goal: claim.Goal, Context: context}))
			open := fixture.Must(p.Open(m))
			if len(open) == 0 {
				t.Fatal("it needs no invariant")
			}

			sampler := refute.New(m, claim, context)
			if fixture.Must(sampler.Test(m.Sub(5_000_000))) != nil {
				t.Fatal("a sample fails")
			}
			s := infer.New(m, claim, p, facts.New(m, claim, context, nil), run.New(m, nil))
			s.Observe(m, sampler.Samples())
			for round := 0; round < 3 && len(open) > 0 && fixture.Must(s.Block(m, open)); round++ {
				if err := p.Weed(m); err != nil {
					t.Fatal(err)
				}
				open = fixture.Must(p.Open(m))
			}
			if proved := len(open) == 0; proved != isTrue {
				t.Errorf("%d checks are open, given %d invariants", len(open), len(p.Cuts[1].Pre()))
			}
		})
	}
}
