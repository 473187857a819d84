package systems

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Cause is a state predicate whose value makes the last state of a run bad.
// It helps a reader, and no verdict rests on it.
type Cause struct {
	Predicate string // as the claim has it
	Holds     bool   // if not, the other fields are empty
	Clause    syntax.Pos
	Bindings  []transform.Binding // of that clause's variables, but for the lists and for the state itself
	Processes []int               // that it needs to be as they are, numbered from 1
	Items     []term.Term         // that it needs in the state's other lists, such as messages
}
