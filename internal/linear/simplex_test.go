package linear

import (
	"testing"

	"github.com/pleat/pleat/internal/budget"
)

// A workload asserts bounds and backtracks as a search over a Boolean structure does.
type workload struct {
	simplex Simplex
	bounds  []Bound
	script  []int // the bounds to assert, in order
}

// newWorkload makes mostly differences and small sums, as the clauses of programs have.
func newWorkload(vars, atoms int, integer bool) *workload {
	w, g := new(workload), newGenerator(vars)
	for range vars {
		w.simplex.NewVar(integer)
	}
	for len(w.bounds) < 2*atoms {
		x := g.IntN(vars)
		near := func() Expr { return Variable(Var((x + g.IntN(8)) % vars)) }
		e := near().Sub(near()).Plus(g.number(6))
		if g.IntN(4) == 0 {
			e = e.AddScaled(g.number(2), near())
		}
		if !e.IsConstant() {
			b := w.simplex.Bound(Constraint{Expr: e})
			w.bounds = append(w.bounds, b, b.Not())
		}
	}
	for range 1000 {
		w.script = append(w.script, g.IntN(len(w.bounds)))
	}
	return w
}

func (w *workload) run(m *budget.Meter) (conflicts int) {
	s := &w.simplex
	for _, at := range w.script {
		s.Push()
		s.Assert(w.bounds[at], Tag(at))
		if feasible, _ := s.Check(m); !feasible {
			conflicts++
			s.Pop(1 + s.Level()/8)
		}
	}
	s.Pop(s.Level())
	return conflicts
}

func TestSteadySearchDoesNotAllocate(t *testing.T) {
	w, m := newWorkload(20, 100, true), newMeter()
	for range 5 {
		w.run(m)
	}
	conflicts := 0
	if allocations := testing.AllocsPerRun(10, func() { conflicts += w.run(m) }); allocations > 1 || conflicts == 0 {
		t.Errorf("a thousand checks allocate %v times, with %d conflicts in all", allocations, conflicts)
	}
}

func BenchmarkThousandChecks(b *testing.B) {
	for _, size := range []struct {
		name        string
		vars, atoms int
		integer     bool
	}{{"small", 10, 40, true}, {"medium", 50, 500, true}, {"large", 400, 4000, true}, {"rational", 50, 500, false}} {
		b.Run(size.name, func(b *testing.B) {
			w, m := newWorkload(size.vars, size.atoms, size.integer), newMeter()
			for b.Loop() {
				w.run(m)
			}
			b.ReportMetric(float64(m.Steps())/float64(b.N), "steps/op")
		})
	}
}

func BenchmarkSystems(b *testing.B) {
	var systems [][]Constraint
	for seed := range 100 {
		systems = append(systems, newGenerator(seed).system(8, 16, 3))
	}
	var s Simplex
	kept := func(x Var) bool { return x < 4 }
	for _, task := range []struct {
		name string
		do   func(*budget.Meter, []Constraint)
	}{
		{"rational", func(m *budget.Meter, cs []Constraint) { s.Load(cs, nil); s.Check(m) }},
		{"integer", func(m *budget.Meter, cs []Constraint) { s.Load(cs, always); s.Solve(m, 1000) }},
		{"project", func(m *budget.Meter, cs []Constraint) { Project(m, cs, nil, kept) }},
	} {
		b.Run(task.name, func(b *testing.B) {
			m := newMeter()
			for i := 0; b.Loop(); i++ {
				task.do(m, systems[i%len(systems)])
			}
			b.ReportMetric(float64(m.Steps())/float64(b.N), "steps/op")
		})
	}
}
