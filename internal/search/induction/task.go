package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxDepth bounds the nesting that a task tries.
const maxDepth = 1 << 10

// A task is a clause to prove, and how far the attempts have come.
type task struct {
	clause    transform.Clause
	approach  *approach
	depth     int
	bonus     int // steps that each round has besides its share, if the clause has given literals
	obstacles []*conjecture
}

// deepen tries t at ever greater depths until the steps run out. The clause is
// first tried as it stands. After that it is only unfolded, and the inductions are
// left to nested claims, which can be more general.
func (s *search) deepen(t *task, steps int) *claim {
	s.approach = t.approach
	s.allow(steps)
	body := t.clause.Body
	if len(body) > maxFacts {
		return nil
	}
	if !s.definite(terms.Atoms(t.clause)...) {
		return s.widen(t, steps)
	}
	k := exactly(t.clause)
	try := func(driver, depth int) *claim {
		c := s.newClaim(t.clause, driver)
		c.conjecture = k
		if s.attempt(c, false, depth) {
			return c
		}
		return nil
	}
	if steps > firstSlice { // it may want no induction at all, but a long computation
		s.patience = steps / 8
		s.allow(steps / 8)
		c := try(-1, 0)
		s.patience = closingSteps
		s.allow(steps)
		if c != nil {
			return c
		}
	}
	for t.depth <= maxDepth {
		s.shallow, s.obstacles = false, nil
		if c := try(-1, t.depth); c != nil {
			return c
		}
		if t.depth == 0 && !slices.ContainsFunc(t.clause.Body, isEquation) {
			for driver := 0; driver < len(body) && s.ctx.Err() == nil; driver++ {
				if c := try(driver, 0); c != nil {
					return c
				}
			}
		}
		if len(s.obstacles) > 0 {
			t.obstacles = s.obstacles
		}
		if s.exhausted() {
			break
		}
		t.depth += max(lemmaCost, t.depth/4)
		if !s.shallow {
			t.depth = maxDepth + 1
		}
	}
	return nil
}

// stuckOn returns the first lemma that o wanted and did not get, or else o itself.
// What is still wanted when earlier theorems are at hand comes first.
func (s *search) stuckOn(o *obligation) term.Term {
	for _, t := range []*task{o.informed, o.plain} {
		if t == nil {
			continue
		}
		for _, k := range t.obstacles {
			if k.statable() && s.proved[k.key] == nil && t.approach.failed[k.key] != settled {
				return k.theorem()
			}
		}
	}
	if len(o.plain.clause.Body) > maxFacts {
		return nil
	}
	if !s.definite(terms.Atoms(o.plain.clause)...) {
		return nil
	}
	g := newGoal(o.plain.clause.Head, o.plain.clause.Body)
	if k := newDraft(g, s.residual(g, []term.Term{g.head}, false)).instance().conjecture; k.statable() {
		return k.theorem()
	}
	return nil
}
