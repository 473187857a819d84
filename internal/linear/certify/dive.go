package certify

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// How many linear problems a dive may solve, before the work on products and then at each split.
const (
	firstDives = 24
	laterDives = 6
)

// dive looks for a solution with true products. It fixes one factor after another at its
// value, which makes more and more of the monomials linear.
func (p *prover) dive(allowance int) bool {
	d := diver{prover: p, allowance: allowance}
	for _, id := range p.active {
		for _, t := range p.premises[id].Terms {
			if p.premises[id].parts == nil && p.degree(t.Var) > 1 && !slices.Contains(d.monomials, t.Var) {
				d.monomials = append(d.monomials, t.Var)
			}
		}
	}
	return d.try(nil)
}

type diver struct {
	*prover
	allowance int
	monomials []linear.Var
}

// A fixing gives a variable a value.
type fixing struct {
	x     linear.Var
	value linear.Number
}

// try looks for a solution that meets some more constraints, given the variables that are fixed.
func (d *diver) try(fixed []fixing, more ...linear.Constraint) bool {
	d.allowance--
	if d.allowance < 0 {
		return false
	}
	s := &d.simplex
	s.Push()
	defer s.Pop(1)
	for _, c := range more {
		s.Assume(c, 0)
	}
	if result, _ := s.Solve(d.meter, productSplits); result != linear.Feasible {
		return false
	}
	if d.isSolution() {
		return true
	}
	if at := slices.IndexFunc(d.active, d.isBrokenDenial); at >= 0 {
		difference := d.premises[d.active[at]].Expr
		return d.try(fixed, linear.Less(linear.Expr{}, difference)) || d.try(fixed, linear.Less(difference, linear.Expr{}))
	}
	return slices.ContainsFunc(d.choices(fixed), func(f fixing) bool {
		now := append(slices.Clip(fixed), f)
		return d.try(now, d.consequences(now)...)
	})
}

// choices returns the factors of a wrong product that are not yet fixed, with their values, the least first.
func (d *diver) choices(fixed []fixing) (choices []fixing) {
	at := slices.IndexFunc(d.monomials, func(m linear.Var) bool { return !d.simplex.Value(m).Equal(d.trueValue(m)) })
	if at < 0 {
		return nil
	}
	for _, x := range slices.Compact(slices.Clone(d.reader.Factors(d.monomials[at]))) {
		if !slices.ContainsFunc(fixed, func(f fixing) bool { return f.x == x }) {
			choices = append(choices, fixing{x, d.simplex.Value(x)})
		}
	}
	slices.SortStableFunc(choices, func(a, b fixing) int { return a.value.Abs().Cmp(b.value.Abs()) })
	return choices
}

// consequences returns the last fixing as an equation, and one for each monomial that it makes linear.
func (d *diver) consequences(fixed []fixing) []linear.Constraint {
	last := fixed[len(fixed)-1]
	equations := []linear.Constraint{linear.Equal(linear.Variable(last.x), linear.Constant(last.value))}
	for _, m := range d.monomials {
		times, rest, free := linear.Int(1), unit(), 0
		for _, x := range d.reader.Factors(m) {
			if at := slices.IndexFunc(fixed, func(f fixing) bool { return f.x == x }); at >= 0 {
				times = times.Mul(fixed[at].value)
			} else {
				rest, free = linear.Variable(x), free+1
			}
		}
		if (free <= 1 || times.IsZero()) && slices.Contains(d.reader.Factors(m), last.x) {
			equations = append(equations, linear.Equal(linear.Variable(m), rest.Scale(times)))
		}
	}
	d.spend(monomialSteps * len(d.monomials))
	return equations
}
