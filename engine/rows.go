package engine

import (
	"context"
	"runtime"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Rows are the answers of a query, found one at a time by [Rows.Next]. They come from the
// program as it was when the query started, whatever is committed later. To keep that
// snapshot may take a copy of the program, so close them. They are not safe for concurrent use.
type Rows struct {
	engine *Engine
	tx     *Tx // nil outside a transaction
	ctx    context.Context

	goal    term.Term
	columns []term.Term
	names   []string
	named   bool // the names are these rows' own
	why     bool

	cursor  *cursor          // nil once the machine has been let go
	inquiry *machine.Inquiry // nil unless the answers are to be explained
	cleanup runtime.Cleanup
	setback setback // what an error of the last step would be
	over    bool    // there is no further answer
	owes    bool    // setup_call_cleanup/3 may have a cleanup still to run
	closing bool    // the next step only runs that
	answer  machine.Answer
	err     error
}

// Next finds the next answer. When it returns false the rows are closed, and
// [Rows.Err] tells whether that is because of an error.
func (r *Rows) Next() bool {
	r.answer = machine.Answer{}
	if r.over {
		return false
	}
	found, err := r.resume()
	for attempts := (attempts{access: opening}); attempts.again(err, r.setback); {
		found, err = r.restart(attempts.access)
	}
	if r.err = err; err != nil {
		r.owes = false
		r.Close()
	}
	return found
}

// Err returns the error that ended the query: an *[Exception], a *[LimitError],
// or the failure of [Options.Output].
func (r *Rows) Err() error { return r.err }

// Close ends the query. It may be called more than once, and never waits for another query,
// unless setup_call_cleanup/3 has a cleanup still to run. Only that can give an error.
func (r *Rows) Close() (err error) {
	if r.owes && r.cursor != nil {
		r.owes, r.closing = false, true
		_, err = r.resume()
	}
	c := r.cursor
	r.letGo()
	switch {
	case c == nil:
	case r.tx == nil:
		c.abandon()
	default:
		r.tx.abandon(c)
	}
	return err
}

// Columns returns the names of the variables that each answer gives a value.
func (r *Rows) Columns() []string {
	if !r.named { // other queries share the names
		r.names, r.named = slices.Clone(r.names), true
	}
	for i := len(r.names); i < len(r.columns); i++ {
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
