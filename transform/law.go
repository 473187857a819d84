package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Natural names a predicate of every source, for induction on integers:
//
//	'$natural'(0).
//	'$natural'(N) :- integer(N), integer(M), N =:= M+1, '$natural'(M).
const Natural term.Atom = "$natural"

var natural = term.Functor{Name: Natural, Arity: 1}

// A Law is a lemma that is built in.
type Law int

// The laws.
const (
	IntegerIsRational Law = iota // '$rational'(A) :- integer(A).
	EqualNumbers                 // A = B :- '$rational'(A), '$rational'(B), A =:= B.
	Antisymmetry                 // A =:= B :- A =< B, B =< A.
	IsNatural                    // '$natural'(A) :- integer(A), 0 =< A.
	Irreflexivity                // false :- A @< A.
	Transitivity                 // A @< C :- A @< B, B @< C.
	Totality                     // A = B :- \+ A @< B, \+ B @< A.
	NumericOrder                 // A @< B :- '$rational'(A), '$rational'(B), \+ B =< A.
)

// Laws returns the built-in lemmas, each at the index of its [Law].
func (k *Kernel) Laws() []*Rule { return slices.Clone(k.laws) }

// loadBuiltIn adds the predicates, clauses and lemmas that every source has.
func (k *Kernel) loadBuiltIn() {
	for _, p := range []term.Functor{{Name: False}, equals, natural, integerTest, rationalTest, atMost, sameValue, before} {
		k.predicates[p] = newPredicate()
	}
	const a, b, c, zero = term.Var(0), term.Var(1), term.Var(2), term.Int(0)
	is := term.New
	clause := func(head term.Term, body ...term.Term) Clause { return Clause{head, body} }
	k.introduce(clause(is("=", a, a)), 1)
	k.introduce(clause(is(Natural, zero)), 1)
	k.introduce(clause(is(Natural, a), is(Integer, a), is(Integer, b), is(SameValue, a, is("+", b, term.Int(1))), is(Natural, b)), 1)
	builtIn := &block{finished: true}
	for _, law := range []Clause{
		IntegerIsRational: clause(is(Rational, a), is(Integer, a)),
		EqualNumbers:      clause(is("=", a, b), is(Rational, a), is(Rational, b), is(SameValue, a, b)),
		Antisymmetry:      clause(is(SameValue, a, b), is(AtMost, a, b), is(AtMost, b, a)),
		IsNatural:         clause(is(Natural, a), is(Integer, a), is(AtMost, zero, a)),
		Irreflexivity:     clause(False, is(Before, a, a)),
		Transitivity:      clause(is(Before, a, c), is(Before, a, b), is(Before, b, c)),
		Totality:          clause(is("=", a, b), Negate(is(Before, a, b)), Negate(is(Before, b, a))),
		NumericOrder:      clause(is(Before, a, b), is(Rational, a), is(Rational, b), Negate(is(AtMost, b, a))),
	} {
		k.laws = append(k.laws, k.newRule(law, builtIn))
	}
}
