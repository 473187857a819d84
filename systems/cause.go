package systems

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/cause"
	"github.com/pleat/pleat/transform/statement"
)

// A Cause is a state Predicate whose value makes the last state of a run bad. If it Holds, it has the Clause
// by which it does, the Bindings of that clause's variables, and what it needs of the state: some
// Processes, numbered from 1, and some Items of its other lists, such as messages. No verdict rests on it.
type Cause = cause.Cause

// Needs returns, for each step of a run of a Prolog model, the items of the state's sets and queues
// without which the model does not take that step, as far as a short search finds them.
func (r Run) Needs(ctx context.Context, file *statement.File) [][]term.Term {
	states := r.States
	if r.Loop != nil {
		states = append(slices.Clip(states), states[*r.Loop])
	}
	return cause.Needs(ctx, file, states, r.Actions)
}
