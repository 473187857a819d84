package invariant

import (
	"context"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Review makes the strategy a [strategy.Reviewer]. Unless it is to describe the
// invariant, it looks only for the run that refutes a property, or for the doubts about its proof.
func (st *invariants) Review(ctx context.Context, p *statement.Problem, known trace.Verdict, describe bool) (strategy.Outcome, error) {
	views, _ := st.finder.Views(p)
	if len(views) == 0 || !st.finder.Definite(p) {
		return strategy.Outcome{}, nil
	}
	alone := func(write func() error) error {
		defer st.Recorder.Abandon()
		return write()
	}
	if describe {
		if o, err := st.attempt(ctx, alone, views[0], true); o.Decided() {
			return o, err
		}
	}
	return st.proverFor(views[0]).search(ctx, alone, views[0], func(s *search) (strategy.Outcome, error) {
		if err := s.sample(); err != nil {
			return strategy.Outcome{}, err
		}
		samples := s.samples
		if known == trace.Refuted {
			return s.recoverRun()
		}
		if s.reviewed == nil && len(samples) > 0 {
			s.reviewed, _ = s.findShape(samples) // without one, there is a doubt fewer
		}
		o := strategy.Outcome{Result: proof.Result{Claim: p.Name, Verdict: known}}
		trivial := false
		if s.reviewed != nil {
			typed := []tupling.Literal{{State: s.reviewed.state, Var: current}}
			g, _, _ := s.tupler.Prove(s.effort.Sub(emptySteps), s.program.Atom(s.ifAtom()), typed, nil)
			trivial = g != nil
		}
		if len(samples) > 0 {
			o.Doubts = s.doubts(s.reviewed, trivial)
		}
		return o, nil
	})
}

// recoverRun looks for the run that refutes a property, wherever the search may have found it.
func (s *search) recoverRun() (_ strategy.Outcome, err error) {
	if err := s.bugs.Continue(shorterWork); err != nil {
		return strategy.Outcome{}, err
	}
	if !s.bugs.Found() && len(s.samples) > 0 {
		t, _ := s.findShape(s.samples) // without one, there is no survey
		if s.shortcut, err = s.badRun(s.registerSurvey(t)); err != nil {
			return strategy.Outcome{}, err
		}
	}
	if s.shortcut == nil {
		if err := s.bugs.Continue(finalWork); err != nil || !s.bugs.Found() {
			return strategy.Outcome{}, err
		}
	}
	return s.refute()
}
