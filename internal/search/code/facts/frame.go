package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// This file chooses which of a query's runs are compared. The lemmas for that are in compare.go.

// relate compares runs that have the same heaps but differ in their function or its other arguments.
func (g *gathering) relate() {
	f, runs := g.facts, slices.Clip(g.runs)
	if g.effort > 1 {
		runs = slices.Concat(runs, g.inner)
	}
	for _, second := range runs {
		other := f.definition(second.Proc)
		for _, first := range runs {
			d := f.definition(first.Proc)
			if f.isList(d) || f.isList(other) || !g.wants(other.proc) || !g.meet(first, second) {
				continue
			}
			second := other.beside(f.inHeapsOf(second, first), d, d.place(first))
			if second == first || d == other && verdict(first) == nil {
				continue
			}
			if f.ending(other) == nil && d != other && !g.known[second] && (g.known[first] || g.effort > 1) {
				g.compare(returning, first, second)
			}
			if g.effort > 1 && verdict(first) != nil && verdict(second) != nil {
				g.compare(giving, first, second, verdict(first))
				g.compare(giving, first, second, verdict(first).Not())
			}
			if !slices.Contains(g.runs, second) && !slices.Contains(g.inner, second) {
				g.runs = append(g.runs, second)
			}
		}
	}
}

// frames compares each run with itself in the other heaps in which its function is run.
func (g *gathering) frames() {
	f, runs := g.facts, g.runs
	if g.effort > 0 {
		runs = slices.Concat(runs, g.inner)
	}
	for i, run := range runs {
		d := f.definition(run.Proc)
		for _, other := range runs {
			if other.Proc != run.Proc || f.isList(d) || !g.wants(run.Proc) && g.effort < 2 {
				continue
			}
			g.across(run, f.inHeapsOf(run, other), i < len(g.runs))
			if moved := d.alongside(other, run); g.effort > 0 && moved != nil {
				g.across(run, moved, false)
			}
		}
	}
}

// across compares two runs of one function, the earlier first. If the query mentions one, it does more.
func (g *gathering) across(before, after *logic.Expr, mentioned bool) {
	f, d := g.facts, g.facts.definition(before.Proc)
	if f.age(after) < f.age(before) {
		before, after = after, before
	}
	g.compare(same, before, after)
	for _, avoids := range g.avoided {
		if d.avoider != nil && avoids.Proc == d.avoider.proc {
			g.compare(avoiding, before, after, avoids.Args[len(d.avoider.kept):]...)
		}
	}
	if g.effort == 0 || !mentioned || before == after {
		return
	}
	if verdict(before) != nil {
		g.compare(giving, before, after, verdict(before))
	} else if pointer := g.expected(after); pointer != nil {
		g.compare(giving, before, after, pointer)
	}
	if g.effort > 1 {
		g.compare(same, after, before)
	}
}

// expected returns the pointer that the goal compares with a run's result, or nil.
func (g *gathering) expected(run *logic.Expr) (pointer *logic.Expr) {
	if len(run.Proc.Out) != 1 || run.Proc.Out[0].Sort != memory.Location {
		return nil
	}
	result := results(run)[0]
	parts := result.Fields()
	for _, e := range normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpEq && e.Free == nil }, g.goal) {
		for i, side := range e.Args {
			if side == result {
				return e.Args[1-i]
			}
			if at := slices.Index(result.Fields(), side); at >= 0 {
				parts[at] = e.Args[1-i]
			}
		}
	}
	if slices.Equal(parts, result.Fields()) {
		return nil
	}
	return run.Builder.Record(memory.Location, parts...)
}

// untangle adds that a run which follows pointers does not come back to where it starts.
func (g *gathering) untangle(run *logic.Expr) {
	f, d := g.facts, g.facts.definition(run.Proc)
	if !d.follows() || f.isList(d) {
		return
	}
	g.add(f.acyclic(d), run.Args...)
	for _, c := range within(run, d.own) {
		g.unfold(f.avoids(c.run, d.place(run)))
	}
}

// age orders the heaps of runs much as the program makes them.
func (f *Facts) age(run *logic.Expr) (age int) {
	for i, in := range run.Proc.In {
		if f.heap(in) != nil {
			age += run.Args[i].ID
		}
	}
	return age
}
