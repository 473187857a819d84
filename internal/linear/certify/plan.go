package certify

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A plan closes a goal by a sum, or by cases.
type plan struct {
	sum []part

	// The two cases are a constraint and its negation. If denial is set, they are instead
	// that the left side of that negated equation is the greater, and that the right side is.
	cases  []branch
	denial *linear.Tag

	uses []linear.Tag // the facts from outside, in order
	size int
}

// A branch is a plan for the goal that has one more premise.
type branch struct {
	adds linear.Tag
	*plan
}

func (b branch) isNeeded() bool { return slices.Contains(b.uses, b.adds) }

func sorted(ids []linear.Tag) []linear.Tag {
	slices.Sort(ids)
	return slices.Compact(ids)
}

func sumPlan(sum []part) *plan {
	leaf := &plan{sum: sum, size: 1}
	for _, q := range sum {
		leaf.uses = append(leaf.uses, q.factors...)
	}
	leaf.uses = sorted(leaf.uses)
	return leaf
}

// casesPlan joins two branches, unless one of them can stand alone.
func casesPlan(a, b branch, denial *linear.Tag) *plan {
	for _, c := range [...]branch{a, b} {
		if !c.isNeeded() {
			return c.plan
		}
	}
	uses := slices.DeleteFunc(slices.Concat(a.uses, b.uses), func(id linear.Tag) bool { return id == a.adds || id == b.adds })
	if denial != nil {
		uses = append(uses, *denial)
	}
	return &plan{cases: []branch{a, b}, denial: denial, uses: sorted(uses), size: 1 + a.size + b.size}
}

// planOf translates a refutation. above has the premises of the splits that lead to it.
func (p *prover) planOf(r *linear.Refutation, above []linear.Tag) *plan {
	if r.Holds != nil {
		holds, fails := p.splitPremises(p.simplex.Constraint(r.Split))
		a := branch{holds, p.planOf(r.Holds, append(above, holds))}
		return casesPlan(a, branch{fails, p.planOf(r.Fails, append(above, fails))}, nil)
	}
	multiples := make([]multiple, len(r.Reasons))
	for i, reason := range r.Reasons {
		if reason.Tag < 0 {
			reason.Tag = above[-1-reason.Tag]
		}
		multiples[i] = multiple{reason.Tag, p.multiplier(reason)}
	}
	return p.leaf(multiples)
}

// A multiple is a premise times a number, which is positive unless that is an equation.
type multiple struct {
	id    linear.Tag
	times linear.Number
}

// multiplier converts that of a bound to that of the premise that it came from.
func (p *prover) multiplier(r linear.Reason) linear.Number {
	c := p.premises[r.Tag].Constraint
	times, negative := r.Times, c.Const.Sign() > 0
	if !c.IsConstant() {
		times, negative = times.Div(c.Content()), r.Upper != (c.Terms[0].Times.Sign() < 0)
	}
	if negative {
		return times.Neg()
	}
	return times
}

// leaf returns the plan for a conflict of the simplex. That has tightened every bound on
// integers, but the kernel tightens no equation, no product and nothing with a fraction. So
// if the sum falls short, one such premise is first replaced by its tight form, proved by a split.
func (p *prover) leaf(multiples []multiple) *plan {
	var total linear.Constraint
	for _, m := range multiples {
		c := p.premises[m.id].Constraint
		total.Const = total.Const.Add(m.times.Mul(c.Const))
		if c.Relation == linear.Positive {
			total.Relation = linear.Positive
		}
	}
	if !total.Holds(nil) {
		return sumPlan(p.sumOf(multiples))
	}
	for i, m := range multiples {
		c := p.premises[m.id].Constraint
		if c.IsConstant() {
			continue
		}
		scale := linear.Int(int64(m.times.Sign())).Div(c.Content())
		loose := linear.Constraint{Expr: c.Scale(scale)}
		if c.Relation == linear.Positive {
			loose.Relation = linear.Positive
		}
		if tight := loose.Normal(p.simplex.IsInteger); !tight.Const.Equal(loose.Const) {
			holds, fails := p.splitPremises(tight)
			multiples[i] = multiple{holds, m.times.Div(scale)}
			otherwise := sumPlan(p.sumOf([]multiple{{m.id, scale}, {fails, linear.Int(1)}}))
			return casesPlan(branch{holds, p.leaf(multiples)}, branch{fails, otherwise}, nil)
		}
	}
	return sumPlan(p.sumOf(multiples)) // not a contradiction: the kernel will say so
}

// sumOf adds up multiples, scaled so that their coefficients are small integers.
func (p *prover) sumOf(multiples []multiple) (sum []part) {
	for _, m := range multiples {
		for _, q := range p.partsOf(m.id) {
			q.times = q.times.Scale(m.times)
			sum = addParts(sum, q)
		}
	}
	var divisor linear.Number
	for _, q := range sum {
		divisor = linear.GCD(divisor, linear.GCD(q.times.Content(), q.times.Const))
	}
	for i := range sum {
		sum[i].times = sum[i].times.Scale(linear.Int(1).Div(divisor))
	}
	return sum
}
