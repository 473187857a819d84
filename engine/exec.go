package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
)

// ErrFailed is the error of [Engine.Exec] for a goal that has no true answer.
var ErrFailed = errors.New("the goal failed")

// Exec runs a goal up to its first true answer, as a transaction. If it has none, the error is
// [ErrFailed]. After any error, nothing has changed. The arguments are those of [Engine.Query].
func (e *Engine) Exec(ctx context.Context, goal string, args ...any) error {
	for attempts := (attempts{access: writing}); ; {
		setback := final
		err := e.write(ctx, func(r *replica, m *machine.Machine) error {
			err := r.exec(m, goal, args)
			setback = r.setback(false)
			return err
		})
		if !attempts.again(err, setback) {
			return err
		}
	}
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
		setback := final
		err = e.use(ctx, need{access: attempts.access}, func(r *replica, m *machine.Machine) (commit bool, err error) {
			holds, err = r.holds(m, goal, args)
			setback = r.setback(r.writing)
			return true, err
		})
		if !attempts.again(err, setback) {
			return holds, err
		}
	}
}

// A setback says what can be done about a query's error.
type setback uint8

const (
	unseen  setback = iota // the query has had no effect, so it can start again
	crowded                // moreover any lack of memory may be due to other replicas or earlier queries, which are giving theirs up
	final
)

// setback is told whether the query has answered, or has made changes that will stay.
func (r *replica) setback(lasting bool) setback {
	switch {
	case lasting || r.shown:
		return final
	case r.crowded || r.polls < longPolls: // a long one has had time to evict tables
		return crowded
	}
	return unseen
}

// attempts are those to run one query.
type attempts struct {
	access  access
	crowded bool // one has been
}

// again reports whether the query should start again: as the writer, or with the memory to itself.
func (a *attempts) again(err error, s setback) bool {
	switch {
	case err == ErrConflict && s != final && a.access != writing:
		a.access = writing
	case s == crowded && errors.Is(err, ErrMemory) && !a.crowded:
		a.crowded = true
	default:
		return false
	}
	return true
}

func (r *replica) holds(m *machine.Machine, text string, args []any) (bool, error) {
	s, err := r.prepare(text, false)
	if err != nil {
		return false, err
	}
	goal, plain := s.goal, len(args) == len(s.placeholders) && !slices.ContainsFunc(args, needsTerm)
	if !plain {
		if goal, err = s.fill(args); err != nil {
			return false, err
		}
	}
	r.goal = goal
	r.queries++
	if err = m.Start(goal, s.columns); err == nil && plain {
		err = m.Supply(s.placeholders, args)
	}
	holds := false
	if err == nil {
		holds, err = m.NextTrue()
	}
	if err != nil {
		return false, r.text().atCall(public(err), goal)
	}
	return holds, nil
}

// needsTerm is false of the arguments that the machine takes as they are.
func needsTerm(arg any) bool {
	switch arg.(type) {
	case string, int:
		return false
	}
	return true
}
