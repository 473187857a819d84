package engine

import (
	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Rows are the answers of a query, found one at a time by [Rows.Next].
// They are not safe for concurrent use.
type Rows struct {
	engine  *Engine
	machine *machine.Machine // nil once closed
	inquiry *machine.Inquiry // nil without Options.Why
	goal    term.Term
	names   []string
	width   int
	answer  machine.Answer
	err     error
}

// Next finds the next answer. When it returns false the rows are closed, and
// [Rows.Err] tells whether that is because of an error.
func (r *Rows) Next() bool {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.answer = machine.Answer{}
	if r.machine == nil {
		return false
	}
	found, err := false, errClosed
	if r.engine.program != nil {
		if found, err = r.machine.Next(); found {
			r.answer, err = r.machine.Answer()
		}
	}
	r.err = r.engine.atCall(public(r.inquiry.Locate(err)), r.goal)
	if !found || err != nil {
		r.release()
	}
	return r.machine != nil
}

// Err returns the error that ended the query: an *[Exception], a *[LimitError],
// or the failure of [Options.Output].
func (r *Rows) Err() error { return r.err }

// Close ends the query. It may be called more than once.
func (r *Rows) Close() error {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.release()
	return nil
}

func (r *Rows) release() {
	if r.machine != nil && r.engine.program != nil {
		r.machine.Release()
	}
	r.machine = nil
}

// Columns returns the names of the variables that each answer gives a value.
func (r *Rows) Columns() []string {
	for i := len(r.names); i < r.width; i++ {
		r.names = append(r.names, syntax.Format(term.Var(i)))
	}
	return r.names
}

// Terms returns the current answer's value for each column. The variables that
// are left in them are numbered from 0. The slice is the caller's to keep.
func (r *Rows) Terms() []term.Term { return r.answer.Values }

// Constraints returns the goals, such as {X > 0} and dif(X, a), that the current answer's
// variables must still satisfy. They share their numbering with [Rows.Terms]; any other is existential.
func (r *Rows) Constraints() []term.Term { return r.answer.Constraints }

// Undefined reports whether the current answer is undefined, and not true, in
// the well-founded model.
func (r *Rows) Undefined() bool { return r.answer.Undefined }
