package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

const (
	// maxTasks is how many pairs of runs a query compares, for each level of effort.
	maxTasks     = 16
	maxInstances = 800
	// These are about the nanoseconds that it takes to visit a run, and to make an expression.
	visitCost, exprCost = 5000, 1500
)

// A gathering collects the instances for one query.
type gathering struct {
	facts     *Facts
	effort    int
	instances []smt.Instance

	// when is the case in which what is being added matters. In others the solver need not look at it.
	when  *logic.Expr
	added map[[2]*logic.Expr]bool // formulas, each with such a case
	tasks map[task]bool

	// runs are the recursive ones that the query mentions, and inner those that they call.
	runs, inner []*logic.Expr
	goals       int                  // how many of the runs are the goal's
	sources     map[*logic.Expr]bool // the runs in what is known about avoiders
	avoided     []*logic.Expr        // the runs of avoiders in the goal
	goal        *logic.Expr          // denied
	// wanted has the functions that the goal depends on, and known the literals that the other formulas assert.
	wanted map[*logic.Proc]bool
	known  map[*logic.Expr]bool
	depth  int // to which runs are unfolded, until all are found
}

// A task is to relate two runs.
type task struct {
	relation      relation
	first, second *logic.Expr
	about         *logic.Expr // the index at which lists may differ, or the place that runs may avoid
}

func (f *Facts) gathering(effort int) *gathering {
	return &gathering{facts: f, effort: effort, when: f.builder.True, sources: map[*logic.Expr]bool{}, added: map[[2]*logic.Expr]bool{}, tasks: map[task]bool{}}
}

// add adds an instance of a lemma, unless that is nil.
func (g *gathering) add(l *lemma, args ...*logic.Expr) smt.Instance {
	if l == nil {
		return smt.Instance{}
	}
	in := g.facts.instance(l, args...)
	if len(l.Witnesses) > 0 {
		// A certificate must not use it twice, with different witnesses.
		defer g.in(g.facts.builder.True)()
	}
	if key := [2]*logic.Expr{in.Formula, g.when}; !g.added[key] && !g.added[[2]*logic.Expr{in.Formula, g.facts.builder.True}] {
		guarded := in
		guarded.Formula = g.when.Implies(in.Formula)
		g.added[key], g.instances = true, append(g.instances, guarded)
	}
	return in
}

// under narrows the case in which instances matter, until the result is called.
func (g *gathering) under(condition *logic.Expr) (restore func()) { return g.in(g.when.And(condition)) }

func (g *gathering) in(when *logic.Expr) (restore func()) {
	outer := g.when
	g.when = when
	return func() { g.when = outer }
}

// affords reports whether a task is new, and is not one too many.
func (g *gathering) affords(t task) bool {
	if g.tasks[t] || len(g.tasks) >= maxTasks*(g.effort+1) || g.isFull() {
		return false
	}
	g.tasks[t] = true
	return true
}

// isFull reports whether the query has enough instances, or the claim is out of steps.
func (g *gathering) isFull() bool {
	return g.facts.spend(visitCost) != nil || len(g.instances) >= maxInstances
}

// query adds all that is worth knowing about the runs in some formulas.
func (g *gathering) query(formulas []*logic.Expr) {
	f := g.facts
	goal, given := g.instantiate(formulas)
	g.goal, g.depth = formulas[0], 1+g.effort
	g.find(append(goal, formulas[0]))
	g.goals, g.wanted, g.known = len(g.runs), map[*logic.Proc]bool{}, map[*logic.Expr]bool{}
	for _, run := range slices.Concat(g.runs, g.inner) {
		g.wanted[run.Proc] = true
	}
	g.find(append(given, formulas[1:]...))
	for _, formula := range formulas[1:] {
		for _, literal := range normal.Conjuncts(formula) {
			g.known[literal] = true
		}
	}
	g.depth = 0
	if g.effort > 0 {
		for _, run := range g.inner {
			g.contract(run)
		}
		g.relate()
	}
	for _, run := range g.runs {
		g.add(f.quantified(f.definition(run.Proc)), run.Args...)
		if g.wants(run.Proc) {
			g.updates(run)
		}
	}
	compared := len(g.tasks)
	if g.frames(); g.effort > 0 && len(g.tasks) > compared {
		for _, run := range g.runs {
			g.untangle(run)
		}
	}
	for _, run := range g.runs[g.goals:] {
		if g.effort > 0 && (g.goals == 0 || verdict(run) == nil || g.effort > 1) {
			g.explain(run)
		}
	}
	g.lists(f.survey(formulas...).atoms != nil)
}

// find visits the runs in some formulas, and those in their contracts.
func (g *gathering) find(formulas []*logic.Expr) {
	for _, run := range g.facts.survey(formulas...).runs {
		g.visit(run, g.depth)
		for _, promised := range g.facts.survey(g.contract(run)).runs {
			g.visit(promised, g.depth)
		}
	}
}

// wants reports whether it is worth comparing a function's runs.
func (g *gathering) wants(p *logic.Proc) bool {
	return g.wanted[p] || len(g.wanted) == 0 && g.effort > 0
}

// contract adds a run's contract, and returns that.
func (g *gathering) contract(run *logic.Expr) *logic.Expr {
	if l := g.facts.contract(run.Proc); l != nil {
		return g.add(l, run.Args...).Formula
	}
	return g.facts.builder.True
}

// unfold adds the equations of some runs.
func (g *gathering) unfold(runs ...*logic.Expr) {
	for _, run := range runs {
		g.visit(run, 1)
	}
}

// visit unfolds a run to some depth. A call that is not recursive costs none.
func (g *gathering) visit(run *logic.Expr, depth int) {
	f := g.facts
	d := f.definition(run.Proc)
	if d == nil || g.when == f.builder.False || g.isFull() {
		return
	}
	if d.own != nil && !f.avoiders[d.proc] && (g.depth > 0 || f.isList(d)) {
		g.add(f.ending(d), run.Args...)
	}
	if d.recursive {
		if depth = g.note(d, run, depth); depth <= 0 {
			return
		}
		if depth--; len(d.own) > 1 && !f.avoiders[d.proc] {
			depth-- // a tree of calls grows fast
		}
	}
	g.add(f.equation(d), run.Args...)
	for _, c := range f.callsOf(run) {
		restore := g.under(c.when)
		g.visit(c.run, depth)
		restore()
	}
}

// note records a recursive run while the query's own are being found. It returns the depth to unfold
// it to. That is less for a list, of which other lemmas say more, unless the goal is about a slice's tail.
func (g *gathering) note(d *definition, run *logic.Expr, depth int) int {
	switch {
	case g.depth == 0:
		return depth
	case g.facts.avoiders[d.proc]:
		if depth == g.depth && g.wanted == nil {
			g.avoided = append(g.avoided, run)
		}
	case d.own == nil || slices.Contains(g.runs, run):
	case depth == g.depth:
		g.runs = append(g.runs, run)
	case depth >= g.depth-2 && !slices.Contains(g.inner, run):
		g.inner = append(g.inner, run)
	}
	if g.facts.isList(d) && depth == g.depth && (g.effort > 0 || g.wanted != nil || run.Args[listOffset].Op != logic.OpAdd) {
		return depth - 1
	}
	return depth
}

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
