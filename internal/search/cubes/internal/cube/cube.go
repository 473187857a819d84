// Package cube describes sets of states of an array system by cubes: some
// distinct processes, and literals about them.
//
// Every literal has one form. An atom has a few outcomes, and a mask says which
// of them are allowed: the values of an enumerated cell, or less, equal and
// greater for two pointers, or for a sum and zero. So negation, conjunction and
// implication on one atom are word operations. A Space makes each atom once, and
// a Context draws the consequences that one atom has for another.
package cube

import (
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// MaxProcs is the most processes that a cube can have.
const MaxProcs = 12

// A Cube holds of a state if its literals do for some distinct processes 0 to
// Procs-1. If the system fixes its processes, every cube has them all, and they
// stand for themselves: process 0 is the first in their order.
type Cube struct {
	Procs    int
	Literals []Literal // each on an atom of its own
}

// A Literal says that the outcome of an atom is among those of a mask.
type Literal struct {
	*Atom
	Mask uint64
}

// Not returns the negation of l.
func (l Literal) Not() Literal { return Literal{l.Atom, l.All &^ l.Mask} }

// An Atom is a question about a state. Within a Space, equal atoms are one pointer.
type Atom struct {
	Kind Kind
	A, B model.Cell
	Sum  linear.Expr // its variables are cells: see CellOf
	All  uint64      // the mask of all its outcomes
	Uses uint16      // bit i is set if it mentions process i
	ID   int         // counts from 0 in its Space

	names [2]int // of a comparison: the numbers of A and B in the Space
	fresh bool   // it mentions a value that a step chooses freely
}

// Kind tells what an atom asks.
type Kind uint8

// The kinds of atom.
const (
	// Value asks for the value of the enumerated cell A.
	Value Kind = iota
	// Compare asks how A stands to B. Each is a process, a pointer or an abstract
	// value. If just one is a process, it is B. Unless the system orders such
	// values, a mask has Less exactly if it has Greater.
	Compare
	// Sign asks how Sum stands to zero. Its first factor is positive.
	Sign
)

// The outcomes of Compare and Sign.
const (
	Less uint64 = 1 << iota
	Equal
	Greater
)

// Process is the Var of an operand that is no cell, but the process At[0] itself.
const Process = -1

// VarOf returns the variable that stands for a numeric cell in a sum.
func VarOf(c model.Cell) linear.Var { return linear.Var(c.Var<<8 | int(c.At[0])<<4 | int(c.At[1])) }

// CellOf is the inverse of VarOf.
func CellOf(x linear.Var) model.Cell {
	return model.Cell{Var: int(x >> 8), At: [2]model.Proc{model.Proc(x >> 4 & 15), model.Proc(x & 15)}}
}
