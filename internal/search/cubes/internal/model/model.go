// Package model describes an array system: any number of processes, whose
// state lies in global variables and in arrays that the processes index.
//
// Lift recovers such a system from the kernel's clauses, by their structure.
// Nothing here is trusted: a system that misreads its clauses leads to a
// certificate that the kernel rejects.
//
// There is at least one process. Processes are totally ordered. A cell of a
// type of kind Process holds a process or any value outside the processes, of
// which there are infinitely many, before, between and after them in the order.
package model

import "math/big"

// System is an array system with the states that it must not reach.
type System struct {
	Vars []Var
	// Procs is the number of processes if the system fixes it, and otherwise 0.
	Procs int
	// Init holds of the initial states. It has no free process variable.
	Init        Formula
	Transitions []Transition
	// Bad are the states that the claim at hand says are never reached.
	Bad []Block
	// Hints are the bad states of the other claims. They may well be reached.
	Hints []Block
}

// Var is a variable, an array or a matrix. A constant is a variable that no transition updates.
type Var struct {
	Name string
	Type *Type // variables of one type share the pointer
	Dims int   // the number of indices: 0, 1 or 2
	Part int   // of a state, that holds it. That is its own index, unless it is a high digit.
}

// Type is the type of a cell.
type Type struct {
	Kind   Kind
	Values []string // of an enumeration: at most 64
	Whole  *Type    // the larger enumeration of which it is a digit, or nil
	scale  int
}

// All returns the mask of all the values of an enumeration.
func (t *Type) All() uint64 { return 1<<len(t.Values) - 1 }

// Kind tells what the values of a type are.
type Kind uint8

// The kinds of type.
const (
	Enumerated Kind = iota
	Process         // a pointer: a process, or a value outside them
	Abstract        // infinitely many values, which are never compared with processes
	Integer
	Rational
)

// Numeric reports whether the values are numbers.
func (k Kind) Numeric() bool { return k >= Integer }

// Proc names a process. From 0 up it is a variable: first the parameters of a
// block, then those that an update or a quantifier binds. In a system with a
// fixed number of processes, -k is the kth process in their order.
type Proc int

// Cell is a variable, or an element of an array or a matrix. Unused indices are 0.
type Cell struct {
	Var int // index in System.Vars
	At  [2]Proc
}

// Term is a value that depends on a state.
type Term struct {
	Kind  TermKind
	Value int  // Constant: index in Type.Values
	Proc  Proc // Named
	Cell  Cell // Read
	Sum   *Sum // Number
}

// TermKind tells which field of a Term is in use.
type TermKind uint8

// The kinds of term.
const (
	Constant TermKind = iota // a value of an enumeration
	Named                    // a process
	Read                     // the content of a cell that is not numeric
	Number                   // every numeric term, also a single cell
	Any                      // any value of the type; only as the value of a Case
)

// Sum is a linear expression. Its cells differ as written, and no factor is zero.
// Nobody changes the numbers in it.
type Sum struct {
	Addends  []Addend
	Constant *big.Rat
}

// Addend is a multiple of a numeric cell.
type Addend struct {
	Factor *big.Rat
	Cell   Cell
}

// Formula is a formula in negation normal form. The zero Formula is true.
type Formula struct {
	Op Op
	// Args are the operands of And and Or, or the one body of Forall and Exists.
	Args []Formula
	// Bound is the variable of Forall and Exists. It ranges over all processes,
	// parameters included, and its number is above that of any variable in scope.
	Bound Proc
	A, B  Term
	Mask  uint64
}

// Op is the connective, quantifier or relation at the top of a formula.
type Op uint8

// The operators.
const (
	And Op = iota // true if it has no operand
	Or            // false if it has none
	Forall
	Exists
	In        // A reads an enumerated cell, whose value v has bit v set in Mask
	Equal     // A = B, each Named or Read: two enumerated cells, or processes, pointers and abstract values
	Differ    // not Equal
	Before    // A comes before B, each Named or Read, and not enumerated
	NotBefore // not Before
	Zero      // A.Sum = 0
	NonZero   // A.Sum ≠ 0
	AtMost    // A.Sum ≤ 0
	Below     // A.Sum < 0
)

// Block holds of a state if its formula does for some distinct processes 0 to Params-1.
type Block struct {
	Params  int
	Formula Formula
}

// Transition is a guarded command. Its updates take place at once, and all
// their terms and conditions read the state before the step.
type Transition struct {
	Name    string
	Params  int // distinct processes, numbered from 0
	Guard   Formula
	Updates []Update // in the order of their variables; the others keep their values
}

// Update gives each cell of a variable a new value. In its cases the first index of
// the cell is Proc(Params), and the second Proc(Params+1). So A[x] := v has the cases
// "j = x: v" and "j ≠ x: A[j]", and X := v has one case, whose condition is true.
type Update struct {
	Var int
	// Cases exclude each other, so their order is of no account. Where none
	// holds for some cell, the transition is not enabled.
	Cases []Case
}

// Case is a branch of an update.
type Case struct {
	When  Formula
	Value Term
}
