package transform

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// An Error is a refused step.
type Error struct {
	Rule      string // such as "fold"
	Condition string // the one that failed, with its numbers
}

func (e *Error) Error() string { return e.Rule + ": " + e.Condition }

// refuse ends the step in hand, so that no failed check can be overlooked.
// A step makes all its checks before it changes anything.
func refuse(format string, args ...any) { panic(&Error{Condition: fmt.Sprintf(format, args...)}) }

// step, which every rule defers, makes a refusal the rule's error.
func step(rule string, err *error) {
	cause := recover()
	if refusal, ok := cause.(*Error); ok {
		*err = &Error{rule, refusal.Condition}
	} else if cause != nil {
		panic(cause)
	}
}

// Steps can double what they work on, and a short trace must not take for ever.
const (
	maxSize    = 1 << 22 // symbols in an atom, or in all the program clauses, that a step makes
	maxCases   = 1 << 24 // facts copied, and symbols of new ones, in the goals that one unfolding makes
	maxCounted = 1000    // counted atoms of a claim
	maxAlgebra = 1 << 22 // operations on machine words in the algebra of one step
	symbolCost = 8       // of those, for each symbol that it reads

	// maxSpan bounds the numbers of variables. Clauses are renamed apart by adding to
	// those, which would make two meet if one were negative or the sum overflowed.
	maxSpan = 1 << 26
)

func checkSize(atoms ...term.Term) {
	for _, atom := range atoms {
		if term.Span(atom) > maxSpan {
			refuse("a variable's number is not between 0 and %d", maxSpan)
		} else if term.Size(atom) > maxSize {
			refuse("an atom would grow beyond the limit of %d symbols", maxSize)
		}
	}
}

// pay reports the work of earlier steps, and refuses this one if it is to stop. Since
// spend could itself take steps, that must come before a step looks at anything.
func (k *Kernel) pay() {
	owed := k.owed
	k.owed = 0
	if err := k.spend(owed); err != nil {
		refuse("%v", err)
	}
}

// checkPositions takes positions that count from 0, and reports them counting from 1.
func checkPositions(atoms int, positions ...int) {
	for _, at := range positions {
		if at < 0 || at >= atoms {
			refuse("there is no atom %d, only %d in all", at+1, atoms)
		}
	}
}

func distinct(positions []int) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(positions)))) == len(positions)
}
