package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A certificate ties the graph to a kernel goal. Each variable of the goal is one node. A node that
// the goal lacks is introduced when it is needed: a sum by let, an application by its totality, and
// the variables of an opening by a witness.
type certificate struct {
	goal      *proof.Goal
	names     map[dag.Node]term.Term
	variables map[term.Var]dag.Node
	complete  map[dag.Node]bool // the goal has all its variables
}

func (e *engine) script() script { return script{Context: e.Context, meter: e.meter} }

func (e *engine) name(n dag.Node) term.Term {
	return e.table.Term(e.host.Symbols, n, func(x dag.Node) term.Term { return e.names[x] })
}

func (e *engine) setName(n dag.Node, t term.Term) {
	e.names[n] = t
	if v, ok := t.(term.Var); ok {
		e.variables[v] = n
	}
}

// introduce brings into the goal the variables of a node, or the application of which it is the key.
func (e *engine) introduce(n dag.Node) {
	if n == 0 || e.names[n] != nil || e.complete[n] {
		return
	}
	for _, arg := range e.table.Args(n) {
		e.introduce(arg)
	}
	switch i, a := e.nodes[n], e.applications[n]; {
	case a != nil:
		e.introduceApplication(a)
	case !e.table.IsVariable(n):
		e.complete[n] = true
	case i.application != nil:
		e.introduce(i.application.key)
	case i.sum != 0:
		e.introduce(i.sum)
		check(e.meter.Spend(stepCost))
		e.setName(n, must(e.goal.Let(e.name(i.sum))))
		i.equation, i.guard = e.goal.Len()-1, e.goal.Len()
	case i.opening != nil:
		e.introduceOpening(i.opening)
	default: // it may be anything
		e.names[n] = e.name(e.zeroFor(n))
	}
}

func (e *engine) introduceApplication(a *application) {
	if a.fact != 0 {
		return
	}
	if a.total == nil {
		check(errOpen)
	}
	check(e.meter.Spend(2 * stepCost))
	var on []int
	for _, n := range e.integersOf(a) {
		on = append(on, e.guardPosition(e.goal, n))
	}
	at := must(e.goal.Fold(a.total, on, term.New(terms.Functor(a.total.Head()).Name, normal.Each(a.in, e.name)...)))
	e.goal = only(e.goal, at)
	e.adopt(a, at+1)
	e.noteGuards(at + 2)
}

// integersOf returns the parts of an application's inputs that its totality needs to be integers.
func (e *engine) integersOf(a *application) (integers []dag.Node) {
	parts := map[term.Term]dag.Node{}
	var pair func(pattern term.Term, nodes []dag.Node)
	pair = func(pattern term.Term, nodes []dag.Node) {
		for i, arg := range term.Args(pattern) {
			parts[arg] = nodes[i]
			pair(arg, e.table.Args(nodes[i]))
		}
	}
	if guards := a.total.Body(); len(guards) > 0 {
		pair(a.total.Head(), a.in)
		return normal.Each(guards, func(guard term.Term) dag.Node { return parts[term.Args(guard)[0]] })
	}
	return nil
}

// adopt makes a fact that of an application.
func (e *engine) adopt(a *application, at int) {
	a.fact = at + 1
	for i, v := range leavesOf(term.Args(e.goal.Fact(at))[len(a.in):]...) {
		e.setName(a.leaves[i], v)
	}
}

// noteGuards notes the facts from a position on, which are guards.
func (e *engine) noteGuards(from int) {
	for at := from; at < e.goal.Len(); at++ {
		e.nodes[e.variables[term.Args(e.goal.Fact(at))[0].(term.Var)]].guard = at + 1
	}
}

// guardPosition makes the guard of an integer or a Boolean a fact, and returns where.
func (e *engine) guardPosition(g *proof.Goal, n dag.Node) int {
	switch i := e.nodes[n]; {
	case i.guard != 0:
		return i.guard - 1
	case i.application != nil && i.application.Kind == lower.Truth:
		return must(g.Fold(i.application.boolean.rule, []int{i.application.fact - 1}, nil))
	case i.boolean:
		return e.script().establish(g, e.Lowered.Boolean().Atom(e.name(n)))
	}
	return e.script().establish(g, term.New(transform.Integer, e.name(n)))
}

