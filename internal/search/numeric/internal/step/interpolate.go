package step

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
)

// Interpolate takes a cube that the rule cannot lead into, given a support. It returns a sum of the
// cube's inequalities that is false of the instance that was last found, and of all that take the same
// way through the rule. That is Farkas's lemma, so it returns nil if the reason is not in the rationals.
func (s *Step) Interpolate(m *budget.Meter, c cube.Cube, support Support) (*cube.Literal, error) {
	lits := slices.Clone(s.asked)
	for _, call := range s.calls {
		for _, l := range append(Support{{Pred: s.Pred, Cube: c}}, support...) {
			if l.Pred == call.pred {
				lits = call.outside(lits, l.Cube)
			}
		}
	}
	p, _, err := s.gather(m, s.head, lits, false)
	if err != nil {
		return nil, err
	}
	own := len(p.constraints)
	for _, l := range c {
		if !l.IsChoice() && l.IsInequality() {
			p.constraints = append(p.constraints, l.Constraint)
		}
	}
	var simplex linear.Simplex
	if simplex.Load(p.constraints, p.isInteger) {
		if feasible, err := simplex.Check(m); feasible || err != nil {
			return nil, err
		}
	}
	var sum linear.Constraint
	for _, r := range slices.Clone(simplex.Conflict()) {
		if int(r.Tag) >= own {
			part := simplex.Constraint(simplex.Bound(p.constraints[r.Tag]))
			sum.Expr, sum.Relation = sum.AddScaled(r.Times, part.Expr), max(sum.Relation, part.Relation)
		}
	}
	if sum.IsConstant() {
		return nil, nil
	}
	return s.Pred.Compare(sum), nil
}
