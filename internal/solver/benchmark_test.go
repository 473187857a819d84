package solver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// reportSteps shows how well the steps stand for nanoseconds.
func reportSteps(b *testing.B, steps int) { b.ReportMetric(float64(steps)/float64(b.N), "steps/op") }

// An operation is many queries, so that z3's start counts for little.
func BenchmarkRandomFormulas(b *testing.B) {
	for _, l := range logics {
		var fs []formula
		var problems []problem
		for i := range 300 {
			g, f := l.formula(i)
			fs, problems = append(fs, f), append(problems, l.problem(b, g, f))
		}
		b.Run(l.name, func(b *testing.B) {
			var options []solver.Options
			for _, p := range problems {
				options = append(options, p.options())
			}
			m := newMeter()
			for b.Loop() {
				for i, p := range problems {
					if _, err := solver.Valid(m, p.claim, options[i]); err != nil {
						b.Fatal(err)
					}
				}
			}
			reportSteps(b, m.Steps())
		})
		b.Run(l.name+" by z3", func(b *testing.B) {
			for script := l.script(fs); b.Loop(); {
				z3(b, script)
			}
		})
	}
}

// jobShop says that some jobs, each with a task on every machine, are done in time.
func jobShop(jobs, machines, deadline int) (logic, formula) {
	g, l, f := newGenerator(0, 0, nil), logic{}, formula{isAnd: true}
	after := func(start term.Term, length int, next term.Term) formula {
		return formula{literal: term.New(transform.AtMost, term.New("+", start, term.Int(length)), next)}
	}
	type task struct {
		start  term.Term
		length int
	}
	queues := make([][]task, machines)
	for range jobs {
		last := task{start: term.Int(0)}
		for _, machine := range g.Perm(machines) {
			next := task{term.Var(len(l.sorts)), 1 + g.IntN(20)}
			f.parts = append(f.parts, after(last.start, last.length, next.start))
			for _, other := range queues[machine] {
				f.parts = append(f.parts, formula{parts: []formula{after(other.start, other.length, next.start), after(next.start, next.length, other.start)}})
			}
			l.sorts, queues[machine], last = append(l.sorts, "Int"), append(queues[machine], next), next
		}
		f.parts = append(f.parts, after(last.start, last.length, term.Int(deadline)))
	}
	return l, f
}

func BenchmarkJobShop(b *testing.B) {
	for _, deadline := range []int{130, 140, 150} {
		l, f := jobShop(9, 8, deadline)
		b.Run(fmt.Sprint(deadline), func(b *testing.B) {
			m := newMeter()
			for b.Loop() {
				s := solver.New(m, solver.Options{})
				for v := range l.sorts {
					s.Assert(term.New(transform.Integer, term.Var(v)))
				}
				s.Add(f.lit(s))
				if result, err := s.Check(); result == solver.Unknown {
					b.Fatal(err)
				}
			}
			reportSteps(b, m.Steps())
		})
		b.Run(fmt.Sprint(deadline, " by z3"), func(b *testing.B) {
			for script := l.script([]formula{f}); b.Loop(); {
				z3(b, script)
			}
		})
	}
}

func BenchmarkSmallQuery(b *testing.B) {
	p := problemOf(b, `\+ late(P,M) :- place(P), integer(N), \+ late(P,N), less(N,M).`)
	o, m := p.options(), newMeter()
	b.ReportAllocs()
	for b.Loop() {
		if valid, err := solver.Valid(m, p.claim, o); !valid {
			b.Fatal(err)
		}
	}
	reportSteps(b, m.Steps())
}

// Queries under assumptions, which allocate nothing once their atoms are known.
func BenchmarkAssumptions(b *testing.B) {
	l, m := logics[0], newMeter()
	g, f := l.formula(0)
	s := solver.New(m, solver.Options{})
	for v := range l.sorts {
		s.Assert(term.New(transform.Rational, term.Var(v)))
	}
	s.Add(formula{isAnd: true, parts: slices.DeleteFunc(f.parts, func(part formula) bool { return part.literal != nil })[:5]}.lit(s))
	var cubes [100][]solver.Lit
	for i := range 4 * len(cubes) {
		cubes[i/4] = append(cubes[i/4], s.Lit(g.literal()))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if result, err := s.Check(cubes[i%len(cubes)]...); result == solver.Unknown {
			b.Fatal(err)
		}
	}
	reportSteps(b, m.Steps())
}

func BenchmarkProof(b *testing.B) {
	p := pigeons(b, 7)
	root := p.root()
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			p.check(b)
		}
	})
	text := p.prove(b, root, assumptions)
	b.Run("close", func(b *testing.B) {
		for b.Loop() {
			p.prove(b, root, assumptions)
		}
	})
	b.Run("replay", func(b *testing.B) {
		for b.Loop() {
			replay(b, root, text)
		}
		b.ReportMetric(float64(len(text)), "bytes")
	})
}
