package linear

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// maxPatch is the longest step that patching tries.
const maxPatch = 16

// fractional returns the least of the caller's integers from x on whose value is not whole, or none.
func (s *Simplex) fractional(x Var) Var {
	s.work += (len(s.vars) - int(x)) / 4
	for ; int(x) < len(s.vars); x++ {
		if v := &s.vars[x]; v.basic && v.integer && !v.isSlack() && !v.value.isInt() && v.focus == s.focus {
			return x
		}
	}
	return none
}

// Focus makes the search for a whole solution mind only the variables in some sums, until it is next called.
// The caller must know that the others can be made whole whatever values those have.
func (s *Simplex) Focus(sums iter.Seq[Var]) {
	s.focus++
	for x := range sums {
		s.vars[x].focus = s.focus
		for _, t := range s.vars[x].definition {
			s.vars[t.Var].focus = s.focus
		}
		s.work++
	}
}

// isMinded reports whether a sum may tie the variables in focus to each other: it has no others, or only unit coefficients.
func (s *Simplex) isMinded(x Var) bool {
	terms := s.vars[x].definition
	return s.focus == 0 || !slices.ContainsFunc(terms, func(t Term) bool { return s.vars[t.Var].focus != s.focus }) ||
		!slices.ContainsFunc(terms, func(t Term) bool { return !t.Times.isUnit() })
}

// patch tries to make a solution whole by short steps of nonbasic variables that break
// no bound, and reports whether it is whole.
func (s *Simplex) patch(m *budget.Meter) bool {
	for x := s.fractional(0); x != none; x = s.fractional(x + 1) {
		if s.charge(m) != nil {
			return false
		}
		s.patchRow(x)
	}
	return s.fractional(0) == none
}

func (s *Simplex) patchRow(x Var) {
	v := &s.vars[x]
	s.work += 10 * len(v.row.cells) * v.row.scale.cost()
	for _, c := range v.row.cells {
		y, rate := &s.vars[c.of], c.times.Div(v.row.scale)
		if s.isFixed(y) || y.integer && rate.IsInt() {
			continue
		}
		for _, d := range [...]side{upper, lower} {
			step, found := v.value.stepToWhole(rate, d, y.integer)
			if found && !s.atBound(y, d) && s.harmless(c.of, step) {
				s.move(c.of, step)
				return
			}
		}
	}
}

// stepToWhole returns the shortest step to side d that, times rate, takes v to an integer.
func (v *value) stepToWhole(rate Number, d side, wholeStep bool) (step value, found bool) {
	if !wholeStep {
		target := value{real: v.floor()}
		if d.times(rate) == upper {
			target.real = target.real.Add(one)
		}
		return target.sub(v).div(rate), true
	}
	// In units of 1/period, v is at some offset from an integer, and each step adds a stride.
	period := rate.den + 1
	if !v.delta.IsZero() || v.real.den < 0 || period <= 1 || !halfWords(period, 0) || period%(v.real.den+1) != 0 {
		return step, false
	}
	offset, stride, unit := v.real.num%(v.real.den+1)*(period/(v.real.den+1)), rate.num%period, -d.sign().num
	for k := unit; magnitude(k) <= maxPatch; k += unit {
		if (offset+k*stride)%period == 0 {
			return value{real: Int(k)}, true
		}
	}
	return step, false
}

// harmless reports whether a step of a nonbasic variable breaks no bound, and keeps whole what is.
func (s *Simplex) harmless(x Var, step value) bool {
	for _, rate := range s.rates(x) {
		v, before := &s.vars[rate.Var], s.valueOf(rate.Var)
		after := *before
		after.addMul(rate.Times, &step)
		if _, broken := s.broken(v, &after); broken || v.integer && !v.isSlack() && v.focus == s.focus && before.isInt() && !after.isInt() {
			return false
		}
	}
	return true
}

// roundCube is the unit cube test of Bromberger and Weidenbach, on the lattice that is left when
// some variables are held at their values. It looks for a solution so far within the other bounds
// that rounding cannot break them. That finds whole solutions in wide, unbounded regions, where
// branching wanders.
func (s *Simplex) roundCube(m *budget.Meter, isHeld func(Var) bool) bool {
	if feasible, _ := s.Check(m); !feasible {
		return false
	}
	var held, inequalities []Var
	var equations []Constraint
	for x := range Var(len(s.vars)) {
		if isHeld(x) {
			held, equations = append(held, x), append(equations, Equal(Variable(x), Constant(s.Value(x))))
		} else if !s.vars[x].isFree() {
			inequalities = append(inequalities, x)
		}
	}
	l := s.newLattice(append(held, inequalities...))
	for range held {
		if y, found := l.solveNext(); found && !s.isWhole(l.basis(y)) || s.charge(m) != nil {
			return false
		}
	}
	s.Push()
	for _, c := range equations {
		s.Assume(c, 0)
	}
	for i, x := range inequalities {
		var margin Number
		for _, t := range l.sums[i].Terms {
			if s.vars[t.Var].integer {
				margin = margin.Add(t.Times.Abs().Div(Int(2)))
			}
		}
		s.narrow(x, margin)
	}
	found, _ := s.Check(m)
	s.Pop(1)
	return found && s.fixRounded(m, &l)
}

// narrow moves both bounds of x inwards by a margin.
func (s *Simplex) narrow(x Var, margin Number) {
	for _, d := range [...]side{lower, upper} {
		if at := s.vars[x].bound[d]; at != none {
			limit := s.bounds[at].limit
			s.Assert(s.tightened(Bound{Var: x, Upper: d == upper, Strict: !limit.delta.IsZero(), Limit: limit.real.addMul(d.sign(), margin)}), 0)
		}
	}
}

// fixRounded rounds the coordinates of the solution in the lattice, and reports whether that gives a solution.
func (s *Simplex) fixRounded(m *budget.Meter, l *lattice) bool {
	var rounded []Constraint
	for x := range s.vars {
		if v := &s.vars[x]; v.integer && !v.isSlack() {
			y := l.basis(Var(x))
			rounded = append(rounded, Equal(y, Constant(s.sum(y.Terms).real.round())))
		}
	}
	s.Push()
	for _, c := range rounded {
		s.Assume(c, 0)
	}
	found, _ := s.Check(m)
	s.Pop(1)
	return found
}

func (s *Simplex) isWhole(e Expr) bool {
	v := s.sum(e.Terms)
	return v.isInt()
}
