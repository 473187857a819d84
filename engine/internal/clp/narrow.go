package clp

import (
	"math/big"

	"github.com/pleat/pleat/internal/linear"
)

// Narrowing infers bounds of integers from the bounds of others. It only spares search, and
// it could go on for ever, as with X < Y and Y < X, so each change may do just so much of it.
const (
	maxNarrowings = 1000
	maxBoundBits  = 4096
)

// infer adds that e is at least n if side is 1, or at most n if it is -1, provided
// that this needs no new row.
func (s *Store) infer(e linear.Expr, side int, n linear.Number) {
	if len(e.Terms) > 1 || s.narrowings <= 0 || n.Bits() > maxBoundBits {
		return
	}
	if known := s.span(e); known.tighten(side, closed(n)) {
		s.narrowings--
		s.agenda = append(s.agenda, linear.Constraint{Expr: e.Plus(n.Neg()).Scale(linear.Int(int64(side)))})
	}
}

// narrowSum narrows the terms of an inequality on integers, or drops it if their bounds imply it.
func (s *Store) narrowSum(i int) {
	c := s.rows.At(i).inequality()
	if s.refutes(c.Not()) {
		s.rows.Edit(i).gone = true
		return
	} else if !s.allIntegers(c.Expr) {
		return
	}
	if tight := c.Normal(s.IsInteger); !tight.Equal(c.Expr) || tight.Relation != c.Relation {
		c, s.rows.Edit(i).Application = tight, Application{Function: nonNegative, Result: tight.Expr}
	}
	most, unbounded := c.Const, 0
	for _, t := range c.Terms {
		if high := s.at(t.Var).interval.times(t.Times).high; high.set {
			most = most.Add(high.at)
		} else {
			unbounded++
		}
	}
	for j, t := range c.Terms {
		switch high := s.at(t.Var).interval.times(t.Times).high; {
		case unbounded == 0:
			s.infer(linear.Expr{Terms: c.Terms[j : j+1]}, 1, high.at.Sub(most))
		case unbounded == 1 && !high.set:
			s.infer(linear.Expr{Terms: c.Terms[j : j+1]}, 1, most.Neg())
		}
	}
}

// refutes reports whether the bounds of its parameters contradict c.
func (s *Store) refutes(c linear.Constraint) bool {
	span := s.span(c.Expr)
	below := func(l limit) bool {
		return l.set && (l.at.Sign() < 0 || l.at.IsZero() && (l.strict || c.Relation == linear.Positive))
	}
	return below(span.high) || c.Relation == linear.Zero && below(span.low.times(one.Neg()))
}

// magnitude returns the interval of the absolute values. Its lower end is always set.
func (i interval) magnitude() interval {
	switch {
	case i.low.set && i.low.at.Sign() >= 0:
		return i
	case i.high.set && i.high.at.Sign() <= 0:
		return i.times(one.Neg())
	}
	return interval{closed(linear.Number{}), limit{set: i.isBounded(), at: i.low.at.Abs().Max(i.high.at)}}
}

// sign returns 1 if the interval has no negative number, -1 if it has no positive one, and otherwise 0.
func (i interval) sign() int {
	switch {
	case i.low.set && i.low.at.Sign() >= 0:
		return 1
	case i.high.set && i.high.at.Sign() <= 0:
		return -1
	}
	return 0
}

// inferMagnitude adds that the absolute value of e is in size, where e has the given sign unless that is 0.
func (s *Store) inferMagnitude(e linear.Expr, sign int, size interval) {
	if size.high.set {
		s.infer(e, -1, size.high.at)
		s.infer(e, 1, size.high.at.Neg())
	}
	if sign != 0 {
		s.infer(e, sign, size.low.at.Mul(linear.Int(int64(sign))))
	}
}

// narrowProduct narrows a product of integers and its factors.
func (s *Store) narrowProduct(p Application) {
	a, b, result := s.span(p.A), s.span(p.B), s.span(p.Result)
	x, y, z := a.magnitude(), b.magnitude(), result.magnitude()
	sign := a.sign() * b.sign()
	if p.A.Equal(p.B) {
		sign = 1
		s.inferMagnitude(p.A, a.sign(), interval{closed(squareRoot(z.low.at)), limit{set: z.high.set, at: squareRoot(z.high.at)}})
	}
	s.inferMagnitude(p.Result, sign, interval{x.low.times(y.low.at), limit{set: x.high.set && y.high.set, at: x.high.at.Mul(y.high.at)}})
	s.narrowFactor(p.A, b, result)
	s.narrowFactor(p.B, a, result)
}

func (s *Store) narrowFactor(factor linear.Expr, other, result interval) {
	y, z := other.magnitude(), result.magnitude()
	if y.low.at.IsZero() && z.low.at.IsZero() { // the other may be 0, and then this is free
		return
	}
	size := interval{closed(z.low.at.Min(one)), z.high.times(one.Div(y.low.at.Max(one)))}
	if y.high.set && !y.high.at.IsZero() {
		size.low.at = z.low.at.Div(y.high.at)
	}
	s.inferMagnitude(factor, other.sign()*result.sign(), size)
}

// squareRoot rounds down.
func squareRoot(n linear.Number) linear.Number {
	root := new(big.Int).Sqrt(n.Abs().Floor().Rat().Num())
	return linear.FromRat(new(big.Rat).SetInt(root))
}
