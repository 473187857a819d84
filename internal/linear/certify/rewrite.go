package certify

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// Rewriting gives up on a polynomial past these sizes.
const (
	maxDegree   = 6
	maxTerms    = 200
	maxRewrites = 100
)

// monomialSteps is about what it costs to multiply two terms.
const monomialSteps = 300

// A rule is a polynomial that is 0, and is used to replace one of its monomials, whose coefficient is 1.
type rule struct {
	linear.Expr
	parts    []part // the multiples of equations that add up to it
	replaces linear.Var
}

func (p *prover) degree(x linear.Var) int { return len(p.reader.Factors(x)) }

// quotient returns the monomial m/d, if d divides m.
func (ps *products) quotient(m, d linear.Var) (linear.Expr, bool) {
	if m == d {
		return unit(), true
	}
	if ps.degree(m) <= ps.degree(d) {
		return linear.Expr{}, false
	}
	rest := slices.Clone(ps.reader.Factors(m))
	for _, x := range ps.reader.Factors(d) {
		at := slices.Index(rest, x)
		if at < 0 {
			return linear.Expr{}, false
		}
		rest = slices.Delete(rest, at, at+1)
	}
	return linear.Variable(ps.reader.Monomial(rest)), true
}

// times multiplies polynomials, unless the result would be too large.
func (ps *products) times(e, f linear.Expr) (linear.Expr, bool) {
	if !ps.spend(monomialSteps * (1 + len(e.Terms)*len(f.Terms))) {
		return linear.Expr{}, false
	}
	product, ok := ps.reader.Multiply(e, f)
	tooHigh := slices.ContainsFunc(product.Terms, func(t linear.Term) bool { return ps.degree(t.Var) > maxDegree })
	return product, ok && !tooHigh && len(product.Terms) <= maxTerms
}

// rewrite applies the rules to e while it can. It returns the result, and the multiples of
// equations that were added to e to give it.
func (ps *products) rewrite(e linear.Expr) (normal linear.Expr, added []part) {
	for range maxRewrites {
		r, by, found := ps.redex(e)
		if !found {
			break
		}
		step, ok := ps.times(r.Expr, by)
		parts := slices.Clone(r.parts)
		for i := 0; ok && i < len(parts); i++ {
			parts[i].times, ok = ps.times(parts[i].times, by)
		}
		if !ok {
			break
		}
		e, added = e.Add(step), addParts(added, parts...)
	}
	return e, added
}

// redex finds a rule, and what to multiply it by so that it cancels a term of e.
func (ps *products) redex(e linear.Expr) (r rule, by linear.Expr, found bool) {
	ps.spend(20 * len(ps.rules) * len(e.Terms))
	for _, r := range ps.rules {
		for _, t := range e.Terms {
			if q, ok := ps.quotient(t.Var, r.replaces); ok {
				return r, q.Scale(t.Times.Neg()), true
			}
		}
	}
	return rule{}, linear.Expr{}, false
}

// orient makes a rule of an equation, unless the earlier rules imply it.
func (ps *products) orient(id linear.Tag) {
	e, added := ps.rewrite(ps.premises[id].Expr)
	parts := addParts(added, ps.partsOf(id)...)
	if e.IsConstant() && e.Const.IsZero() {
		return
	}
	if len(parts) > 1 {
		ps.derive(linear.Constraint{Expr: e, Relation: linear.Zero}, parts)
	}
	if e.IsConstant() {
		return
	}
	// Best is to define a variable, and of those one that is not multiplied anywhere.
	rank := func(t linear.Term) int {
		switch {
		case ps.degree(t.Var) > 1:
			return ps.degree(t.Var)
		case slices.ContainsFunc(e.Terms, func(u linear.Term) bool { return u.Var != t.Var && slices.Contains(ps.reader.Factors(u.Var), t.Var) }):
			return 0
		case ps.multiplied[t.Var]:
			return maxDegree + 1
		}
		return maxDegree + 2
	}
	lead := slices.MaxFunc(e.Terms, func(a, b linear.Term) int {
		return cmp.Or(rank(a)-rank(b), slices.Compare(ps.reader.Factors(a.Var), ps.reader.Factors(b.Var)))
	})
	r := rule{e.Scale(linear.Int(1).Div(lead.Times)), slices.Clone(parts), lead.Var}
	for i := range r.parts {
		r.parts[i].times = r.parts[i].times.Scale(linear.Int(1).Div(lead.Times))
	}
	// With D = 2 tried before Q*D = 3, the second is rewritten too, and gives 2*Q = 3.
	ps.rules = append(ps.rules, r)
	slices.SortStableFunc(ps.rules, func(a, b rule) int { return ps.degree(a.replaces) - ps.degree(b.replaces) })
}

// impliedEquations returns equations that the inequalities amount to, as X =< Y and Y =< X do.
func (p *prover) impliedEquations() []linear.Constraint {
	cs, _, _ := linear.Project(p.meter, p.constraints(), nil, func(linear.Var) bool { return true })
	slices.Reverse(cs) // the plain variables first
	return slices.DeleteFunc(cs, func(c linear.Constraint) bool {
		return c.IsInequality() || c.Normal(p.simplex.IsInteger).IsConstant()
	})
}

// refuteWithEquations makes facts of those implied equations that are new, and then rules of all the equations.
func (ps *products) refuteWithEquations(implied []linear.Constraint) *plan {
	for _, id := range ps.active[ps.oriented:] {
		for _, t := range ps.premises[id].Terms {
			ps.noteFactors(t.Var)
		}
	}
	for ; ps.oriented < len(ps.active); ps.oriented++ {
		id := ps.active[ps.oriented]
		if q := ps.premises[id]; q.Relation == linear.Zero && !q.denied && q.parts == nil && (ps.expands || !ps.hasProduct(q.Expr)) {
			ps.orient(id)
		}
	}
	for i, c := range implied {
		if rest, _ := ps.rewrite(c.Expr); rest.Equal(linear.Expr{}) || !ps.expands && ps.hasProduct(c.Expr) {
			continue
		}
		holds, fails := ps.splitPremises(c)
		denied := ps.suppose(fails, func() *plan { return ps.splitDenial(fails, ps.maxDepth) })
		if denied.plan == nil {
			return nil
		}
		ps.normals = nil // they have been worked out without the rule to come
		assumed := ps.suppose(holds, func() *plan { return ps.refuteWithEquations(implied[i+1:]) })
		if assumed.plan == nil {
			return nil
		}
		return casesPlan(assumed, denied, nil)
	}
	for _, id := range ps.active {
		if q := ps.premises[id]; q.parts == nil {
			ps.relate(id)
		}
	}
	return ps.refute(0)
}

// relate tells the simplex what the rules make of a premise that has a product.
func (ps *products) relate(id linear.Tag) {
	e := ps.premises[id].Expr
	if normal, added := ps.rewrite(e); added != nil && (ps.hasProduct(e) || ps.hasProduct(normal)) {
		ps.derive(linear.Equal(normal, e), added)
	}
}

func (p *prover) hasProduct(e linear.Expr) bool {
	return slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return p.degree(t.Var) > 1 })
}

// normal returns what the rules make of a premise's expression.
func (ps *products) normal(id linear.Tag) linear.Expr {
	e, known := ps.normals[id]
	if !known {
		if ps.normals == nil {
			ps.normals = map[linear.Tag]linear.Expr{}
		}
		e, _ = ps.rewrite(ps.premises[id].Expr)
		ps.normals[id] = e
	}
	return e
}
