package solver

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
)

// This file finds values for the variables of a clause that only comparisons speak of.

// maxRange is how many integers between two bounds are tried.
const maxRange = 16

// A limit says how times*hole compares with a polynomial. The coefficients are whole, and
// times is positive in the model.
type limit struct {
	times, to     linear.Expr
	upper, strict bool
}

func (a *algebra) limitOf(c linear.Constraint, hole linear.Var) (l limit, ok bool) {
	times, rest, ok := a.isolate(c.Scale(denominator(c.Expr)), hole)
	if !ok || a.eval(times).IsZero() {
		return l, false
	}
	if a.eval(times).Sign() < 0 {
		return limit{times.Neg(), rest, true, c.Relation == linear.Positive}, true
	}
	return limit{times, rest.Neg(), false, c.Relation == linear.Positive}, true
}

// isTested reports whether a goal says that a hole is an integer.
func (m *matcher) isTested(goals []goal, hole linear.Var) bool {
	return slices.ContainsFunc(goals, func(g goal) bool {
		return g.symbol == dag.Integer && !g.negated && m.hasHole(g.atom, int32(hole/sorts))
	})
}

// try solves the goals with n in a hole.
func (m *matcher) try(hole linear.Var, n dag.Node, goals []goal, answer func() bool) (stopped bool) {
	mark := len(m.trail)
	m.set(int32(hole/sorts), nodeRef(n))
	defer m.undo(mark)
	return m.solve(goals, answer)
}

// solveEquation goes on by an equation that determines its only hole, if there is one.
func (m *matcher) solveEquation(goals []goal, answer func() bool) (stopped, done bool) {
	for _, g := range goals {
		if g.symbol != dag.SameValue || g.negated {
			continue
		}
		a := m.newAlgebra()
		c, ok := a.constraint(g)
		if !ok {
			return false, true
		}
		holes := a.holes(c.Expr)
		if len(holes) != 1 {
			continue
		}
		switch l, ok := a.limitOf(c, holes[0]); {
		case ok && m.isTested(goals, holes[0]):
			return m.try(holes[0], a.floor(l.to, l.times), goals, answer), true
		case ok && l.times.IsConstant():
			return m.try(holes[0], a.name(l.to.Scale(linear.Int(1).Div(l.times.Const))), goals, answer), true
		}
	}
	return false, false
}

// constraints returns the inequalities among the goals, once the equations have eliminated what holes they can.
func (a *algebra) constraints(goals []goal) (inequalities []linear.Constraint) {
	var all []linear.Constraint
	for _, g := range goals {
		if c, ok := a.constraint(g); ok {
			all = append(all, c)
		}
	}
	for i := range all {
		if all[i].IsInequality() {
			continue
		}
		for _, hole := range a.holes(all[i].Expr) {
			times, rest, ok := a.isolate(all[i].Expr, hole)
			if !ok || !times.IsConstant() || !times.Const.Abs().Equal(linear.Int(1)) && a.isTested(goals, hole) {
				continue
			}
			for j := range all {
				all[j].Expr = all[j].Substitute(hole, rest.Scale(linear.Int(-1).Div(times.Const)))
			}
			break
		}
	}
	return slices.DeleteFunc(all, func(c linear.Constraint) bool { return !c.IsInequality() })
}

// solveBounds goes on when nothing determines a hole. It tries values at the bounds of one.
func (m *matcher) solveBounds(goals []goal, answer func() bool) (stopped bool) {
	a := m.newAlgebra()
	hole, limits := a.bounded(a.constraints(goals))
	if limits == nil {
		hole = m.someHole(goals[0].atom)
	}
	var candidates []dag.Node
	exhaustive := false
	switch {
	case limits == nil:
		candidates = []dag.Node{m.numberNode(linear.Int(0))}
	case m.isTested(goals, hole):
		candidates, exhaustive = a.integersWithin(limits)
	default:
		candidates = a.rationalsWithin(limits)
	}
	found := m.found
	for _, n := range candidates {
		if m.try(hole, n, goals, answer) {
			return true
		}
	}
	if !exhaustive && m.found == found && !a.onlyBounds(goals, hole, len(limits)) {
		m.doubt = true
	}
	return false
}

