package transform

import "github.com/pleat/pleat/engine/term"

// minWeight returns the least weight among the source or defined clauses of p, or 0 if
// it has none. No true atom of p has a lighter proof.
func (k *Kernel) minWeight(p term.Functor) int64 {
	if pred := k.predicates[p]; pred != nil {
		return pred.min
	}
	return 0
}

func checkWeight(w int64) {
	if w < 0 {
		refuse("the weight %d is negative", w)
	}
}

// plus and minus are for measures, which must not overflow.
func plus(a, b int64) int64 {
	if (a+b > a) != (b > 0) {
		refuse("a measure overflows 64 bits")
	}
	return a + b
}

func minus(a, b int64) int64 { return plus(a, plus(^b, 1)) } // ^b + 1 is -b
