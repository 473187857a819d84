package linear

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// An Extreme is the least or the greatest value of an expression.
type Extreme struct {
	Value   Number
	Bounded bool // if not, the rest means nothing
	Strict  bool // solutions come as near to Value as you like, but none has it
}

// Maximum returns the supremum of e over the rational solutions. If there are none,
// it is not bounded. It leaves a solution that attains it, as nearly as strict bounds let it.
func (s *Simplex) Maximum(m *budget.Meter, e Expr) (Extreme, error) { return s.optimize(m, e, upper) }

// Minimum is like [Simplex.Maximum] for the infimum.
func (s *Simplex) Minimum(m *budget.Meter, e Expr) (Extreme, error) { return s.optimize(m, e, lower) }

// optimize is the primal simplex method, with Bland's rule.
func (s *Simplex) optimize(m *budget.Meter, e Expr, d side) (Extreme, error) {
	if feasible, err := s.Check(m); !feasible {
		return Extreme{}, err
	}
	objective := e.Terms
	if !e.IsConstant() {
		objective = e.Scale(one.Div(e.Content())).Terms
	}
	for {
		r := s.express(objective)
		at := s.entering(r, d, true)
		if at == none {
			best := s.sum(e.Terms)
			return Extreme{best.real.Add(e.Const), true, !best.delta.IsZero()}, s.charge(m)
		}
		x := r.cells[at].of
		step, blocker := s.room(x, d.times(r.cells[at].times))
		if err := s.charge(m); err != nil || blocker == none {
			return Extreme{}, err
		}
		s.move(x, step)
		if blocker != x {
			s.pivot(blocker, slices.IndexFunc(s.rowOf(blocker).cells, func(c cell) bool { return c.of == x }))
		}
	}
}

// room returns the longest step that a nonbasic variable can take to side d without breaking
// a bound, and the least variable whose bound then stops it, which is none if nothing does.
func (s *Simplex) room(x Var, d side) (step value, blocker Var) {
	blocker = none
	for _, rate := range s.rates(x) {
		at := s.vars[rate.Var].bound[d.times(rate.Times)]
		if at == none {
			continue
		}
		reach := s.bounds[at].limit.sub(s.valueOf(rate.Var)).div(rate.Times)
		if blocker == none || d.breaks(&step, &reach) {
			step, blocker = reach, rate.Var
		}
	}
	return step, blocker
}

// rates returns, in order, how fast the caller's variables and the bounded slacks change
// with a nonbasic variable. The result is scratch space.
func (s *Simplex) rates(x Var) []Term {
	s.terms = append(s.terms[:0], Term{x, one})
	for _, o := range s.vars[x].column {
		r := &s.vars[o.row].row
		s.terms = append(s.terms, Term{o.row, r.cells[o.at].times.Div(r.scale)})
	}
	for _, rate := range s.terms {
		for _, y := range s.vars[rate.Var].uses {
			if slack := &s.vars[y]; slack.basic && !slack.isFree() {
				s.terms = append(s.terms, Term{y, rate.Times.Mul(Expr{Terms: slack.definition}.Coefficient(rate.Var))})
			}
		}
	}
	s.work += 8 * len(s.terms)
	return Sum(s.terms, Number{}).Terms
}
