package machine

import (
	"math/big"
	"math/bits"

	"github.com/pleat/pleat/engine/term"
)

// maxIntegerBits keeps each operation on integers to a few seconds, since one
// cannot be interrupted.
const maxIntegerBits = 1 << 24

// An integerOp is a function on integers. Its first form is for those of 61 bits,
// and may decline.
type integerOp struct {
	small func(a, b int64) (int64, bool)
	big   func(z, a, b *big.Int) *big.Int
}

func (op integerOp) apply(m *Machine, a, b word) word {
	if op.small != nil && bothSmall(a, b) {
		if n, ok := op.small(a.int(), b.int()); ok {
			return m.newInteger(n)
		}
	}
	for _, w := range [...]word{a, b} {
		if !w.is(classInteger) {
			m.throwType("integer", w)
		}
	}
	m.poll()
	n := op.big(new(big.Int), a.big(), b.big())
	checkBits(int64(n.BitLen()))
	return m.newBig(n)
}

func checkBits(n int64) {
	if n > maxIntegerBits {
		throw(resourceError("integer_size"))
	}
}

func division(small func(a, b int64) int64, large func(z, a, b *big.Int) *big.Int) integerOp {
	return integerOp{
		func(a, b int64) (int64, bool) {
			if b == 0 {
				return 0, false
			}
			return small(a, b), true
		},
		func(z, a, b *big.Int) *big.Int {
			if b.Sign() == 0 {
				throw(evaluationError("zero_divisor"))
			}
			return large(z, a, b)
		},
	}
}

// modulo has the sign of b.
func modulo(a, b int64) int64 {
	r := a % b
	if r != 0 && (r^b) < 0 {
		r += b
	}
	return r
}

func bigModulo(z, a, b *big.Int) *big.Int {
	z.Rem(a, b)
	if z.Sign() != 0 && z.Sign() != b.Sign() {
		z.Add(z, b)
	}
	return z
}

func shiftLeft(z, a, b *big.Int) *big.Int {
	n := int64(2 * maxIntegerBits)
	if b.CmpAbs(big.NewInt(n)) < 0 {
		n = max(b.Int64(), -b.Int64())
	}
	if b.Sign() < 0 {
		return z.Rsh(a, uint(n))
	}
	return z.Lsh(a, uint(n))
}

func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low <= maxSmall
}

func smallPower(a, b int64) (result int64, ok bool) {
	result, ok = 1, b >= 0 && b < 64
	for ; ok && b > 0; b-- {
		result, ok = product(result, a)
	}
	return result, ok
}

// bigPower takes a negative exponent only for 1 and -1.
func bigPower(z, a, b *big.Int) *big.Int {
	if a.BitLen() > 1 {
		checkBits(1 << min(b.BitLen(), 40) / 2)
		checkBits(int64(a.BitLen()-1) * b.Int64())
	}
	return z.Exp(a, new(big.Int).Abs(b), nil)
}

// modularPower is the only function of three arguments. No instruction applies it, so it is not among [functions].
var modularPower = function{name: term.Functor{Name: "powm", Arity: 3}}

// powerModulo squares and multiplies, since big.Int.Exp cannot be interrupted.
func (m *Machine) powerModulo(w word, p path) word {
	operand := func(i, least int) *big.Int {
		n := m.evaluate(w.arg(i), p)
		if !n.is(classInteger) {
			m.throwType("integer", n)
		}
		return atLeast(least, n.big())
	}
	base, exponent, modulus := operand(0, 0), operand(1, 0), operand(2, 1)
	z := big.NewInt(1)
	for i := exponent.BitLen(); i >= 0; i-- {
		if z.Mul(z, z); exponent.Bit(i) != 0 {
			z.Mul(z, base)
		}
		z.Mod(z, modulus)
		m.poll()
	}
	return m.newBig(z)
}

// atLeast returns n, unless it is below least, which is 0 or 1.
func atLeast(least int, n *big.Int) *big.Int {
	if n.Sign() < least {
		throw(domainError([...]term.Atom{"not_less_than_zero", "not_less_than_one"}[least], term.Integer(n)))
	}
	return n
}

func total(f func(a, b int64) int64, large func(z, a, b *big.Int) *big.Int) integerOp {
	return integerOp{func(a, b int64) (int64, bool) { return f(a, b), true }, large}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func init() {
	binary := func(name term.Atom, op integerOp) *function { return defineFunction(name, 2, op.apply) }
	binary("//", division(func(a, b int64) int64 { return a / b }, (*big.Int).Quo)).op = opDivide
	binary("mod", division(modulo, bigModulo)).op = opModulo
	binary("rem", division(func(a, b int64) int64 { return a % b }, (*big.Int).Rem))
	binary("div", division(
		func(a, b int64) int64 { return (a - modulo(a, b)) / b },
		func(z, a, b *big.Int) *big.Int { return z.Quo(z.Sub(a, bigModulo(z, a, b)), b) }))
	binary(`/\`, total(func(a, b int64) int64 { return a & b }, (*big.Int).And))
	binary(`\/`, total(func(a, b int64) int64 { return a | b }, (*big.Int).Or))
	binary("xor", total(func(a, b int64) int64 { return a ^ b }, (*big.Int).Xor))
	binary("gcd", total(gcd, func(z, a, b *big.Int) *big.Int { return z.GCD(nil, nil, a, b) }))
	binary("lcm", integerOp{big: func(z, a, b *big.Int) *big.Int {
		if z.GCD(nil, nil, a, b).Sign() == 0 {
			return z
		}
		return z.Abs(z.Mul(z.Quo(a, z), b))
	}})
	binary("getbit", integerOp{big: func(z, a, b *big.Int) *big.Int {
		return z.SetInt64(int64(shiftLeft(z, a, b.Neg(b)).Bit(0)))
	}})
	binary("<<", integerOp{
		func(a, b int64) (int64, bool) { return a << uint(b&63), b == b&63 && a<<uint(b)>>uint(b) == a },
		shiftLeft})
	binary(">>", integerOp{
		func(a, b int64) (int64, bool) { return a >> uint(b&63), b == b&63 },
		func(z, a, b *big.Int) *big.Int { return shiftLeft(z, a, b.Neg(b)) }})

	unary := func(name term.Atom, op integerOp) { defineFunction(name, 1, op.apply) }
	unary(`\`, total(func(a, _ int64) int64 { return ^a }, func(z, a, _ *big.Int) *big.Int { return z.Not(a) }))
	unary("succ", total(func(a, _ int64) int64 { return a + 1 }, func(z, a, _ *big.Int) *big.Int { return z.Add(a, big.NewInt(1)) }))
	ofBits := func(name term.Atom, least int, count func(*big.Int) int) {
		unary(name, integerOp{big: func(z, a, _ *big.Int) *big.Int {
			return z.SetInt64(int64(count(atLeast(least, a))))
		}})
	}
	ofBits("msb", 1, func(a *big.Int) int { return a.BitLen() - 1 })
	ofBits("lsb", 1, func(a *big.Int) int { return int(a.TrailingZeroBits()) })
	ofBits("popcount", 0, func(a *big.Int) (n int) {
		for _, w := range a.Bits() {
			n += bits.OnesCount(uint(w))
		}
		return n
	})
}
