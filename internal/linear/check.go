package linear

import "github.com/pleat/pleat/internal/budget"

// stepsPerOperation is about the nanoseconds that an operation on small numbers takes, with its bookkeeping.
const stepsPerOperation = 10

// freePivots is how many pivots, beyond one for each variable, may keep the rows sparse
// before Bland's rule takes over to make sure of an end.
const freePivots = 50

func (s *Simplex) charge(m *budget.Meter) error {
	steps := (s.work + 1) * stepsPerOperation
	s.work = 0
	return m.Spend(steps)
}

// Check reports whether the bounds have a rational solution, and finds one. If they
// have none, see [Simplex.Conflict]. An error is the meter's, and leaves s fit for use.
func (s *Simplex) Check(m *budget.Meter) (bool, error) {
	if s.brokenAt > 0 {
		return false, nil
	}
	s.delta = Number{}
	for _, x := range s.displaced {
		v := &s.vars[x]
		if d, broken := s.broken(v, &v.value); broken {
			s.move(x, s.bounds[v.bound[d]].limit.sub(&v.value))
		}
	}
	s.displaced = s.displaced[:0]
	for pivots := 0; ; pivots++ {
		if err := s.charge(m); err != nil {
			return false, err
		}
		x, d, found := s.nextBroken()
		if !found {
			return true, nil
		}
		if !s.repair(x, d, pivots > freePivots+len(s.vars)) {
			s.suspects.add(x)
			return false, s.charge(m)
		}
	}
}

// nextBroken returns the least basic variable that breaks a bound, and the side.
func (s *Simplex) nextBroken() (Var, side, bool) {
	for {
		x, found := s.suspects.takeLeast()
		if !found {
			return 0, 0, false
		}
		if v := &s.vars[x]; v.basic && !v.isFree() {
			if d, broken := s.broken(v, s.valueOf(x)); broken {
				return x, d, true
			}
		}
	}
}

// repair brings x to its bound on side d by a pivot. If no variable of its row can move
// the right way, their bounds are a conflict.
func (s *Simplex) repair(x Var, d side, bland bool) bool {
	r, v := s.rowOf(x), &s.vars[x]
	at := s.entering(r, d^1, bland)
	if at == none {
		s.conflict = s.conflict[:0]
		s.blame(v.bound[d], r.scale)
		for _, c := range r.cells {
			s.blame(s.vars[c.of].bound[(d^1).times(c.times)], c.times.Abs())
		}
		return false
	}
	c := &r.cells[at]
	s.move(c.of, s.bounds[v.bound[d]].limit.sub(&v.value).div(c.times.Div(r.scale)))
	s.pivot(x, at)
	return true
}

// entering returns the index of a cell whose variable can move the row's to side d, or none.
// It prefers one that disturbs few others, and a unit coefficient, which keeps values whole.
func (s *Simplex) entering(r *row, d side, bland bool) int {
	best, least := none, 0
	for i := range r.cells {
		c := &r.cells[i]
		v := &s.vars[c.of]
		if s.atBound(v, d.times(c.times)) {
			continue
		}
		cost := 0
		if !bland {
			cost = 4*len(v.column) + len(v.uses)
			if !c.times.isUnit() {
				cost += 1 << 8
			}
			if !v.isFree() {
				cost += 1 << 6
			}
		}
		if best == none || cost < least || cost == least && c.of < r.cells[best].of {
			best, least = i, cost
		}
	}
	s.work += len(r.cells)
	return best
}
