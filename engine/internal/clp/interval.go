package clp

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A limit is one end of an interval.
type limit struct {
	set, strict bool
	at          linear.Number
}

type interval struct{ low, high limit }

func closed(at linear.Number) limit { return limit{set: true, at: at} }

func (l limit) times(k linear.Number) limit { return limit{l.set, l.strict, l.at.Mul(k)} }

func (l limit) plus(m limit) limit {
	return limit{l.set && m.set, l.strict || m.strict, l.at.Add(m.at)}
}

func (i interval) times(k linear.Number) interval {
	if k.Sign() < 0 {
		return interval{i.high.times(k), i.low.times(k)}
	}
	return interval{i.low.times(k), i.high.times(k)}
}

// tighten makes l the lower end if side is 1, or the upper end if it is -1, unless that is as tight already.
func (i *interval) tighten(side int, l limit) (changed bool) {
	end := &i.low
	if side < 0 {
		end = &i.high
	}
	if order := side * l.at.Cmp(end.at); end.set && (order < 0 || order == 0 && (end.strict || !l.strict)) {
		return false
	}
	*end = l
	return true
}

// surrounds reports whether n lies strictly between the ends.
func (i *interval) surrounds(n linear.Number) bool {
	return (!i.low.set || i.low.at.Cmp(n) < 0) && (!i.high.set || n.Cmp(i.high.at) < 0)
}

func (i *interval) isBounded() bool { return i.low.set && i.high.set }

// middle returns a number, as plain as can cheaply be found, that lies strictly between the ends.
func (i *interval) middle() (n linear.Number, ok bool) {
	switch {
	case i.isBounded():
		n = i.low.at.Add(i.high.at).Div(linear.Int(2))
		for scale := int64(1); scale <= 1<<20; scale <<= 4 {
			k := linear.Int(scale)
			if plain := nearest(n.Mul(k)).Div(k); i.surrounds(plain) {
				return plain, true
			}
		}
	case i.surrounds(n):
	case i.low.set:
		n = i.low.at.Floor().Add(one)
	default:
		n = i.high.at.Ceil().Sub(one)
	}
	return n, i.surrounds(n)
}

// appendConstraints appends those that put e in the interval.
func (i *interval) appendConstraints(cs []linear.Constraint, e linear.Expr) []linear.Constraint {
	relation := func(l limit) linear.Relation {
		if l.strict {
			return linear.Positive
		}
		return linear.NonNegative
	}
	if i.low.set {
		cs = append(cs, linear.Constraint{Expr: e.Plus(i.low.at.Neg()), Relation: relation(i.low)})
	}
	if i.high.set {
		cs = append(cs, linear.Constraint{Expr: e.Neg().Plus(i.high.at), Relation: relation(i.high)})
	}
	return cs
}

// span returns what the bounds of its parameters alone say of a sum.
func (s *Store) span(e linear.Expr) interval {
	sum := interval{closed(e.Const), closed(e.Const)}
	for _, t := range e.Terms {
		part := s.at(t.Var).interval.times(t.Times)
		sum = interval{sum.low.plus(part.low), sum.high.plus(part.high)}
	}
	return sum
}

// restrict adds an inequality on one parameter.
func (s *Store) restrict(c linear.Constraint) bool {
	t := c.Terms[0]
	return s.bound(t.Var, t.Times.Sign(), limit{true, c.Relation == linear.Positive, c.Const.Div(t.Times).Neg()})
}

// bound gives a parameter a lower bound if side is 1, and an upper one if it is -1.
func (s *Store) bound(x linear.Var, side int, l limit) bool {
	v := s.at(x)
	if v.integer {
		n := l.at.Ceil()
		if side < 0 {
			n = l.at.Floor()
		}
		for l.strict && n.Equal(l.at) || slices.ContainsFunc(v.holes, n.Equal) {
			n = n.Add(linear.Int(int64(side)))
		}
		l = closed(n)
	}
	narrowed := v.interval
	if !narrowed.tighten(side, l) {
		return true
	}
	v = s.edit(x)
	if !narrowed.surrounds(v.witness) {
		witness, ok := narrowed.middle()
		if !ok {
			s.agenda = append(s.agenda, zero(linear.Variable(x).Plus(l.at.Neg())))
			return narrowed.low.at.Equal(narrowed.high.at) && !narrowed.low.strict && !narrowed.high.strict
		}
		v.witness = witness
	}
	v.interval = narrowed
	for _, i := range v.rows {
		if r := s.rows.At(i); !r.gone && r.Function != nonZero {
			s.stale = append(s.stale, i)
		}
	}
	return true
}

// exclude adds that a parameter is not n.
func (s *Store) exclude(x linear.Var, n linear.Number) bool {
	switch v := s.at(x); {
	case v.low.set && v.low.at.Equal(n):
		return s.bound(x, 1, limit{true, true, n})
	case v.high.set && v.high.at.Equal(n):
		return s.bound(x, -1, limit{true, true, n})
	case v.surrounds(n) && (n.IsInt() || !v.integer) && !slices.ContainsFunc(v.holes, n.Equal):
		v = s.edit(x)
		v.holes = append(v.holes, n)
		s.terms++
	}
	return true
}

// openHoles returns the holes of a parameter that its bounds have not passed, in order.
func (v *variable) openHoles() []linear.Number {
	holes := slices.DeleteFunc(slices.Clone(v.holes), func(n linear.Number) bool {
		return v.low.set && n.Cmp(v.low.at) < 0 || v.high.set && n.Cmp(v.high.at) > 0
	})
	slices.SortFunc(holes, linear.Number.Cmp)
	return holes
}

// size returns how many values a bounded integer parameter has.
func (v *variable) size() linear.Number {
	holes := int64(0)
	for _, n := range v.holes {
		if v.surrounds(n) {
			holes++
		}
	}
	return v.high.at.Sub(v.low.at).Add(linear.Int(1 - holes))
}
