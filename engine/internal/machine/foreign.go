package machine

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Foreign is a predicate that the program's host has written in Go.
type Foreign struct {
	// Call returns the only answer, which has a term for each argument; or else a cursor
	// over the answers; or neither. An answer numbers its variables as the arguments do.
	// An error that is a *[Thrown] can be caught, and any other ends the query.
	// It is told whether a transaction is open.
	Call func(ctx context.Context, args []term.Term, writing bool) (answer []term.Term, more *Cursor, err error)
	// Pure says that the answers depend on nothing but the arguments.
	Pure bool
}

// A Cursor gives the answers of a call, one at a time.
type Cursor struct {
	// Next returns nil after the last answer. Its errors are those of [Foreign.Call].
	Next func() ([]term.Term, error)
	// Close is called once, however the call ends, if Next has been. Its error ends the query, if that still runs.
	Close func() error

	args   []term.Term
	pred   *pred
	choice word
}

// foreignCalls are a machine's part in them.
type foreignCalls struct {
	cursors []*Cursor // the open ones, oldest first
	causes  []*Thrown // the latest exceptions that came from Go, oldest first
}

// foreignRoutine is the alternative of a cursor's choice point.
var foreignRoutine instr

func init() { foreignRoutine = control(nextForeign) }

// Define makes f a foreign predicate, in place of any earlier one.
func (m *Machine) Define(f term.Functor, foreign *Foreign) error {
	m.at = 0
	return m.protect(func() {
		p := m.userPred(m.atoms.functor(indicated(f.Indicator())))
		if p.foreign == nil {
			if p.defined() {
				panic(raised{formal: permissionError("redefine", "procedure", f.Indicator()), message: "the program has a clause or a declaration for it"})
			}
			m.definable(p.functor)
		}
		m.changeOfPred(p)
		m.allStale = m.allStale || p.foreign != nil && m.evaluated
		p.foreign, p.declared = foreign, true
		p.forgetCode()
	})
}

func (m *Machine) refuseForeign(p *pred, action, kind term.Atom) {
	if p.foreign != nil {
		panic(raised{formal: permissionError(action, kind, m.atoms.indicator(p.functor).Indicator()), message: "it is written in Go"})
	}
}

// callForeign leaves a choice point if there may be more answers. That saves the
// arguments, and after them their variables.
func callForeign(m *Machine, in *instr) *instr {
	foreign, arity := in.pred.foreign, in.pred.clauses.arity
	if m.constrained {
		if !m.wake() {
			return nil
		}
		m.inspect(m.x[:arity]...)
	}
	if !foreign.Pure {
		m.noteVolatile()
	}
	e, args := exporter{m: m}, make([]term.Term, arity)
	for i := range args {
		args[i] = e.term(m.x[i])
	}
	var answer []term.Term
	var more *Cursor
	m.runForeign(in.pred, func() (err error) {
		answer, more, err = foreign.Call(m.ctx, args, m.tx != nil)
		return err
	})
	if answer == nil && more == nil {
		return nil
	}
	m.row = slices.Grow(append(m.row[:0], m.x[:arity]...), len(e.vars))[:arity+len(e.vars)]
	for w, v := range e.vars {
		m.row[arity+int(v)] = w
	}
	if more == nil {
		var room [8]word
		return m.proceedIf(m.unifyForeign(append(room[:0], m.row...), args, answer))
	}
	more.pred, more.args, m.cursors = in.pred, args, append(m.cursors, more)
	m.pushChoice(&foreignRoutine, m.row).a = addressOf(more)
	more.choice = m.b
	return &foreignRoutine
}

func nextForeign(m *Machine, _ *instr) *instr {
	var answer []term.Term
	cursor := at[Cursor](m.choice().a)
	m.runForeign(cursor.pred, func() (err error) {
		answer, err = cursor.Next()
		return err
	})
	if answer == nil {
		m.popChoice()
		stopOn(m.closeCursors())
		return nil
	}
	return m.proceedIf(m.unifyForeign(m.choice().saved(), cursor.args, answer))
}

// runForeign polls each time, since one call may take as long as thousands of the machine's own.
func (m *Machine) runForeign(p *pred, f func() error) {
	stopOn(m.closeCursors())
	m.poll()
	var err error
	mayFire := m.sampler != nil && !m.sampler.due.Load()
	m.Outside(func() { err = f() })
	if mayFire && m.sampler.due.Load() {
		m.sampler.take(m.atoms.indicator(p.functor))
	}
	thrown, catchable := err.(*Thrown)
	if !catchable {
		stopOn(err)
	}
	m.poll() // code that gave up with the context has neither failed nor thrown
	if err == nil {
		return
	}
	const maxCauses = 16
	thrown.Pos = m.position()
	m.causes = append(m.causes[max(0, len(m.causes)-maxCauses+1):], thrown)
	panic(thrown)
}

// unifyForeign takes the arguments of a call followed by their variables.
func (m *Machine) unifyForeign(call []word, args, answer []term.Term) bool {
	m.fresh = append(m.fresh[:0], call[len(args):]...)
	for i, t := range answer {
		if t != args[i] && !m.unify(call[i], m.build(t)) {
			return false
		}
	}
	return true
}

// addCause finds the Go error behind an exception, which may have been caught and thrown again.
func (m *Machine) addCause(err error) {
	uncaught, ok := err.(*Thrown)
	if !ok || uncaught.Cause != nil {
		return
	}
	for _, thrown := range slices.Backward(m.causes) {
		if term.Equal(thrown.Ball, uncaught.Ball) {
			uncaught.Cause = thrown.Cause
			return
		}
	}
}

// closeCursors closes those whose choice points are gone. Cuts are too common to look for
// them, so this is done before more of the host's code runs, at polls, and at each answer.
func (m *Machine) closeCursors() (err error) {
	for n := len(m.cursors) - 1; n >= 0 && !m.isLive(m.cursors[n]); n-- {
		cursor := m.cursors[n]
		m.cursors = slices.Delete(m.cursors, n, n+1)
		if failed := m.closeCursor(cursor); err == nil {
			err = failed
		}
	}
	return err
}

func (m *Machine) closeCursor(cursor *Cursor) error {
	if m.Host != nil && m.Host.Leave() == nil {
		defer m.Host.Return()
	}
	return cursor.Close()
}

func (m *Machine) isLive(cursor *Cursor) bool {
	if cursor.choice == 0 || cursor.choice > m.b {
		return false
	}
	c := at[choice](cursor.choice)
	return c.alt == addressOf(&foreignRoutine) && c.a == addressOf(cursor)
}

// endForeignCalls is for a query that is over, and has nobody left to tell of an error.
func (m *Machine) endForeignCalls() {
	for _, cursor := range m.cursors {
		cursor.choice = 0
	}
	_ = m.closeCursors()
	m.foreignCalls = foreignCalls{}
}
