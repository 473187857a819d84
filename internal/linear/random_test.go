package linear

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/budget"
)

var systems = flag.Int("systems", 300, "how many random systems each test tries")

func newMeter() *budget.Meter { return budget.NewMeter(context.Background()) }

func always(Var) bool { return true }

type generator struct{ *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (g generator) number(size int) Number { return Int(int64(g.IntN(2*size+1) - size)) }

func (g generator) expr(vars, size int) Expr {
	var terms []Term
	for range 1 + g.IntN(3) {
		terms = append(terms, Term{Var(g.IntN(vars)), g.number(size)})
	}
	return Sum(terms, g.number(2*size))
}

func (g generator) constraint(vars, size int) Constraint {
	return Constraint{Expr: g.expr(vars, size), Relation: [...]Relation{NonNegative, NonNegative, NonNegative, Positive, Positive, Zero}[g.IntN(6)]}
}

func (g generator) system(vars, count, size int) (cs []Constraint) {
	for range 1 + g.IntN(count) {
		cs = append(cs, g.constraint(vars, size))
	}
	return cs
}

func box(vars int, radius int64) (cs []Constraint) {
	for x := range Var(vars) {
		cs = append(cs, AtMost(Constant(Int(-radius)), Variable(x)), AtMost(Variable(x), Constant(Int(radius))))
	}
	return cs
}

func allHold(cs []Constraint, model func(Var) Number) bool {
	return !slices.ContainsFunc(cs, func(c Constraint) bool { return !c.Holds(model) })
}

// somePoint reports whether a whole point in a box passes a test.
func somePoint(vars int, radius int64, test func(model func(Var) Number) bool) bool {
	point := slices.Repeat([]int64{-radius}, vars)
	for !test(func(x Var) Number { return Int(point[x]) }) {
		i := slices.IndexFunc(point, func(n int64) bool { return n < radius })
		if i < 0 {
			return false
		}
		point[i]++
		for j := range i {
			point[j] = -radius
		}
	}
	return true
}

// pinned returns cs with the variables below n fixed as in a model.
func pinned(cs []Constraint, n int, model func(Var) Number) []Constraint {
	cs = slices.Clone(cs)
	for x := range Var(n) {
		cs = append(cs, Equal(Variable(x), Constant(model(x))))
	}
	return cs
}

func decide(t *testing.T, cs []Constraint, integer func(Var) bool) (*Simplex, Result) {
	t.Helper()
	s := new(Simplex)
	s.Load(cs, integer)
	result, err := s.Solve(newMeter(), 2000)
	if err != nil || result == Feasible && !allHold(cs, s.Value) {
		t.Fatalf("%v: the solution is none, with error %v", cs, err)
	}
	return s, result
}

// Each answer is checked by itself: a solution by evaluating, and a conflict by adding it up.
func TestCheckGivesSolutionsAndCertificates(t *testing.T) {
	var s Simplex
	conflicts := 0
	for seed := range *systems {
		g, vars := newGenerator(seed), 2+seed%7
		size := [...]int{1, 4, 1 << 40}[seed%3]
		s.Reset()
		for range vars {
			s.NewVar(false)
		}
		var stack []Constraint
		var bounds []Bound
		for range 40 {
			c := Constraint{Expr: g.expr(vars, size), Relation: Relation(g.IntN(2))}
			if c.IsConstant() {
				continue
			}
			stack, bounds = append(stack, c), append(bounds, s.Bound(c))
			s.Push()
			if s.Assert(bounds[len(bounds)-1], Tag(len(bounds)-1)) && g.IntN(3) == 0 {
				continue
			}
			if feasible, _ := s.Check(newMeter()); feasible {
				if !allHold(stack, s.Value) {
					t.Fatalf("seed %d: the solution breaks one of %v", seed, stack)
				}
				continue
			}
			var sum Constraint
			for _, r := range s.Conflict() {
				c := s.Constraint(bounds[r.Tag])
				sum = Constraint{Expr: sum.AddScaled(r.Times.Abs(), c.Expr), Relation: max(sum.Relation, c.Relation)}
			}
			if !sum.IsConstant() || sum.Holds(nil) {
				t.Fatalf("seed %d: the conflict adds up to %v", seed, sum)
			}
			conflicts++
			kept := g.IntN(len(stack))
			s.Pop(len(stack) - kept)
			stack, bounds = stack[:kept], bounds[:kept]
		}
	}
	if conflicts < *systems {
		t.Errorf("only %d conflicts", conflicts)
	}
}

func TestSolveAgreesWithEnumeration(t *testing.T) {
	for seed := range *systems {
		cs := append(newGenerator(seed).system(3, 5, 7), box(3, 4)...)
		s, result := decide(t, cs, always)
		if result == Infeasible {
			var core []Constraint
			for _, r := range s.Conflict() {
				core = append(core, cs[r.Tag])
			}
			cs = core
		}
		exists := somePoint(3, 4, func(model func(Var) Number) bool { return allHold(cs, model) })
		if result == Undecided || exists != (result == Feasible) {
			t.Fatalf("seed %d: %v gives %d", seed, cs, result)
		}
	}
}

func TestSolveEndsOnUnboundedSystems(t *testing.T) {
	undecided := 0
	for seed := range *systems {
		vars := 3 + seed%5
		integer := func(x Var) bool { return seed%4 != 0 || x > 0 }
		cs := newGenerator(seed).system(vars, 2*vars, 9)
		s, result := decide(t, cs, integer)
		for _, x := range variables(cs) {
			if result == Feasible && integer(x) && !s.Value(x).IsInt() {
				t.Fatalf("seed %d: x%d is %v", seed, x, s.Value(x))
			}
		}
		if result == Undecided {
			undecided++
			t.Logf("seed %d: %v", seed, cs)
		}
	}
	if undecided > *systems/1000 {
		t.Errorf("%d systems are undecided", undecided)
	}
}

func TestMaximumIsTheLeastUpperBound(t *testing.T) {
	for seed := range *systems {
		g := newGenerator(seed)
		cs, e := append(g.system(4, 8, 4), box(4, 50)[g.IntN(6):]...), g.expr(4, 4)
		s, result := decide(t, cs, nil)
		if result != Feasible {
			continue
		}
		most, _ := s.Maximum(newMeter(), e)
		least, _ := s.Minimum(newMeter(), e.Neg())
		reaches := func(c Constraint) bool {
			_, result := decide(t, append(slices.Clone(cs), c), nil)
			return result == Feasible
		}
		limit := Constant(most.Value)
		ok := reaches(Less(Constant(Int(1e9)), e))
		if most.Bounded {
			ok = !reaches(Less(limit, e)) && reaches(AtMost(limit, e)) != most.Strict && reaches(Less(limit.Plus(Ratio(-1, 1e9)), e))
		}
		if !ok || !least.Value.Equal(most.Value.Neg()) || !allHold(cs, s.Value) {
			t.Fatalf("seed %d: the maximum of %v under %v is not %v", seed, e, cs, most)
		}
	}
}

func TestProjectKeepsTheSolutions(t *testing.T) {
	for seed := range *systems {
		integer := [...]func(Var) bool{nil, always, func(x Var) bool { return x%2 == 0 }}[seed%3]
		cs := newGenerator(seed).system(5, 9, 2)
		projected, feasible, _ := Project(newMeter(), cs, integer, func(x Var) bool { return x < 2 })
		if integer == nil && slices.ContainsFunc(variables(projected), func(x Var) bool { return x >= 2 }) {
			t.Fatalf("seed %d: %v has other variables", seed, projected)
		}
		differs := somePoint(2, 2, func(model func(Var) Number) bool {
			_, before := decide(t, pinned(cs, 2, model), integer)
			_, after := decide(t, pinned(projected, 2, model), integer)
			return (before == Feasible) != (feasible && after == Feasible)
		})
		if differs {
			t.Fatalf("seed %d: %v is not the projection of %v", seed, projected, cs)
		}
		for i, c := range projected {
			var s Simplex
			s.Load(append(slices.Delete(slices.Clone(projected), i, i+1), box(5, 1e9)...), nil)
			if follows, _ := s.Entails(newMeter(), c); follows {
				t.Fatalf("seed %d: %v is redundant in %v", seed, c, projected)
			}
		}
	}
}

func TestProjectShortensALongChainCheaply(t *testing.T) {
	const length = 2000
	var cs []Constraint
	for x := range Var(length) {
		if next := Variable(x).Plus(one); x%3 == 0 {
			cs = append(cs, Equal(next, Variable(x+1)))
		} else {
			cs = append(cs, AtMost(next, Variable(x+1)))
		}
	}
	m := newMeter()
	got, _, _ := Project(m, cs, nil, func(x Var) bool { return x%length == 0 })
	if len(got) != 1 || got[0].String() != AtMost(Variable(0).Plus(Int(length)), Variable(length)).String() || m.Steps() > 20_000_000 {
		t.Errorf("got %v in %d steps", got, m.Steps())
	}
}

func TestProjectAtLiesBetweenTheModelAndTheProjection(t *testing.T) {
	for seed := range *systems {
		integer := [...]func(Var) bool{nil, always, always, func(x Var) bool { return x%2 == 0 }}[seed%4]
		cs := newGenerator(seed).system(5, 8, 3)
		s, result := decide(t, cs, integer)
		if result != Feasible {
			continue
		}
		projected := ProjectAt(cs, integer, func(x Var) bool { return x < 2 }, s.Value)
		if !allHold(projected, s.Value) || slices.ContainsFunc(variables(projected), func(x Var) bool { return x >= 2 }) {
			t.Fatalf("seed %d: %v from %v loses the model, or has other variables", seed, projected, cs)
		}
		tooWide := somePoint(2, 3, func(model func(Var) Number) bool {
			if !allHold(projected, model) {
				return false
			}
			_, result := decide(t, pinned(cs, 2, model), integer)
			return result == Infeasible
		})
		if tooWide {
			t.Fatalf("seed %d: %v does not imply the projection of %v", seed, projected, cs)
		}
	}
}

func TestNormalFormKeepsTheSolutions(t *testing.T) {
	for seed := range *systems {
		g := newGenerator(seed)
		c := g.constraint(2, 6)
		if seed%2 == 0 {
			c.Relation, c.Modulus = Divisible, Ratio(int64(1+g.IntN(12)), int64(1+g.IntN(2)))
		}
		normal := c.Normal(always)
		if somePoint(2, 4, func(model func(Var) Number) bool { return c.Holds(model) != normal.Holds(model) }) {
			t.Fatalf("%v differs from %v", normal, c)
		}
	}
}

func TestEntailsAgreesWithEnumeration(t *testing.T) {
	for seed := range *systems {
		g := newGenerator(seed)
		cs, c := append(g.system(2, 3, 4), box(2, 4)...), g.constraint(2, 4)
		if seed%4 == 0 {
			c.Relation, c.Modulus = Divisible, Int(int64(2+g.IntN(2)))
		}
		var s Simplex
		s.Load(cs, always)
		follows, _ := s.Entails(newMeter(), c)
		if follows == somePoint(2, 4, func(model func(Var) Number) bool { return allHold(cs, model) && !c.Holds(model) }) {
			t.Fatalf("seed %d: that %v entails %v is not %v", seed, cs, c, follows)
		}
	}
}

// The caller does the branching here, as a solver of Boolean structure would.
func TestBranchSolvesEquationsInOneSplit(t *testing.T) {
	x, y, z := Variable(0), Variable(1), Variable(2)
	var s Simplex
	s.Load([]Constraint{Equal(x, y.Scale(Int(6)).Plus(one)), Equal(x, z.Scale(Int(10)).Plus(Int(4)))}, always)
	m := newMeter()
	feasible, _ := s.Check(m)
	split, found := s.Branch(m)
	if !feasible || !found {
		t.Fatal("there is no rational solution, or it is whole")
	}
	for _, b := range []Bound{split, split.Not()} {
		s.Push()
		s.Assert(b, 2)
		if feasible, _ := s.Check(m); feasible {
			t.Errorf("%v has a solution", s.Constraint(b))
		}
		s.Pop(1)
	}
}
