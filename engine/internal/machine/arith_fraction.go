package machine

import (
	"math"
	"math/big"

	"github.com/pleat/pleat/engine/term"
)

// A fractionOp is a function on rational numbers, in the manner of math/big.
type fractionOp func(z, a, b *big.Rat) *big.Rat

func (op fractionOp) apply(m *Machine, a, b word) word {
	m.poll()
	r := op(new(big.Rat), m.rationalArg(a), m.rationalArg(b))
	checkBits(int64(max(r.Num().BitLen(), r.Denom().BitLen())))
	return m.newRational(r)
}

func (m *Machine) rationalArg(w word) *big.Rat {
	if !w.is(classRational) {
		m.throwType("rational", w)
	}
	return w.rational()
}

func exactQuotient(z, a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		throw(evaluationError("zero_divisor"))
	}
	return z.Quo(a, b)
}

// fractionPower is a to the power b, where one is a fraction and the other no
// float. It is exact if the root that b asks for is.
func fractionPower(m *Machine, a, b word) word {
	base, exponent := a.rational(), b.rational()
	if base.Sign() < 0 && exponent.Denom().Bit(0) == 0 {
		throw(evaluationError("undefined"))
	}
	top, bottom := exactRoot(base.Num(), exponent.Denom()), exactRoot(base.Denom(), exponent.Denom())
	if top == nil || bottom == nil {
		size := realPower(math.Abs(a.real()), b.real())
		if base.Sign() < 0 && exponent.Num().Bit(0) == 1 {
			size = -size
		}
		return m.floatResult(size, a, b)
	}
	m.poll()
	base.SetFrac(bigPower(top, top, exponent.Num()), bigPower(bottom, bottom, exponent.Num()))
	if exponent.Sign() < 0 {
		exactQuotient(base, big.NewRat(1, 1), base)
	}
	return m.newRational(base)
}

// exactRoot returns the integer whose kth power is n, or nil if there is none.
func exactRoot(n, k *big.Int) *big.Int {
	one := big.NewInt(1)
	if n.BitLen() <= 1 || k.Cmp(one) == 0 {
		return new(big.Int).Set(n)
	} else if !k.IsInt64() || k.Int64() >= int64(n.BitLen()) {
		return nil
	}
	// Newton's method comes down to the root from above.
	size, lower := new(big.Int).Abs(n), new(big.Int).Sub(k, one)
	root := new(big.Int).Lsh(one, uint(int64(n.BitLen())/k.Int64()+1))
	for {
		next := new(big.Int).Exp(root, lower, nil)
		next.Quo(size, next).Add(next, new(big.Int).Mul(root, lower)).Quo(next, k)
		if next.Cmp(root) >= 0 {
			break
		}
		root = next
	}
	if new(big.Int).Exp(root, k, nil).Cmp(size) != 0 {
		return nil
	}
	return root.Mul(root, big.NewInt(int64(n.Sign())))
}

func floorOf(r *big.Rat) *big.Int   { return new(big.Int).Div(r.Num(), r.Denom()) }
func truncated(r *big.Rat) *big.Int { return new(big.Int).Quo(r.Num(), r.Denom()) }
func ceilingOf(r *big.Rat) *big.Int { return new(big.Int).Neg(floorOf(new(big.Rat).Neg(r))) }
func nearestInt(r *big.Rat) *big.Int {
	return truncated(new(big.Rat).Add(r, big.NewRat(int64(r.Sign()), 2)))
}

// exactValue returns the value of any finite number.
func exactValue(w word) *big.Rat {
	if !w.is(classFloat) {
		return w.rational()
	}
	r := new(big.Rat).SetFloat64(w.float())
	if r == nil {
		throw(evaluationError("undefined"))
	}
	return r
}

// rationalize returns the first convergent of r's continued fraction that rounds to the same float.
func rationalize(r *big.Rat) *big.Rat {
	want, _ := r.Float64()
	p0, q0, p1, q1 := big.NewInt(0), big.NewInt(1), big.NewInt(1), big.NewInt(0)
	for rest := new(big.Rat).Set(r); ; rest.Inv(rest) {
		whole := floorOf(rest)
		p0, p1 = p1, p0.Add(p0, new(big.Int).Mul(whole, p1))
		q0, q1 = q1, q0.Add(q0, new(big.Int).Mul(whole, q1))
		convergent := new(big.Rat).SetFrac(p1, q1)
		if got, _ := convergent.Float64(); got == want {
			return convergent
		}
		rest.Sub(rest, new(big.Rat).SetInt(whole))
	}
}

func init() {
	defineFunction("rdiv", 2, fractionOp(exactQuotient).apply)
	defineFunction("numerator", 1, func(m *Machine, a, _ word) word { return m.newBig(m.rationalArg(a).Num()) })
	defineFunction("denominator", 1, func(m *Machine, a, _ word) word { return m.newBig(m.rationalArg(a).Denom()) })
	defineFunction("rational", 1, func(m *Machine, a, _ word) word { return m.newRational(exactValue(a)) })
	defineFunction("rationalize", 1, func(m *Machine, a, _ word) word {
		if a.is(classRational) {
			return a
		}
		return m.newRational(rationalize(exactValue(a)))
	})

	type rounding struct {
		real  func(float64) float64
		exact func(*big.Rat) *big.Int
	}
	for name, round := range map[term.Atom]rounding{
		"integer": {math.Round, nearestInt}, "round": {math.Round, nearestInt},
		"truncate": {math.Trunc, truncated}, "trunc": {math.Trunc, truncated},
		"floor": {math.Floor, floorOf}, "ceiling": {math.Ceil, ceilingOf},
	} {
		defineFunction(name, 1, func(m *Machine, a, _ word) word {
			switch {
			case a.is(classInteger):
				return a
			case a.is(classFloat) && math.Abs(a.float()) < 1<<59:
				return small(int64(round.real(a.float())))
			}
			return m.newBig(round.exact(exactValue(a)))
		})
	}
	defineFunction("float_integer_part", 1, func(m *Machine, a, b word) word {
		if a.is(classRational) {
			return m.newBig(truncated(a.rational()))
		}
		return m.floatResult(math.Trunc(a.float()), a, b)
	})
	defineFunction("float_fractional_part", 1, func(m *Machine, a, b word) word {
		if a.is(classRational) {
			r := a.rational()
			return m.newRational(r.Sub(r, new(big.Rat).SetInt(truncated(r))))
		}
		return m.floatResult(a.float()-math.Trunc(a.float()), a, b)
	})
}
