package explore

import (
	"cmp"
	"context"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
)

const maxAnswers = 5000

// answers calls found with the values of goal's variables, until it returns false.
// If it may have missed some, it reports that the answers are not complete.
func (s *System) answers(goal term.Term, found func([]term.Term) bool) (complete bool, err error) {
	n := 0
	complete, err = s.answerer.Each(goal, s.consumes[terms.Functor(goal)], func(values []term.Term) bool {
		n++
		return found(values) && n < maxAnswers
	})
	switch {
	case err != nil:
		return false, err
	case n >= maxAnswers:
		s.doubt("a state has %d transitions or more, and only those were followed", maxAnswers)
		return false, nil
	case !complete:
		s.doubt("the search of a single state does not always end")
	}
	return complete, nil
}

// decideWork is enough for a step between small states, and takes a few milliseconds.
const decideWork = 40_000

// Decide searches briefly for an answer to goal. It does so even after the system's
// context has ended, so that what is reported at a limit can be checked first.
func (s *System) Decide(goal term.Term) eval.Truth {
	return eval.Try(budget.NewMeter(context.WithoutCancel(s.ctx)).Sub(decideWork), s.program.Source, goal)
}

// solver returns one that is ready for goal, and may take so many steps of some weight.
func (s *System) solver(goal term.Term, steps, weight int) *eval.Solver {
	v := &eval.Solver{Meter: s.meter, Order: eval.Leftmost, Weight: weight}
	v.Reset(term.Span(goal), steps)
	return v
}

const (
	// deriveSteps bounds each round of the search for a derivation.
	deriveSteps = 2_000_000
	// maxAtom bounds the atoms of a derivation, which hold a few states each.
	maxAtom = 4 * flow.MaxSymbols
)

// Derive returns a derivation of a ground atom that is known to be true. The last fold gives the atom.
func (s *System) Derive(atom term.Term) (folds []eval.Fold, err error) {
	v, goal := s.solver(atom, deriveSteps, eval.SymbolWeight), s.program.Source.Atoms(atom)
	for depth := 4; !v.Search(goal, depth, func() bool { return true }); depth += depth / 2 {
		if v.Err() != nil || !v.Cut() || depth > deriveSteps {
			return nil, cmp.Or(v.Err(), eval.ErrUnbounded)
		}
		v.Reset(0, deriveSteps)
	}
	for f := range v.Derivation() {
		// Each premise is the head of an earlier fold, so it is not too large either.
		if term.Size(f.Head) > maxAtom {
			return nil, eval.ErrUnbounded
		}
		if err := s.meter.Spend(term.Size(f.Head)); err != nil {
			return nil, err
		}
		folds = append(folds, f.Map(terms.Ground))
	}
	return folds, nil
}
