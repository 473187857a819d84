package tableau

import (
	"cmp"
	"math/big"
)

// values is a set of the values of an enumeration, by their places. Few have more than one word holds.
type values struct {
	first uint64
	rest  *big.Int // nil if it is empty; never changed
}

func only(place int) values {
	if place < 64 {
		return values{first: 1 << place}
	}
	return values{rest: new(big.Int).SetBit(new(big.Int), place-64, 1)}
}

func (v values) empty() bool { return v.first == 0 && v.rest == nil }

func (v values) and(w values) values { return v.combine(w, v.first&w.first, (*big.Int).And) }

func (v values) or(w values) values { return v.combine(w, v.first|w.first, (*big.Int).Or) }

func (v values) without(w values) values { return v.combine(w, v.first&^w.first, (*big.Int).AndNot) }

func (v values) combine(w values, first uint64, op func(z, x, y *big.Int) *big.Int) values {
	if v.rest == nil && w.rest == nil {
		return values{first: first}
	}
	var none big.Int
	rest := op(new(big.Int), cmp.Or(v.rest, &none), cmp.Or(w.rest, &none))
	if rest.Sign() == 0 {
		rest = nil
	}
	return values{first, rest}
}
