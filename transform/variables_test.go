package transform

import (
	"math"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

// Renaming apart would make such a variable one with another, and unfolding would then lose a case.
func TestVariablesOutOfRangeAreRefused(t *testing.T) {
	for _, v := range []term.Var{-1, -2, math.MinInt32, maxSpan, math.MaxInt32} {
		k, err := Seal(Source{}).Start(nil, func(int) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		same := term.New("=", v, v)
		if k.Define([]Clause{{Head: term.New("p", term.Var(0), v)}}, []int64{1}) == nil {
			t.Errorf("a definition with the variable %d was accepted", v)
		}
		if _, _, err := k.Claim(Clause{Head: False, Body: []term.Term{same}}, nil); err == nil {
			t.Errorf("a claim with the variable %d was accepted", v)
		}
		_, g, err := k.Claim(Clause{Head: False}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if g.Fold(k.Clauses(equals)[0], nil, same) == nil {
			t.Errorf("a fact with the variable %d was accepted", v)
		}
	}
}
