package linear

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/pleat/pleat/engine/term"
)

// A Number is an exact rational. It is immutable, and the zero value is 0. Arithmetic
// allocates only when a numerator or a denominator outgrows a machine word.
type Number struct {
	_   [0]func() // forbids ==, which would compare the pointers
	num int64     // never math.MinInt64, so that it can be negated; the sign, if big is set
	// den is the denominator less one, so 0 marks the commonest case. It is -1 if big is set.
	den int64
	big *big.Rat // only for what does not fit
}

var one = Number{num: 1}

// Int returns i as a number.
func Int(i int64) Number {
	if i == math.MinInt64 {
		return own(new(big.Rat).SetInt64(i))
	}
	return Number{num: i}
}

// Ratio returns n/d, for a d that is not 0.
func Ratio(n, d int64) Number { return Int(n).Div(Int(d)) }

// FromRat returns the value of r.
func FromRat(r *big.Rat) Number { return own(new(big.Rat).Set(r)) }

// own is like FromRat, and may keep r.
func own(r *big.Rat) Number {
	n := r.Num()
	switch {
	case !n.IsInt64() || n.Int64() == math.MinInt64:
	case r.IsInt():
		return Number{num: n.Int64()}
	case r.Denom().IsInt64():
		return Number{num: n.Int64(), den: r.Denom().Int64() - 1}
	}
	return Number{num: int64(r.Sign()), den: -1, big: r}
}

// NumberOf returns the value of an integer or a fraction, and false for any other term.
func NumberOf(t term.Term) (Number, bool) {
	switch t := t.(type) {
	case term.Int:
		return Int(int64(t)), true
	case term.Big, term.Fraction:
		return own(term.Exact(t)), true
	}
	return Number{}, false
}

// Term returns a as an integer or a fraction.
func (a Number) Term() term.Term {
	if a.den == 0 {
		return term.Int(a.num)
	}
	return term.Rational(a.Rat())
}

// Rat returns a copy of a's value.
func (a Number) Rat() *big.Rat {
	if a.big != nil {
		return new(big.Rat).Set(a.big)
	}
	return a.rat()
}

// rat returns a's value, which is only to be read.
func (a Number) rat() *big.Rat {
	switch {
	case a.big != nil:
		return a.big
	case a.den == 0:
		return new(big.Rat).SetInt64(a.num)
	}
	return big.NewRat(a.num, a.den+1)
}

// Int64 returns a if it is an integer whose magnitude fits 63 bits.
func (a Number) Int64() (int64, bool) { return a.num, a.den == 0 }

// String returns a as 3 or -1/2.
func (a Number) String() string {
	if a.den == 0 {
		return strconv.FormatInt(a.num, 10)
	}
	return a.rat().RatString()
}

// AppendKey appends bytes that only equal numbers share.
func (a Number) AppendKey(key []byte) []byte {
	key = binary.AppendVarint(binary.AppendVarint(key, a.den), a.num)
	if a.big != nil {
		key = append(append(key, a.big.String()...), 0)
	}
	return key
}

// Sign returns -1, 0 or 1.
func (a Number) Sign() int { return int(a.num>>63) | int(uint64(-a.num)>>63) }

// IsZero reports whether a is 0.
func (a Number) IsZero() bool { return a.num == 0 }

// IsInt reports whether a is an integer.
func (a Number) IsInt() bool { return a.den == 0 || a.big != nil && a.big.IsInt() }

func (a Number) isOne() bool { return a.num == 1 && a.den == 0 }

func (a Number) isUnit() bool { return (a.num == 1 || a.num == -1) && a.den == 0 }

// Bits returns the length of the numerator and the denominator together, as a measure of size.
func (a Number) Bits() int {
	if a.big != nil {
		return a.big.Num().BitLen() + a.big.Denom().BitLen()
	}
	return bits.Len64(magnitude(a.num)) + bits.Len64(uint64(a.den))
}

// Denominator returns the least positive integer whose product with a is an integer.
func (a Number) Denominator() Number {
	if a.big != nil {
		return own(new(big.Rat).SetInt(a.big.Denom()))
	}
	return Number{num: a.den + 1}
}

// Equal reports whether a and b have one value.
func (a Number) Equal(b Number) bool {
	return a.num == b.num && a.den == b.den && (a.big == nil || a.big.Cmp(b.big) == 0)
}

// Cmp returns the sign of a-b.
func (a Number) Cmp(b Number) int {
	if a.den|b.den == 0 {
		return cmp.Compare(a.num, b.num)
	}
	return a.cmpFractions(b)
}

func (a Number) cmpFractions(b Number) int {
	sign := a.Sign()
	switch {
	case sign != b.Sign():
		return cmp.Compare(sign, b.Sign())
	case a.den == 0 && b.IsInt(): // the bounds of machine words are compared with small numbers all the time
		return -sign
	case b.den == 0 && a.IsInt():
		return sign
	case a.IsInt() && b.IsInt():
		return a.big.Num().Cmp(b.big.Num())
	case a.den|b.den < 0:
		return a.rat().Cmp(b.rat())
	}
	aHigh, aLow := bits.Mul64(magnitude(a.num), uint64(b.den+1))
	bHigh, bLow := bits.Mul64(magnitude(b.num), uint64(a.den+1))
	return sign * cmp.Or(cmp.Compare(aHigh, bHigh), cmp.Compare(aLow, bLow))
}

// Min returns the lesser of a and b.
func (a Number) Min(b Number) Number {
	if b.Cmp(a) < 0 {
		return b
	}
	return a
}

// Max returns the greater of a and b.
func (a Number) Max(b Number) Number {
	if b.Cmp(a) > 0 {
		return b
	}
	return a
}

