package model

import "math/big"

// Run is a concrete run of a system, from an initial state to a bad one.
type Run struct {
	Procs  int     // the number of processes
	States []State // one more than there are steps
	Steps  []Step
	Bad    int   // the block of System.Bad that holds of the last state
	Args   []int // its parameters, as processes from 0 to Procs-1
}

// Step is a transition with its parameters.
type Step struct {
	Transition int
	Args       []int // processes from 0 to Procs-1
}

// State has the cells of each variable: one, or one for each process, or for a
// matrix the cell [i,j] at i*Procs+j.
type State [][]Value

// Value is the content of a cell.
type Value struct {
	// Index is the place of an enumerated value in its type. For a pointer, 0 to
	// Procs-1 are the processes, and other integers lie outside. An abstract value
	// is any integer. Both are ordered as integers.
	Index int
	// Number is the value of a numeric cell.
	Number *big.Rat
}
