package machine

import (
	"math"
	"math/big"

	"github.com/pleat/pleat/engine/term"
)

// floatResult boxes f, unless finite arguments gave one that is not.
func (m *Machine) floatResult(f float64, a, b word) word {
	if f-f != 0 {
		special := func(w word, is func(float64) bool) bool { return w.is(classFloat) && is(w.float()) }
		infinite := func(f float64) bool { return math.IsInf(f, 0) }
		switch {
		case math.IsNaN(f) && !special(a, math.IsNaN) && !special(b, math.IsNaN):
			throw(evaluationError("undefined"))
		case infinite(f) && !special(a, infinite) && !special(b, infinite):
			throw(evaluationError("float_overflow"))
		}
	}
	return m.newFloat(f)
}

// mixed makes a function that is exact on integers and fractions, and otherwise works on floats.
func mixed(whole integerOp, exact fractionOp, real func(a, b float64) float64) func(m *Machine, a, b word) word {
	return func(m *Machine, a, b word) word {
		if a.is(classInteger) && b.is(classInteger) {
			return whole.apply(m, a, b)
		} else if a.is(classRational) && b.is(classRational) {
			return exact.apply(m, a, b)
		}
		return m.floatResult(real(a.real(), b.real()), a, b)
	}
}

// divide is //2 where that is exact, as in SWI-Prolog, and otherwise gives a float.
func divide(m *Machine, a, b word) word {
	switch {
	case a.is(classFraction) && b.is(classRational), a.is(classInteger) && b.is(classFraction):
		return fractionOp(exactQuotient).apply(m, a, b)
	case b.real() == 0 && a.real() == 0:
		throw(evaluationError("undefined"))
	case b.real() == 0:
		throw(evaluationError("zero_divisor"))
	case bothSmall(a, b):
		if a.int()%b.int() == 0 {
			return m.newInteger(a.int() / b.int())
		}
	case a.is(classInteger) && b.is(classInteger):
		ratio := new(big.Rat).SetFrac(a.big(), b.big())
		if ratio.IsInt() {
			return m.newBig(ratio.Num())
		}
		f, _ := ratio.Float64()
		return m.floatResult(f, a, b)
	}
	return m.floatResult(a.real()/b.real(), a, b)
}

func power(m *Machine, a, b word) word {
	switch classes := a.class() | b.class(); {
	case classes == classInteger && (b.real() >= 0 || math.Abs(a.real()) == 1):
		return integerOp{smallPower, bigPower}.apply(m, a, b)
	case classes&(classFraction|classFloat) == classFraction:
		return fractionPower(m, a, b)
	}
	return m.floatResult(realPower(a.real(), b.real()), a, b)
}

func realPower(a, b float64) float64 {
	if a == 0 && b < 0 {
		throw(evaluationError("zero_divisor"))
	}
	return math.Pow(a, b)
}

func logarithm(log func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if x <= 0 {
			throw(evaluationError("undefined"))
		}
		return log(x)
	}
}

func realSign(a, _ float64) float64 {
	if a == 0 || math.IsNaN(a) {
		return a
	}
	return math.Copysign(1, a)
}

func init() {
	defineFunction("+", 2, mixed(total(func(a, b int64) int64 { return a + b }, (*big.Int).Add), (*big.Rat).Add,
		func(a, b float64) float64 { return a + b })).op = opAdd
	defineFunction("-", 2, mixed(total(func(a, b int64) int64 { return a - b }, (*big.Int).Sub), (*big.Rat).Sub,
		func(a, b float64) float64 { return a - b })).op = opSubtract
	defineFunction("*", 2, mixed(integerOp{product, (*big.Int).Mul}, (*big.Rat).Mul,
		func(a, b float64) float64 { return a * b })).op = opMultiply
	defineFunction("/", 2, divide)
	defineFunction("eval", 1, func(_ *Machine, a, _ word) word { return a })
	defineFunction("nexttoward", 2, func(m *Machine, a, b word) word { return m.floatResult(math.Nextafter(a.real(), b.real()), a, b) })
	for name, f := range map[term.Atom]func(float64) float64{
		"erf": math.Erf, "erfc": math.Erfc, "lgamma": func(x float64) float64 { y, _ := math.Lgamma(x); return y },
	} {
		defineFunction(name, 1, func(m *Machine, a, b word) word { return m.floatResult(f(a.real()), a, b) })
	}
	defineFunction("^", 2, power)
	defineFunction("**", 2, power)
	for name, keepsFirst := range map[term.Atom]outcome{"min": less | equal, "max": greater | equal} {
		defineFunction(name, 2, func(_ *Machine, a, b word) word {
			if bothSmall(a, b) {
				return [2]word{b, a}[oneIf(orderOf(a, b)&keepsFirst != 0)&1] // with no branch to guess
			} else if compareNumbers(a, b)&keepsFirst != 0 || math.IsNaN(a.real()) {
				return a
			}
			return b
		})
	}

	defineFunction("+", 1, func(_ *Machine, a, _ word) word { return a })
	defineFunction("-", 1, mixed(
		total(func(a, _ int64) int64 { return -a }, func(z, a, _ *big.Int) *big.Int { return z.Neg(a) }),
		func(z, a, _ *big.Rat) *big.Rat { return z.Neg(a) },
		func(a, _ float64) float64 { return -a }))
	defineFunction("abs", 1, mixed(
		total(func(a, _ int64) int64 { return max(a, -a) }, func(z, a, _ *big.Int) *big.Int { return z.Abs(a) }),
		func(z, a, _ *big.Rat) *big.Rat { return z.Abs(a) },
		func(a, _ float64) float64 { return math.Abs(a) }))
	defineFunction("sign", 1, mixed(
		total(func(a, _ int64) int64 { return min(1, max(a, -1)) }, func(z, a, _ *big.Int) *big.Int { return z.SetInt64(int64(a.Sign())) }),
		func(z, a, _ *big.Rat) *big.Rat { return z.SetInt64(int64(a.Sign())) },
		realSign))

	for name, f := range map[term.Atom]func(float64) float64{
		"float": func(x float64) float64 { return x }, "sqrt": math.Sqrt, "exp": math.Exp,
		"log": logarithm(math.Log), "log2": logarithm(math.Log2), "log10": logarithm(math.Log10),
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"cot": func(x float64) float64 { return 1 / math.Tan(x) },
	} {
		defineFunction(name, 1, func(m *Machine, a, b word) word { return m.floatResult(f(a.real()), a, b) })
	}
	for name, f := range map[term.Atom]func(a, b float64) float64{
		"atan2": math.Atan2, "atan": math.Atan2, "copysign": math.Copysign,
		"log": func(base, x float64) float64 { return logarithm(math.Log)(x) / logarithm(math.Log)(base) },
	} {
		defineFunction(name, 2, func(m *Machine, a, b word) word { return m.floatResult(f(a.real(), b.real()), a, b) })
	}
	for name, value := range map[term.Atom]term.Term{
		"pi": term.Float(math.Pi), "e": term.Float(math.E), "epsilon": term.Float(0x1p-52),
		"inf": term.Float(math.Inf(1)), "infinite": term.Float(math.Inf(1)), "nan": term.Float(math.NaN()),
		"max_integer": term.Int(math.MaxInt64), "min_integer": term.Int(math.MinInt64),
		"max_tagged_integer": term.Int(maxSmall), "min_tagged_integer": term.Int(minSmall),
	} {
		defineFunction(name, 0, func(m *Machine, _, _ word) word { return m.buildLeaf(value) })
	}
}
