package clp

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A Place is where a term has a number or a variable.
type Place struct {
	Value linear.Expr // a constant, or a variable of a store
	Free  int         // if it is not 0, the place has instead the unconstrained variable of that number
}

// A Zone is a set of values for the places of a term. It does not depend on any store.
type Zone struct {
	*Residue
	places []Place         // on the residue's variables
	inside []linear.Number // a value for each place, which meets the linear constraints
	// opaque says that the zone is not compared with others, having existential variables or applications.
	opaque bool
}

// NewZone returns the zone of some places, given the residue of their variables.
func (s *Store) NewZone(places []Place, visible []linear.Var, r *Residue) *Zone {
	z := &Zone{Residue: r, places: slices.Clone(places), inside: s.witnesses(places), opaque: r.obstacles() != nil}
	for i, p := range places {
		z.places[i].Value = p.Value.Rename(func(x linear.Var) linear.Var { return linear.Var(slices.Index(visible, x)) })
	}
	for x := range r.Visible {
		z.opaque = z.opaque || z.first(linear.Var(x)) < 0
	}
	return z
}

// Point returns the zone of places that have no variable of a store.
func Point(places []Place) *Zone { return new(Store).NewZone(places, nil, new(Residue)) }

// IsPoint reports whether a zone has a number at every place.
func (z *Zone) IsPoint() bool {
	return !slices.ContainsFunc(z.places, func(p Place) bool { return p.Free != 0 || !p.Value.IsConstant() })
}

func (s *Store) witnesses(places []Place) []linear.Number {
	values := make([]linear.Number, len(places))
	for i, p := range places {
		values[i] = s.Simplify(p.Value).Eval(s.witnessOf)
	}
	return values
}

// Bytes returns roughly the memory that a zone holds.
func (z *Zone) Bytes() uintptr {
	return uintptr(200 + 120*len(z.places) + 150*(len(z.Linear)+len(z.Distinct)))
}

// Within returns the index of the last of zones that is seen to have all the values
// that the store allows at the places, or -1. Unless it is nil, eligible says which indexes will do.
func (s *Store) Within(places []Place, zones []*Zone, eligible func(int) bool) int {
	inside := s.witnesses(places)
	for i, z := range slices.Backward(zones) {
		if z.mayHave(inside) && (eligible == nil || eligible(i)) && s.within(places, z) {
			return i
		}
	}
	return -1
}

// Includes reports whether z is seen to have all the values that other has.
func (s *Store) Includes(z, other *Zone) bool {
	if !z.mayHave(other.inside) {
		return false
	}
	defer s.Undo(s.Level())
	s.Push()
	first := linear.Var(s.vars.Len())
	moved := func(e linear.Expr) linear.Expr { return e.Rename(func(x linear.Var) linear.Var { return first + x }) }
	for _, integer := range other.Integer {
		s.NewVar(integer)
	}
	for _, c := range other.Linear {
		s.agenda = append(s.agenda, linear.Constraint{Expr: moved(c.Expr), Relation: c.Relation})
	}
	for _, e := range other.Distinct {
		s.disequal = append(s.disequal, moved(e))
	}
	places := slices.Clone(other.places)
	for i := range places {
		places[i].Value = moved(places[i].Value)
	}
	return s.settle() && s.within(places, z)
}

// first returns the first place that has a variable of the residue.
func (z *Zone) first(x linear.Var) int {
	return slices.IndexFunc(z.places, func(p Place) bool { return !p.Value.IsConstant() && p.Value.Terms[0].Var == x })
}

// mayHave is a quick test of a witness, which most zones fail. A witness need not be
// whole, so it may miss a constraint on integers by less than tightening has moved that.
func (z *Zone) mayHave(values []linear.Number) bool {
	if z.opaque {
		return false
	}
	for i, p := range z.places {
		if p.Free == 0 && p.Value.IsConstant() && !p.Value.Const.Equal(values[i]) {
			return false
		}
	}
	value := func(x linear.Var) linear.Number { return values[z.first(x)] }
	for _, c := range z.Linear {
		if c.IsInequality() && !c.IsConstant() && z.Integer[c.Terms[0].Var] {
			c.Expr = c.Plus(one)
		}
		if !c.Holds(value) {
			return false
		}
	}
	return true
}

func (s *Store) within(places []Place, z *Zone) bool {
	for i, p := range z.places {
		here, want := places[i], Place{Value: p.Value}
		if p.Free != 0 {
			want = places[slices.IndexFunc(z.places, func(q Place) bool { return q.Free == p.Free })]
		} else if !p.Value.IsConstant() {
			x := p.Value.Terms[0].Var
			want.Value = places[z.first(x)].Value
			if z.Integer[x] && !s.IsIntegral(here.Value) {
				return false
			}
		}
		if here.Free != want.Free || !s.Entails(linear.Equal(here.Value, want.Value)) {
			return false
		}
	}
	at := func(e linear.Expr) linear.Expr {
		sum := linear.Constant(e.Const)
		for _, t := range e.Terms {
			sum = sum.AddScaled(t.Times, places[z.first(t.Var)].Value)
		}
		return sum
	}
	return !slices.ContainsFunc(z.Linear, func(c linear.Constraint) bool {
		return !s.Entails(linear.Constraint{Expr: at(c.Expr), Relation: c.Relation})
	}) &&
		!slices.ContainsFunc(z.Distinct, func(e linear.Expr) bool { return !s.Excludes(zero(at(e))) })
}

// Entails reports whether c is seen, without search, to follow from the store.
// For linear constraints on rationals that is whenever it does.
func (s *Store) Entails(c linear.Constraint) bool {
	if c.Expr = s.Simplify(c.Expr); c.IsConstant() {
		return c.Holds(nil)
	}
	return c.IsInequality() && (s.refutes(c.Not()) || s.Excludes(c.Not()))
}

// Excludes reports whether adding c would fail.
func (s *Store) Excludes(c linear.Constraint) bool {
	defer s.Undo(s.Level())
	s.Push()
	return !s.Add(c)
}
