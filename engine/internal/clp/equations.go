package clp

import "github.com/pleat/pleat/internal/linear"

// Assign adds that x is n. Most values that a search tries are out of bounds, and those change nothing.
func (s *Store) Assign(x linear.Var, n linear.Number) bool {
	if v := s.at(x); v.defined {
		e := v.definition.Plus(n.Neg())
		if e.IsConstant() {
			return e.Const.IsZero()
		} else if len(e.Terms) > 1 {
			return s.Add(zero(e))
		}
		x, n = e.Terms[0].Var, e.Const.Div(e.Terms[0].Times).Neg()
	}
	if v := s.at(x); v.integer && !n.IsInt() || v.low.set && n.Cmp(v.low.at) < 0 || v.high.set && n.Cmp(v.high.at) > 0 {
		return false
	}
	s.define(x, linear.Constant(n))
	return s.settle()
}

// solve makes e = 0 the definition of one of its parameters.
func (s *Store) solve(e linear.Expr) bool {
	integral := s.allIntegers(e)
	if integral {
		c := zero(e).Normal(s.IsInteger)
		if c.IsConstant() {
			return false
		}
		e = c.Expr
	}
	pivot := s.pivot(e, integral)
	rest := e.Substitute(pivot.Var, linear.Expr{}).Scale(one.Div(pivot.Times).Neg())
	if integral && !pivot.Times.Abs().Equal(one) {
		// A step of Euclid's algorithm: a new parameter takes the pivot's place, and the other coefficients shrink.
		terms := []linear.Term{{Var: s.NewVar(true), Times: one}}
		for _, t := range rest.Terms {
			terms = append(terms, linear.Term{Var: t.Var, Times: nearest(t.Times)})
		}
		rest = linear.Sum(terms, nearest(rest.Const))
		s.define(pivot.Var, rest)
		s.agenda = append(s.agenda, zero(e))
		return true
	}
	s.define(pivot.Var, rest)
	return true
}

func nearest(n linear.Number) linear.Number { return n.Add(linear.Ratio(1, 2)).Floor() }

// pivot chooses the term to solve for: a rational if there is one, and otherwise the least
// coefficient. Among those it takes the one that the fewest others mention, and then the newest.
func (s *Store) pivot(e linear.Expr, integral bool) (best linear.Term) {
	least := -1
	for _, t := range e.Terms {
		v, order := s.at(t.Var), 0
		if integral && least >= 0 {
			order = t.Times.Abs().Cmp(best.Times.Abs())
		}
		mentions := len(v.users) + len(v.rows) + len(v.holes)
		if v.low.set || v.high.set {
			mentions++
		}
		if v.integer == integral && (least < 0 || order < 0 || order == 0 && mentions <= least) {
			best, least = t, mentions
		}
	}
	return best
}

// define replaces a parameter everywhere by a sum of others.
func (s *Store) define(x linear.Var, sum linear.Expr) {
	old := *s.at(x)
	*s.edit(x) = variable{integer: old.integer, defined: true, definition: sum}
	for _, t := range sum.Terms {
		s.use(t.Var, x)
	}
	if sum.IsConstant() {
		s.determined = append(s.determined, x)
	}
	for _, user := range old.users {
		s.redefine(user, x, sum)
	}
	for _, i := range old.rows {
		if s.rows.At(i).gone {
			continue
		}
		r := s.rows.Edit(i)
		for _, e := range [...]*linear.Expr{&r.Result, &r.A, &r.B} {
			s.substitute(e, x, sum, func(y linear.Var) { s.watch(y, i) })
		}
		s.stale = append(s.stale, i)
	}
	s.agenda = old.appendConstraints(s.agenda, sum)
	for _, hole := range old.holes {
		s.disequal = append(s.disequal, sum.Plus(hole.Neg()))
	}
}

func (s *Store) redefine(user, x linear.Var, sum linear.Expr) {
	if s.at(user).definition.Coefficient(x).IsZero() {
		return
	}
	definition := &s.edit(user).definition
	s.substitute(definition, x, sum, func(y linear.Var) { s.use(y, user) })
	if definition.IsConstant() {
		s.determined = append(s.determined, user)
	}
}

func (s *Store) use(x, user linear.Var) {
	v := s.edit(x)
	v.users = append(v.users, user)
	s.terms++
}

// substitute puts sum in the place of x in e, and calls gain on each variable that is new to e.
func (s *Store) substitute(e *linear.Expr, x linear.Var, sum linear.Expr, gain func(linear.Var)) {
	if e.Coefficient(x).IsZero() {
		return
	}
	for _, t := range sum.Terms {
		if e.Coefficient(t.Var).IsZero() {
			gain(t.Var)
		}
	}
	if len(e.Terms) == 1 { // which spares an allocation
		*e = sum.Scale(e.Terms[0].Times).Plus(e.Const)
	} else {
		*e = e.Substitute(x, sum)
	}
}
