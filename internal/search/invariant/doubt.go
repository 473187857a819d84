package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/strategy"
)

const (
	// Before a clause is called idle, larger sizes get this much work, a little at a time.
	idleWork, idleTurns = 5000, 4
	emptySteps          = 10_000 * flow.UnfoldCost
	largerSamples       = 4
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
	d.Trivial = trivial
	if s.problem.System.If.Name != "" && trivial {
		g, _, _ := s.tupler.Prove(s.effort.Sub(emptySteps), s.program.Atom(s.ifAtom()), nil, nil)
		d.Vacuous = g != nil
	}
	for turn := 0; turn < idleTurns && slices.Contains(s.system.Fired, false); turn++ {
		if s.bugs.Continue(idleWork) != nil {
			return d
		}
	}
	for i, fired := range s.system.Fired {
		if !fired && s.system.Doubt == "" {
			d.Idle = append(d.Idle, i)
		}
	}
	d.Sampled = s.sizes(s.bugs.Sizes())
	if !slices.Contains(s.system.Fired, true) && !slices.Equal(s.bugs.Safe(), s.bugs.Sizes()) {
		d.Sampled = "the sample from " + d.Sampled // some of their initial states were not tried
	}
	sizes := s.bugs.Sizes()
	d.Samples = slices.Concat(surveyed, s.samples)
	for extra := 1; extra <= 2 && len(sizes) > 0; extra++ {
		larger, _ := s.system.Initial(slices.Max(sizes)+extra, largerSamples)
		d.Samples = slices.Concat(d.Samples, larger.States)
	}
	return d
}
