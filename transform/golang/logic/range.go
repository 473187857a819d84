package logic

import "math/big"

// A Range is the integers from Lo to Hi. A nil bound is none.
type Range struct{ Lo, Hi *big.Int }

// Within reports whether all of r lies in s.
func (r Range) Within(s Range) bool {
	return (s.Lo == nil || atMost(s.Lo, r.Lo)) && (s.Hi == nil || atMost(r.Hi, s.Hi))
}

// Natural reports whether r has no negative number.
func (r Range) Natural() bool { return r.Lo != nil && r.Lo.Sign() >= 0 }

func (r Range) positive() bool { return r.Lo != nil && r.Lo.Sign() > 0 }

func (r Range) bounded() bool { return r.Lo != nil && r.Hi != nil }

// atMost reports whether both bounds exist, and a <= b.
func atMost(a, b *big.Int) bool { return a != nil && b != nil && a.Cmp(b) <= 0 }

func below(a, b *big.Int) bool { return a != nil && b != nil && a.Cmp(b) < 0 }

func (r Range) plus(s Range) Range {
	add := func(a, b *big.Int) *big.Int {
		if a == nil || b == nil {
			return nil
		}
		return new(big.Int).Add(a, b)
	}
	return Range{add(r.Lo, s.Lo), add(r.Hi, s.Hi)}
}

func (r Range) hull(s Range) (h Range) {
	switch {
	case atMost(r.Lo, s.Lo):
		h.Lo = r.Lo
	case atMost(s.Lo, r.Lo):
		h.Lo = s.Lo
	}
	switch {
	case atMost(r.Hi, s.Hi):
		h.Hi = s.Hi
	case atMost(s.Hi, r.Hi):
		h.Hi = r.Hi
	}
	return h
}

// corners bounds an operation that is monotone in each operand.
func corners(r, s Range, op func(z, x, y *big.Int) *big.Int) Range {
	if !r.bounded() || !s.bounded() {
		return Range{}
	}
	at := func(x, y *big.Int) Range {
		z := op(new(big.Int), x, y)
		return Range{z, z}
	}
	return at(r.Lo, s.Lo).hull(at(r.Lo, s.Hi)).hull(at(r.Hi, s.Lo)).hull(at(r.Hi, s.Hi))
}

// bitAnd bounds x & y.
func (r Range) bitAnd(s Range) Range {
	switch {
	case r.Natural() && !(s.Natural() && atMost(s.Hi, r.Hi)):
		return Range{new(big.Int), r.Hi}
	case s.Natural():
		return Range{new(big.Int), s.Hi}
	case !r.bounded() || !s.bounded():
		return Range{}
	}
	// If both are negative, x & y = x + y - (x | y) > x + y.
	return r.hull(s).hull(r.plus(s)).hull(Range{new(big.Int), new(big.Int)})
}
