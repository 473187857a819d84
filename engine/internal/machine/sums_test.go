package machine

import (
	"fmt"
	"math/big"
	"slices"
	"testing"
)

// A sum and the comparison after it are one instruction, which must mind the edges of small integers.
func TestComparedSums(t *testing.T) {
	values := []int64{minSmall, minSmall / 2, minSmall/4 - 1, minSmall / 4, -1, 0, 2, maxSmall / 4, maxSmall/4 + 1, maxSmall, maxSmall + 1}
	for test, signs := range map[string][]int{"<": {-1}, "=<": {-1, 0}, "=:=": {0}, `=\=`: {-1, 1}, ">=": {0, 1}, ">": {1}} {
		s := consulted(t, 0, fmt.Sprintf(`
			p(A, B, C, [W, X, Y, Z]) :- w(A, B, C, W), x(A, B, C, X), y(A, B, C, Y), z(A, B, C, Z).
			w(A, B, C, R) :- ( A + B %[1]s C -> R = true ; R = false ).
			x(A, B, C, R) :- ( C %[1]s A - B -> R = true ; R = false ).
			y(A, B, C, R) :- ( \+ A - B %[1]s C -> R = false ; R = true ).
			z(A, B, C, R) :- S is A + B, C %[1]s S, !, ( S - B =:= A -> R = true ; R = lost ).
			z(_, _, _, false).`, test))
		for i, a := range values {
			for j, b := range values {
				sum, difference := new(big.Int).Add(big.NewInt(a), big.NewInt(b)), new(big.Int).Sub(big.NewInt(a), big.NewInt(b))
				for _, c := range []*big.Int{sum, difference, big.NewInt(values[(i+j)%len(values)])} {
					holds := func(x, y *big.Int) bool { return slices.Contains(signs, x.Cmp(y)) }
					want := fmt.Sprintf("[%t,%t,%t,%t]", holds(sum, c), holds(c, difference), holds(difference, c), holds(c, sum))
					if got := s.ask(fmt.Sprintf("R-p(%d, %d, %d, R)", a, b, c)); got != want {
						t.Fatalf("%s on %d, %d and %d gives %s, want %s", test, a, b, c, got, want)
					}
				}
			}
		}
	}
}
