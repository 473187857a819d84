package logic

import (
	"math/big"
	"slices"
	"testing"
)

func has(e, v *Expr) bool {
	return e == v || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return has(arg, v) })
}

func TestSubstUnderAQuantifier(t *testing.T) {
	b, digit := NewBuilder(), Between("digit", big.NewInt(0), big.NewInt(9))
	digits := ArrayOf(Integer, digit)
	old, other := b.Var("old", digits), b.Var("other", digits)
	// Rebuilding this body simplifies it, and so loses the variable.
	promise := old.Meets(digits)
	if got := (Subst{old: other}).Apply(promise); has(got, old) {
		t.Error("the variable is still there")
	}
	if got := (Subst{other: old}).Apply(promise); got != promise {
		t.Error("a formula without the variable has changed")
	}

	i, x := b.Bound("i", Integer), b.Var("x", Integer)
	least := b.Forall([]*Expr{i}, x.Le(i))
	if got := (Subst{x: i}).Apply(least); !slices.Equal(got.Free, []*Expr{i}) {
		t.Error("the quantifier has captured a variable")
	}
	if got := (Subst{i: x}).Apply(least); got.Op != OpForall || got.Args[1] != x.Le(got.Args[0]) {
		t.Error("a bound variable has been replaced")
	}
}
