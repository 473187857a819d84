package normal

import (
	"math"
	"math/big"
	"testing"

	"github.com/pleat/pleat/transform/golang/logic"
)

func TestFormulasThatSayTheSameAreOne(t *testing.T) {
	b := logic.NewBuilder()
	word := logic.Between("int64", big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64))
	x, y, a := b.Var("x", word), b.Var("y", word), b.Var("a", logic.ArrayOf(logic.Integer, word))
	all := func(body func(k *logic.Expr) *logic.Expr) *logic.Expr {
		k := b.Bound("k", logic.Integer)
		return b.Forall([]*logic.Expr{k}, body(k))
	}
	forms := New(b)
	for i, c := range []struct {
		f, g *logic.Expr
		same bool
	}{
		{x.Lt(y), x.Plus(1).Le(y), true},
		{x.Lt(y), x.Le(y), false},
		{x.Add(x).Le(y.Add(y).Plus(1)), x.Le(y), true},
		{x.Add(x).Le(y.Add(y).Plus(-1)), x.Lt(y), true},
		{x.Sub(y).Eq(b.Int(3)), y.Plus(3).Eq(x), true},
		{x.Add(x).Eq(y.Add(y).Plus(1)), b.False, true},
		{x.Plus(1).Wrap(word).Le(y), x.Lt(y), false},
		{a.Select(x.Plus(1).Wrap(word)).Le(y), a.Select(x.Plus(1)).Le(y), true},
		{all(func(k *logic.Expr) *logic.Expr { return a.Select(k.Add(x)).Lt(y) }), all(func(k *logic.Expr) *logic.Expr { return a.Select(x.Add(k)).Plus(1).Le(y) }), true},
	} {
		if (forms.Of(c.f) == forms.Of(c.g)) != c.same {
			t.Errorf("case %d: that the forms are one should be %t", i, c.same)
		}
	}
	if forms.Unwrapped(x.Plus(1).Wrap(word).Le(y)) != forms.Of(x.Lt(y)) {
		t.Error("a wrap is left")
	}
}