// bounded returns the first hole that is alone in some inequalities, and those.
func (a *algebra) bounded(inequalities []linear.Constraint) (hole linear.Var, limits []limit) {
	for _, c := range inequalities {
		holes := a.holes(c.Expr)
		if len(holes) != 1 || limits != nil && holes[0] != hole {
			continue
		}
		if l, ok := a.limitOf(c, holes[0]); ok {
			hole, limits = holes[0], append(limits, l)
		}
	}
	return hole, limits
}

func (m *matcher) someHole(r ref) linear.Var {
	r = m.walk(r)
	if slot, isHole := r.slot(); isHole {
		return sorts*linear.Var(slot) + ofHole
	}
	i := 0
	for !m.hasHole(r.arg(i), anyHole) {
		i++
	}
	return m.someHole(r.arg(i))
}

// onlyBounds reports whether the goals say no more of a hole than that it is a number within
// so many limits, with constant coefficients. Then the values that were tried are as good as any.
func (a *algebra) onlyBounds(goals []goal, hole linear.Var, limits int) bool {
	for _, g := range goals {
		if !a.hasHole(g.atom, int32(hole/sorts)) || !g.negated && (g.symbol == dag.Integer || g.symbol == dag.Rational) {
			continue
		}
		c, ok := a.constraint(g)
		limits--
		if !ok || !c.IsInequality() || len(a.holes(c.Expr)) != 1 || c.Coefficient(hole).IsZero() || !a.isIntegralBut(c.Expr, hole, goals) {
			return false
		}
	}
	return limits == 0
}

// isIntegralBut reports whether e is linear in a hole, and if that is an integer, has only integers.
func (a *algebra) isIntegralBut(e linear.Expr, hole linear.Var, goals []goal) bool {
	times, rest, ok := a.isolate(e, hole)
	return ok && times.IsConstant() && (!a.isTested(goals, hole) || a.isIntegral(rest))
}

// extreme returns the greatest integer within an upper limit, or the least within a lower
// one. With rationals in the limit, it is exact only if a floor is that already.
func (a *algebra) extreme(l limit) (n dag.Node, exact bool) {
	to := l.to
	if !l.upper {
		to = to.Add(l.times)
	}
	if l.upper != l.strict {
		return a.floor(to, l.times), true
	}
	if !a.isIntegral(to) || !a.isIntegral(l.times) {
		return a.floor(to, l.times), false
	}
	return a.floor(to.Plus(linear.Int(-1)), l.times), true
}

// integersWithin returns some, and whether they are all that can be.
func (a *algebra) integersWithin(limits []limit) (candidates []dag.Node, exhaustive bool) {
	var least, most dag.Node
	var low, high linear.Number
	exhaustive = true
	for _, l := range limits {
		n, exact := a.extreme(l)
		exhaustive = exhaustive && exact
		switch value, _ := a.number(n); {
		case l.upper && (most == 0 || value.Cmp(high) < 0):
			most, high = n, value
		case !l.upper && (least == 0 || value.Cmp(low) > 0):
			least, low = n, value
		}
	}
	if least == 0 || most == 0 {
		return []dag.Node{max(least, most)}, false
	}
	candidates = []dag.Node{most}
	from, _ := a.read(nodeRef(least))
	for i := int64(0); low.Add(linear.Int(i)).Cmp(high) < 0; i++ {
		if i == maxRange {
			return candidates, false
		}
		candidates = append(candidates, a.name(from.Plus(linear.Int(i))))
	}
	return candidates, exhaustive
}

// rationalsWithin returns numbers of which one is within all the limits, if any is.
func (a *algebra) rationalsWithin(limits []limit) (candidates []dag.Node) {
	limits = slices.DeleteFunc(slices.Clone(limits), func(l limit) bool { return !l.times.IsConstant() })
	point := func(l limit) linear.Expr { return l.to.Scale(linear.Int(1).Div(l.times.Const)) }
	for _, l := range limits {
		switch {
		case !l.strict:
			candidates = append(candidates, a.name(point(l)))
		case l.upper:
			candidates = append(candidates, a.name(point(l).Plus(linear.Int(-1))))
		default:
			candidates = append(candidates, a.name(point(l).Plus(linear.Int(1))))
			for _, u := range limits {
				if u.upper && u.strict {
					candidates = append(candidates, a.name(point(l).Add(point(u)).Scale(linear.Ratio(1, 2))))
				}
			}
		}
	}
	return candidates
}
