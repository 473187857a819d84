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
	for i := uint32(0); i < 1<<width && !x.steps.AllFired(); i++ {
		// The rarest steps tend to be the first and the last.
		for _, s := range [...]int{int(bits.Reverse32(i) >> (32 - width)), int(i), n - 1 - int(i)} {
			if s >= 0 && s < n {
				if err := x.graph.Apply(ctx, lint.RowsName, graph.State(s), x.steps.Fire); err != nil {
					return nil, err
				}
			}
			if i > edgeStates {
				break
			}
		}
	}
	return x.steps.Idle(""), nil
}

const edgeStates = 1000 // at each end of the graph
