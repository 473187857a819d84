package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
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

	// The rest is set only for a query, and not for the proof of a lemma.

	depth int // to which the query's runs are unfolded, until all are found
	// runs are the recursive ones that it mentions, and inner those that they call.
	runs, inner []*logic.Expr

	goal    *logic.Expr          // denied
	goals   int                  // how many of the runs, from the first, are the goal's
	wanted  map[*logic.Proc]bool // the functions that the goal depends on; nil while those are being found
	avoided []*logic.Expr        // the goal's runs of avoiders

	known   map[*logic.Expr]bool // the literals that the other formulas assert
	sources map[*logic.Expr]bool // the runs of which they say what they reach
}

// A task is to relate two runs, or to look into one.
type task struct {
	relation      relation
	first, second *logic.Expr
	about         *logic.Expr // the index at which lists may differ, or what a comparison wants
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
	g.frames()
	if g.effort > 0 && len(g.tasks) > compared {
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
		depth--
		if len(d.own) > 1 && !f.avoiders[d.proc] {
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
