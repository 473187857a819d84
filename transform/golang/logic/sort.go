// Package logic is the language between Go and the kernel's clauses: first-order
// expressions, and procedures made of guarded steps. It is trusted.
//
// Every operation is total on operands of the right [Kind], so an expression has a value
// whether or not its path is taken. The rest of a [Sort] is a promise, which holds on the
// paths that are taken. Expressions are simplified by those promises as they are made.
package logic

import "math/big"

// A Kind is a set of values.
type Kind uint8

// The kinds.
const (
	BoolKind Kind = iota
	IntKind
	TermKind // any Prolog term
	RecordKind
	ArrayKind
)

// A Sort is a kind, and what is promised of its values. It never changes, so builders
// may share it. Two sorts with the same name are the same.
type Sort struct {
	Kind Kind
	Name string
	// Range bounds an integer.
	Range Range
	// Fields are those of a record. Where, unless it is nil, is a formula that relates them.
	Fields []Field
	Where  func(record *Expr) *Expr
	// Index and Elem are those of an array. It has a value at every index of that kind.
	Index, Elem *Sort
}

// A Field is a part of a record.
type Field struct {
	Name string
	Sort *Sort
}

// The sorts that promise nothing.
var (
	Bool    = &Sort{Kind: BoolKind, Name: "bool"}
	Integer = &Sort{Kind: IntKind, Name: "integer"}
	Term    = &Sort{Kind: TermKind, Name: "term"}
)

// Between returns the sort of the integers from lo to hi. A nil bound is none.
func Between(name string, lo, hi *big.Int) *Sort {
	return &Sort{Kind: IntKind, Name: name, Range: Range{lo, hi}}
}

// ArrayOf returns the sort of the arrays from index to elem.
func ArrayOf(index, elem *Sort) *Sort {
	return &Sort{Kind: ArrayKind, Name: "[" + index.Name + "]" + elem.Name, Index: index, Elem: elem}
}

// Zero returns the value of a sort that is all false, 0 and [].
func (b *Builder) Zero(s *Sort) *Expr {
	switch s.Kind {
	case BoolKind:
		return b.False
	case IntKind:
		return b.Int(0)
	case TermKind:
		return b.Construct("[]")
	case ArrayKind:
		return b.Const(s, b.Zero(s.Elem))
	}
	fields := make([]*Expr, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = b.Zero(f.Sort)
	}
	return b.Record(s, fields...)
}
