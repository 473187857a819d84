package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Query starts a goal given as text. Its columns are its named variables, in
// order, but for those that begin with an underscore. If there are args, each
// atom ? in the goal stands for the next of them.
func (e *Engine) Query(ctx context.Context, goal string, args ...term.Term) (*Rows, error) {
	e.mu.Lock()
	c, err := syntax.Parse(syntax.Pos{File: "goal", Line: 1, Column: 1}, goal, e.ops)
	if err == nil {
		err = e.ops.CheckQuery(c)
	}
	e.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if asked, ok := term.As(c.Term, "?-", 1); ok {
		c.Term = asked.Arg(0)
	}
	if len(args) > 0 {
		used := 0
		c.Term = fillPlaceholders(c.Term, args, &used, len(c.Names))
		if used != len(args) {
			return nil, fmt.Errorf("the goal has %d placeholders, but there are %d arguments", used, len(args))
		}
	}
	var columns []term.Term
	var names []string
	for i, name := range c.Names {
		if !strings.HasPrefix(name, "_") {
			columns, names = append(columns, term.Var(i)), append(names, name)
		}
	}
	return e.start(ctx, c.Term, columns, names)
}

func fillPlaceholders(t term.Term, args []term.Term, used *int, span int) term.Term {
	if c, ok := t.(*term.Compound); ok {
		filled := term.Args(c)
		for i, a := range filled {
			filled[i] = fillPlaceholders(a, args, used, span)
		}
		return term.New(c.Name(), filled...)
	}
	if t == term.Atom("?") {
		if *used++; *used <= len(args) {
			return term.Shift(args[*used-1], span)
		}
	}
	return t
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
