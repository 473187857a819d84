package horn

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A signed says that a formula is true, or that it is false.
type signed struct {
	*expr
	truth bool
}

// concludes reports whether x has a predicate that it says is false. That is the head of a clause.
func (x signed) concludes() bool { return x.truth && x.has(denies) || !x.truth && x.has(affirms) }

func (x signed) isConjunction() bool { return x.truth && x.is("and") || !x.truth && x.is("or") }

// isChoice reports whether x, which is bare, holds in one of several ways.
func (l *logic) isChoice(x signed) bool {
	return l.connects(x.expr) && !x.isConjunction() || x.role == tester && !x.truth
}

// bare takes negations and quantifiers off x, and returns the variables of those. They
// become the clause's, which is right only if x says that there are such values.
func (l *logic) bare(x signed) (_ signed, variables []*expr) {
	for {
		l.spend(l.at, 1)
		switch last := len(x.args) - 1; {
		case x.is("not"):
			x = signed{x.args[0], !x.truth}
		case x.role == quantifier:
			if (x.name == "exists") != x.truth {
				x.at.refuse(notHorn + "forall may not stand in a premise, nor exists in a conclusion")
			}
			x, variables = signed{x.args[last], x.truth}, append(variables, x.args[:last]...)
		case x.role == tester && !x.truth && len(x.of.result.constructors) == 2: // what is not nil is a cons
			x = signed{l.test(x.at, x.of.result.constructors[1-x.of.index], x.args[0]), true}
		default:
			return x, variables
		}
	}
}

// A conjunction is a list of bare formulas.
type conjunction struct {
	*logic
	parts     []signed
	variables []*expr
	// seen is nil in a helper. There a conjunction that is shared stays whole, so that it is written only once.
	seen map[signed]bool
}

func (all *conjunction) add(x signed) {
	x, variables := all.bare(x)
	all.variables = append(all.variables, variables...)
	if x.has(shared) && all.seen != nil {
		if all.seen[x] {
			return
		}
		all.seen[x] = true
	}
	if !x.isConjunction() || x.has(shared) && all.seen == nil {
		all.parts = append(all.parts, x)
		return
	}
	for _, arg := range x.args {
		all.add(signed{arg, x.truth})
	}
}

// alternatives appends the ways in which a bare choice or conjunction can hold. Each is a conjunction.
func (l *logic) alternatives(ways [][]signed, x signed) [][]signed {
	switch {
	case x.isConjunction():
		var way []signed
		for _, arg := range x.args {
			way = append(way, signed{arg, x.truth})
		}
		return append(ways, way)
	case x.is("ite"):
		return append(ways, []signed{{x.args[0], true}, {x.args[1], x.truth}}, []signed{{x.args[0], false}, {x.args[2], x.truth}})
	case x.is("="):
		return append(ways, []signed{{x.args[0], true}, {x.args[1], x.truth}}, []signed{{x.args[0], false}, {x.args[1], !x.truth}})
	case x.role == tester:
		for _, c := range x.of.result.constructors {
			if c != x.of {
				ways = append(ways, []signed{{l.test(x.at, c, x.args[0]), true}})
			}
		}
		return ways
	}
	for _, arg := range x.args {
		if part, variables := l.bare(signed{arg, x.truth}); l.isChoice(part) && !part.has(shared) && variables == nil {
			ways = l.alternatives(ways, part)
		} else {
			ways = append(ways, []signed{{arg, x.truth}})
		}
	}
	return ways
}

// These stand for a literal that is plainly true, or plainly false.
const (
	always term.Atom = "true"
	never            = transform.False
)

// literal returns a literal that holds just if x does.
func (c *clause) literal(x signed) term.Term {
	x, _ = c.bare(x)
	var atom term.Term
	switch {
	case x.isConjunction() || c.isChoice(x):
		return c.compound(x)
	case x.role == predicate:
		atom = c.application(x.expr)
	case x.role == tester:
		atom = c.built(x.of, c.value(x.args[0]), true)
	case x.is("<="):
		atom = evaluated(term.New(transform.AtMost, c.value(x.args[0]), c.value(x.args[1])))
	case x.is("=") && x.args[0].sort.isNumber():
		atom = evaluated(term.New(transform.SameValue, c.value(x.args[0]), c.value(x.args[1])))
	case x.is("="):
		atom = equation(c.value(x.args[0]), c.value(x.args[1]))
	default:
		atom = equation(c.value(x.expr), boolean(true))
	}
	if x.truth {
		return atom
	}
	return negate(atom)
}

func negate(literal term.Term) term.Term {
	if literal == always || literal == never {
		return boolean(literal == never)
	}
	return transform.Negate(literal)
}

func evaluated(comparison term.Term) term.Term {
	if truth, decided := transform.Evaluate(comparison); decided {
		return boolean(truth)
	}
	return comparison
}

func equation(a, b term.Term) term.Term {
	if same := term.Equal(a, b); same || term.Ground(a) && term.Ground(b) {
		return boolean(same)
	}
	return term.New("=", a, b)
}

// built returns the literal that f built t. Its fields are new variables, which may be local to a helper.
func (c *clause) built(f *function, t term.Term, local bool) term.Term {
	if known, ok := term.FunctorOf(c.solution.Walk(t)); ok {
		return boolean(known.Name == f.atom())
	}
	c.spend(c.at, len(f.params))
	pattern := f.pattern(len(c.variables))
	for _, field := range f.params {
		c.variables = append(c.variables, binder{sort: field, local: local})
	}
	return equation(t, pattern)
}
