package smt_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
)

var formulas = flag.Int("formulas", 30, "how many random formulas to try")

// A generator makes random expressions over a world's variables.
type generator struct {
	world
	*rand.Rand
	integers   []expr
	marks, box expr // an array of Booleans, and one of locations
	hard       bool // it has made something of which a model may be wrong
}

func newGenerator(seed int) *generator {
	w := newWorld()
	return &generator{world: w, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), integers: []expr{w.x, w.y, w.n},
		marks: w.Var("marks", logic.ArrayOf(logic.Integer, logic.Bool)), box: w.Var("box", logic.ArrayOf(w.location, w.location))}
}

func (g *generator) number(n int) expr { return g.world.Int(int64(n)) }

func (g *generator) integer(depth int) expr {
	switch choice := g.IntN(20); {
	case depth <= 0 && choice < 4:
		return g.number(choice - 1)
	case depth <= 0 || choice < 5:
		return g.integers[g.IntN(len(g.integers))]
	case choice < 7:
		return g.integer(depth - 1).Add(g.integer(0)).Wrap(g.word)
	case choice < 9:
		return g.integer(depth - 1).Sub(g.integer(0)).Wrap(g.word)
	case choice == 9:
		return g.integer(depth - 1).Mul(g.number(2 + g.IntN(2))).Wrap(g.word)
	case choice == 10:
		return g.integer(depth - 1).Div(g.number(2 + g.IntN(3)))
	case choice == 11:
		return g.integer(depth - 1).Wrap(g.byte)
	case choice == 12:
		return g.formula(depth-1).Ite(g.integer(depth-1), g.integer(depth-1))
	case choice == 13 && g.IntN(3) == 0:
		return g.integer(depth - 1).Mod(g.n)
	case choice == 14 && g.IntN(3) == 0:
		return g.integer(depth - 1).BitAnd(g.integer(0))
	}
	return g.array(depth - 1).Select(g.place(depth - 1))
}

func (g *generator) place(depth int) expr {
	switch choice := g.IntN(10); {
	case choice == 0:
		return g.q
	case choice == 1 && depth > 0:
		return g.box.Store(g.place(depth-1), g.place(0)).Select(g.place(0))
	case choice == 2 && depth > 0:
		return g.formula(0).Ite(g.place(depth-1), g.place(0))
	case choice == 3:
		return g.at(g.q, g.integer(0))
	}
	return g.at(g.p, g.integer(depth-1))
}

func (g *generator) array(depth int) expr {
	switch choice := g.IntN(10); {
	case depth <= 0 || choice < 3:
		return g.h
	case choice == 3:
		return g.formula(0).Ite(g.array(depth-1), g.array(depth-1))
	case choice == 4:
		k := g.Bound("k", logic.Integer)
		to := g.Record(g.location, g.p.Field(0), g.Construct("elem", g.p.Field(1), k))
		g.hard = true
		return g.array(depth-1).Fill(g.off, g.off.Add(g.integer(0)), k, to, g.array(0).Select(g.at(g.q, k.Sub(g.off))))
	}
	return g.array(depth-1).Store(g.place(depth-1), g.integer(depth-1))
}

func (g *generator) formula(depth int) (f expr) {
	switch choice := g.IntN(14); {
	case depth > 0 && choice < 2:
		f = g.formula(depth - 1).And(g.formula(depth - 1))
	case depth > 0 && choice < 4:
		g.hard = true
		f = g.all(g.integer(0), g.integer(0), func(k expr) expr {
			g.integers = append(g.integers, k)
			defer func() { g.integers = g.integers[:len(g.integers)-1] }()
			return g.array(depth - 1).Select(g.at(g.p, k)).Le(g.integer(depth - 1)).Or(g.formula(depth - 2))
		})
	case depth > 0 && choice == 4:
		f = g.marks.Store(g.integer(0), g.formula(depth-1)).Select(g.integer(depth - 1))
	case choice == 5:
		f = g.place(depth).Eq(g.place(depth))
	case choice < 9:
		f = g.integer(depth).Eq(g.integer(depth))
	default:
		f = g.integer(depth).Le(g.integer(depth))
	}
	if g.IntN(2) == 0 {
		return f.Not()
	}
	return f
}

// TestRandom adds formulas to one query until it is refuted. Each model must satisfy the interpreter, and the kernel must accept the refutation.
func TestRandom(t *testing.T) {
	refuted := 0
	for seed := range *formulas {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGenerator(seed)
			lowered, _ := claimOf(g.Builder, g.True)
			q, all := smt.New(lowered, nil).Query(), []expr{}
			for range 12 {
				f := g.formula(2 + seed%2)
				if len(all) > 3 && g.IntN(3) == 0 { // much like the negation of an earlier one
					f = g.x.Le(g.y).And(g.y.Le(g.x)).And(logic.Subst{g.x: g.y}.Apply(all[g.IntN(len(all))]).Not())
				}
				all = append(all, f)
				result, err := q.Check(fixture.Meter().Sub(200_000_000), all...)
				switch {
				case errors.Is(err, budget.ErrSteps):
					return
				case err != nil:
					t.Fatal(err)
				case result == solver.Unsat:
					refuted++
					if lowered, spec := claimOf(g.Builder, g.And(q.Core()...).Not()); !certify(t, lowered, spec) {
						t.Error("the kernel's goal does not close")
					}
					return
				case result == solver.Sat && !g.hard:
					vars := []expr{g.x, g.y, g.n, g.off, g.p, g.q, g.h, g.marks, g.box}
					state := run.New(fixture.Meter(), nil).At(nil, nil)
					for _, v := range vars {
						state.Bind(v, q.Value(v))
					}
					if !fixture.Must(state.Holds(g.And(all...))) {
						t.Fatal("the model is none")
					}
				}
			}
		})
	}
	if refuted < *formulas/3 {
		t.Errorf("only %d are refuted", refuted)
	}
}