// A witness is a predicate of a formula's arguments and its free variables, which holds if the body does
// or if the formula is false. So it has a solution whatever the truth, and some says so.
type witness struct {
	atom, some term.Functor
}

func (e *engine) witnessOf(o *opening) *witness {
	d := e.meaning(e.table.Symbol(o.atom)).definition
	if w := e.witnesses[d]; w != nil {
		return w
	}
	c, t := d.Clauses[0], o.template
	free := normal.Each(t.free, func(n dag.Node) term.Term { return t.variables[e.nodes[n].slot-1] })
	w := &witness{e.Recorder.Fresh("witness", d.Arity+len(free)), e.Recorder.Fresh("some", d.Arity)}
	atom := term.New(w.atom.Name, slices.Concat(term.Args(c.Head), free)...)
	some := transform.Clause{Head: term.New(w.some.Name, term.Args(c.Head)...), Body: []term.Term{atom}}
	for i, n := range t.free {
		if e.nodes[n].integer {
			some.Body = append(some.Body, term.New(transform.Integer, free[i]))
		} else if e.nodes[n].boolean {
			some.Body = append(some.Body, e.Lowered.Boolean().Atom(free[i]))
		}
	}
	clauses := []transform.Clause{{Head: atom, Body: c.Body}, {Head: atom, Body: []term.Term{transform.Negate(c.Head)}}, some}
	check(e.Recorder.Define(normal.Each(clauses, terms.Renumbered)...))
	e.witnesses[d] = w
	return w
}

func (e *engine) introduceOpening(o *opening) {
	e.introduce(o.atom)
	if o.fact != 0 || len(o.template.free) == 0 {
		return
	}
	check(e.meter.Spend(15 * stepCost))
	w, s, atom := e.witnessOf(o), e.script(), e.name(o.atom)
	some := term.New(w.some.Name, term.Args(atom)...)
	fails := must(e.goal.Split(transform.Negate(some)))
	denial := fails.Len() - 1
	finish := func(g *proof.Goal, clause int, on []int, head term.Term) {
		must(g.Fold(e.clause(w.atom, clause), on, head))
		check(g.Close(s.derive(g, e.clause(w.some, 0), some), denial))
	}
	holds := must(fails.Split(atom))
	body := only(holds, holds.Len()-1)
	zeros := normal.Each(o.template.free, func(n dag.Node) term.Term { return e.name(e.zeroFor(n)) })
	on := make([]int, body.Len()-holds.Len())
	for i := range on {
		on[i] = holds.Len() + i
	}
	finish(body, 0, on, nil)
	finish(fails, 1, []int{fails.Len() - 1}, term.New(w.atom.Name, append(term.Args(atom), zeros...)...))
	at := e.goal.Len()
	e.goal, o.fact = only(e.goal, at-1), at+1
	for i, free := range o.template.free {
		e.setName(o.frame[e.nodes[free].slot], term.Args(e.goal.Fact(at))[w.some.Arity+i])
	}
	e.noteGuards(at + 1)
}

// equateResults makes a fact the equation between the results of a fact and those of its application, which the goal has.
func (e *engine) equateResults(g *proof.Goal, at int, a *application) int {
	if e.functional[a.Definition] == nil {
		check(errOpen)
	}
	return must(g.Fold(e.functional[a.Definition], []int{at, a.fact - 1}, nil))
}

// equateSums is like equateResults for the equation of a sum, whose expression is a node and has the value of n.
func (e *engine) equateSums(g *proof.Goal, at int, expression, n dag.Node) int {
	facts := []int{at}
	var collect func(n dag.Node)
	collect = func(n dag.Node) {
		if i := e.nodes[n]; i.sum != 0 && !slices.Contains(facts, i.equation-1) {
			facts = append(facts, i.equation-1)
			collect(i.sum)
		}
		for _, arg := range e.table.Args(n) {
			collect(arg)
		}
	}
	if e.nodes[n].sum == expression {
		facts = append(facts, e.nodes[n].equation-1)
	} else {
		collect(expression)
		collect(n)
	}
	return e.script().equateNumbers(g, term.Args(g.Fact(at))[0], e.name(n), facts)
}

