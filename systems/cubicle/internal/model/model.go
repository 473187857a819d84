// Package model reads the text of a Cubicle model, and checks its names and types.
// It is trusted.
//
// lex.go makes tokens. declare.go picks out the declarations, wherever they stand.
// Then one recursive descent goes over the blocks (block.go, formula.go, value.go),
// and builds the expressions of expr.go as it goes. A predicate is a macro: each
// call reads its tokens again.
//
// A [Model] has no names left to look up, no predicates and no let. Each process
// that a block or a quantifier binds has a variable of its own.
package model

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/translate"
)

// A Kind says what the values of a [Sort] are.
type Kind int

// The kinds of sort.
const (
	Enumeration Kind = iota
	Process          // ordered and without end; an instance has some of them
	Abstract         // without end, and only compared for equality
	Integer
	Real
)

// A Sort is a type.
type Sort struct {
	Name   string
	Kind   Kind
	Values []Expr // of an enumeration
}

// Numeric reports whether the values are numbers.
func (s *Sort) Numeric() bool { return s.Kind == Integer || s.Kind == Real }

// A Variable is a declared var, const or array.
type Variable struct {
	Name     string
	Pos      syntax.Pos
	Sort     *Sort
	Slot     int  // its place among the model's variables
	Indexes  int  // none unless it is an array
	Own      Expr // its cell at the variables of [Index]
	constant bool
}

// A Block is a set of states, or of steps from them: those in which some distinct
// processes of the instance, the parameters, satisfy the guard.
type Block struct {
	Name       string
	Pos        syntax.Pos
	Parameters []term.Var
	Guard      Expr
	// Next has the new value of each variable's Own cell, and is nil unless the block is a transition.
	Next []Expr
}

// A Model is a file whose names and types are right.
type Model struct {
	Size                            int // from number_procs, or else 0
	Variables                       []*Variable
	Init                            *Block // it has quantifiers for its parameters
	Unsafe, Invariants, Transitions []*Block
	Processes                       []string     // the name of each variable of the expressions
	Gaps                            []syntax.Pos // the cases that are not seen to cover every state

	// A pointer is a variable or a cell that holds a process. These say whether the
	// text applies = or <> to two pointers, and an order to any.
	ComparesPointers, OrdersPointers bool
}

// MaxIndexes is the most that an array can have.
const MaxIndexes = 8

// Index returns the process that stands for an index of the cell being assigned.
func Index(i int) term.Var { return term.Var(i) }

// NewProcess returns a variable that no expression has yet.
func (m *Model) NewProcess(name string) term.Var {
	m.Processes = append(m.Processes, name)
	return term.Var(len(m.Processes) - 1)
}

// Read reads a model, or refuses it.
func Read(name, text string, meter translate.Meter) *Model {
	p := &parser{
		Model:  &Model{Processes: []string{"i", "j", "k", "l", "m", "n", "o", "p"}[:MaxIndexes]},
		Budget: NewBudget(meter), file: name, predicates: map[string][]*macro{},
	}
	p.tokens = p.scan(text)
	p.blocks(p.declarations())
	return p.Model
}

// Copy returns a model to which processes can be added without changing m.
func (m *Model) Copy() *Model {
	own := *m
	own.Processes = slices.Clip(own.Processes)
	return &own
}
