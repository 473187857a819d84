package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
)

// ErrTxDone is the error of a [Tx], or of its [Rows], that is used after [Engine.Update] has returned.
var ErrTxDone = errors.New("the transaction has ended")

var errPanic = errors.New("a panic")

// A Tx is a transaction, within [Engine.Update]. Its methods are those of an [Engine], and see
// the changes that it has made. Goroutines that call them at the same time take turns.
//
// If a call returns an error after it has changed something, the transaction is
// spoilt: its later calls return an error too, and so does Update.
type Tx struct {
	engine  *Engine
	turn    turn
	replica *replica // nil once it has ended
	open    []*cursor
	spoilt  error
}

// Update runs f as a transaction. If f returns nil, all its changes take effect together: a query
// that starts after Update has returned sees them. If f returns an error or panics, or if ctx ends first, none does.
//
// Queries go on meanwhile, and see none of the changes. Other writers wait, so f must make its changes
// through tx: through e, it would wait for itself until its context ended.
func (e *Engine) Update(ctx context.Context, f func(tx *Tx) error) error {
	if f == nil {
		return errors.New("the function of the transaction is nil")
	}
	return e.write(ctx, func(r *replica, _ *machine.Machine) (err error) {
		tx := &Tx{engine: e, turn: make(turn, 1), replica: r}
		r.update = ctx
		r.pause()
		defer func() {
			tx.end()
			if err == nil {
				err = tx.spoilt
			}
			if err == nil {
				err = r.Poll()
			}
		}()
		return f(tx)
	})
}

// write runs f in a transaction, which is committed if f returns nil.
func (e *Engine) write(ctx context.Context, f func(*replica, *machine.Machine) error) error {
	return e.use(ctx, need{access: writing}, func(r *replica, m *machine.Machine) (bool, error) {
		err := f(r, m)
		return err == nil, err
	})
}

func (tx *Tx) end() {
	tx.turn <- struct{}{}
	defer tx.turn.give()
	tx.replica.Return()
	for _, c := range tx.open {
		c.machine.Release()
	}
	tx.replica, tx.open = nil, nil
}

// do runs one step of the transaction.
func (tx *Tx) do(ctx context.Context, f func(*replica) error) (err error) {
	if tx.engine.pool.isCalledByWriter(ctx) {
		return ErrNestedWrite
	}
	if err := tx.turn.take(ctx, tx.engine.pool.closing); err != nil {
		return err
	}
	defer tx.turn.give()
	r := tx.replica
	if r == nil {
		return ErrTxDone
	} else if tx.spoilt != nil {
		return tx.spoilt
	}
	r.Return()
	before := r.program.Changes()
	err = errPanic // unless f returns
	defer func() {
		if err != nil && r.program.Changes() != before {
			tx.spoil(err)
		}
		r.pause()
	}()
	return f(r)
}

// spoil is called with the transaction's turn.
func (tx *Tx) spoil(cause error) {
	if tx.spoilt == nil {
		tx.spoilt = fmt.Errorf("the transaction is undone, since a step failed after a change: %w", cause)
	}
}

// abandon ends a query now if no step is running, and otherwise with the transaction.
func (tx *Tx) abandon(c *cursor) {
	if !tx.turn.tryTake() {
		return
	}
	defer tx.turn.give()
	if r := tx.replica; r != nil {
		r.Return()
		defer r.pause()
		tx.closeRows(c)
	}
}

// closeRows ends one of the transaction's queries, within a step.
func (tx *Tx) closeRows(c *cursor) {
	tx.open = slices.DeleteFunc(tx.open, func(other *cursor) bool { return other == c })
	c.machine.Release()
}

func (tx *Tx) with(ctx context.Context, f func(*replica, *machine.Machine) error) error {
	return tx.do(ctx, func(r *replica) error {
		return r.with(ctx, func(m *machine.Machine) error { return f(r, m) })
	})
}

// Exec runs a goal up to its first true answer. If it has none, the error is [ErrFailed].
func (tx *Tx) Exec(ctx context.Context, goal string, args ...any) error {
	return tx.with(ctx, func(r *replica, m *machine.Machine) error { return r.exec(m, goal, args) })
}

// Holds is [Engine.Holds] within the transaction.
func (tx *Tx) Holds(ctx context.Context, goal string, args ...any) (holds bool, err error) {
	err = tx.with(ctx, func(r *replica, m *machine.Machine) (err error) {
		holds, err = r.holds(m, goal, args)
		return err
	})
	return holds, err
}

// Query is [Engine.Query] within the transaction, whose end closes the rows. They are no snapshot:
// the calls that they go on to make see the transaction's later changes.
func (tx *Tx) Query(ctx context.Context, goal string, args ...any) (*Rows, error) {
	rows := tx.engine.newRows(ctx)
	rows.tx = tx
	err := tx.do(ctx, func(r *replica) error { return rows.open(r, request{text: goal, args: args}) })
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Consult is [Engine.Consult] within the transaction.
func (tx *Tx) Consult(ctx context.Context, src syntax.Source) error {
	return tx.with(ctx, func(r *replica, m *machine.Machine) error { return tx.engine.newLoader(r, m).consult(src) })
}
