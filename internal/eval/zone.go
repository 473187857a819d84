package eval

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Zone is a set of values for numeric variables: the solutions of some linear
// constraints. The zero value has no variable.
type Zone struct {
	Constraints []linear.Constraint
	Integers    []bool // for each variable
	// Hidden counts the last variables, which only the constraints mention: X in Y = 2*X.
	Hidden int
}

// Load makes a simplex hold z and nothing else, with the same variables.
func (z Zone) Load(simplex *linear.Simplex) {
	simplex.Reset()
	for _, integer := range z.Integers {
		simplex.NewVar(integer)
	}
	for i, c := range z.Constraints {
		simplex.Assume(c, linear.Tag(i))
	}
}

// Literals returns z as given literals.
func (z Zone) Literals() (literals []term.Term) {
	for x, integer := range z.Integers {
		literals = append(literals, typeTest(term.Var(x), integer).Term)
	}
	for _, c := range z.Constraints {
		literals = append(literals, c.Literal(variable))
	}
	return literals
}

// Zone describes the symbolic solution at which s stands, as far as it concerns t. The
// numeric variables of the instance are the zone's, in order, and none has a fixed value
// or is plainly equal to another. Any other variables come after the zone's.
func (s *Solver) Zone(t term.Term) (instance term.Term, z Zone, ok bool) {
	instance = s.Apply(t)
	if s.store.first == 0 || term.Ground(instance) || term.Size(instance) > maxTest {
		return instance, z, true
	}
	var sys system
	for v := range term.Vars(instance) {
		if s.domainOf(v).numeric || s.compared(v) {
			sys.name(linear.Var(v))
		}
	}
	shown := len(sys.variables)
	s.gather(&sys)
	constraints, ok := s.project(&sys, shown)
	if !ok {
		return nil, z, false
	}
	defer s.Undo(s.Mark())
	constraints = s.solveEquations(&sys, constraints, shown)
	instance = s.Apply(instance)
	var kept system
	for v := range term.Vars(instance) {
		if slices.Contains(sys.variables, v) {
			kept.name(linear.Var(v))
		}
	}
	shown = len(kept.variables)
	for _, c := range constraints {
		c.Expr = c.Rename(func(x linear.Var) linear.Var { return kept.name(linear.Var(sys.variables[x])) })
		z.Constraints = append(z.Constraints, c)
	}
	for _, v := range kept.variables {
		z.Integers = append(z.Integers, sys.integers[slices.Index(sys.variables, v)])
	}
	z.Hidden = len(kept.variables) - shown
	return term.Map(instance, func(v term.Var) term.Term { return term.Var(kept.name(linear.Var(v))) }), z, true
}

// project returns what sys says of its first variables, unless it has no solution.
func (s *Solver) project(sys *system, first int) (constraints []linear.Constraint, ok bool) {
	feasible := false
	s.charge(8 + 3*len(sys.constraints)) // for the copying, which package linear does not count
	ok = s.calculate(func(m *budget.Meter) (err error) {
		constraints, feasible, err = linear.Project(m, sys.constraints, sys.integer, func(x linear.Var) bool { return int(x) < first })
		return err
	})
	return constraints, ok && feasible
}

// solveEquations turns each X = c and X = Y about the first variables of sys into a binding.
func (s *Solver) solveEquations(sys *system, constraints []linear.Constraint, first int) []linear.Constraint {
	for i := 0; i < len(constraints); i++ {
		c := constraints[i]
		if c.Relation != linear.Zero || c.IsConstant() {
			continue
		}
		last := c.Terms[len(c.Terms)-1]
		value := c.AddScaled(last.Times.Neg(), linear.Variable(last.Var)).Scale(linear.Int(-1).Div(last.Times))
		v := sys.variables[last.Var]
		switch {
		case int(last.Var) >= first:
			continue
		case value.IsConstant():
			s.Unify(v, value.Const.Term())
		case value.Equal(linear.Variable(c.Terms[0].Var)):
			other := c.Terms[0].Var
			sys.integers[other] = sys.integers[other] || sys.integers[last.Var]
			s.Unify(v, sys.variables[other])
			sys.variables[other] = s.Walk(v).(term.Var)
			sys.variables[last.Var] = -1
		default:
			continue
		}
		for j := range constraints {
			constraints[j].Expr = constraints[j].Substitute(last.Var, value)
		}
	}
	return slices.DeleteFunc(constraints, linear.Constraint.IsConstant)
}

// constraintsOn returns what a symbolic solution says of the first variables, which are
// numbers of those domains. It is not exact if that takes other variables, or another type.
func (s *Solver) constraintsOn(domains []domain) (constraints []linear.Constraint, exact bool) {
	var sys system
	for x := range domains {
		sys.name(linear.Var(x))
	}
	s.gather(&sys)
	for x, d := range domains {
		value := s.Walk(term.Var(x))
		if terms.IsVar(value) && s.domainOf(value).integer && !d.integer {
			return nil, false
		}
		sys.integers[x] = d.integer
		constant := s.difference(term.New(transform.SameValue, term.Int(0), value).(*term.Compound), 0)
		known := linear.Expr{Terms: s.reading.terms, Const: constant}.Rename(sys.name)
		sys.constraints = append(sys.constraints, linear.Equal(linear.Variable(linear.Var(x)), known))
	}
	constraints, exact = s.project(&sys, len(domains))
	return constraints, exact && !slices.ContainsFunc(constraints, func(c linear.Constraint) bool {
		return !c.IsConstant() && int(c.Terms[len(c.Terms)-1].Var) >= len(domains)
	})
}
