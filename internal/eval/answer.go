package eval

import (
	"cmp"
	"context"
	"errors"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	probation = 64 // goals
	goalSteps = 50_000
	// SymbolWeight is the [Solver.Weight] for a meter that counts symbols.
	SymbolWeight = 4
	// engineMemory is ample for one goal of a search: one that needs more is running away.
	engineMemory = 256 << 20
)

// An Answerer gives the answers to many small goals, in a program without given literals.
//
// The engine is several times faster than a [Solver], but cannot be stopped after a
// number of steps, and pure clauses need not terminate in Prolog's order. So the
// first goals go to a solver, and the engine takes over if none of them met a bound.
// Both give answers in the same order, as far as their bounds and the occurs check allow.
type Answerer struct {
	ctx     context.Context
	program *program.Program
	clauses []transform.Clause
	solver  Solver
	goals   int
	wary    bool
	engine  *engine.Engine // nil unless it has taken over
}

// NewAnswerer returns an answerer for p, which has the given clauses. The solver's
// work is charged to m, and the engine's is stopped by ctx.
func NewAnswerer(ctx context.Context, m *budget.Meter, p *program.Program, clauses []transform.Clause) *Answerer {
	return &Answerer{ctx: ctx, program: p, clauses: clauses, solver: Solver{Meter: m, Order: Leftmost, Weight: SymbolWeight}}
}

// Beware keeps the engine from taking over, if it has not yet.
func (a *Answerer) Beware() { a.wary = true }

// HandedOver reports whether the engine has taken over.
func (a *Answerer) HandedOver() bool { return a.engine != nil }

// Close releases the engine's memory.
func (a *Answerer) Close() (err error) {
	if a.engine != nil {
		err, a.engine = a.engine.Close(), nil
	}
	return err
}

// Each calls found with the values of goal's variables, until it returns false. If it
// may have missed some, it reports that the answers are not complete. The engine gets
// the goal only if it is tame: the caller expects its recursions to end.
func (a *Answerer) Each(goal term.Term, tame bool, found func([]term.Term) bool) (complete bool, err error) {
	if err := a.solver.Meter.Spend(term.Size(goal)); err != nil {
		return false, err
	}
	a.goals++
	if a.goals == probation && !a.wary {
		a.engine = engine.New(engine.Options{Memory: engineMemory})
		if err := a.engine.Load(a.ctx, terms.Loadable(a.clauses)); err != nil {
			return false, err
		}
	}
	if a.engine != nil && tame {
		complete, err = a.query(goal, found)
	} else {
		complete, err = resolve(&a.solver, a.program, goal, found)
	}
	a.wary = a.wary || !complete
	if err := cmp.Or(budget.Err(a.ctx), err); err != nil {
		return false, err
	}
	return complete, nil
}

func (a *Answerer) query(goal term.Term, found func([]term.Term) bool) (complete bool, err error) {
	rows, err := a.engine.Solve(a.ctx, goal)
	if err == nil {
		for rows.Next() && found(rows.Terms()) {
		}
		err = rows.Err()
		rows.Close()
	}
	// The engine lacks the occurs check, and its memory is finite.
	_, thrown := errors.AsType[*engine.Exception](err)
	if thrown || errors.Is(err, engine.ErrMemory) {
		return false, a.Close()
	}
	return err == nil, err
}

// resolve is [Answerer.Each] by a solver alone.
func resolve(s *Solver, p *program.Program, goal term.Term, found func([]term.Term) bool) (complete bool, err error) {
	s.Reset(term.Span(goal), goalSteps)
	s.Search(p.Atoms(goal), 4*term.Size(goal)+64, func() bool {
		values := make([]term.Term, term.Span(goal))
		for v := range values {
			values[v] = s.Apply(term.Var(v))
		}
		return !found(values)
	})
	if errors.Is(s.err, ErrUnbounded) {
		return false, nil
	}
	return !s.cut && s.err == nil, s.err
}

// Try searches briefly, in Prolog's order, for one answer to goal.
func Try(m *budget.Meter, p *program.Program, goal term.Term) Truth {
	found := false
	complete, _ := resolve(&Solver{Meter: m, Order: Leftmost, Weight: SymbolWeight}, p, goal, func([]term.Term) bool {
		found = true
		return false
	})
	switch {
	case found:
		return True
	case complete:
		return False
	}
	return Undecided
}
