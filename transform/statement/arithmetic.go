package statement

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// What happens when a goal goes wrong.
const (
	notAnInteger = "is given a value that is no integer"
	notANumber   = "is given a value that is no integer or fraction"
	notABound    = "is given a bound that is neither an integer nor inf"
	notNatural   = "is given a negative number"
	notAList     = "is given a value that is no list"
	zeroDivisor  = "divides by zero"
)

const mendArithmetic = "bind it first, or write a constraint, with #= and its kin or in {}"

// A dialect is a kind of arithmetic goal.
type dialect int

const (
	evaluated     dialect = iota // is and the comparisons, which can go wrong
	overIntegers                 // #= and its kin
	overRationals                // in {}
)

// functions gives the library predicate for each function that the kernel lacks.
var functions = map[term.Functor]struct {
	name    term.Atom
	divides bool
}{
	{Name: "//", Arity: 2}:  {"quot", true},
	{Name: "div", Arity: 2}: {"div", true},
	{Name: "mod", Arity: 2}: {"mod", true},
	{Name: "rem", Arity: 2}: {"rem", true},
	{Name: "min", Arity: 2}: {"min", false},
	{Name: "max", Arity: 2}: {"max", false},
	{Name: "abs", Arity: 1}: {"abs", false},
}

// relate returns the literal for a comparison of the kernel's expressions.
func relate(relation term.Atom, a, b term.Term) (s step, ok bool) {
	switch relation {
	case "=", "=:=":
		return literal(transform.SameValue, a, b), true
	case `\=`, `=\=`:
		return negated(transform.SameValue, a, b), true
	case "=<":
		return literal(transform.AtMost, a, b), true
	case ">=":
		return literal(transform.AtMost, b, a), true
	case "<":
		return negated(transform.AtMost, b, a), true
	case ">":
		return negated(transform.AtMost, a, b), true
	}
	return step{}, false
}

// An evaluation gathers the steps that come before an arithmetic literal.
type evaluation struct {
	*translator
	at      site
	dialect dialect
	guard   term.Atom // the type test for a variable
	guards  body      // on the goal's own variables
	calls   body      // of functions
	foreign term.Term // an operand that has no translation
}

func (t *translator) evaluation(d dialect, at site) *evaluation {
	e := &evaluation{translator: t, at: at, dialect: d, guard: transform.Integer}
	if d == overRationals || d == evaluated && t.numbers().rational {
		e.guard = transform.Rational
	}
	return e
}

// value returns an expression of the kernel with the value of x.
func (e *evaluation) value(x term.Term) term.Term {
	p, _ := term.FunctorOf(x)
	args := term.Args(x)
	function, isFunction := functions[p]
	switch number := term.Exact(x); {
	case isVar(x):
		note := e.at.unless(e.guard, x, always)
		if e.dialect != evaluated {
			note.role, note.given = reads, x
		}
		e.guards = append(e.guards, note, literal(e.guard, x))
		return x
	case number != nil && (number.IsInt() || e.guard == transform.Rational):
		return x
	case slices.Contains([]string{"+/2", "-/2", "*/2", "-/1"}, indicator(p)):
		for i, arg := range args {
			args[i] = e.value(arg)
		}
		return term.New(p.Name, args...)
	case indicator(p) == "+/1":
		return e.value(args[0])
	case indicator(p) == "//2" && e.dialect == overRationals && term.Exact(args[1]) != nil && args[1] != term.Int(0):
		inverse := new(big.Rat).Inv(term.Exact(args[1]))
		if dividend := term.Exact(args[0]); dividend != nil {
			return term.Rational(inverse.Mul(inverse, dividend))
		}
		return term.New("*", term.Rational(inverse), e.value(args[0]))
	case isFunction && !(function.divides && e.dialect == overRationals):
		return e.apply(function.name, function.divides, args)
	}
	if e.foreign == nil {
		e.foreign = x
	}
	return x
}

// apply returns a variable for the result of a function.
func (e *evaluation) apply(function term.Atom, divides bool, operands []term.Term) term.Term {
	for i, operand := range operands {
		operands[i] = e.value(operand)
		if _, compound := operands[i].(*term.Compound); compound {
			v := e.at.fresh()
			e.calls = append(e.calls, literal(e.guard, v), literal(transform.SameValue, v, operands[i]))
			operands[i] = v
		}
	}
	guard, result := e.guard, e.at.fresh()
	if divides {
		guard = transform.Integer
	}
	if divides && e.dialect == evaluated {
		e.calls = append(e.calls, e.at.unless(guard, operands[0], always), e.at.unless(guard, operands[1], always),
			e.at.risk(zeroDivisor, literal(transform.SameValue, operands[1], term.Int(0)), always))
	}
	e.calls = append(e.calls, e.libraryAtom(function, append(operands, result)...), literal(guard, result))
	return result
}

// unless notes that the goal goes wrong if x fails a type test, once given is ground.
func (at site) unless(guard term.Atom, x, given term.Term) step {
	if guard == transform.Rational {
		return at.risk(notANumber, negated(guard, x), given)
	}
	return at.risk(notAnInteger, negated(guard, x), given)
}

