package engine

import (
	"context"
	"runtime"

	"github.com/pleat/pleat/engine/internal/machine"
)

// A cursor is a query that is open on a replica. Between two of its answers the replica serves others.
type cursor struct {
	replica *replica
	machine *machine.Machine
	version uint64 // of the replica, after the last step
	changes int    // of its [Tx], likewise
	begun   bool   // it has run
	writes  bool   // each step to an answer is a transaction
}

// abandon ends the query, without waiting for the replica.
func (c *cursor) abandon() {
	r := c.replica
	r.abandoned.Lock()
	r.abandoned.cursors = append(r.abandoned.cursors, c)
	r.abandoned.Unlock()
	r.demandChores()
}

// A request is a goal as text, with its arguments. Rows that have their goal already ignore it.
type request struct {
	text    string
	args    []any
	literal bool // ? is an atom
}

// start opens the rows on a replica that is up to date.
func (r *Rows) start(q request) (*Rows, error) {
	on, err := r.engine.pool.claim(r.ctx, need{access: opening})
	if err != nil {
		return nil, err
	}
	defer r.engine.release(on)
	if err := r.open(on, q); err != nil {
		return nil, err
	}
	on.park(r.cursor)
	return r, nil
}

// open sets the query up on a claimed replica.
func (r *Rows) open(on *replica, q request) error {
	if r.goal == nil {
		s, err := on.prepare(q.text, q.literal)
		if err != nil {
			return err
		}
		if r.goal, err = s.fill(q.args); err != nil {
			return err
		}
		r.columns, r.names = s.columns, s.names
	}
	m, err := on.acquire(r.ctx)
	if err != nil {
		return err
	}
	on.queries++
	if err = m.Start(r.goal, r.columns); err == nil && r.why {
		r.inquiry, err = m.Inquire()
	}
	if err != nil {
		m.Release()
		return public(err)
	}
	r.cursor, r.over = &cursor{replica: on, machine: m}, false
	if r.tx != nil {
		r.tx.open = append(r.tx.open, r.cursor)
	} else {
		r.cleanup = runtime.AddCleanup(r, (*cursor).abandon, r.cursor) // or rows that were dropped would keep a snapshot for ever
	}
	return nil
}

func (r *Rows) letGo() {
	r.cleanup.Stop()
	r.cursor, r.over = nil, true
}

// resume looks for the next answer of a query that is open.
func (r *Rows) resume() (found bool, err error) {
	c := r.cursor
	if r.tx != nil {
		r.setback = final
		err = r.tx.do(r.ctx, func(on *replica) error {
			if c.changes != on.program.Changes() {
				on.program.Settle()
			}
			found, err = r.advance(on)
			if c.changes = on.program.Changes(); r.isSpent(err) {
				r.letGo()
				r.tx.closeRows(c)
			}
			return err
		})
		return found, err
	}
	n := need{resuming, c.replica}
	if c.writes {
		n.access = writing
	} else if !c.begun { // it need not wait for a query that has taken its replica meanwhile
		n.access = opening
	}
	on, err := r.engine.pool.claim(r.ctx, n)
	if err == nil && on != c.replica && on.version.Load() != c.version {
		r.engine.release(on)
		on, err = r.engine.pool.claim(r.ctx, need{resuming, c.replica})
	}
	if err != nil {
		r.setback = final
		return false, err
	}
	defer r.engine.release(on)
	if on != c.replica {
		r.Close()
		return r.begin(on)
	}
	if on.unpark(c); c.version != on.version.Load() {
		on.program.Settle()
	}
	return r.step(on)
}

// restart looks for the first answer again, on another claim.
func (r *Rows) restart(a access) (found bool, err error) {
	on, err := r.engine.pool.claim(r.ctx, need{access: a})
	if err != nil {
		return false, err
	}
	defer r.engine.release(on)
	return r.begin(on)
}

func (r *Rows) begin(on *replica) (found bool, err error) {
	if err := r.open(on, request{}); err != nil {
		return false, err
	}
	return r.step(on)
}

// step is advance outside [Engine.Update]. It commits what the query changes, as Prolog keeps that even after an error.
func (r *Rows) step(on *replica) (found bool, err error) {
	c := r.cursor
	c.begun = true
	on.goal, on.shown, err = r.goal, r.setback == final, errPanic
	defer func() {
		r.setback, c.writes = on.setback(found || on.writing), on.writing
		on.end(c.machine, err != errPanic)
		if r.isSpent(err) {
			r.letGo()
			c.machine.Release()
		} else {
			on.park(c)
		}
	}()
	if found, err = r.advance(on); found && !r.over {
		if err = on.show(); err != nil {
			found, r.answer = false, machine.Answer{}
		}
	}
	return found, err
}

func (r *Rows) advance(on *replica) (bool, error) {
	m := r.cursor.machine
	if r.closing {
		r.over = true
		return false, public(m.Prune())
	}
	found, err := m.Next()
	if found {
		r.answer, err = m.Answer()
	}
	if err != nil {
		r.answer = machine.Answer{}
		return false, on.text().atCall(public(r.inquiry.Locate(err)), r.goal)
	}
	r.over, r.owes = !found || !m.HasChoices(), m.MayOweCleanup()
	return found, nil
}

// isSpent reports whether the query has no more use for its machine.
func (r *Rows) isSpent(err error) bool { return err != nil || r.over && r.inquiry == nil }

// inspect runs f on another machine of the query's replica.
func (r *Rows) inspect(ctx context.Context, f func(*machine.Machine) error) error {
	switch {
	case r.cursor == nil:
		return errClosed
	case r.tx != nil:
		return r.tx.with(ctx, func(_ *replica, m *machine.Machine) error { return f(m) })
	}
	on, err := r.engine.pool.claim(ctx, need{resuming, r.cursor.replica})
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(r)
	defer r.engine.release(on)
	return on.with(ctx, f)
}
