package hoare

import (
	"math/big"
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

func TestCoarseQueries(t *testing.T) {
	b, m := logic.NewBuilder(), fixture.Meter()
	goal := &logic.Spec{Name: "empty", Proc: &logic.Proc{Name: "empty", Status: b.Var("status", logic.Integer), Steps: []logic.Step{{Action: logic.Return, When: b.True}}}}
	p := fixture.Must(New(m, Problem{Goal: goal, Context: smt.New(lower.New(goal, nil, transform.Source{}), nil)}))
	c := p.Cuts[0]
	c.query, c.strains[0] = p.Context.Query(), &strain{coarse: true}
	core := func(formulas ...*logic.Expr) []*logic.Expr {
		result, core, err := c.check(m, 0, formulas)
		if err != nil || (result == solver.Unsat) != (core != nil) {
			t.Fatalf("the query gives %v, with a core of %d: %v", result, len(core), err)
		}
		return core
	}

	small := logic.Between("byte", new(big.Int), big.NewInt(255))
	x, y, n := b.Var("x", small), b.Var("y", small), b.Var("n", logic.Integer)
	bits := x.BitAnd(y)
	chain := []*logic.Expr{b.Int(10).Lt(n), n.Le(bits), bits.Le(b.Int(10))}
	if got := core(append(chain, x.Mod(y).Eq(b.Int(3)))...); !slices.Equal(got, chain) {
		t.Errorf("the core has %d formulas, and is not the chain as it was given", len(got))
	}
	if core(b.Int(255).Lt(n), n.Le(bits)) == nil {
		t.Error("a stand-in has lost the range of its operation")
	}
	if core(y.Lt(bits)) == nil {
		t.Error("an operation of the goal's has lost its meaning")
	}
	if core(y.Lt(n), n.Le(bits)) != nil {
		t.Error("an operation that only a hypothesis has is still known")
	}
	p.Effort++
	if core(y.Lt(n), n.Le(bits)) == nil {
		t.Error("the query is still coarse with more effort")
	}
}
