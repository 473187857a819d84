package certify

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
)

// The allowances of one proof.
const (
	integerSplits = 5000       // for each search of the simplex, in a linear problem
	productSplits = 20         // likewise, once products are being added
	productSteps  = 30_000_000 // for all the work on products
	productDepth  = 10         // splits of factors, one within another
	productRounds = 6          // additions of products between two splits
)

// A prover plans the proof of one goal.
type prover struct {
	meter   *budget.Meter
	isFact  func(test term.Term) bool
	simplex linear.Simplex
	reader  linear.Reader

	variables map[term.Var]linear.Var
	names     map[linear.Var]term.Term
	nonlinear bool // some term that was read has a product of variables

	premises []premise
	active   []linear.Tag // those in force, as a stack
	products *products    // nil until the linear search has failed

	solution map[term.Var]linear.Number // once it is found, the search ends
}

func newProver(m *budget.Meter, isFact func(term.Term) bool) *prover {
	p := &prover{meter: m, isFact: isFact, variables: map[term.Var]linear.Var{}, names: map[linear.Var]term.Term{}}
	p.reader = linear.Reader{Variable: p.variable, Product: p.monomial}
	return p
}

// spend reports whether the work may go on.
func (p *prover) spend(steps int) bool { return p.meter.Spend(steps) == nil }

// prove returns a plan, or nil and the meter's error if it has one.
func (p *prover) prove() (*plan, error) {
	m := p.meter
	found := p.refute(0)
	if found == nil && p.nonlinear && p.solution == nil && !p.dive(firstDives) {
		found = p.refuteProducts()
	}
	if found == nil {
		return nil, m.Err()
	}
	return found, nil
}

// refuteProducts tries one way after another. Multiplying out a definition such as F =:= N*G
// proves identities at once, but along a chain of them it hides that each factor has a sign.
func (p *prover) refuteProducts() *plan {
	ways := []products{{expands: true, maxDepth: productDepth}}
	if slices.ContainsFunc(p.premises, func(q premise) bool { return q.Relation == linear.Zero && !q.denied && p.hasProduct(q.Expr) }) {
		ways = []products{{expands: true}, {maxDepth: productDepth}, ways[0]}
	}
	m := p.meter
	p.meter = m.Sub(productSteps)
	implied := p.impliedEquations()
	for _, way := range ways {
		way.prover, p.products, p.meter = p, &way, m.Sub(productSteps/len(ways))
		if found := p.within(func() *plan { return way.refuteWithEquations(implied) }); found != nil || p.solution != nil {
			return found
		}
	}
	return nil
}

// refute plans a proof from the active premises, with depth splits of factors above it.
func (p *prover) refute(depth int) *plan {
	for round := 0; ; round++ {
		splits := integerSplits
		if p.products != nil {
			splits = productSplits
		}
		result, refutation, err := p.simplex.Refute(p.meter, splits)
		switch {
		case err != nil:
			return nil
		case result == linear.Infeasible:
			return p.planOf(refutation, nil)
		case result == linear.Feasible && p.isSolution():
			return nil
		}
		if at := slices.IndexFunc(p.active, p.isBrokenDenial); at >= 0 {
			return p.splitDenial(p.active[at], depth)
		}
		if p.products == nil {
			return nil
		}
		if round == productRounds || !p.products.multiply() {
			return p.products.splitFactor(depth)
		}
	}
}

func (p *prover) isBrokenDenial(id linear.Tag) bool {
	return p.premises[id].denied && p.premises[id].Holds(p.simplex.Value)
}

// trueValue is the simplex's value of a variable, and for a monomial the product of its factors'.
func (p *prover) trueValue(x linear.Var) linear.Number {
	product := linear.Int(1)
	for _, y := range p.reader.Factors(x) {
		product = product.Mul(p.simplex.Value(y))
	}
	return product
}

// isSolution keeps the simplex's values, which are whole, if they meet the facts with the true products.
func (p *prover) isSolution() bool {
	for _, id := range p.active {
		if q := &p.premises[id]; q.parts == nil && (q.denied || p.nonlinear) && q.Holds(p.trueValue) == q.denied {
			return false
		}
	}
	p.solution = make(map[term.Var]linear.Number, len(p.variables))
	for v, x := range p.variables {
		p.solution[v] = p.simplex.Value(x)
	}
	return true
}

// splitDenial refutes a negated equation as two strict inequalities.
func (p *prover) splitDenial(id linear.Tag, depth int) *plan {
	difference := p.premises[id].Expr
	var cases [2]linear.Tag
	for i, e := range [...]linear.Expr{difference, difference.Neg()} {
		c := linear.Constraint{Expr: e, Relation: linear.Positive}
		if p.premises[id].integral {
			c = c.Normal(p.simplex.IsInteger)
		}
		cases[i] = p.add(premise{Constraint: c})
	}
	return p.byCases(cases[0], cases[1], &id, func() *plan { return p.refute(depth) })
}

// byCases plans a proof from each of two premises in turn.
func (p *prover) byCases(a, b linear.Tag, denial *linear.Tag, rest func() *plan) *plan {
	first := p.suppose(a, rest)
	if first.plan == nil || !first.isNeeded() {
		return first.plan
	}
	second := p.suppose(b, rest)
	if second.plan == nil {
		return nil
	}
	return casesPlan(first, second, denial)
}

func (p *prover) suppose(id linear.Tag, rest func() *plan) branch {
	return branch{id, p.within(func() *plan {
		p.assume(id)
		return rest()
	})}
}

// within runs a search, and takes back what it has assumed.
func (p *prover) within(search func() *plan) *plan {
	active := len(p.active)
	p.simplex.Push()
	found := search()
	p.simplex.Pop(1)
	p.active = p.active[:active]
	return found
}
