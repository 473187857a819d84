package induction

import (
	"context"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// glanceSteps bounds a side attempt that is worth making only if it is quick.
const glanceSteps = 2500

// A proof that is tried before any test gets obviousSteps, or enough to follow a
// chain of calls to its end.
const obviousSteps, stepsPerLink = 500, 64

// spend charges for work on g, and reports whether the search may go on.
func (s *search) spend(g *goal) bool {
	work := 4 + term.Size(g.head)/4
	for _, f := range g.facts {
		work += 2 + term.Size(f.atom)/4
	}
	return s.meter.Spend(work) == nil
}

// exhausted reports whether the attempt in hand must end.
func (s *search) exhausted() bool { return s.meter.Err() != nil }

// stopped reports whether the whole search must end.
func (s *search) stopped() bool { return s.whole.Err() != nil }

// allow gives the attempts that follow a limit, in place of the present one.
func (s *search) allow(steps int) { s.meter, s.allowance = s.whole.Sub(steps), steps }

// within runs try with a limit of its own, inside the present one.
func (s *search) within(steps int, try func() *proofTree) *proofTree {
	defer func(outer *budget.Meter) { s.meter = outer }(s.meter)
	s.meter = s.meter.Sub(steps)
	return try()
}

// quickLoad is how many atoms of the program are loaded even after the end of the
// context, to say where the search was stuck.
const quickLoad = 20_000

// loading returns what stops a search from loading its program. It is no meter, which
// could pause the search while others that share the program go on.
func loading(ctx context.Context) func(steps int) error {
	loaded := 0
	return func(steps int) error {
		loaded += steps
		if loaded <= quickLoad {
			return nil
		}
		return ctx.Err()
	}
}
