//go:build go1.22

package check

import (
	"fmt"
	"math/big"
	"reflect"
)

// maxShift bounds the numbers that a shift may make.
const maxShift = 1 << 16

// An Int is an exact integer. It never changes.
type Int struct{ n *big.Int }

// Of returns the value of a Go integer.
func Of(x any) Int { return intOf(reflect.ValueOf(x)) }

func intOf(v reflect.Value) Int {
	if v.CanInt() {
		return Int{big.NewInt(v.Int())}
	}
	return Int{new(big.Int).SetUint64(v.Uint())}
}

// Constant returns the value of a decimal numeral.
func Constant(digits string) Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return Int{n}
}

func (x Int) String() string { return x.n.String() }

// Cmp returns -1, 0 or 1 as x is less than y, equal to it or greater.
func (x Int) Cmp(y Int) int { return x.n.Cmp(y.n) }

// Op applies one of Go's binary operators on integers, min or max.
func (x Int) Op(op string, y Int) Int {
	switch {
	case y.n.Sign() == 0 && (op == "/" || op == "%"):
		lacksValue("division by zero")
	case y.n.Sign() < 0 && (op == "<<" || op == ">>"):
		lacksValue("negative shift")
	}
	z := new(big.Int)
	switch op {
	case "+":
		z.Add(x.n, y.n)
	case "-":
		z.Sub(x.n, y.n)
	case "*":
		z.Mul(x.n, y.n)
	case "/":
		z.Quo(x.n, y.n)
	case "%":
		z.Rem(x.n, y.n)
	case "&":
		z.And(x.n, y.n)
	case "|":
		z.Or(x.n, y.n)
	case "^":
		z.Xor(x.n, y.n)
	case "&^":
		z.AndNot(x.n, y.n)
	case ">>":
		z.Rsh(x.n, uint(y.Op("min", Of(x.n.BitLen())).n.Uint64()))
	case "<<":
		if x.n.Sign() != 0 && y.Cmp(Of(maxShift)) > 0 {
			panic(undecided{})
		}
		z.Lsh(x.n, uint(y.n.Uint64()))
	case "min", "max":
		if x.Cmp(y) < 0 == (op == "min") {
			return x
		}
		return y
	}
	return Int{z}
}

// limits returns the least and the greatest value of an integer type.
func limits(t reflect.Type) (lo, hi Int) {
	shift := 64 - t.Bits()
	if reflect.Zero(t).CanInt() {
		return Of(int64(-1<<63) >> shift), Of(int64(1<<63-1) >> shift)
	}
	return Of(0), Of(uint64(1<<64-1) >> shift)
}

func (x Int) within(lo, hi Int) bool { return lo.Cmp(x) <= 0 && x.Cmp(hi) <= 0 }

// Bits returns the low 64 bits of x. Converting those to an integer type wraps x.
func (x Int) Bits() uint64 { return x.Op("&", Of(uint64(1<<64-1))).n.Uint64() }

// Fit returns the bits of x, which has no value unless it lies in the type of zero.
func (x Int) Fit(zero any) uint64 {
	if !x.within(limits(reflect.TypeOf(zero))) {
		lacksValue(fmt.Sprintf("%v does not fit in %T", x, zero))
	}
	return x.Bits()
}

// Index returns x as an index.
func (x Int) Index() int { return int(x.Fit(0)) }

// Rune returns x as a character, which is invalid if x is too large.
func (x Int) Rune() rune { return rune(x.Op("min", Of(1<<30)).Op("max", Of(-1)).Bits()) }

// Op returns the bits of x op y, in a function that says nooverflow. The result must lie in the type of x.
func (c *Call) Op(site string, x any, op string, y any) uint64 {
	right := Of(y)
	if op == "<<" {
		right = right.Op("min", Of(64))
	}
	return c.fits(site, Of(x).Op(op, right), x)
}

// Convert returns the bits of x, which must lie in the type of zero.
func (c *Call) Convert(site string, zero, x any) uint64 { return c.fits(site, Of(x), zero) }

func (c *Call) fits(site string, x Int, like any) uint64 {
	if !c.quiet() && !x.within(limits(reflect.TypeOf(like))) {
		panic(&Failure{site, fmt.Sprintf("%v does not fit in %T", x, like)})
	}
	return x.Bits()
}