// unlessNatural notes that the goal goes wrong if x is ground and negative. It follows the note on x's type.
func (at site) unlessNatural(x term.Term) step {
	return at.risk(notNatural, negated(transform.AtMost, term.Int(0), x), x)
}

// finish returns the goal's one body, which ends in the given steps.
func (e *evaluation) finish(last ...step) []body {
	if e.foreign != nil {
		return e.refuse(e.at, "computes with %s: %s", e.quote(e.foreign, e.at), operandRemedy(e.foreign, e.dialect))
	}
	return []body{slices.Concat(e.guards, e.calls, last)}
}

// typed returns the guard on an argument that is unified with a number, not evaluated.
func typed(guard term.Atom, x term.Term) body {
	s := literal(guard, x)
	if truth, decided := transform.Evaluate(s.term); decided && truth {
		return nil
	} else if decided {
		return body{literal(transform.False)}
	}
	return body{s}
}

func (t *translator) is(result, x term.Term, at site) []body {
	e := t.evaluation(evaluated, at)
	e.guards = body{at.need(mendArithmetic, x)}
	value := e.value(x)
	return e.finish(append(typed(e.guard, result), literal(transform.SameValue, result, value), flow(x, result))...)
}

func (t *translator) comparison(relation term.Atom, a, b term.Term, at site) []body {
	e := t.evaluation(evaluated, at)
	e.guards = body{at.need(mendArithmetic, a, b)}
	s, _ := relate(relation, e.value(a), e.value(b))
	return e.finish(s)
}

// constraint needs no values, and is checked only where a stored expression could reach it.
// An equation does bind a variable that stands by itself, once the other side is ground.
func (t *translator) constraint(d dialect, relation term.Atom, a, b term.Term, at site) []body {
	t.constrains = t.constrains || !at.library
	e := t.evaluation(d, at)
	s, _ := relate(relation, e.value(a), e.value(b))
	steps := body{s}
	if relation == "=" || relation == "=:=" {
		for _, f := range []step{flow(a, b), flow(b, a)} {
			if isVar(f.term) {
				steps = append(steps, f)
			}
		}
	}
	return e.finish(steps...)
}

// braces translates {Constraints}.
func (t *translator) braces(constraints term.Term, at site) ([]body, error) {
	p, _ := term.FunctorOf(constraints)
	args := term.Args(constraints)
	switch {
	case indicator(p) == ",/2" || indicator(p) == ";/2":
		at.built = true
		return t.bodies(term.New(p.Name, term.New("{}", args[0]), term.New("{}", args[1])), at)
	case !isConstraint(constraints) || !t.numbers().rational:
		return t.refuse(at, "has %s in {}: write comparisons there, with =, =\\=, <, =<, > or >=", t.quote(constraints, at)), nil
	}
	return t.constraint(overRationals, p.Name, args[0], args[1], at), nil
}

// isConstraint reports whether x is a comparison that may stand in {}.
func isConstraint(x term.Term) bool {
	p, _ := term.FunctorOf(x)
	_, ok := relate(p.Name, term.Nil, term.Nil)
	return ok && p.Arity == 2 && p.Name != `\=`
}

// argument returns the guard on an argument that Prolog checks if it is bound.
func (at site) argument(guard term.Atom, x term.Term) body {
	return append(body{at.unless(guard, x, x)}, typed(guard, x)...)
}

func succ(a, b term.Term, at site) []body {
	var steps body
	for _, x := range []term.Term{a, b} {
		steps = append(steps, at.argument(transform.Integer, x)...)
		steps = append(steps, at.unlessNatural(x))
	}
	return []body{append(steps, flow(a, b), flow(b, a), at.need(mendArithmetic, a, b),
		literal(transform.AtMost, term.Int(0), a), literal(transform.SameValue, b, term.New("+", a, term.Int(1))))}
}

func (t *translator) plus(a, b, sum term.Term, at site) []body {
	guard := t.evaluation(evaluated, at).guard
	return []body{slices.Concat(at.argument(guard, a), at.argument(guard, b), at.argument(guard, sum), body{
		flow(term.List(a, b), sum), flow(term.List(a, sum), b), flow(term.List(b, sum), a), at.need(mendArithmetic, a, b, sum),
		literal(transform.SameValue, sum, term.New("+", a, b)),
	})}
}

// infinities are what between/3 takes for no upper bound.
var infinities = []term.Term{term.Atom("inf"), term.Atom("infinite")}

// between gives the literals for a bound that the text shows to be finite, or infinite.
func between(low, high, x term.Term, at site) []body {
	const guard = transform.Integer
	first := slices.Concat(body{at.need(bindFirst, low, high)}, at.argument(guard, low), at.argument(guard, x))
	above := body{literal(transform.AtMost, low, x), flow(always, x)}
	if slices.Contains(infinities, high) {
		return []body{slices.Concat(first, above)}
	}
	return []body{slices.Concat(first, at.argument(guard, high), above, body{literal(transform.AtMost, x, high)})}
}
