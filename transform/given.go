package transform

import "github.com/pleat/pleat/engine/term"

// The names of the given literals. An expression is an integer or a fraction, or A+B, A-B, -A or A*B of expressions.
const (
	Not       term.Atom = `\+`        // \+ A: the atom A is false
	Integer   term.Atom = "integer"   // integer(X): X is an integer
	Rational  term.Atom = "$rational" // '$rational'(X): X is an integer or a fraction
	AtMost    term.Atom = "=<"        // A =< B: both are expressions, and A's value is at most B's
	SameValue term.Atom = "=:="       // A =:= B: both are expressions, of one value
	Before    term.Atom = "@<"        // A @< B: A comes before B in the standard order
	Opaque    term.Atom = "$opaque"   // '$opaque'(X): no law or evaluation says whether it holds
)

var (
	negation     = term.Functor{Name: Not, Arity: 1}
	integerTest  = term.Functor{Name: Integer, Arity: 1}
	rationalTest = term.Functor{Name: Rational, Arity: 1}
	atMost       = term.Functor{Name: AtMost, Arity: 2}
	sameValue    = term.Functor{Name: SameValue, Arity: 2}
	before       = term.Functor{Name: Before, Arity: 2}
)

// Given reports whether the truth of a literal is given, and not defined by clauses.
func Given(literal term.Term) bool {
	switch functor(literal) {
	case negation, integerTest, rationalTest, atMost, sameValue, before, term.Functor{Name: Opaque, Arity: 1}:
		return true
	}
	return false
}

// AtomOf returns a literal without its negation, and whether it had one.
func AtomOf(literal term.Term) (atom term.Term, negated bool) {
	if not, ok := term.As(literal, Not, 1); ok {
		return not.Arg(0), true
	}
	return literal, false
}

// Negate returns \+ A for an atom A, and A for \+ A.
func Negate(literal term.Term) term.Term {
	if atom, negated := AtomOf(literal); negated {
		return atom
	}
	return term.New(Not, literal)
}

// callee returns the predicate that a literal mentions, negated or not.
func callee(literal term.Term) term.Functor {
	atom, _ := AtomOf(literal)
	return functor(atom)
}

// Evaluate decides a ground comparison, a type test of a term that is no variable,
// or the negation of either. It decides nothing else, nor what is past a limit of size.
func Evaluate(literal term.Term) (truth, decided bool) {
	atom, negated := AtomOf(literal)
	args := term.Args(atom)
	switch p := functor(atom); {
	case p == integerTest || p == rationalTest:
		_, variable := args[0].(term.Var)
		value := term.Exact(args[0])
		truth, decided = value != nil && (p == rationalTest || value.IsInt()), !variable
	case !term.Ground(atom):
	case p == before:
		truth, decided = term.Compare(args[0], args[1]) < 0, true
	case p == atMost || p == sameValue:
		var r reading
		sign := r.difference(args[1], args[0]).constant().Sign()
		truth, decided = !r.unreadable && (sign == 0 || p == atMost && sign > 0), !r.tooLarge()
	}
	return truth != negated, decided
}
