package transform

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// False is the atom that has no clause.
const False term.Atom = "false"

var equals = term.Functor{Name: "=", Arity: 2}

// A Clause is Head :- Body. Its parts are atoms, among which are X = Y and [False].
type Clause struct {
	Head term.Term
	Body []term.Term
}

func (c Clause) atoms() []term.Term { return append([]term.Term{c.Head}, c.Body...) }

func (c Clause) clone() Clause { return Clause{c.Head, slices.Clone(c.Body)} }

// span returns one more than the highest variable of c.
func (c Clause) span() int { return slices.Max(each(c.atoms(), term.Span)) }

func functor(atom term.Term) term.Functor {
	f, _ := term.FunctorOf(atom)
	return f
}

func indicator(p term.Functor) string { return fmt.Sprintf("%s/%d", string(p.Name), p.Arity) }

// A ClauseID names a program clause. A predicate's clauses are numbered from 1
// in the order in which they are loaded, defined or made by a step.
type ClauseID struct {
	Predicate term.Functor
	Number    int
}

// String returns the form name/arity.number.
func (id ClauseID) String() string { return fmt.Sprintf("%s.%d", indicator(id.Predicate), id.Number) }
