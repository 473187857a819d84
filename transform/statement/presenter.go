package statement

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Presenter shows results in the words of the language from which a file was
// translated. It is the zero value for Prolog, and no verdict rests on it.
type Presenter struct {
	// Legend is the form of a state with the model's names in it, such as s(Lock, [p(Phase), ...]).
	Legend string
	// Variables, if not nil, returns the parts of a state, in the model's order.
	Variables func(state term.Term) []Variable
	// Restate, if not nil, gives the kernel's counterexample the file's names and values.
	Restate func([]transform.Binding) []transform.Binding
	// Sized says that the system has instances of every size, and no single one.
	Sized  bool
	Script Script
}

// A Script says how a solver answers a file of SMT-LIB.
type Script struct {
	Queries   bool // it asks by z3's query, to which sat says that the query is derivable
	AsksModel bool // it has get-model
	// Predicates and Constructors are the file's own, in its order. A constructor of a
	// data type with parameters is listed for each instance.
	Predicates, Constructors []Symbol
}

// A Symbol is a predicate or a constructor of the clauses, with how SMT-LIB writes it.
type Symbol struct {
	term.Functor
	Spelling  string
	Sorts     []string // of the arguments
	Result    string
	Selectors []string // of a constructor
}

// A Variable is what one of a model's names holds in a state.
type Variable struct {
	Name   string
	Array  bool
	Values []string // one, or for an array one for each process
}
