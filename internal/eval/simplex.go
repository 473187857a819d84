package eval

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform"
)

const (
	// stepTime is about how many nanoseconds a step takes, which package linear counts.
	stepTime = 512
	// linearTime bounds one use of that package, and maxSplits its search for integers.
	linearTime, maxSplits = 20_000_000, 32
)

// A system is the linear part of what waits, over variables of its own.
type system struct {
	constraints []linear.Constraint
	variables   []term.Var // the solver's, for each of its own
	integers    []bool
}

// name returns the system's variable for one of the solver's.
func (sys *system) name(v linear.Var) linear.Var {
	x := slices.Index(sys.variables, term.Var(v))
	if x < 0 {
		x = len(sys.variables)
		sys.variables, sys.integers = append(sys.variables, term.Var(v)), append(sys.integers, false)
	}
	return linear.Var(x)
}

func (sys *system) integer(x linear.Var) bool { return sys.integers[x] }

// gather adds the linear waiters and the types to sys.
func (s *Solver) gather(sys *system) {
	for _, w := range s.store.all {
		switch w.role {
		case isInteger:
			x := sys.name(linear.Var(w.watched[0].(term.Var)))
			sys.integers[x] = true
		case lowerBound, upperBound, equation, inequality:
			c := s.constraintOf(w)
			c.Expr = c.Rename(sys.name)
			sys.constraints = append(sys.constraints, c)
		}
	}
	s.charge((len(sys.constraints) + len(sys.variables)) * (2 + len(sys.variables)/waitersPerStep))
}

// constraintOf reads a linear waiter. For a disequation it returns the equation.
func (s *Solver) constraintOf(w *waiter) linear.Constraint {
	atom, negated := transform.AtomOf(w.Term)
	constant := s.difference(atom.(*term.Compound), w.frame)
	c := linear.Constraint{Expr: linear.Expr{Terms: slices.Clone(s.reading.terms), Const: constant}}
	if w.role == equation || w.role == disequation {
		c.Relation = linear.Zero
	} else if negated {
		c = c.Not()
	}
	return c
}

// calculate lends work a meter that counts nanoseconds. If the work fails, the branch is given up.
func (s *Solver) calculate(work func(*budget.Meter) error) bool {
	if s.clock == nil {
		s.clock = budget.NewMeter(context.Background())
	}
	start := s.clock.Steps()
	err := work(s.clock.Sub(linearTime))
	s.cut = s.cut || err != nil
	return s.charge((s.clock.Steps()-start)/stepTime) && err == nil
}

// consistent reports whether the linear waiters may have a solution. It leaves them
// in the simplex, unless each is about one variable.
func (s *Solver) consistent() (feasible bool) {
	sys := &s.system
	sys.constraints, sys.variables, sys.integers = sys.constraints[:0], sys.variables[:0], sys.integers[:0]
	if s.store.sums == 0 {
		return true
	}
	s.gather(sys)
	if s.simplex == nil {
		s.simplex = new(linear.Simplex)
	}
	return s.simplex.Load(sys.constraints, sys.integer) && s.calculate(func(m *budget.Meter) error {
		result, err := s.simplex.Solve(m, maxSplits)
		feasible = result != linear.Infeasible
		return err
	}) && feasible
}

// rangeOf follows [Solver.consistent], and returns the values that the linear waiters leave
// for v over the rationals, with the one that it has in a solution.
func (s *Solver) rangeOf(v term.Var) (r Range, value linear.Number, ok bool) {
	r = s.domainOf(v).Range
	x := linear.Var(slices.Index(s.system.variables, v))
	if !slices.ContainsFunc(s.system.constraints, func(c linear.Constraint) bool { return !c.Coefficient(x).IsZero() }) {
		return r, r.Simplest(), true
	}
	value = s.simplex.Value(x)
	ok = s.calculate(func(m *budget.Meter) (err error) {
		r, err = RangeOf(m, s.simplex, x)
		return err
	})
	return r, value, ok
}
