package engine

import (
	"context"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Query starts a goal given as text. Its columns are its named variables, in
// order, but for those that begin with an underscore.
//
// Each ? outside quotes stands for the next of args, which [TermOf] turns into a term: they are
// never parsed. If an argument has variables, it shares them with neither the goal nor another argument.
func (e *Engine) Query(ctx context.Context, goal string, args ...any) (*Rows, error) {
	return e.query(ctx, goal, syntax.ParseTemplate, args)
}

// Ask is [Engine.Query] for a goal that a person has typed: it has no placeholders, and ? is an atom.
func (e *Engine) Ask(ctx context.Context, goal string) (*Rows, error) {
	return e.query(ctx, goal, syntax.Parse, nil)
}

func (e *Engine) query(ctx context.Context, text string, parse goalParser, args []any) (*Rows, error) {
	e.mu.Lock()
	s, err := prepare(text, e.ops, parse)
	e.mu.Unlock()
	if err != nil {
		return nil, err
	}
	goal, err := s.fill(args)
	if err != nil {
		return nil, err
	}
	return e.start(ctx, goal, s.columns, s.names)
}

// Solve starts a goal given as a term. Column i is variable i, for each i below
// the goal's span.
func (e *Engine) Solve(ctx context.Context, goal term.Term) (*Rows, error) {
	columns := make([]term.Term, term.Span(goal))
	for i := range columns {
		columns[i] = term.Var(i)
	}
	return e.start(ctx, goal, columns, nil)
}

func (e *Engine) start(ctx context.Context, goal term.Term, columns []term.Term, names []string) (*Rows, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	m, err := e.acquire(ctx)
	if err != nil {
		return nil, err
	}
	inquiry, err := e.begin(m, goal, columns)
	if err != nil {
		m.Release()
		return nil, public(err)
	}
	return &Rows{engine: e, machine: m, inquiry: inquiry, goal: goal, names: names, width: len(columns)}, nil
}

// begin starts a query, with the interpreter that explains it if that is wanted.
func (e *Engine) begin(m *machine.Machine, goal term.Term, columns []term.Term) (*machine.Inquiry, error) {
	if err := m.Start(goal, columns); err != nil || !e.options.Why {
		return nil, err
	}
	return m.Inquire()
}
