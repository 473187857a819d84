package smt

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// closingEffort is more than any query has, since a goal is closed only if one has succeeded.
const closingEffort = 3

// A Goal is a kernel goal, with terms for some variables of package logic. Its methods may unify
// variables that compute the same, so a fact keeps its position but may change.
type Goal struct {
	// Abstract has [Goal.Close] reason by cases alone: the results of all operations but tests and choices may be anything.
	Abstract bool

	context *Context
	meter   *budget.Meter
	kernel  *proof.Goal // while there is no engine
	lemma   *Lemma      // that is claimed, or nil
	bound   map[*logic.Expr]term.Term
	opened  map[int]bool // the formulas among the facts that have been unfolded
	denied  bool         // the negation of the head is a fact

	e       *engine // nil until it is needed
	loaded  int     // how many facts it has been through
	pending []int   // those of them that are neither guards nor definitions
	hints   []hint
}

type hint struct {
	*law
	args []dag.Node
}

// Goal wraps a kernel goal. No variable is bound yet.
func (c *Context) Goal(m *budget.Meter, g *proof.Goal) *Goal {
	return &Goal{context: c, meter: m, kernel: g, bound: map[*logic.Expr]term.Term{}, opened: map[int]bool{}}
}

// Claim adds a prepared lemma to the open block, and sets its Rule. The goal has its variables bound.
// If it has a Proc or a Natural, that atom is fact 0, and is counted.
func (c *Context) Claim(m *budget.Meter, l *Lemma) (*Goal, error) {
	var counted []int
	if l.Proc != nil || l.Natural != nil {
		counted = []int{0}
	}
	claim, kernel, err := c.Recorder.Claim(terms.Renumbered(c.state(l)), counted...)
	if err != nil {
		return nil, err
	}
	g := c.Goal(m, kernel)
	l.Rule, g.lemma = claim, l
	for i, t := range term.Args(atomOf(kernel.Head())) {
		g.Bind(l.Vars[i], t)
	}
	return g, nil
}

// Kernel returns the goal as it is now. The caller may add facts to it.
func (g *Goal) Kernel() *proof.Goal {
	if g.e != nil {
		return g.e.goal
	}
	return g.kernel
}

// Bind makes a term of the goal stand for a variable.
func (g *Goal) Bind(v *logic.Expr, t term.Term) { g.bound[v] = t }

func (g *Goal) with(next *proof.Goal) *Goal {
	return &Goal{context: g.context, meter: g.meter, kernel: next, lemma: g.lemma, bound: maps.Clone(g.bound), opened: maps.Clone(g.opened), denied: g.denied}
}

// carry takes the bindings over an unfolding, to one of its cases.
func (g *Goal) carry(next *proof.Goal) {
	vars := slices.Collect(maps.Keys(g.bound))
	carried, _ := term.Items(next.Carry(term.List(normal.Each(vars, func(v *logic.Expr) term.Term { return g.bound[v] })...)))
	for i, v := range vars {
		g.bound[v] = carried[i]
	}
}

// Split is [proof.Goal.Split]. The new goal has g's bindings, but not what has been offered or instantiated.
func (g *Goal) Split(literal term.Term) (*Goal, error) {
	side, err := g.Kernel().Split(literal)
	if err != nil {
		return nil, err
	}
	return g.with(side), nil
}

// Cases is [proof.Goal.Unfold]. The new goals are like that of [Goal.Split].
func (g *Goal) Cases(at int, counted bool) ([]*Goal, error) {
	cases, err := g.Kernel().Unfold(at, counted)
	return normal.Each(cases, func(next *proof.Goal) *Goal {
		child := g.with(next)
		child.carry(next)
		return child
	}), err
}

