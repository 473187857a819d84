package clp

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

func (s *Store) witnessOf(x linear.Var) linear.Number { return s.at(x).witness }

// witness sees to it that the witnesses meet an inequality strictly.
func (s *Store) witness(i int) bool {
	r := s.rows.At(i)
	if r.gone || r.Result.Eval(s.witnessOf).Sign() > 0 {
		return true
	}
	for _, t := range slices.Backward(r.Result.Terms) {
		if s.moveWitness(t.Var) {
			return true
		}
	}
	part := s.connected((*row).isInequality, r.Result)
	cs := s.inequalities(part)
	strict := slices.Clone(cs)
	for j := range strict {
		strict[j].Relation = linear.Positive
	}
	s.load(part, strict, false)
	feasible, err := s.simplex.Check(s.Meter)
	if !s.proceeds(err) {
		return false
	}
	if feasible {
		for j, x := range part.vars {
			if n := s.simplex.Value(linear.Var(j)); !n.Equal(s.at(x).witness) {
				s.edit(x).witness = n
			}
		}
		return true
	}
	// A positive sum of those in the conflict is at most 0, so none of them can be positive.
	for _, reason := range s.simplex.Conflict() {
		c := cs[reason.Tag]
		if c.Relation == linear.Positive {
			return false
		}
		s.agenda = append(s.agenda, zero(c.Rename(func(j linear.Var) linear.Var { return part.vars[j] })))
	}
	s.unwitnessed = append(s.unwitnessed, i)
	return true
}

// moveWitness looks for a witness of x that meets all its inequalities, with the others as they are.
func (s *Store) moveWitness(x linear.Var) bool {
	v := s.at(x)
	room := v.interval
	for _, i := range v.rows {
		r := s.rows.At(i)
		if r.gone || !r.isInequality() {
			continue
		}
		if k := r.Result.Coefficient(x); !k.IsZero() {
			room.tighten(k.Sign(), closed(v.witness.Sub(r.Result.Eval(s.witnessOf).Div(k))))
		}
	}
	n, ok := room.middle()
	if ok {
		s.edit(x).witness = n
	}
	return ok
}

// A component is some parameters and the rows that connect them.
type component struct {
	vars []linear.Var
	rows []int
}

// A visit marks the members of the newest component, without having to clear the marks of the last.
type visit struct {
	serial int
	rows   []int
	vars   []place
}

type place struct {
	serial int
	index  linear.Var // in the component
}

// connected returns the parameters that some sums of them reach, through the rows that follow accepts.
func (s *Store) connected(follow func(*row) bool, seeds ...linear.Expr) (c component) {
	v := &s.visit
	v.serial++
	v.vars = append(v.vars, make([]place, max(s.vars.Len()-len(v.vars), 0))...)
	v.rows = append(v.rows, make([]int, max(s.rows.Len()-len(v.rows), 0))...)
	reach := func(e linear.Expr) {
		for _, t := range e.Terms {
			if v.vars[t.Var].serial != v.serial {
				v.vars[t.Var], c.vars = place{v.serial, linear.Var(len(c.vars))}, append(c.vars, t.Var)
			}
		}
	}
	for _, e := range seeds {
		reach(e)
	}
	for next := 0; next < len(c.vars); next++ {
		for _, i := range s.at(c.vars[next]).rows {
			if r := s.rows.At(i); v.rows[i] != v.serial && !r.gone && follow(r) {
				v.rows[i], c.rows = v.serial, append(c.rows, i)
				reach(r.Result)
				reach(r.A)
				reach(r.B)
			}
		}
	}
	s.proceeds(s.Meter.Spend(changeSteps / 10 * (len(c.vars) + len(c.rows))))
	return c
}

func everyRow(*row) bool { return true }

// Connects reports whether the constraints tie y to any of xs.
func (s *Store) Connects(xs []linear.Var, y linear.Var) bool {
	s.connected(everyRow, s.Simplify(linear.Variable(y)))
	return slices.ContainsFunc(xs, func(x linear.Var) bool {
		return slices.ContainsFunc(s.Simplify(linear.Variable(x)).Terms, func(t linear.Term) bool { return s.visit.vars[t.Var].serial == s.visit.serial })
	})
}

// IsPolyhedral reports whether e depends on no integer and no application.
func (s *Store) IsPolyhedral(e linear.Expr) bool {
	part := s.connected(everyRow, s.Simplify(e))
	return !slices.ContainsFunc(part.vars, s.IsInteger) && !slices.ContainsFunc(part.rows, func(i int) bool { return s.rows.At(i).Function > nonZero })
}

// local renames the parameters of e to their indexes in the newest component.
func (s *Store) local(e linear.Expr) linear.Expr {
	return e.Rename(func(x linear.Var) linear.Var { return s.visit.vars[x].index })
}

// inequalities returns the bounds and inequalities of the newest component, on its own numbering.
func (s *Store) inequalities(c component) (cs []linear.Constraint) {
	for j, x := range c.vars {
		cs = s.at(x).appendConstraints(cs, linear.Variable(linear.Var(j)))
	}
	for _, i := range c.rows {
		if r := s.rows.At(i); r.isInequality() {
			inequality := r.inequality()
			inequality.Expr = s.local(inequality.Expr)
			cs = append(cs, inequality)
		}
	}
	return cs
}

// load gives the simplex a component's variables, and some constraints with their indexes as tags.
func (s *Store) load(c component, cs []linear.Constraint, withIntegers bool) {
	s.simplex.Reset()
	for _, x := range c.vars {
		s.simplex.NewVar(withIntegers && s.at(x).integer)
	}
	for j := 0; j < len(cs) && s.simplex.Assume(cs[j], linear.Tag(j)); j++ {
	}
}

// Supremum returns the least upper bound that the linear constraints give e over the rationals.
func (s *Store) Supremum(e linear.Expr) (n linear.Number, bounded bool) {
	e = s.Simplify(e)
	part := s.connected((*row).isInequality, e)
	if len(part.rows) == 0 {
		high := s.span(e).high
		return high.at, high.set
	}
	s.load(part, s.inequalities(part), false)
	best, err := s.simplex.Maximum(s.Meter, s.local(e))
	return best.Value, s.proceeds(err) && best.Bounded
}

// A Domain has all the values that an integer can take, and perhaps others.
type Domain struct {
	Low, High       linear.Number
	HasLow, HasHigh bool
	Holes           []linear.Number // in order, strictly between the ends
}

// Domain returns what is known of an integer without search.
func (s *Store) Domain(x linear.Var) (d Domain) {
	e := s.Simplify(linear.Variable(x))
	span := s.span(e)
	d.Low, d.HasLow, d.High, d.HasHigh = span.low.at, span.low.set, span.high.at, span.high.set
	if !d.HasHigh || len(e.Terms) > 1 {
		d.High, d.HasHigh = s.Supremum(e)
		d.High = d.High.Floor()
	}
	if !d.HasLow || len(e.Terms) > 1 {
		d.Low, d.HasLow = s.Supremum(e.Neg())
		d.Low = d.Low.Floor().Neg()
	}
	if len(e.Terms) == 1 {
		for _, hole := range s.at(e.Terms[0].Var).openHoles() {
			n := e.Eval(func(linear.Var) linear.Number { return hole })
			if (!d.HasLow || d.Low.Cmp(n) < 0) && (!d.HasHigh || n.Cmp(d.High) < 0) {
				d.Holes = append(d.Holes, n)
			}
		}
		slices.SortFunc(d.Holes, linear.Number.Cmp)
	}
	return d
}
