package run

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

const yes, no = lower.True, lower.False

// Bool returns the value true or false.
func Bool(b bool) term.Term {
	if b {
		return yes
	}
	return no
}

// IsTrue reports whether v is the value true.
func IsTrue(v term.Term) bool { return v == term.Term(yes) }

func isFalse(v term.Term) bool { return v == term.Term(no) }

// Record returns the record with these fields.
func Record(fields ...term.Term) term.Term {
	return term.New(lower.Record, fields...)
}

// Field returns field i of a record.
func Field(record term.Term, i int) term.Term { return record.(*term.Compound).Arg(i) }

// Zero returns the value of [logic.Builder.Zero].
func Zero(s *logic.Sort) term.Term {
	switch s.Kind {
	case logic.BoolKind:
		return no
	case logic.IntKind:
		return term.Int(0)
	case logic.TermKind:
		return term.Nil
	case logic.ArrayKind:
		return Const(Zero(s.Elem))
	}
	fields := make([]term.Term, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = Zero(f.Sort)
	}
	return Record(fields...)
}

// Const returns the array that has v everywhere.
func Const(v term.Term) term.Term { return term.New(lower.Const, v) }

// Default returns the value that an array has wherever it has no cell.
func Default(a term.Term) term.Term {
	c := a.(*term.Compound)
	for c.Arity() == 3 {
		c = c.Arg(0).(*term.Compound)
	}
	return c.Arg(0)
}

// Cells yields the indices at which an array differs from its default, greatest first, with its values there.
func Cells(a term.Term) iter.Seq2[term.Term, term.Term] {
	return func(yield func(index, value term.Term) bool) {
		for c := a.(*term.Compound); c.Arity() == 3 && yield(c.Arg(1), c.Arg(2)); {
			c = c.Arg(0).(*term.Compound)
		}
	}
}

// Select returns an array's value at an index.
func Select(a, index term.Term) term.Term {
	v, _ := lookup(a, index)
	return v
}

// lookup also says how many cells it has passed.
func lookup(a, index term.Term) (v term.Term, passed int) {
	c := a.(*term.Compound)
	for ; c.Arity() == 3; c = c.Arg(0).(*term.Compound) {
		if term.Equal(c.Arg(1), index) {
			return c.Arg(2), passed
		}
		passed++
	}
	return c.Arg(0), passed
}

// A Cell is an index of an array, and a value for it.
type Cell struct{ Index, Value term.Term }

// Store returns an array with a new value at an index.
func Store(a, index, v term.Term) term.Term { return StoreAll(a, []Cell{{index, v}}) }

// StoreAll returns an array with new values at some distinct indices. It sorts them.
func StoreAll(a term.Term, cells []Cell) term.Term {
	slices.SortFunc(cells, func(x, y Cell) int { return term.Compare(y.Index, x.Index) })
	rest, absent := a.(*term.Compound), Default(a)
	outer := make([]Cell, 0, 16)
	for _, cell := range cells {
		for ; rest.Arity() == 3; rest = rest.Arg(0).(*term.Compound) {
			order := term.Compare(rest.Arg(1), cell.Index)
			if order < 0 {
				break
			}
			if order > 0 {
				outer = append(outer, Cell{rest.Arg(1), rest.Arg(2)})
			}
		}
		if !term.Equal(cell.Value, absent) {
			outer = append(outer, cell)
		}
	}
	a = rest
	for _, cell := range slices.Backward(outer) {
		a = term.New(lower.Cell, a, cell.Index, cell.Value)
	}
	return a
}

const open term.Atom = "$open"

// OpenTable returns an array that is read by asking [Machine.Oracle] about table n. It cannot be written.
func OpenTable(n int) term.Term { return Const(term.New(open, term.Int(n))) }

// HasKind reports whether a value is of the kind of a sort.
func HasKind(v term.Term, s *logic.Sort) bool {
	switch s.Kind {
	case logic.BoolKind:
		return v == Bool(true) || v == Bool(false)
	case logic.IntKind:
		return IsInteger(v)
	case logic.ArrayKind:
		if cell, ok := term.As(v, lower.Cell, 3); ok {
			return HasKind(cell.Arg(1), s.Index) && HasKind(cell.Arg(2), s.Elem) && HasKind(cell.Arg(0), s)
		}
		all, ok := term.As(v, lower.Const, 1)
		return ok && HasKind(all.Arg(0), s.Elem)
	case logic.RecordKind:
		f, _ := term.FunctorOf(v)
		return f.Name == lower.Record && slices.EqualFunc(term.Args(v), s.Fields, func(v term.Term, f logic.Field) bool { return HasKind(v, f.Sort) })
	}
	return true
}