// Unfold takes the cases of a procedure's atom. Either goal is nil if the atom rules it out. That of the run has
// the procedure's inputs and the variables of its steps bound, and calls has the position of each step's atom.
func (g *Goal) Unfold(at int, counted bool) (run *Goal, calls []int, off *Goal, err error) {
	from, span, d := g.Kernel().Len(), g.Kernel().Span(), g.context.Lowered.Of(g.Kernel().Fact(at))
	cases, err := g.Cases(at, counted)
	for _, next := range cases {
		if term.Args(next.kernel.Case().Head())[0] == lower.False {
			off = next
			continue
		}
		vars := slices.Clone(d.Proc.In)
		for _, step := range d.Proc.Steps {
			vars = append(vars, step.Vars...)
			if step.Status != nil {
				vars = append(vars, step.Status)
			}
		}
		vars = slices.DeleteFunc(vars, func(v *logic.Expr) bool { return d.Terms[v] == nil })
		run, calls = next, normal.Each(d.Calls, func(at int) int { return from + at })
		run.bindLocals(d, vars, vars, span)
	}
	return run, calls, off, err
}

// bindLocals binds some variables to what others are in the clause with which a goal of some span has just been unfolded.
func (g *Goal) bindLocals(d *lower.Definition, vars, locals []*logic.Expr, span int) {
	patterns := term.List(normal.Each(locals, func(v *logic.Expr) term.Term { return d.Terms[v] })...)
	values, _ := term.Items(g.Kernel().Carry(term.Shift(patterns, span)))
	for i, v := range vars {
		g.Bind(v, values[i])
	}
}

// sync gives the engine the facts that it lacks.
func (g *Goal) sync() *engine {
	if g.e == nil {
		g.e, g.loaded, g.pending, g.hints = g.context.newEngine(g.meter, true), 0, nil, nil
		g.e.certificate = certificate{g.kernel, map[dag.Node]term.Term{}, map[term.Var]dag.Node{}, map[dag.Node]bool{}}
	}
	e := g.e
	e.generation = 0
	end, equation := e.goal.Len(), -1
	for _, at := range g.unloaded() {
		if at == equation {
			continue
		}
		next := []term.Term{e.goal.Fact(at), e.goal.Fact(min(at+1, end-1))}
		if z, sum, ok := definedSum(next, g.knows); ok {
			g.loadSum(at, z, g.node(sum))
			equation = at + 1
		} else if op, in, out := e.operationOf(next[0]); op != nil && op.total != nil {
			g.loadApplication(at, e.apply(op, e.host.Symbols.Of(next[0]), normal.Each(in, g.node)), out)
		} else if x, ok := g.guarded(next[0]); ok {
			e.nodes[x].guard = at + 1
		} else {
			g.pending = append(g.pending, at)
		}
	}
	g.loaded = e.goal.Len()
	check(e.spend())
	return e
}

func (g *Goal) knows(v term.Var) bool { return g.e.variables[v] != 0 }

func (g *Goal) guarded(fact term.Term) (dag.Node, bool) {
	if f := terms.Functor(fact); f.Arity != 1 || f.Name != transform.Integer && f != g.e.Lowered.Boolean().Functor {
		return 0, false
	}
	return g.e.noteGuard(g.node(fact))
}

func (g *Goal) node(t term.Term) dag.Node {
	return g.e.intern(t, func(v term.Var) dag.Node {
		if !g.knows(v) {
			g.e.setName(g.e.variable(), v)
		}
		return g.e.variables[v]
	})
}

func (g *Goal) loadSum(at int, z term.Var, expression dag.Node) {
	e := g.e
	n := e.sum(e.form(expression), expression)
	if i := e.nodes[n]; i.sum == expression && e.names[n] == nil {
		i.guard, i.equation = at+1, at+2
		e.setName(n, z)
		return
	}
	e.introduce(n)
	g.merge(e.equateSums(e.goal, at+1, expression, n), n)
}

