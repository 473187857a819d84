package systems

import (
	"context"
	"math/bits"

	"github.com/pleat/pleat/systems/internal/graph"
	"github.com/pleat/pleat/systems/internal/lint"
)

// idleSteps returns the warnings about the rows, in tables of steps, that no transition
// of the whole graph uses. The search has not watched them, which would slow it. They are
// looked for afterwards, all over the graph at once, so that a few states show most.
func (x *exploration) idleSteps(ctx context.Context) ([]Warning, error) {
	n := x.graph.Len()
	width := bits.Len(uint(n))
	states := x.endings()
	for i := 0; i < 1<<width && !x.steps.AllFired(); states = states[:0] {
		for end := min(1<<width, i+min(1+i/4, maxApplied)); i < end; i++ {
			if s := bits.Reverse32(uint32(i)) >> (32 - width); int(s) < n {
				states = append(states, s)
			}
			if i < min(n, edgeStates) { // the rarest steps tend to be the first and the last
				states = append(states, graph.State(i), graph.State(n-1-i))
			}
		}
		if err := x.graph.Apply(ctx, lint.RowsName, states, x.steps.Fire); err != nil && !x.steps.AllFired() {
			return nil, err
		}
	}
	return x.steps.Idle(""), nil
}

// endings returns the last states on the way to some that have no successor. The steps that end a protocol may occur nowhere else.
func (x *exploration) endings() (states []graph.State) {
	g := x.graph
	for s := graph.State(0); g.Deadlocks() > 0 && int(s) < g.Len() && len(states) < edgeStates; s++ {
		if g.Deadlock(s) {
			path := g.PathTo(s)
			states = append(states, path[max(0, len(path)-edgeStates):]...)
		}
	}
	return states
}

const (
	edgeStates = 1000 // at each end of the graph
	maxApplied = 8192 // states at a time
)
