package engine

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/internal/machine"
)

// ErrFailed is the error of [Engine.Exec] for a goal that has no true answer.
var ErrFailed = errors.New("the goal failed")

// Exec runs a goal up to its first true answer, as a transaction. If it has none, the error is
// [ErrFailed]. After any error, nothing has changed. The arguments are those of [Engine.Query].
func (e *Engine) Exec(ctx context.Context, goal string, args ...any) error {
	return e.write(ctx, func(r *replica, m *machine.Machine) error { return r.exec(m, goal, args) })
}

func (r *replica) exec(m *machine.Machine, goal string, args []any) error {
	holds, err := r.holds(m, goal, args)
	if err == nil && !holds {
		return ErrFailed
	}
	return err
}

// Holds reports whether a goal has a true answer. One that is undefined does not count, nor does one
// that leaves constraints to be satisfied. With an error it is always false. It is otherwise like [Engine.Query].
func (e *Engine) Holds(ctx context.Context, goal string, args ...any) (holds bool, err error) {
	for attempts := (attempts{access: reading}); ; {
		shown := true
		err = e.use(ctx, need{access: attempts.access}, func(r *replica, m *machine.Machine) (commit bool, err error) {
			holds, err = r.holds(m, goal, args)
			shown = r.shown || r.writing
			return true, err
		})
		if err == nil || shown || !attempts.again(e.pool, err) {
			return holds, err
		}
	}
}

// attempts are those to run a query that has had no effect yet.
type attempts struct {
	access    access
	retreated bool
}

// again reports whether the query should start again: as the writer, or once the other replicas have made room.
func (a *attempts) again(p *pool, err error) bool {
	switch {
	case err == ErrConflict && a.access != writing:
		a.access = writing
		return true
	case errors.Is(err, ErrMemory) && !a.retreated:
		a.retreated = true
		return p.retreat()
	}
	return false
}

func (r *replica) holds(m *machine.Machine, text string, args []any) (bool, error) {
	s, err := r.prepare(text, false)
	if err != nil {
		return false, err
	}
	goal, err := s.fill(args)
	if err != nil {
		return false, err
	}
	r.goal = goal
	r.queries++
	err = m.Start(goal, s.columns)
	holds := false
	if err == nil {
		holds, err = m.NextTrue()
	}
	if err != nil {
		return false, r.text().atCall(public(err), goal)
	}
	return holds, nil
}
