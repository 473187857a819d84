package run

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/logic"
)

// BigOf returns the value of an integer.
func BigOf(v term.Term) *big.Int {
	if n, ok := v.(term.Int); ok {
		return big.NewInt(int64(n))
	}
	return v.(term.Big).Value()
}

// IsInteger reports whether a value is an integer.
func IsInteger(v term.Term) bool {
	switch v.(type) {
	case term.Int, term.Big:
		return true
	}
	return false
}

// Plus returns the sum of two integers.
func Plus(a, b term.Term) term.Term { return calculate(logic.OpAdd, a, b) }

// calculate applies an operation on two integers.
func calculate(op logic.Op, a, b term.Term) term.Term {
	x, smallX := a.(term.Int)
	y, smallY := b.(term.Int)
	if smallX && smallY {
		if z, ok := inWords(op, int64(x), int64(y)); ok {
			return term.Int(z)
		}
	}
	m, n := BigOf(a), BigOf(b)
	switch {
	case op == logic.OpAdd:
		m.Add(m, n)
	case op == logic.OpMul:
		m.Mul(m, n)
	case op == logic.OpBitAnd:
		m.And(m, n)
	case op == logic.OpDiv && n.Sign() > 0:
		m.Div(m, n)
	case op == logic.OpDiv:
		m.SetInt64(0)
	case n.Sign() > 0:
		m.Mod(m, n)
	}
	return term.Integer(m)
}

// inWords is calculate for a result that fits a word.
func inWords(op logic.Op, x, y int64) (z int64, fits bool) {
	switch op {
	case logic.OpAdd:
		return x + y, (x+y > x) == (y > 0)
	case logic.OpMul:
		hi, lo := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y)))
		return x * y, hi == 0 && lo <= math.MaxInt64
	case logic.OpBitAnd:
		return x & y, true
	}
	quotient := int64(0)
	if y > 0 {
		quotient = x / y
		if x%y < 0 {
			quotient--
		}
	}
	if op == logic.OpDiv {
		return quotient, true
	}
	return x - quotient*y, true
}

// Within reports whether an integer lies in a range.
func Within(v term.Term, r logic.Range) bool {
	if n, ok := v.(term.Int); ok {
		return (r.Lo == nil || compareWord(r.Lo, int64(n)) <= 0) && (r.Hi == nil || compareWord(r.Hi, int64(n)) >= 0)
	}
	n := BigOf(v)
	return logic.Range{Lo: n, Hi: n}.Within(r)
}

func compareWord(a *big.Int, n int64) int {
	switch {
	case !a.IsInt64():
		return a.Sign()
	case a.Int64() < n:
		return -1
	case a.Int64() > n:
		return 1
	}
	return 0
}

// Wrap returns the integer of a bounded range that differs from v by a multiple of the range's size.
func Wrap(v term.Term, r logic.Range) term.Term {
	if Within(v, r) {
		return v
	}
	n, size := BigOf(v), new(big.Int).Sub(r.Hi, r.Lo)
	size.Add(size, big.NewInt(1))
	return term.Integer(n.Sub(n, r.Lo).Mod(n, size).Add(n, r.Lo))
}
