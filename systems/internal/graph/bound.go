package graph

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/internal/budget"
)

// A Bound keeps a graph to the states within so many steps of an initial one.
type Bound struct {
	Steps     int
	Deadlocks bool // whether to find out which of the furthest states have no successor
}

// ErrBound reports that a graph has all the states within its bound, and that there are others.
var ErrBound = errors.New("the bound on the depth has been reached")

// A horizon is how far a graph with a bound has got.
type horizon struct {
	steps  int  // that lead to the states being expanded
	end    int  // of those states
	probed int  // the end of those that were tried at the bound
	open   bool // one of them has a successor beyond it
}

// Tried returns the number of states for which [Graph.Deadlock] is known.
func (g *Graph) Tried() int { return max(g.expanded, g.horizon.probed) }

// expandable returns the end of the states that the next round may expand.
func (g *Graph) expandable(ctx context.Context) (int, error) {
	h := &g.horizon
	if g.config.Bound == nil {
		return g.states.len(), nil
	}
	if g.expanded == 0 {
		h.end = g.initial
	} else if g.expanded == h.end {
		h.steps, h.end = h.steps+1, g.states.len()
	}
	if h.steps < g.config.Bound.Steps {
		return h.end, nil
	}
	for h.probed = g.Tried(); h.probed < h.end && (!h.open || g.config.Bound.Deadlocks); h.probed++ {
		if err := g.probe(ctx, State(h.probed)); err != nil {
			return 0, &StateError{State(h.probed), err}
		}
	}
	if h.open {
		return 0, ErrBound
	}
	return h.end, nil // which adds no state, and completes the graph
}

// probe looks at the successors of a state at the bound, and adds none.
func (g *Graph) probe(ctx context.Context, s State) error {
	h, answers := &g.horizon, 0
	err := g.workers[0].Image(ctx, g.config.Next, g.states.at(s), func(to []byte, _ int64) bool {
		known, _ := g.states.find(to, g.states.hash(to))
		answers++
		h.open = h.open || known == absent || answers > maxAnswers
		return !h.open
	})
	_, isEffect := errors.AsType[*engine.EffectError](err)
	switch {
	case err == nil && answers == 0:
		g.setDeadlock(s)
	case err == nil:
	case budget.IsLimit(err) || isEffect || answers == 0 && g.config.Bound.Deadlocks:
		return err
	default: // the fault is in a step beyond the bound
		h.open = true
	}
	return nil
}