func (g *Goal) loadApplication(at int, a *application, out []term.Term) {
	e, leaves := g.e, leavesOf(out...)
	isNew := len(leaves) == a.width && !slices.ContainsFunc(leaves, g.knows) && len(terms.Variables(out...)) == a.width
	switch {
	case isNew && a.fact == 0:
		e.adopt(a, at)
	case e.functional[a.Definition] == nil:
	case isNew:
		g.merge(e.equateResults(e.goal, at, a), a.leaves...)
	default:
		e.introduce(a.key)
		if !slices.EqualFunc(out, normal.Each(a.out, e.name), term.Equal) {
			g.pending = append(g.pending, e.equateResults(e.goal, at, a))
		}
	}
}

// merge unifies an equation between new variables and some nodes. The kernel may keep the names of either.
func (g *Goal) merge(at int, nodes ...dag.Node) {
	e := g.e
	e.goal = e.script().unify(e.goal, at)
	g.carry(e.goal)
	for _, n := range nodes {
		if v, ok := e.names[n].(term.Var); ok {
			delete(e.variables, v)
			e.setName(n, e.goal.Carry(v))
		}
	}
}

// nodes returns those of some expressions. A variable that is not bound is zero.
func (g *Goal) nodes(es []*logic.Expr) []dag.Node {
	r := reader{engine: g.sync(), scope: g.context.Lowered.NewScope()}
	values := normal.Each(es, r.scope.Value)
	for _, v := range r.scope.Declared {
		t := g.bound[v]
		if t == nil {
			t = r.Lowered.Zero(v.Sort)
		}
		pattern := r.scope.Value(v)
		parts := make(term.Subst, term.Span(pattern))
		if !parts.Match(pattern, t) {
			check(errOpen)
		}
		for x := range term.Vars(pattern) {
			*r.at(x) = g.node(parts[x])
		}
	}
	r.catchUp()
	return normal.Each(values, r.node)
}

func (g *Goal) terms(es []*logic.Expr) []term.Term {
	nodes := g.nodes(es)
	for _, n := range nodes {
		g.e.introduce(n)
	}
	g.loaded = g.e.goal.Len()
	return normal.Each(nodes, g.e.name)
}

// Terms returns those of some expressions, and adds the facts that compute what the goal lacks.
func (g *Goal) Terms(es ...*logic.Expr) (ts []term.Term, err error) {
	err = attempt(func() { ts = g.terms(es) })
	return ts, err
}

// Use makes an instance a fact, and binds its witnesses. premise is the position of the lemma's counted
// atom, or -1. The arguments that this determines may be nil.
func (g *Goal) Use(in Instance, premise int) error {
	return attempt(func() {
		l := in.Lemma
		g.context.state(l)
		var patterns []term.Term
		var args []*logic.Expr
		for i, pattern := range term.Args(atomOf(l.Rule.Head())) {
			if v := l.Vars[i]; premise < 0 || v != l.Natural && !slices.Contains(l.Args, v) {
				patterns, args = append(patterns, pattern), append(args, in.Args[i])
			}
		}
		values, body := make(term.Subst, l.Rule.Span()), l.Rule.Body()
		var on []int
		if len(args) > 0 || len(body) > 1 { // the guards need the engine, which may rename variables
			values.Match(term.List(patterns...), term.List(g.terms(args)...))
		}
		if premise >= 0 {
			values.Match(body[0], g.Kernel().Fact(premise))
			on, body = []int{premise}, body[1:]
		}
		for _, guard := range body {
			e := g.sync()
			on = append(on, e.guardPosition(e.goal, g.node(values.Apply(term.Args(guard)[0]))))
		}
		at := must(g.Kernel().Fold(l.Rule, on, values.Apply(l.Rule.Head())))
		span := g.Kernel().Span()
		if len(l.Witnesses) > 0 {
			g.open(at)
			g.bindLocals(l.head, in.Witnesses, l.Witnesses, span)
		}
	})
}

// open unfolds a formula among the facts.
func (g *Goal) open(at int) {
	before := g.Kernel()
	next := only(before, at)
	g.opened[at] = true
	if next.Fact(at) != before.Fact(at) {
		g.carry(next)
		g.e = nil
	}
	g.kernel = next
	if g.e != nil {
		g.e.goal = next
	}
}

