package invariant

import (
	"context"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Review is for a property whose verdict is known from a trace. It looks for the
// run that refutes it, or for the doubts about its proof, and for no invariant. The
// outcome has that verdict unless it gives up.
func (pr *Prover) Review(ctx context.Context, p *statement.Problem, known trace.Verdict) (Outcome, error) {
	return pr.prove(ctx, p, true, func(s *search) (Outcome, error) {
		samples, err := s.bugs.Sample()
		if err != nil {
			return Outcome{}, err
		}
		s.samples = samples
		if known == trace.Refuted {
			if err := s.bugs.Continue(finalWork); err != nil || !s.bugs.Found() {
				return Outcome{}, err
			}
			return s.refute()
		}
		if s.reviewed == nil && len(samples) > 0 {
			s.reviewed, _ = s.findShape(samples) // without one, there is a doubt fewer
		}
		o := Outcome{Result: proof.Result{Claim: p.Name, Verdict: known}}
		trivial := false
		if s.reviewed != nil {
			typed := []tupling.Literal{{State: s.reviewed.state, Var: current}}
			g, _, _ := s.prover.Prove(s.effort.Sub(emptySteps), s.program.Atom(s.ifAtom()), typed, nil)
			trivial = g != nil
		}
		if len(samples) > 0 {
			o.Doubts = s.doubts(trivial)
		}
		return o, nil
	})
}
