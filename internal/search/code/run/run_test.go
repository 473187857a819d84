package run_test

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform/golang/logic"
)

func machine() *run.Machine { return run.New(fixture.Meter(), nil) }

var integers = logic.ArrayOf(logic.Integer, logic.Integer)

func arrayOf(values ...term.Int) term.Term {
	a := run.Zero(integers)
	for i, v := range values {
		a = run.Store(a, term.Int(i), v)
	}
	return a
}

func TestArithmeticAgreesWithConstantFolding(t *testing.T) {
	b, m := logic.NewBuilder(), machine()
	x, y := b.Var("x", logic.Integer), b.Var("y", logic.Integer)
	word := logic.Between("int64", big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64))
	numbers := []int64{0, 1, -1, 2, -7, 1 << 32, -1 << 31, math.MaxInt64, math.MinInt64}
	for i, e := range []*logic.Expr{x.Add(y), x.Mul(y), x.Div(y), x.Mod(y), x.BitAnd(y), x.Mul(y).Wrap(word), x.Mul(x).Div(y), x.Mul(x).Mod(y.Neg())} {
		for _, p := range numbers {
			for _, q := range numbers {
				want := logic.Subst{x: b.Int(p), y: b.Int(q)}.Apply(e).Int
				got, err := m.At([]*logic.Expr{x, y}, []term.Term{term.Int(p), term.Int(q)}).Eval(e)
				if err != nil || !term.Equal(got, term.Integer(want)) {
					t.Errorf("expression %d of %d and %d is %v (%v), want %v", i, p, q, got, err, want)
				}
			}
		}
	}
}

func TestEqualArraysAreIdentical(t *testing.T) {
	random, a, model := rand.New(rand.NewPCG(1, 2)), run.Zero(integers), make([]term.Int, 6)
	for range 200 {
		i, v := random.IntN(len(model)), term.Int(random.IntN(3))
		a, model[i] = run.Store(a, term.Int(i), v), v
		if !term.Equal(a, arrayOf(model...)) || run.Select(a, term.Int(i)) != term.Term(v) {
			t.Fatalf("the array for %v is %v", model, a)
		}
	}
}

func TestQuantifiers(t *testing.T) {
	b := logic.NewBuilder()
	a, n := b.Var("a", integers), b.Var("n", logic.Integer)
	i, j := b.Bound("i", logic.Integer), b.Bound("j", logic.Integer)
	sorted := b.Forall([]*logic.Expr{i, j}, b.And(b.Int(0).Le(i), i.Lt(j), j.Lt(n)).Implies(a.Select(i).Le(a.Select(j))))
	small := b.Forall([]*logic.Expr{i}, a.Select(i.Plus(100)).Lt(b.Int(9)))
	shifted := a.Fill(b.Int(1), n, j, j, a.Select(j.Plus(-1)))
	for _, c := range []struct {
		name    string
		formula *logic.Expr
		a       []term.Int
		want    bool
	}{
		{"sorted", sorted, []term.Int{-2, 1, 1, 5}, true},
		{"unsorted", sorted, []term.Int{1, 2, 0}, false},
		{"unbounded", small, []term.Int{1, 8}, true},
		{"unbounded, with a witness", small, []term.Int{1, 9}, false},
		{"a fill reads the old array", shifted.Select(b.Int(2)).Eq(b.Int(8)), []term.Int{7, 8, 9}, true},
	} {
		got, err := machine().At([]*logic.Expr{a, n}, []term.Term{arrayOf(c.a...), term.Int(len(c.a))}).Holds(c.formula)
		if got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", c.name, got, err)
		}
	}
}

// chase follows next from i until it comes to 0, and fails at a negative number.
func chase(b *logic.Builder) *logic.Proc {
	next, i, steps := b.Var("next", integers), b.Var("i", logic.Integer), b.Var("steps", logic.Integer)
	p := &logic.Proc{Name: "chase", In: []*logic.Expr{next, i}, Out: []*logic.Expr{b.Var("result", logic.Integer)}, Status: b.Var("status", logic.Integer)}
	p.Steps = []logic.Step{
		{Action: logic.Check, When: b.True, Holds: b.Int(0).Le(i), Site: &logic.Site{Ends: logic.Failed}},
		{Action: logic.Return, When: i.Eq(b.Int(0)), Args: []*logic.Expr{b.Int(0)}},
		{Action: logic.Call, When: b.True, Callee: p, Args: []*logic.Expr{next, next.Select(i)}, Vars: []*logic.Expr{steps}, Status: b.Var("status", logic.Integer)},
		{Action: logic.Return, When: b.True, Args: []*logic.Expr{steps.Plus(1)}},
	}
	return p
}

func TestRuns(t *testing.T) {
	b, m := logic.NewBuilder(), machine()
	p, next := chase(b), arrayOf(0, 2, 0, 3, -1)
	r, err := m.Run(p, []term.Term{next, term.Int(1)})
	if err != nil || r.Out[0] != term.Term(term.Int(2)) || len(slices.Collect(r.All())) != 3 {
		t.Errorf("a chain of two gives %+v, %v", r, err)
	}
	r, _ = m.Run(p, []term.Term{next, term.Int(4)})
	if r.Status != logic.Failed || !slices.Equal(r.Ending(), []*logic.Step{&p.Steps[2], &p.Steps[0]}) {
		t.Errorf("a negative link gives %+v", r)
	}
	if _, err := m.Run(p, []term.Term{next, term.Int(3)}); !errors.Is(err, run.ErrUndecided) {
		t.Errorf("a cycle gives %v", err)
	}
	if returns, err := m.At(p.In, []term.Term{next, term.Int(3)}).Holds(b.Returns(p, p.In...)); returns || err != nil {
		t.Errorf("a pure call on a cycle gives %v, %v", returns, err)
	}
}

func TestChoose(t *testing.T) {
	b := logic.NewBuilder()
	x, root := b.Var("x", logic.Integer), b.Var("root", logic.Integer)
	step := &logic.Step{Action: logic.Choose, Vars: []*logic.Expr{root}, Holds: b.And(b.Int(0).Le(root), root.Le(x), root.Mul(root).Eq(x))}
	if values, ok := machine().At([]*logic.Expr{x}, []term.Term{term.Int(49)}).Choose(step); !ok || values[0] != term.Term(term.Int(7)) {
		t.Errorf("the root of 49 is %v", values)
	}
	if values, ok := machine().At([]*logic.Expr{x}, []term.Term{term.Int(50)}).Choose(step); ok {
		t.Errorf("the root of 50 is %v", values)
	}
}
