// Package formula reads the temporal formulas of properties into trees.
package formula

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/lazy"
)

// An Op is the outermost operator of a formula.
type Op uint8

// The operators. Those up to Implies are about one state, and those from Next on about a path.
const (
	True Op = iota
	False
	Atom
	Deadlock
	Not
	And
	Or
	Implies

	EX
	AX
	EF
	AF
	EG
	AG
	EU
	AU
	LTL
	Mu
	Nu
	Var
	Box
	Dia
	Forall
	Exists

	Next
	Finally
	Globally
	Until
	Release
)

var operators = lazy.Value[map[term.Functor]Op]{Make: func() map[term.Functor]Op {
	return map[term.Functor]Op{
		{Name: "true"}: True, {Name: "false"}: False, {Name: "deadlock"}: Deadlock,
		{Name: "not", Arity: 1}: Not, {Name: "and", Arity: 2}: And, {Name: "or", Arity: 2}: Or, {Name: "implies", Arity: 2}: Implies,
		{Name: "ex", Arity: 1}: EX, {Name: "ax", Arity: 1}: AX, {Name: "ef", Arity: 1}: EF, {Name: "af", Arity: 1}: AF,
		{Name: "eg", Arity: 1}: EG, {Name: "ag", Arity: 1}: AG, {Name: "eu", Arity: 2}: EU, {Name: "au", Arity: 2}: AU,
		{Name: "ltl", Arity: 1}: LTL, {Name: "mu", Arity: 2}: Mu, {Name: "nu", Arity: 2}: Nu,
		{Name: "box", Arity: 2}: Box, {Name: "dia", Arity: 2}: Dia,
		{Name: "x", Arity: 1}: Next, {Name: "f", Arity: 1}: Finally, {Name: "g", Arity: 1}: Globally,
		{Name: "u", Arity: 2}: Until, {Name: "r", Arity: 2}: Release,
	}
}}

// Operator returns what a functor stands for, within or outside the path formula of an ltl/1.
func Operator(f term.Functor, inPath bool) Op {
	op, known := operators.Get()[f]
	if !known || op >= Next && !inPath {
		return Atom
	}
	return op
}

// InPath reports whether the operator's arguments are within a path formula, given whether it is itself.
func (op Op) InPath(inPath bool) bool { return op == LTL || inPath && (op <= Implies || op >= Next) }

// A Formula is a node of a formula's tree.
type Formula struct {
	Op   Op
	Args []*Formula
	Term term.Term // as it was written
	// Index is the place in the vocabulary of an Atom's predicate, or of the
	// pattern of a Box or Dia. It is AnyAction for a pattern that is a variable.
	Index  int
	Binder *Formula   // the Mu or Nu of a Var
	Free   []*Formula // the binders of its free variables
	Bound  []term.Var // the variables that a Forall or Exists binds
	Case   *Case      // for an argument of one, unless that is a template
}

// AnyAction is the Index of a pattern that every transition matches.
const AnyAction = -1

// All iterates over f and its subformulas, outermost first.
func (f *Formula) All(yield func(*Formula) bool) { f.all(yield) }

func (f *Formula) all(yield func(*Formula) bool) bool {
	return yield(f) && !slices.ContainsFunc(f.Args, func(a *Formula) bool { return !a.all(yield) })
}

// Has reports whether the operator of some subformula satisfies is.
func (f *Formula) Has(is func(Op) bool) bool {
	return !f.all(func(g *Formula) bool { return !is(g.Op) })
}

// Local reports whether f is about one state only.
func (f *Formula) Local() bool { return !f.Has(func(op Op) bool { return op > Implies }) }

// OfPath reports whether f is about a path: whether it has a path operator that
// no ltl/1 within it encloses.
func (f *Formula) OfPath() bool {
	return f.Op >= Next || f.Op <= Implies && slices.ContainsFunc(f.Args, (*Formula).OfPath)
}

// Negates reports whether argument i of f counts against it.
func (f *Formula) Negates(i int) bool { return f.Op == Not || f.Op == Implies && i == 0 }

// Conditions returns the formulas that f, like an implication, takes as given:
// P and Q of not(and(P, Q)), and P of or(not(P), Q).
func (f *Formula) Conditions() (given []*Formula) {
	var conjuncts func(*Formula)
	conjuncts = func(g *Formula) {
		if g.Op != And {
			given = append(given, g)
			return
		}
		conjuncts(g.Args[0])
		conjuncts(g.Args[1])
	}
	for _, a := range f.Args {
		if f.Op == Not && a.Op == And {
			conjuncts(a)
		} else if f.Op == Or && a.Op == Not {
			conjuncts(a.Args[0])
		}
	}
	return given
}

// Existential reports whether one argument or successor can make f true. If not, one can make it false.
func (op Op) Existential() bool {
	return op == Or || op == Implies || op == EX || op == Dia || op == EF || op == EU || op == EG || op == Exists
}

// Fair reports whether fairness restricts the operator's paths.
func (op Op) Fair() bool { return op == LTL || op == EG || op == AF || op == AU }