// The reasons for the solver's lemmas.
type (
	// A given lemma is the fact at a position.
	given int

	guardOf struct {
		*engine
		n dag.Node
	}

	sumOf guardOf

	// A fold is an instance of a rule. It has an application, or nil, for each literal of the body.
	fold struct {
		*engine
		rule         *transform.Rule
		head         literal
		frame        frame
		applications []*application
	}

	// A conjunct is a literal of an opening's body.
	conjunct struct {
		*engine
		*opening
		at int
	}
)

func (given) Nodes() []dag.Node                         { return nil }
func (at given) Derive(*proof.Goal, []int) (int, error) { return int(at), nil }

func (r guardOf) Nodes() []dag.Node { return []dag.Node{r.n} }

func (r guardOf) Derive(g *proof.Goal, _ []int) (at int, err error) {
	err = attempt(func() { at = r.guardPosition(g, r.n) })
	return at, err
}

func (r sumOf) Nodes() []dag.Node                      { return []dag.Node{r.n} }
func (r sumOf) Derive(*proof.Goal, []int) (int, error) { return r.nodes[r.n].equation - 1, nil }

func (r fold) Nodes() []dag.Node {
	nodes := slices.Clone(r.frame)
	for _, a := range r.applications {
		if a != nil {
			nodes = append(nodes, a.key)
		}
	}
	return nodes
}

func (r fold) Derive(g *proof.Goal, others []int) (int, error) {
	on := normal.Each(r.applications, func(a *application) (at int) {
		if a != nil {
			return a.fact - 1
		}
		at, others = others[0], others[1:]
		return at
	})
	head := r.name(r.head.atom)
	if r.head.negated {
		head = transform.Negate(head)
	}
	return g.Fold(r.rule, on, head)
}

// sources returns the positions of the sums and operations on which a literal of a template depends.
func (r conjunct) sources() (positions []int) {
	needed := map[dag.Node]bool{}
	note := func(n dag.Node) {
		for _, x := range r.table.Variables(nil, n) {
			needed[x] = true
		}
	}
	note(r.template.body[r.at].atom)
	for at, l := range slices.Backward(r.template.body[:r.at]) {
		if needed[l.defines] || l.application != nil && slices.ContainsFunc(l.application.leaves, func(x dag.Node) bool { return needed[x] }) {
			positions = append(positions, at)
			note(l.atom)
		}
	}
	slices.Reverse(positions)
	return positions
}

func (r conjunct) Nodes() []dag.Node {
	nodes := []dag.Node{r.atom}
	for _, free := range r.template.free {
		nodes = append(nodes, r.frame[r.nodes[free].slot])
	}
	for _, at := range r.sources() {
		if l := r.template.body[at]; l.application != nil {
			nodes = append(nodes, r.reapply(r.frame, l.application).key)
		} else {
			nodes = append(nodes, r.substitute(r.frame, l.defines))
		}
	}
	return nodes
}

// Derive unfolds the formula or its witness in a side goal, and there unifies what the body computes with the goal's own nodes.
func (r conjunct) Derive(g *proof.Goal, on []int) (int, error) {
	err := attempt(func() {
		part := r.template.body[r.at]
		denied := r.name(r.substitute(r.frame, part.atom))
		if !part.negated {
			denied = transform.Negate(denied)
		}
		side, source := must(g.Split(denied)), on[0]
		if r.fact != 0 {
			source = r.fact - 1
		}
		from, cases := side.Len(), must(side.Unfold(source, false))
		if r.fact != 0 {
			check(cases[1].Close(on[0], from))
		}
		side = cases[0]
		for _, at := range r.sources() {
			if l := r.template.body[at]; l.application != nil {
				side = r.script().unify(side, r.equateResults(side, from+at, r.reapply(r.frame, l.application)))
			} else {
				sum := r.substitute(r.frame, r.nodes[l.defines].sum)
				side = r.script().unify(side, r.equateSums(side, from+at, sum, r.substitute(r.frame, l.defines)))
			}
		}
		check(side.Close(from+r.at, from-1))
	})
	return g.Len() - 1, err
}
