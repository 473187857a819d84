package engine

import (
	"context"
	"errors"
	"runtime"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/term"
)

// A Worker applies relations to ground terms, millions of times, beside other
// workers. It is what a model checker needs to explore states on every core.
//
// It has its own copy of its engine's clauses, as they were when it was made,
// and its own tables. [Changes], [Chance], [Order] and [Truncation] are forbidden to it, so what it has been
// asked before does not change a relation. It shares the engine's memory limit. Terms go in and out
// packed: as a few bytes, which are equal exactly when the terms are, and which
// any worker of the same engine can read. So the engine frees no atom or term while it has
// a worker, and later only those that came after. A Worker is not safe for concurrent use.
type Worker struct {
	machine *machine.Machine // nil once closed
	cleanup runtime.Cleanup
}

// ErrUndefined reports an answer that is undefined in the well-founded model,
// where only a true one will do, as in [Worker.Image].
var ErrUndefined = machine.ErrUndefined

// An Effect is a set of ways in which a goal's answers may come to depend on more than its arguments.
type Effect = machine.Effect

// The effects.
const (
	Changes = machine.Changes // to clauses, declarations, global variables, flags and operators
	Chance  = machine.Chance  // the reading of random numbers, the clock, statistics, or which tables exist
	Order   = machine.Order   // tabled subgoals that depend on each other, whose answers are in an order that earlier calls affect
	// Inspection is treating a variable with constraints as anything but a value that is not yet known.
	Inspection = machine.Inspection
	// Truncation is a table's leaving out answers, by max_answers or answer_abstract. If it is
	// forbidden, the query ends instead with a resource error that Prolog cannot catch.
	Truncation = machine.Truncation
)

// An EffectError ends a query that was about to have a forbidden effect. Prolog cannot catch it.
type EffectError = machine.Forbidden

// Forbid makes effects an *[EffectError] from now on, also in queries that are open.
func (e *Engine) Forbid(effects Effect) { e.pool.forbidden.Or(uint32(effects)) }

// Allow is the opposite of [Engine.Forbid].
func (e *Engine) Allow(effects Effect) { e.pool.forbidden.And(^uint32(effects)) }

var errWorkersApart = errors.New("no more workers can be made, since the program was changed while rows were open")

// NewWorker returns a worker for the engine's program.
func (e *Engine) NewWorker() (*Worker, error) {
	w := &Worker{}
	err := e.use(context.Background(), need{reading, e.pool.forked.Load()}, func(r *replica, m *machine.Machine) (bool, error) {
		e.pool.forked.CompareAndSwap(nil, r)
		if r != e.pool.forked.Load() || r.readers.Load() > 0 && r.version.Load() != e.pool.version.Load() {
			return false, errWorkersApart
		}
		p, err := m.Fork()
		if err != nil {
			return false, err
		}
		p.Output, p.Errors = m.Output, m.Errors
		if w.machine, err = p.Acquire(context.Background()); err != nil {
			p.Close()
		}
		return false, err
	})
	if err == errClosed && !e.pool.closed.Load() {
		return nil, errWorkersApart
	} else if err != nil {
		return nil, err
	}
	w.cleanup = runtime.AddCleanup(w, (*machine.Program).Close, w.machine.Program)
	return w, nil
}

// AllowOrder lifts the ban on [Order], for a worker whose calls come in a fixed order.
func (w *Worker) AllowOrder() {
	if w.machine != nil {
		w.machine.Allow(Order)
	}
}

// Close frees the worker's memory.
func (w *Worker) Close() error {
	if w.machine != nil {
		w.cleanup.Stop()
		w.machine.Close()
		w.machine = nil
	}
	return nil
}

func (w *Worker) do(f func(*machine.Machine) error) error {
	if w.machine == nil {
		return errClosed
	}
	defer runtime.KeepAlive(w)
	return public(f(w.machine))
}

// Pack returns the packed form of a ground term.
func (w *Worker) Pack(t term.Term) (packed []byte, err error) {
	err = w.do(func(m *machine.Machine) error {
		packed, err = m.Pack(t)
		return err
	})
	return packed, err
}

// Unpack is the inverse of [Worker.Pack]. Here and in [Worker.Image], the bytes
// must have come from a worker of the same engine: they are not checked.
func (w *Worker) Unpack(packed []byte) (t term.Term, err error) {
	err = w.do(func(m *machine.Machine) error {
		t, err = m.Unpack(packed)
		return err
	})
	return t, err
}

// Image calls relation(From, To, Label), in which To must come back ground and
// Label an integer, and yields each answer until yield returns false.
// The bytes of to are valid only until yield returns, and yield must not use the worker.
func (w *Worker) Image(ctx context.Context, relation term.Atom, from []byte, yield func(to []byte, label int64) bool) error {
	return w.do(func(m *machine.Machine) error { return m.Image(ctx, relation, from, yield) })
}

// Memory returns the bytes that are charged to the limit which the worker shares.
func (w *Worker) Memory() int64 {
	if w.machine == nil {
		return 0
	}
	return w.machine.Charged()
}

// Reserve charges bytes to the memory limit that the worker shares, or if it is
// negative gives them back. It is for what a caller keeps on the engine's behalf,
// such as packed states. Past the limit it returns a *[LimitError] and charges nothing.
func (w *Worker) Reserve(bytes int64) error {
	return w.do(func(m *machine.Machine) error { return m.Reserve(bytes) })
}
