package certify

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// projectionSteps bounds the search for the cofactors of one variable.
const projectionSteps = 1e6

// maxPointBits bounds the number at which a factor is split. Solutions that run away would square it each time.
const maxPointBits = 40

// splitFactor refutes the premises by a split that gives a factor one more bound to multiply.
// Best is a bound that the factor is known to have, then its sign, then its value.
func (ps *products) splitFactor(depth int) *plan {
	if depth >= ps.maxDepth {
		return nil
	}
	factors, points := ps.wrongFactors()
	if ps.dive(laterDives) {
		return nil
	}
	var signs, values []linear.Constraint
	for i, f := range factors {
		var signed bool
		for _, e := range [...]linear.Expr{f, f.Neg()} {
			least, _ := ps.simplex.Minimum(ps.meter, e)
			known := linear.Constraint{Expr: e.Plus(least.Value.Neg())}
			if least.Strict {
				known.Relation = linear.Positive
			}
			if least.Bounded && !ps.isBounded(known) {
				return ps.splitOn(known, depth)
			}
			signed = signed || least.Bounded && least.Value.Sign() >= 0
		}
		if !signed {
			signs = append(signs, linear.Constraint{Expr: f.Neg()})
		}
		if point := linear.Constant(nearby(points[i])); point.Const.Bits() <= maxPointBits {
			values = append(values, linear.AtMost(f, point), linear.AtMost(point, f))
		}
	}
	for _, c := range append(signs, values...) {
		if !ps.isStated(c) && !ps.isStated(c.Not()) {
			return ps.splitOn(c, depth+1)
		}
	}
	return nil
}

// splitOn refutes the premises with an inequality, and with its negation.
func (ps *products) splitOn(c linear.Constraint, depth int) *plan {
	holds, fails := ps.splitPremises(c)
	return ps.byCases(holds, fails, nil, func() *plan { return ps.refute(depth) })
}

// statedLike returns, in normal form, the facts that bound the sum that c does, on the same side.
func (ps *products) statedLike(c linear.Constraint) (like []linear.Constraint) {
	sum := linear.Expr{Terms: c.Normal(nil).Terms}
	for _, id := range ps.active {
		if q := &ps.premises[id]; q.parts == nil && q.IsInequality() {
			stated := linear.Constraint{Expr: ps.normal(id), Relation: q.Relation}.Normal(ps.simplex.IsInteger)
			if sum.Equal(linear.Expr{Terms: stated.Terms}) {
				like = append(like, stated)
			}
		}
	}
	ps.spend(monomialSteps * len(ps.active))
	return like
}

// isStated reports whether one fact implies c.
func (ps *products) isStated(c linear.Constraint) bool {
	c = c.Normal(ps.simplex.IsInteger)
	return slices.ContainsFunc(ps.statedLike(c), func(stated linear.Constraint) bool {
		order := stated.Const.Cmp(c.Const)
		return order < 0 || order == 0 && stated.Relation >= c.Relation
	})
}

// isBounded reports whether c would add little as a fact. A bound may be raised to give
// a sign, but not step by step for ever.
func (ps *products) isBounded(c linear.Constraint) bool {
	return c.Const.Bits() > maxPointBits || ps.isStated(c) || len(ps.statedLike(c)) > 2
}

// wrongFactors returns the factors of products that the solution gets wrong, and their values.
func (ps *products) wrongFactors() (factors []linear.Expr, values []linear.Number) {
	add := func(e linear.Expr) {
		if !e.IsConstant() && !slices.ContainsFunc(factors, func(f linear.Expr) bool { return f.Equal(e) || f.Equal(e.Neg()) }) {
			factors, values = append(factors, e), append(values, ps.simplex.Eval(e))
		}
	}
	wrong := slices.DeleteFunc(ps.monomials(), func(m linear.Var) bool { return ps.simplex.Value(m).Equal(ps.trueValue(m)) })
	var variables []linear.Var
	for _, m := range wrong {
		variables = append(variables, ps.reader.Factors(m)...)
	}
	slices.Sort(variables)
	for _, x := range slices.Compact(variables) {
		for _, cofactor := range ps.cofactors(x) {
			add(linear.Variable(x))
			add(cofactor)
		}
	}
	for _, m := range wrong {
		x := ps.reader.Factors(m)[0]
		rest, _ := ps.quotient(m, x)
		add(linear.Variable(x))
		add(rest)
	}
	return factors, values
}

// cofactors returns each sum L for which the premises bound X*L in a way that the true
// products break. That is how 0 < Q*X - R*X < X leads to a split on Q-R.
func (ps *products) cofactors(x linear.Var) (cofactors []linear.Expr) {
	isMultiple := func(m linear.Var) bool { return slices.Contains(ps.reader.Factors(m), x) }
	cs, _, _ := linear.Project(ps.meter.Sub(projectionSteps), ps.constraints(), nil, isMultiple)
	for _, c := range cs {
		if c.Holds(ps.trueValue) {
			continue
		}
		var sum linear.Expr
		for _, t := range c.Terms {
			q, _ := ps.quotient(t.Var, x)
			sum = sum.AddScaled(t.Times, q)
		}
		sum, _ = ps.rewrite(sum)
		cofactors = append(cofactors, sum)
	}
	return cofactors
}
