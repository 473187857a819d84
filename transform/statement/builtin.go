package statement

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// How to mend a goal that is reached before its variables are bound.
const (
	bindFirst    = "bind it first"
	mendTypeTest = "bind it before the test"
	mendTerms    = "bind it first, or use = or dif/2, which need no values"
)

// builtIn translates a call to p, which the file does not define.
func (t *translator) builtIn(goal term.Term, p term.Functor, at site) ([]body, error) {
	args := term.Args(goal)
	compares := func(s step) ([]body, error) { return []body{{at.need(mendTerms, goal), s}}, nil }
	switch indicator(p) {
	case "true/0":
		return []body{nil}, nil
	case "fail/0", "false/0":
		return []body{{literal(transform.False)}}, nil
	case ",/2":
		return t.conjunction(term.Flatten(",", goal), at)
	case ";/2", "|/2":
		return t.disjunction(goal, at)
	case "->/2":
		return t.ifThenElse(args[0], args[1], nil, at)
	case "once/1":
		at.tests++
		bodies, err := t.bodies(args[0], at)
		return after(bodies, t.commit(goal, at)), err
	case `\+/1`, "not/1":
		return t.negation(args[0], at)
	case "tnot/1": // it has no local variables
		bodies, err := t.negation(args[0], at)
		return after(bodies, at.need(bindFirst, goal)), err
	case "forall/2":
		return t.negation(term.New(",", args[0], term.New(`\+`, args[1])), at)
	case "findall/3", "aggregate_all/3":
		return t.collect(p, args[0], args[1], args[2], at)
	case "memberchk/2":
		return []body{{t.commit(goal, at), t.libraryAtom("member", args...)}}, nil

	case "=/2":
		return []body{{literal("=", args...)}}, nil
	case "dif/2":
		return []body{{negated("=", args...)}}, nil
	case `\=/2`:
		return t.negation(term.New("=", args...), at)
	case "==/2":
		return compares(literal("=", args...))
	case `\==/2`:
		return compares(negated("=", args...))
	case "@</2":
		return after(before(args[0], args[1], true), at.need(mendTerms, goal)), nil
	case "@>/2":
		return after(before(args[1], args[0], true), at.need(mendTerms, goal)), nil
	case "@=</2":
		return after(before(args[0], args[1], false), at.need(mendTerms, goal)), nil
	case "@>=/2":
		return after(before(args[1], args[0], false), at.need(mendTerms, goal)), nil
	case "integer/1":
		return []body{{at.need(mendTypeTest, goal), literal(transform.Integer, args...)}}, nil
	case "rational/1":
		return []body{{at.need(mendTypeTest, goal), literal(transform.Rational, args...)}}, nil

	case "is/2":
		return t.is(args[0], args[1], at), nil
	case "=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2":
		return t.comparison(p.Name, args[0], args[1], at), nil
	case "#=/2", `#\=/2`, "#</2", "#=</2", "#>/2", "#>=/2":
		return t.constraint(overIntegers, p.Name[1:], args[0], args[1], at), nil
	case "{}/1":
		return t.braces(args[0], at)
	case "succ/2":
		return succ(args[0], args[1], at), nil
	case "plus/3":
		return t.plus(args[0], args[1], args[2], at), nil
	case "between/3":
		if !isVar(args[1]) || at.guarded.has(args[1]) {
			return between(args[0], args[1], args[2], at), nil
		}
	}
	return t.libraryCall(goal, p, at)
}

// before translates a @< b, or a @=< b. The kernel has no law for the parts of a term, so two
// pairs that are written alike, such as Ticket-Id, are compared part by part.
func before(a, b term.Term, strict bool) []body {
	p, _ := term.FunctorOf(a)
	switch q, _ := term.FunctorOf(b); {
	case p == q && p.Arity == 2 && p.Name != term.Cons:
		x, y := term.Args(a), term.Args(b)
		return append(before(x[0], y[0], true), after(before(x[1], y[1], strict), literal("=", x[0], y[0]))...)
	case strict:
		return []body{{literal(transform.Before, a, b)}}
	}
	return []body{{negated(transform.Before, b, a)}}
}
