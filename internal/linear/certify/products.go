package certify

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// products is the part of a prover that knows what monomials mean. The equations
// become rules, and all else is done on the polynomials that those leave.
type products struct {
	*prover
	expands  bool // equations with products become rules too
	maxDepth int  // of splits on factors

	rules      []rule
	oriented   int                 // how many active premises have been looked at for rules
	multiplied map[linear.Var]bool // the factors of the facts' monomials
	normals    map[linear.Tag]linear.Expr
}

// maxProducts bounds the products that one round adds.
const maxProducts = 24

func (ps *products) noteFactors(x linear.Var) {
	if ps.multiplied == nil {
		ps.multiplied = map[linear.Var]bool{}
	}
	if factors := ps.reader.Factors(x); len(factors) > 1 {
		for _, y := range factors {
			ps.multiplied[y] = true
		}
	}
}

// derive assumes a sum.
func (ps *products) derive(c linear.Constraint, parts []part) {
	ps.assume(ps.add(premise{Constraint: c, parts: parts}))
}

// constraints returns the active premises that the simplex knows of.
func (p *prover) constraints() (cs []linear.Constraint) {
	for _, id := range p.active {
		if q := &p.premises[id]; !q.denied {
			cs = append(cs, q.Constraint)
		}
	}
	return cs
}

// monomials returns, in order, the products that the rules leave in the facts.
func (ps *products) monomials() (ms []linear.Var) {
	for _, id := range ps.active {
		q := &ps.premises[id]
		if q.parts != nil {
			continue
		}
		for _, t := range ps.normal(id).Terms {
			ms = append(ms, t.Var)
		}
	}
	for _, r := range ps.rules {
		for _, t := range r.Terms {
			ms = append(ms, t.Var)
		}
	}
	slices.Sort(ms)
	return slices.DeleteFunc(slices.Compact(ms), func(x linear.Var) bool { return ps.degree(x) == 1 })
}

// multiply adds squares, and products of two inequalities, that the solution breaks. They
// may have no monomial but those of the facts. It reports whether there were any.
func (ps *products) multiply() bool {
	monomials := ps.monomials()
	candidates := append(ps.squares(monomials), ps.pairs(monomials)...)
	var broken []premise
	for _, q := range candidates {
		if !q.Holds(ps.simplex.Value) && len(broken) < maxProducts {
			broken = append(broken, q)
		}
	}
	for _, q := range broken {
		ps.derive(q.Constraint, q.parts)
	}
	return broken != nil
}

// A partners table says which two monomials have a product that is in the facts.
type partners map[[2]linear.Var]bool

func (ps *products) partnersIn(monomials []linear.Var) (table partners, divisors map[linear.Var]bool) {
	table, divisors = partners{}, map[linear.Var]bool{}
	for _, m := range monomials {
		factors := ps.reader.Factors(m)
		for subset := 1; subset < 1<<min(len(factors), maxDegree)-1; subset++ {
			var halves [2][]linear.Var
			for i, x := range factors {
				halves[subset>>i&1] = append(halves[subset>>i&1], x)
			}
			a, b := ps.reader.Monomial(halves[0]), ps.reader.Monomial(halves[1])
			table[[2]linear.Var{a, b}], divisors[a] = true, true
			ps.spend(2 * monomialSteps)
		}
	}
	return table, divisors
}

func (t partners) allow(e, f linear.Expr) bool {
	for _, a := range e.Terms {
		for _, b := range f.Terms {
			if !t[[2]linear.Var{a.Var, b.Var}] {
				return false
			}
		}
	}
	return true
}

// pairs returns the products of two facts, the latest facts first.
func (ps *products) pairs(monomials []linear.Var) (pairs []premise) {
	table, divisors := ps.partnersIn(monomials)
	var factors []linear.Tag
	for _, id := range slices.Backward(ps.active) {
		if q := &ps.premises[id]; q.parts != nil || !q.IsInequality() {
			continue
		}
		if e := ps.normal(id); !e.IsConstant() && !slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !divisors[t.Var] }) {
			factors = append(factors, id)
		}
	}
	for i, a := range factors {
		for _, b := range factors[i:] {
			if !ps.spend(50) || !table.allow(ps.normal(a), ps.normal(b)) {
				continue
			}
			e, f := ps.premises[a].Constraint, ps.premises[b].Constraint
			if product, ok := ps.times(e.Expr, f.Expr); ok {
				pairs = append(pairs, ps.rewritten(product, min(e.Relation, f.Relation), part{factors: []linear.Tag{a, b}, times: unit()}))
			}
		}
	}
	return pairs
}

// rewritten returns a product as a premise, without the monomials that the rules replace.
func (ps *products) rewritten(product linear.Expr, relation linear.Relation, made part) premise {
	normal, added := ps.rewrite(product)
	return premise{Constraint: linear.Constraint{Expr: normal, Relation: relation}, parts: append(added, made)}
}

// squares returns, for the X and Y whose squares are in the facts, those of X, X+Y and
// X-Y, and of each of these less its value: that is the tangent at the solution.
func (ps *products) squares(monomials []linear.Var) (squares []premise) {
	table, _ := ps.partnersIn(monomials)
	var roots, sums []linear.Expr
	for _, m := range monomials {
		var half []linear.Var
		for pair := range slices.Chunk(ps.reader.Factors(m), 2) {
			if len(pair) == 2 && pair[0] == pair[1] {
				half = append(half, pair[0])
			}
		}
		if 2*len(half) == ps.degree(m) {
			roots = append(roots, linear.Variable(ps.reader.Monomial(half)))
		}
	}
	for i, x := range roots {
		for _, y := range roots[:i] {
			if table.allow(x, y) {
				sums = append(sums, x.Add(y), x.Sub(y))
			}
		}
	}
	for _, root := range append(roots, sums...) {
		for _, e := range [...]linear.Expr{root, root.Plus(nearby(ps.simplex.Eval(root)).Neg())} {
			if square, ok := ps.times(e, e); ok {
				squares = append(squares, ps.rewritten(square, linear.NonNegative, part{times: unit(), square: e}))
			}
		}
	}
	return squares
}

// nearby returns n if it is short, and otherwise an integer near it, so that numbers do not grow from round to round.
func nearby(n linear.Number) linear.Number {
	if n.Denominator().Bits() > 4 {
		return n.Floor()
	}
	return n
}
