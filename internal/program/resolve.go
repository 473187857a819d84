package program

import (
	"iter"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// Resolve yields each clause of pred whose head, with its variables numbered from
// base, unifies with atom. u has those bindings until the body of the loop ends.
//
// Each clause tried takes a step of m, unless m is nil. The loop ends early when m
// does, so a caller that needs every case must look at m afterwards.
func (pred *Predicate) Resolve(m *budget.Meter, u *term.Unifier, atom term.Term, base int) iter.Seq[*Clause] {
	return func(yield func(*Clause) bool) {
		mark := u.Mark()
		for _, c := range pred.Candidates(u, atom) {
			if m != nil && m.Spend(1) != nil {
				return
			}
			if !c.Unify(u, atom, base) {
				continue
			}
			more := yield(c)
			u.Undo(mark)
			if !more {
				return
			}
		}
	}
}

// Unify unifies atom with the head of c, whose variables it numbers from base.
func (c *Clause) Unify(u *term.Unifier, atom term.Term, base int) bool {
	fits, _ := Compatible(u, c.Head, atom)
	return fits && u.Unify(atom, term.Shift(c.Head, base))
}

// manyClauses is the number from which a predicate's clauses are indexed.
const manyClauses = 16

// Candidates returns the clauses of pred in order, without some that cannot unify
// with atom under u. The result must not be changed.
func (pred *Predicate) Candidates(u *term.Unifier, atom term.Term) []*Clause {
	if len(pred.Clauses) < manyClauses {
		return pred.Clauses
	}
	return pred.lookUp(u, atom)
}

func (pred *Predicate) lookUp(u *term.Unifier, atom term.Term) []*Clause {
	if pred.index == nil {
		heads := make([]term.Term, len(pred.Clauses))
		for i, c := range pred.Clauses {
			heads[i] = c.Head
		}
		pred.index = term.NewIndex(heads)
	}
	places := pred.index.Candidates(u, atom)
	if len(places) == len(pred.Clauses) {
		return pred.Clauses
	}
	found := make([]*Clause, len(places))
	for i, at := range places {
		found[i] = pred.Clauses[at]
	}
	return found
}

// Compatible is a quick test that binds nothing, and spares renaming most clauses.
// fits is false only if head, renamed apart, cannot unify with atom. guided says
// that the two agree on some constructor below the top.
func Compatible(u *term.Unifier, head, atom term.Term) (fits, guided bool) {
	h, ok := head.(*term.Compound)
	if !ok {
		return term.Equal(head, atom), false
	}
	c, ok := term.As(atom, h.Name(), h.Arity())
	if !ok {
		return false, false
	}
	for i := range h.Arity() {
		if _, free := h.Arg(i).(term.Var); free {
			continue
		}
		arg := u.Walk(c.Arg(i))
		if _, free := arg.(term.Var); free {
			continue
		}
		if fits, _ := Compatible(u, h.Arg(i), arg); !fits {
			return false, false
		}
		guided = true
	}
	return true, guided
}

// Bindings resolve for an evaluator, which does not mind how a clause's variables
// are numbered. They get values in a [term.Subst] instead, which spares a copy of the
// head, and an occurs check for each.
type Bindings struct {
	term.Unifier
	// Next is the first unused variable.
	Next int
	// Written is the size of the largest atom of the goal, or of a clause used so far.
	Written int
	// Affords, if not nil, is asked before a compound is compared with another, and may forbid it.
	Affords func(term.Term) bool
}

// A clause can double a term, and the unifier sees that parts are shared only through
// variables. So a value above smallTerm symbols stays behind the variable that it came
// by. One that has grown to largeTerm more than was written gets a variable if it has
// none. Doing that sooner would cost an occurs check for each tail of a long list.
const smallTerm, largeTerm = 16, 256

// Meet unifies a given term with a pattern from a clause, whose variables have the given values
// so far. If it fails, it may leave some bindings.
func (b *Bindings) Meet(values term.Subst, pattern, given term.Term) bool {
	t := b.Walk(given)
	switch p := pattern.(type) {
	case term.Var:
		if values[p] != nil {
			break
		}
		if term.Size(t) > smallTerm {
			t = given
		}
		if term.Size(t) > b.Written+largeTerm {
			return b.Unify(b.Instance(values, p), t)
		}
		values[p] = t
		return true
	case *term.Compound:
		if c, ok := term.As(t, p.Name(), p.Arity()); ok {
			for i := range p.Arity() {
				if !b.Meet(values, p.Arg(i), c.Arg(i)) {
					return false
				}
			}
			return true
		}
	}
	other := b.Walk(b.Instance(values, pattern))
	if b.Affords != nil && isCompound(t) && isCompound(other) && !b.Affords(t) {
		return false
	}
	return b.Unify(t, other)
}

// Instance applies values to a pattern, giving new variables to those without one.
func (b *Bindings) Instance(values term.Subst, pattern term.Term) term.Term {
	b.Written = max(b.Written, term.Size(pattern))
	if term.Size(pattern) <= largeTerm {
		return b.instance(values, pattern)
	}
	return term.Map(pattern, func(x term.Var) term.Term { return b.instance(values, x) })
}

// instance recurses, which for a small pattern is much quicker than [term.Map].
func (b *Bindings) instance(values term.Subst, pattern term.Term) term.Term {
	switch p := pattern.(type) {
	case term.Var:
		if values[p] == nil {
			values[p] = term.Var(b.Next)
			b.Next++
		}
		return values[p]
	case *term.Compound:
		if term.Ground(p) {
			break
		}
		var room [8]term.Term
		args := room[:0]
		for i := range p.Arity() {
			args = append(args, b.instance(values, p.Arg(i)))
		}
		return term.New(p.Name(), args...)
	}
	return pattern
}

func isCompound(t term.Term) bool {
	_, ok := t.(*term.Compound)
	return ok
}
