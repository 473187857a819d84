package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// maxSize bounds the symbols in an atom, or in all the program clauses, that a
// step makes. Steps can double them, and a short trace must not take for ever.
const maxSize = 1 << 22

// maxSpan bounds the numbers of variables. Clauses are renamed apart by adding to
// those, which would make two meet if one were negative or the sum overflowed.
const maxSpan = 1 << 26

// maxCases bounds the facts, and the symbols of those that change, in all the
// goals that one unfolding makes.
const maxCases = 1 << 24

// maxCounted bounds the counted atoms of a claim. Each use of it as a hypothesis
// looks for each of them among the goal's.
const maxCounted = 1000

// maxExpression bounds the symbols of an expression, and maxAlgebra the operations on
// machine words in the algebra of one step.
const (
	maxExpression = 1 << 18
	maxAlgebra    = 1 << 22
)

// charge reports long work, and refuses the step if it is to stop.
func (k *Kernel) charge(rule string, steps int) error {
	if err := k.spend(steps); err != nil {
		return refuse(rule, "%v", err)
	}
	return nil
}

func checkSize(rule string, atoms ...term.Term) error {
	if slices.ContainsFunc(atoms, func(t term.Term) bool { return term.Span(t) > maxSpan }) {
		return refuse(rule, "a variable's number is not between 0 and %d", maxSpan)
	}
	if slices.ContainsFunc(atoms, func(t term.Term) bool { return term.Size(t) > maxSize }) {
		return refuse(rule, "an atom would grow beyond the limit of %d symbols", maxSize)
	}
	return nil
}
