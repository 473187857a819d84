package linear

import (
	"bytes"
	"math"
	"math/big"
	"testing"
)

// edgeNumbers are ratios of integers at the edges of half a word and of a word, and beyond.
func edgeNumbers() (numbers []*big.Rat) {
	var integers []*big.Int
	for _, n := range []int64{1, 2, 6, 1<<31 - 1, 1 << 31, 1 << 32, 1 << 62, math.MaxInt64} {
		integers = append(integers, big.NewInt(n))
	}
	integers = append(integers, new(big.Int).Lsh(big.NewInt(1), 63), new(big.Int).Lsh(big.NewInt(3), 70))
	numbers = append(numbers, new(big.Rat))
	for _, n := range integers {
		for _, d := range integers {
			r := new(big.Rat).SetFrac(n, d)
			numbers = append(numbers, r, new(big.Rat).Neg(r))
		}
	}
	return numbers
}

func TestNumbersAgreeWithBigRat(t *testing.T) {
	numbers := edgeNumbers()
	for _, x := range numbers {
		a := FromRat(x)
		expect := func(operation string, y *big.Rat, got Number, want *big.Rat) {
			if !got.Equal(FromRat(want)) || got.Rat().Cmp(want) != 0 {
				t.Fatalf("%v %s %v = %v, want %v", x, operation, y, got, want)
			}
		}
		back, _ := NumberOf(a.Term())
		expect("as a term", nil, back, x)
		expect("floor", nil, a.Floor(), new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())))
		for _, y := range numbers {
			b := FromRat(y)
			expect("+", y, a.Add(b), new(big.Rat).Add(x, y))
			expect("-", y, a.Sub(b), new(big.Rat).Sub(x, y))
			expect("*", y, a.Mul(b), new(big.Rat).Mul(x, y))
			expect("plus the square of", y, a.addMul(b, b), new(big.Rat).Add(x, new(big.Rat).Mul(y, y)))
			if y.Sign() != 0 {
				expect("/", y, a.Div(b), new(big.Rat).Quo(x, y))
			}
			if x.IsInt() && y.IsInt() {
				expect("gcd", y, GCD(a, b), new(big.Rat).SetInt(new(big.Int).GCD(nil, nil, x.Num(), y.Num())))
			}
			if a.Cmp(b) != x.Cmp(y) || bytes.Equal(a.AppendKey(nil), b.AppendKey(nil)) != (x.Cmp(y) == 0) {
				t.Fatalf("%v and %v compare wrongly", x, y)
			}
		}
	}
}
