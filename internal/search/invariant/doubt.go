package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/strategy"
)

const (
	idleWork   = 5000
	emptySteps = 10_000 * flow.UnfoldCost
)

// doubts takes the shape of the states, if one is known, and whether that alone gives the property.
func (s *search) doubts(t *typing, trivial bool) (d strategy.Doubts) {
	// The last steps of a register fire only in sizes that the samples do not reach.
	var surveyed []term.Term
	for _, v := range s.registerSurvey(t) {
		surveyed = append(surveyed, v.State)
		if v.from != nil {
			s.system.Fired[v.Clause] = true
		}
	}
	d = s.bugs.Doubts(slices.Concat(surveyed, s.samples), idleWork)
	d.Trivial = trivial
	if s.problem.System.If.Name != "" && trivial {
		g, _, _ := s.tupler.Prove(s.effort.Sub(emptySteps), s.program.Atom(s.ifAtom()), nil, nil)
		d.Vacuous = g != nil
	}
	return d
}