// Offer suggests values for the witnesses of the lemma that is claimed.
func (g *Goal) Offer(witnesses ...*logic.Expr) error {
	return attempt(func() {
		d, nodes := g.lemma.head, g.nodes(witnesses)
		patterns := append(term.Args(d.Clauses[0].Head), normal.Each(g.lemma.Witnesses, func(v *logic.Expr) term.Term { return d.Terms[v] })...)
		g.hint(g.context.clause(d.Functor, 0), patterns, append(normal.Each(term.Args(g.Kernel().Head()), g.node), nodes...))
	})
}

// Instantiate suggests the instance of a rule in which some of its terms have some values. The operations in its body give the other variables.
func (g *Goal) Instantiate(r *transform.Rule, patterns []term.Term, values []*logic.Expr) error {
	return attempt(func() { g.hint(r, patterns, g.nodes(values)) })
}

func (g *Goal) hint(r *transform.Rule, patterns []term.Term, nodes []dag.Node) {
	h := hint{law: &law{Clause: r.Clause(), rule: r}}
	for i, p := range patterns {
		if !term.Ground(p) {
			h.params, h.args = append(h.params, p), append(h.args, nodes[i])
		}
	}
	g.hints = append(g.hints, h)
}

// Open denies the head, and unfolds the formulas among the facts. A lemma's variables then have their guards.
func (g *Goal) Open() error { return attempt(g.openAll) }

func (g *Goal) openAll() {
	if g.Kernel().Head() != transform.False && !g.denied {
		check(solver.Deny(g.Kernel()))
		g.denied = true
	}
	for at := 0; at < g.Kernel().Len(); at++ {
		fact := g.Kernel().Fact(at)
		if d := g.context.Lowered.Named(terms.Functor(fact)); d != nil && d.Kind == lower.Formula && d.Source == nil && !g.opened[at] {
			g.open(at)
		}
	}
}

// Close ends the goal if it finds that the facts imply the head. It first tries to prove some cuts, each of
// which then helps with the rest. The atoms of procedures mean nothing, but for their applications.
// If it fails, the goal is of no more use.
func (g *Goal) Close(rules []solver.Rule, cuts ...*logic.Expr) (closed bool, err error) {
	err = attempt(func() {
		g.openAll()
		formulas := g.nodes(cuts)
		g.assert(rules)
		closed = g.e.refute(formulas)
	})
	return closed && err == nil, err
}

func (g *Goal) assert(rules []solver.Rule) {
	e := g.e
	e.abstract = g.Abstract
	e.host.SetRules(rules)
	for _, at := range g.pending {
		fact, negated := transform.AtomOf(e.goal.Fact(at))
		if terms.Functor(fact).Name == transform.Rational {
			continue
		}
		atom := g.node(fact)
		e.host.Add(e.ownerOf(atom), signed(e.lit(atom), negated), nil, given(at))
		if g.opened[at] {
			e.nodes[atom].opening = new(opening)
		}
	}
	for _, h := range g.hints {
		e.addLaw(solver.True, h.law, h.args...)
	}
}

// refute closes the goal if the solver's clauses have no model.
func (e *engine) refute(cuts []dag.Node) bool {
	for _, cut := range cuts {
		e.generation = 0
		if l := e.truth(cut); must(e.check(allowanceFor(closingEffort), l.Not())) == solver.Unsat && e.host.IsTrue(l) {
			e.host.Need(solver.True, l)
		}
	}
	if must(e.check(allowanceFor(closingEffort))) != solver.Unsat {
		return false
	}
	check(e.host.Prove(e.Recorder, func(nodes []dag.Node) (*proof.Goal, map[dag.Node]term.Term, error) {
		err := attempt(func() {
			for _, n := range nodes {
				e.introduce(n)
			}
		})
		return e.goal, e.names, err
	}))
	return true
}
