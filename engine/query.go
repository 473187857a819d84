package engine

import (
	"context"

	"github.com/pleat/pleat/engine/term"
)

// Query starts a goal given as text. Its columns are its named variables, in
// order, but for those that begin with an underscore.
//
// Each ? outside quotes stands for the next of args, which [TermOf] turns into a term: they are
// never parsed. If an argument has variables, it shares them with neither the goal nor another argument.
func (e *Engine) Query(ctx context.Context, goal string, args ...any) (*Rows, error) {
	return e.newRows(ctx).start(request{text: goal, args: args})
}

// Ask is [Engine.Query] for a goal that a person has typed: it has no placeholders, and ? is an atom.
func (e *Engine) Ask(ctx context.Context, goal string) (*Rows, error) {
	return e.newRows(ctx).start(request{text: goal, literal: true})
}

// Solve starts a goal given as a term. Column i is variable i, for each i below
// the goal's span.
func (e *Engine) Solve(ctx context.Context, goal term.Term) (*Rows, error) {
	if err := new(termCheck).check(goal); err != nil {
		return nil, err
	}
	columns := make([]term.Term, term.Span(goal))
	for i := range columns {
		columns[i] = term.Var(i)
	}
	r := e.newRows(ctx)
	r.goal, r.columns = goal, columns
	return r.start(request{})
}

func (e *Engine) newRows(ctx context.Context) *Rows {
	return &Rows{engine: e, ctx: ctx, why: e.options.Why}
}
