package certify

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform"
)

// A premise is a fact as the kernel's sum reads it, or something that a sum can make of facts.
// Its index among the prover's premises is its tag in the simplex.
type premise struct {
	linear.Constraint
	denied   bool   // it is the negation of an equation
	integral bool   // the kernel would tighten a comparison of its sides
	parts    []part // what it is the sum of, or nil if it is a fact
	fact     int    // its position in the goal; for one that a split adds, set when that is recorded
}

// A part is a [transform.Summand] over premises that are facts.
type part struct {
	factors []linear.Tag
	times   linear.Expr // constant, unless the factor is an equation
	square  linear.Expr // what is squared, or 0 for nothing
}

func unit() linear.Expr { return linear.Constant(linear.Int(1)) }

// literalSteps is about what it costs to read or write one symbol of a literal.
const literalSteps = 400

// read makes a fact a premise, if it is a comparison of numbers.
func (p *prover) read(literal term.Term, fact int) {
	atom, negated := transform.AtomOf(literal)
	c, ok := atom.(*term.Compound)
	if !ok || c.Arity() != 2 {
		return
	}
	denied := negated && c.Name() != transform.AtMost
	switch {
	case c.Name() == "=" && negated && term.Size(c) == 3:
		literal = term.New(transform.SameValue, c.Arg(0), c.Arg(1))
	case denied:
		literal = atom
	}
	constraint, ok := p.reader.Constraint(literal)
	if !ok {
		return
	}
	p.spend(literalSteps * term.Size(literal))
	integral := p.isIntegral(atom)
	if constraint.IsInequality() && integral {
		constraint = constraint.Normal(p.simplex.IsInteger)
	}
	p.assume(p.add(premise{Constraint: constraint, denied: denied, integral: integral, fact: fact}))
}

// isIntegral reports whether a term that has been read has neither a fraction nor a
// variable that may be one. The kernel tightens only those, even if the fractions cancel.
func (p *prover) isIntegral(t term.Term) bool {
	switch t := t.(type) {
	case term.Fraction:
		return false
	case term.Var:
		return p.simplex.IsInteger(p.variables[t])
	case *term.Compound:
		return p.isIntegral(t.Arg(0)) && (t.Arity() == 1 || p.isIntegral(t.Arg(1)))
	}
	return true
}

func (p *prover) variable(v term.Var) (linear.Var, bool) {
	if x, ok := p.variables[v]; ok {
		return x, true
	}
	integer := p.isFact(term.New(transform.Integer, v))
	if !integer && !p.isFact(term.New(transform.Rational, v)) {
		return 0, false
	}
	x := p.simplex.NewVar(integer)
	p.variables[v], p.names[x] = x, v
	return x, true
}

func (p *prover) monomial(factors []linear.Var) linear.Var {
	x := p.simplex.NewVar(!slices.ContainsFunc(factors, func(y linear.Var) bool { return !p.simplex.IsInteger(y) }))
	name := p.names[factors[0]]
	for _, y := range factors[1:] {
		name = term.New("*", name, p.names[y])
	}
	p.names[x], p.nonlinear = name, true
	return x
}

func (p *prover) name(x linear.Var) term.Term { return p.names[x] }

// add numbers a premise, without assuming it.
func (p *prover) add(q premise) linear.Tag {
	p.premises = append(p.premises, q)
	return linear.Tag(len(p.premises) - 1)
}

// assume puts a premise in force. If that is a conflict, the next search of the simplex says so.
func (p *prover) assume(id linear.Tag) {
	p.active = append(p.active, id)
	if q := &p.premises[id]; !q.denied {
		p.simplex.Assume(q.Constraint, id)
	}
}

// splitPremises returns the premises that a split on a constraint with variables adds to its
// two goals. Both are in normal form, so the kernel reads their literals as they are.
func (p *prover) splitPremises(c linear.Constraint) (holds, fails linear.Tag) {
	c = c.Normal(p.simplex.IsInteger)
	integral := !slices.ContainsFunc(c.Terms, func(t linear.Term) bool { return !p.simplex.IsInteger(t.Var) })
	negation := premise{Constraint: c, denied: true, integral: integral}
	if c.IsInequality() {
		negation = premise{Constraint: c.Not().Normal(p.simplex.IsInteger)}
	}
	return p.add(premise{Constraint: c}), p.add(negation)
}

// partsOf returns a premise as a sum.
func (p *prover) partsOf(id linear.Tag) []part {
	if parts := p.premises[id].parts; parts != nil {
		return parts
	}
	return []part{{factors: []linear.Tag{id}, times: unit()}}
}

// addParts adds to a sum, in place, and keeps one part for each single fact.
func addParts(sum []part, parts ...part) []part {
	for _, next := range parts {
		at := slices.IndexFunc(sum, func(q part) bool { return slices.Equal(q.factors, next.factors) && q.square.Equal(next.square) })
		if at < 0 {
			sum = append(sum, next)
		} else {
			sum[at].times = sum[at].times.Add(next.times)
		}
	}
	return slices.DeleteFunc(sum, func(q part) bool { return q.times.Equal(linear.Expr{}) })
}
