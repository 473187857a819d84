package statement

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Presenter shows results in the words of the language from which a file was
// translated. It is the zero value for Prolog, and no verdict rests on it.
type Presenter struct {
	// Legend is the form of a state with the model's names in it, such as s(Processes, Lock, Phase).
	Legend string
	// Variables, if not nil, returns the parts of a state, in the model's order.
	Variables func(state term.Term) []Variable
	// Action, if not nil, writes the action of a step from a state.
	Action func(state, action term.Term) string
	// Breaks, if not nil, finds the block by which a state breaks a claim, and the processes, from 1, for which it does.
	Breaks func(claim string, state term.Term) (block Block, processes []int, ok bool)
	// Concrete, if not empty, names a predicate of the program. It takes a bad state's predicate,
	// and the states and actions of a run to one, and gives the states to show for them.
	Concrete term.Atom
	Words    *Words // nil unless the file is a model of a system
	// Unsafe has the blocks or assertions that together make up the claim safe.
	Unsafe []syntax.Pos
	// Restate, if not nil, gives the kernel's counterexample the file's names and values.
	Restate func([]transform.Binding) []transform.Binding
	// Sized says that the system has instances of every size, and no single one.
	Sized  bool
	Script Script
	// Symmetry is the form of a state, as symmetric/1 would give it. If the text does not show the
	// processes to be interchangeable it is nil, and Asymmetry says why.
	Symmetry  term.Term
	Asymmetry Warning
}

// Words are what warnings say of a model, in place of the predicates that it was translated into.
type Words struct {
	Init        syntax.Pos
	Transitions []Block
	Size        int       // the number of processes, if the model fixes it
	Doubts      []Warning // about the text
}

// A Block is a named part of a model.
type Block struct {
	Name string
	Pos  syntax.Pos
}

// A Warning is a doubt about a model, at the clause or claim that it concerns.
type Warning struct {
	Pos     syntax.Pos
	Message string
}

// A Script says how a solver answers a file of SMT-LIB.
type Script struct {
	Queries   bool // it asks by z3's query, to which sat says that the query is derivable
	AsksModel bool // it has get-model
	// Unguarded is the first assertion whose selectors may meet the wrong constructor, if there is one.
	Unguarded syntax.Pos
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
	Row    []string // of a matrix: the indexes before the last
	Values []string // one, or for an array one for each process
}
