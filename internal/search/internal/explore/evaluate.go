package explore

import (
	"context"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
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
	v := &eval.Solver{Meter: s.meter, Order: eval.Leftmost, Weight: weight, Symbolic: true}
	v.Reset(term.Span(goal), steps)
	return v
}