// Neg returns -a.
func (a Number) Neg() Number {
	if a.big != nil {
		a.big = negated(a.big)
	}
	a.num = -a.num
	return a
}

//go:noinline
func negated(r *big.Rat) *big.Rat { return new(big.Rat).Neg(r) }

// Abs returns the magnitude of a.
func (a Number) Abs() Number {
	if a.num < 0 {
		return a.Neg()
	}
	return a
}

// Add returns a+b.
func (a Number) Add(b Number) Number {
	if sum, ok := add64(a.num, b.num); ok && a.den|b.den == 0 {
		return Number{num: sum}
	}
	return a.addFractions(b)
}

func (a Number) addFractions(b Number) Number {
	if a.den|b.den >= 0 {
		common := gcd64(a.den+1, b.den+1)
		aRest, bRest := (a.den+1)/common, (b.den+1)/common
		left, ok1 := mul64(a.num, bRest)
		right, ok2 := mul64(b.num, aRest)
		num, ok3 := add64(left, right)
		den, ok4 := mul64(aRest, b.den+1)
		if ok1 && ok2 && ok3 && ok4 {
			common = gcd64(num, common)
			return Number{num: num / common, den: den/common - 1}
		}
	}
	if a.IsInt() && b.IsInt() { // big.Rat would look for a common factor
		sum := new(big.Rat)
		sum.Num().Add(a.rat().Num(), b.rat().Num())
		return own(sum)
	}
	return own(new(big.Rat).Add(a.rat(), b.rat()))
}

// Sub returns a-b.
func (a Number) Sub(b Number) Number { return a.Add(b.Neg()) }

// Mul returns a*b.
func (a Number) Mul(b Number) Number {
	if a.den|b.den == 0 && halfWords(a.num, b.num) {
		return Number{num: a.num * b.num}
	}
	return a.mulFractions(b)
}

func (a Number) mulFractions(b Number) Number {
	if a.den|b.den >= 0 {
		g, h := gcd64(a.num, b.den+1), gcd64(b.num, a.den+1)
		num, ok1 := mul64(a.num/g, b.num/h)
		den, ok2 := mul64((a.den+1)/h, (b.den+1)/g)
		if ok1 && ok2 {
			return Number{num: num, den: den - 1}
		}
	}
	if a.IsInt() && b.IsInt() {
		product := new(big.Rat)
		product.Num().Mul(a.rat().Num(), b.rat().Num())
		return own(product)
	}
	return own(new(big.Rat).Mul(a.rat(), b.rat()))
}

// addMul returns a+b*c, which is most of the simplex's arithmetic.
func (a Number) addMul(b, c Number) Number {
	if a.den|b.den|c.den == 0 && halfWords(b.num, c.num) && uint64(a.num+1<<61) < 1<<62 {
		return Number{num: a.num + b.num*c.num}
	}
	return a.Add(b.Mul(c))
}

// Div returns a/b exactly, for a b that is not 0.
func (a Number) Div(b Number) Number {
	switch {
	case b.isOne():
		return a
	case b.den < 0 || b.num == 0:
		return own(new(big.Rat).Quo(a.rat(), b.rat()))
	case a.den|b.den == 0 && a.num%b.num == 0:
		return Number{num: a.num / b.num}
	case b.num < 0:
		return a.mulFractions(Number{num: -b.den - 1, den: -b.num - 1})
	}
	return a.mulFractions(Number{num: b.den + 1, den: b.num - 1})
}

// Floor returns the greatest integer that is at most a.
func (a Number) Floor() Number {
	switch {
	case a.IsInt():
		return a
	case a.big != nil:
		return own(new(big.Rat).SetInt(new(big.Int).Div(a.big.Num(), a.big.Denom())))
	case a.num < 0:
		return Number{num: a.num/(a.den+1) - 1}
	}
	return Number{num: a.num / (a.den + 1)}
}

// Ceil returns the least integer that is at least a.
func (a Number) Ceil() Number { return a.Neg().Floor().Neg() }

// round returns an integer nearest to a.
func (a Number) round() Number { return a.Add(Number{num: 1, den: 1}).Floor() }

// Mod returns a - b*floor(a/b), which has the sign of b.
func (a Number) Mod(b Number) Number { return a.Sub(b.Mul(a.Div(b).Floor())) }

// GCD returns the greatest number of which a and b are both integer multiples, or 0 if both are 0.
func GCD(a, b Number) Number {
	switch {
	case a.den|b.den == 0:
		return Number{num: gcd64(a.num, b.num)}
	case a.IsInt() && b.IsInt():
		divisor := new(big.Rat)
		divisor.Num().GCD(nil, nil, a.rat().Num(), b.rat().Num())
		return own(divisor)
	}
	scale := LCM(a.Denominator(), b.Denominator())
	return GCD(a.Mul(scale), b.Mul(scale)).Div(scale)
}

// LCM returns the least positive number that is an integer multiple of a and of b, neither being 0.
func LCM(a, b Number) Number { return a.Div(GCD(a, b)).Mul(b).Abs() }

// halfWords reports whether a and b fit 32 bits, so that their product cannot overflow.
func halfWords(a, b int64) bool { return (uint64(a+1<<31)|uint64(b+1<<31))>>32 == 0 }

func magnitude(a int64) uint64 { return uint64(max(a, -a)) }

func add64(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, (a^sum)&(b^sum) >= 0 && sum != math.MinInt64
}

func mul64(a, b int64) (product int64, ok bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// gcd64 is Stein's algorithm, after one division that brings the two to like sizes.
func gcd64(x, y int64) int64 {
	a, b := min(magnitude(x), magnitude(y)), max(magnitude(x), magnitude(y))
	switch a {
	case 0:
		return int64(b)
	case 1:
		return 1
	}
	b %= a
	twos := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0; {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return int64(a << twos)
}
