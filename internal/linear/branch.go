package linear

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// A cut is tried at every cutPeriod-th split, and is dropped if a coefficient is
// longer than the longest in the sums that it came from by more than cutBits.
const (
	cutPeriod = 3
	cutBits   = 8
)

// narrowBits bounds the width of a narrow sum. The bounds of a machine word confine nothing.
const narrowBits = 40

// Branch follows a Check that found a solution. Unless that is whole, or is easily made so,
// it returns a bound on an integer sum such that the solution meets neither it nor its negation.
//
// The sum is the first coordinate that is not whole when the equations, and then the
// sums that are bounded on both sides, are solved over the integers. So if the equations have
// no integer solution both sides of the split fail at once, and otherwise branching
// goes across a thin region and not along it. Now and then the bounds that the solution
// lies on are solved too, which gives Dillig's cuts from proofs.
func (s *Simplex) Branch(m *budget.Meter) (Bound, bool) {
	if s.fractional(0) == none || s.patch(m) {
		return Bound{}, false
	}
	s.branches++
	return s.split(m, s.branches), true
}

// split is Branch for a solution that is not whole. turn says whether to try a cut.
func (s *Simplex) split(m *budget.Meter, turn int) Bound {
	x := s.fractional(0)
	for range turn / cutPeriod % 4 { // so that one part of the problem cannot starve the others
		if next := s.fractional(x + 1); next != none {
			x = next
		}
	}
	var sum Expr
	if s.SplitsLeast && turn%2 == 0 {
		sum = Variable(s.leastFractional())
	} else {
		sum = s.coordinate(m, x, turn%cutPeriod == cutPeriod-1)
	}
	v := s.sum(sum.Terms)
	b := s.Bound(AtMost(sum, Constant(v.floor())))
	if v.real.Sign() < 0 { // the side nearer to 0 comes first
		return b.Not()
	}
	return b
}

// leastFractional returns the integer that is not whole and is nearest to 0. Among machine words,
// that is likely to be a quotient with few values, and a split on it decides much.
func (s *Simplex) leastFractional() Var {
	least := s.fractional(0)
	for x := least; x != none; x = s.fractional(x + 1) {
		if s.vars[x].value.real.Abs().Cmp(s.vars[least].value.real.Abs()) < 0 {
			least = x
		}
	}
	return least
}

// coordinate returns an integer sum whose value is not whole, given such a variable.
func (s *Simplex) coordinate(m *budget.Meter, x Var, cut bool) Expr {
	narrow, members := s.narrowAround(x, cut)
	l, longest := s.newLattice(narrow), 0
	for _, sum := range l.sums {
		longest = max(longest, sum.longest())
	}
	for _, y := range narrow {
		if s.charge(m) != nil {
			return Variable(x)
		}
		if z, found := l.solveNext(); found && !s.isWhole(l.basis(z)) {
			if !s.isFixed(&s.vars[y]) && l.basis(z).longest() > longest+cutBits {
				return Variable(x)
			}
			return l.basis(z)
		}
	}
	for _, y := range members {
		if s.vars[y].integer && !s.isWhole(l.basis(y)) && l.basis(y).longest() <= longest+cutBits {
			return l.basis(y)
		}
	}
	return Variable(x)
}

func (e Expr) longest() (bits int) {
	for _, t := range e.Terms {
		bits = max(bits, t.Times.Bits())
	}
	return bits
}

// narrowAround returns the variables that are bounded on both sides, or for a cut are at a
// bound, and that link x to others of the caller's variables. The narrowest come first.
// It also returns all the caller's variables that are so linked.
func (s *Simplex) narrowAround(x Var, cut bool) (narrow, members []Var) {
	matters := func(y Var) bool {
		v := &s.vars[y]
		return s.isNarrow(y) || cut && !v.basic && (s.atBound(v, lower) || s.atBound(v, upper))
	}
	members, s.vars[x].place = append(members, x), 1
	for i := 0; i < len(members); i++ {
		if matters(members[i]) {
			narrow = append(narrow, members[i])
		}
		s.work += len(s.vars[members[i]].uses)
		for _, y := range s.vars[members[i]].uses {
			if s.vars[y].place != 0 || !matters(y) || !s.isMinded(y) {
				continue
			}
			narrow, s.vars[y].place = append(narrow, y), 1
			for _, t := range s.vars[y].definition {
				if s.vars[t.Var].place == 0 {
					members, s.vars[t.Var].place = append(members, t.Var), 1
				}
			}
		}
	}
	for _, y := range slices.Concat(narrow, members) {
		s.vars[y].place = 0
	}
	slices.SortStableFunc(narrow, s.compareWidths)
	return narrow, members
}

func (s *Simplex) compareWidths(x, y Var) int {
	a, aBounded := s.width(x)
	b, bBounded := s.width(y)
	switch {
	case aBounded && bBounded:
		return a.Cmp(b)
	case aBounded:
		return -1
	case bBounded:
		return 1
	}
	return 0
}

// width returns how far x can vary, if it is known to be bounded on both sides.
func (s *Simplex) width(x Var) (Number, bool) {
	v := &s.vars[x]
	measured, known := s.widths[x]
	if v.bound[lower]|v.bound[upper] < 0 {
		return measured, known
	}
	stated := s.bounds[v.bound[upper]].limit.real.Sub(s.bounds[v.bound[lower]].limit.real)
	if known {
		return stated.Min(measured), true
	}
	return stated, true
}

func (s *Simplex) isNarrow(x Var) bool {
	width, bounded := s.width(x)
	return bounded && width.Bits() <= narrowBits
}

// measureWidths finds the variables with a bound that the other bounds confine on the other side.
// Once those are whole, what is left is a cone with room for a cube, so the search can end.
func (s *Simplex) measureWidths(m *budget.Meter) {
	s.widths = map[Var]Number{}
	for x := range Var(len(s.vars)) {
		if v := &s.vars[x]; v.isFree() || s.isFixed(v) {
			continue
		}
		if most, _ := s.Maximum(m, s.definition(x)); most.Bounded {
			if least, _ := s.Minimum(m, s.definition(x)); least.Bounded {
				s.widths[x] = most.Value.Sub(least.Value)
			}
		}
	}
}
