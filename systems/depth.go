package systems

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
)

// bound returns how far the graph may grow, or nil.
func (x *exploration) bound() *graph.Bound {
	if x.Depth == nil {
		return nil
	}
	return &graph.Bound{Steps: *x.Depth, Deadlocks: slices.ContainsFunc(x.claims.list, func(c claim) bool {
		return c.temporal != nil && c.temporal.Formula.Has(func(op formula.Op) bool { return op == formula.Deadlock })
	})}
}

// tooDeep is the result of a claim that the states within the bound leave open.
func (x *exploration) tooDeep() Result {
	return Result{Verdict: Unknown, Reason: fmt.Sprintf("the search stopped at depth %d", *x.Depth)}
}
