package term

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
)

// Equal reports whether a and b are identical, variables included.
func Equal(a, b Term) bool {
	for {
		x, ok := a.(*Compound)
		if !ok {
			return equalLeaves(a, b)
		}
		y, ok := b.(*Compound)
		if x == y {
			return true
		}
		if !ok || x.size != y.size || x.span != y.span || !sameFunctor(x, y) {
			return false
		}
		last := len(x.args) - 1
		for i := range last {
			if !Equal(x.args[i], y.args[i]) {
				return false
			}
		}
		a, b = x.args[last], y.args[last]
	}
}

func sameFunctor(x, y *Compound) bool { return len(x.args) == len(y.args) && x.name == y.name }

// equalLeaves compares a, which is no compound, with any term.
func equalLeaves(a, b Term) bool {
	switch x := a.(type) {
	case Atom:
		y, ok := b.(Atom)
		return ok && x == y
	case Big:
		y, ok := b.(Big)
		return ok && x.n.Cmp(y.n) == 0
	case Fraction:
		y, ok := b.(Fraction)
		return ok && x.r.Cmp(y.r) == 0
	case Float: // by bits: NaN is itself, and 0.0 is not -0.0
		y, ok := b.(Float)
		return ok && math.Float64bits(float64(x)) == math.Float64bits(float64(y))
	}
	return a == b
}

// Compare orders terms in SWI-Prolog's standard order: variables, numbers,
// strings, atoms, then compounds by arity, name and arguments.
func Compare(a, b Term) int {
	for {
		if d := cmp.Compare(rank(a), rank(b)); d != 0 {
			return d
		}
		switch x := a.(type) {
		case Var:
			return cmp.Compare(x, b.(Var))
		case Atom:
			return cmp.Compare(x, b.(Atom))
		case String:
			return cmp.Compare(x, b.(String))
		case *Compound:
			y := b.(*Compound)
			if x == y {
				return 0
			}
			if !sameFunctor(x, y) {
				return cmp.Or(cmp.Compare(len(x.args), len(y.args)), cmp.Compare(x.name, y.name))
			}
			last := len(x.args) - 1
			for i := range last {
				if d := Compare(x.args[i], y.args[i]); d != 0 {
					return d
				}
			}
			a, b = x.args[last], y.args[last]
		default:
			return compareNumbers(a, b)
		}
	}
}

func rank(t Term) int {
	switch t.(type) {
	case Var:
		return 0
	case String:
		return 2
	case Atom:
		return 3
	case *Compound:
		return 4
	}
	return 1
}

// compareNumbers orders by value, with a float before the exact number that it equals.
func compareNumbers(a, b Term) int {
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			return cmp.Compare(x, y)
		}
	}
	x, xFloat := a.(Float)
	y, yFloat := b.(Float)
	switch {
	case xFloat && yFloat:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(int64(math.Float64bits(float64(x))), int64(math.Float64bits(float64(y)))))
	case yFloat:
		return -compareNumbers(b, a)
	case xFloat && math.IsInf(float64(x), 1):
		return 1
	case xFloat && (math.IsNaN(float64(x)) || math.IsInf(float64(x), -1)):
		return -1
	case xFloat:
		return cmp.Or(new(big.Rat).SetFloat64(float64(x)).Cmp(Exact(b)), -1)
	}
	return Exact(a).Cmp(Exact(b))
}

// AppendKey appends an encoding of t for use as a map key. Two sequences of
// terms get the same bytes exactly when they are [Equal]. For a key that ignores
// the names of variables, [Renumber] first.
func AppendKey(key []byte, t Term) []byte {
	for {
		c, ok := t.(*Compound)
		if !ok {
			return appendLeaf(key, t)
		}
		last := len(c.args) - 1
		key = binary.AppendUvarint(appendText(key, 'c', string(c.name)), uint64(last))
		for _, a := range c.args[:last] {
			key = AppendKey(key, a)
		}
		t = c.args[last]
	}
}

func appendLeaf(key []byte, t Term) []byte {
	switch x := t.(type) {
	case Var:
		return binary.AppendUvarint(append(key, 'v'), uint64(x))
	case Int:
		return binary.AppendVarint(append(key, 'i'), int64(x))
	case Float:
		return binary.AppendUvarint(append(key, 'f'), math.Float64bits(float64(x)))
	case Big:
		return appendText(key, 'b', x.n.Text(32))
	case Fraction:
		return appendText(appendText(key, 'r', x.r.Num().Text(32)), '/', x.r.Denom().Text(32))
	case Atom:
		return appendText(key, 'a', string(x))
	}
	return appendText(key, 's', string(t.(String)))
}

func appendText(key []byte, kind byte, text string) []byte {
	return append(binary.AppendUvarint(append(key, kind), uint64(len(text))), text...)
}
