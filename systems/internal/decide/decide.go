// Package decide evaluates formulas on a graph of states, and gives evidence.
//
// The graph may be only part of a system. So for each formula and each truth
// value it finds the states in which the formula has that value whatever lies
// beyond the frontier. On a complete graph those two sets are complements.
//
// Reachability (ef, eu, ag) is a backward search. The operators on fair paths
// (ltl, eg, af, au) look for an accepting cycle in the product with a Büchi
// automaton, and narrow its components down to those where the actions are fair.
// A mu or nu is a parity game. All take time linear in the graph, but for strong
// fairness, which may need a pass for each condition, and for alternation.
package decide

import (
	"context"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/buchi"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
)

type state = graph.State

// A Claim is a formula that should be true in every initial state.
type Claim struct {
	Formula *formula.Formula
	*Fairness
	Automata map[*formula.Formula]*buchi.Automaton
}

// NewClaim builds the automata that a formula needs.
func NewClaim(f *formula.Formula, fair *Fairness) (*Claim, error) {
	c := &Claim{f, fair, map[*formula.Formula]*buchi.Automaton{}}
	for sub := range f.All {
		if sub.Op.Fair() {
			var err error
			if c.Automata[sub], err = buchi.For(sub); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// A Checker evaluates a claim on a graph, which must not grow meanwhile.
type Checker struct {
	*Claim
	ctx       context.Context
	graph     *graph.Graph
	known     map[goal]set
	products  map[*formula.Formula]*product // that gave a sure accepting path
	games     map[goal]*game                // by each formula in them
	matched   *conditions                   // nil until a cycle needs them
	tallies   []tally                       // for each condition; zero between uses
	instances map[goal][]state              // see starts
	blamed    []*formula.Formula            // the instances that the counterexample breaks
	ticks     uint16
}

// A goal is a formula with a truth value.
type goal struct {
	formula *formula.Formula
	value   bool
}

// arg returns what argument i must be to support g.
func (g goal) arg(i int) goal { return goal{g.formula.Args[i], g.value != g.formula.Negates(i)} }

func (g goal) opposite() goal { return goal{g.formula, !g.value} }

// existential reports whether one argument, successor or path can establish g.
func (g goal) existential() bool { return g.formula.Op.Existential() == g.value }

// NewChecker returns a checker that stops when ctx does.
func NewChecker(ctx context.Context, g *graph.Graph, c *Claim) *Checker {
	return &Checker{
		Claim: c, ctx: ctx, graph: g,
		known: map[goal]set{}, products: map[*formula.Formula]*product{}, games: map[goal]*game{}, instances: map[goal][]state{},
	}
}

// A halt unwinds an evaluation that has run out of time or memory, or has met a fault in the model.
type halt struct{ error }

func recoverHalt(err *error) {
	switch r := recover().(type) {
	case nil:
	case halt:
		*err = r.error
	default:
		panic(r)
	}
}

func (c *Checker) tick() {
	if c.ticks++; c.ticks == 0 {
		c.pause()
	}
}

// pause halts if the time is up.
func (c *Checker) pause() {
	if c.ctx.Err() != nil {
		panic(halt{budget.Cause(c.ctx)})
	}
}

// afford makes sure of room for an array of nodes, and that they can be numbered.
func (c *Checker) afford(nodes, bytesEach int) {
	if nodes >= 1<<31+leading {
		nodes = 1 << 50
	}
	if err := c.graph.Afford(nodes * bytesEach); err != nil {
		panic(halt{err})
	}
}

// Decide returns the claim's value, if the graph determines it.
func (c *Checker) Decide() (holds, decided bool, err error) {
	defer recoverHalt(&err)
	if len(c.initial(false)) > 0 {
		return false, true, nil
	}
	holds = len(c.initial(true)) == c.graph.Initial()
	return holds, holds, nil
}

// initial returns the initial states in which the claim surely has a value.
func (c *Checker) initial(value bool) (states []state) {
	sure := c.sure(goal{c.Formula, value})
	for s := range state(c.graph.Initial()) {
		if sure.has(s) {
			states = append(states, s)
		}
	}
	return states
}

// sure returns the states in which a closed formula surely has a value.
func (c *Checker) sure(g goal) set {
	if c.known[g] == nil {
		if other := c.known[g.opposite()]; other != nil && c.graph.Complete() {
			c.known[g] = other.not()
		} else {
			c.known[g] = c.evaluate(g)
		}
	}
	return c.known[g]
}

// bound returns the states in which g is sure, or if hopeful those in which it is possible.
func (c *Checker) bound(g goal, hopeful bool) set {
	if hopeful {
		return c.sure(g.opposite()).not()
	}
	return c.sure(g)
}

func (c *Checker) evaluate(g goal) set {
	f, n := g.formula, c.graph.Len()
	switch f.Op {
	case formula.True, formula.False, formula.Atom, formula.Deadlock:
		return setOf(n, func(s state) bool { return Sure(c.graph, f, g.value, s) })
	case formula.Not:
		return c.sure(g.arg(0))
	case formula.And, formula.Or, formula.Implies:
		if g.existential() {
			return c.sure(g.arg(0)).or(c.sure(g.arg(1)))
		}
		return c.sure(g.arg(0)).and(c.sure(g.arg(1)))
	case formula.Mu, formula.Nu:
		return c.play(g)
	case formula.Forall, formula.Exists:
		return c.quantify(g)
	}
	if g.existential() {
		return c.exists(g, false)
	}
	// All paths agree if no path could do otherwise.
	return c.exists(g.opposite(), !c.graph.Complete()).not()
}

// Sure reports whether a formula about one state surely has a value there. It needs no transitions.
func Sure(gr *graph.Graph, f *formula.Formula, value bool, s state) bool {
	switch f.Op {
	case formula.True, formula.False:
		return value == (f.Op == formula.True)
	case formula.Atom:
		return gr.Holds(f.Index, s) == value
	case formula.Deadlock:
		return int(s) < gr.Tried() && gr.Deadlock(s) == value
	case formula.Not:
		return Sure(gr, f.Args[0], !value, s)
	}
	first := Sure(gr, f.Args[0], value != f.Negates(0), s)
	if first == (goal{f, value}).existential() {
		return first
	}
	return Sure(gr, f.Args[1], value, s)
}

// exists returns the states from which some step or path establishes g. If
// hopeful, whatever is unknown counts in favour.
func (c *Checker) exists(g goal, hopeful bool) set {
	switch f := g.formula; f.Op {
	case formula.EF, formula.AG, formula.EU:
		return c.reach(c.through(g, hopeful), c.bound(g.arg(len(f.Args)-1), hopeful), hopeful)
	case formula.EX, formula.AX, formula.Box, formula.Dia:
		target := c.bound(g.arg(0), hopeful)
		return setOf(c.graph.Len(), func(s state) bool {
			if c.frontier(s) {
				return hopeful
			}
			return !c.eachNext(f, s, func(t state) bool { return !target.has(t) })
		})
	}
	return c.search(g.formula, hopeful)
}

func (c *Checker) frontier(s state) bool { return int(s) >= c.graph.Expanded() }

// eachNext visits the successors of s that an ex, ax, box or dia looks at, until
// visit returns false. It reports whether it got to the end.
func (c *Checker) eachNext(f *formula.Formula, s state, visit func(state) bool) bool {
	c.tick()
	if stutters(f) && c.graph.Deadlock(s) {
		return visit(s)
	}
	next := c.graph.Successors()
	for i, t := range next.Of(s) {
		if next.Matches(s, i, pattern(f)) && !visit(t) {
			return false
		}
	}
	return true
}

// stutters reports whether an operator sees a state with no successor repeat.
func stutters(f *formula.Formula) bool { return f.Op != formula.Box && f.Op != formula.Dia }

func pattern(f *formula.Formula) int {
	if stutters(f) {
		return formula.AnyAction
	}
	return f.Index
}

// through returns the states that the path of an ef, ag or eu may pass.
func (c *Checker) through(g goal, hopeful bool) set {
	if g.formula.Op == formula.EU {
		return c.bound(g.arg(0), hopeful)
	}
	return newSet(c.graph.Len()).not()
}

// reach returns the states from which a path within through leads to target.
func (c *Checker) reach(through, target set, hopeful bool) set {
	var queue []state
	found := setOf(c.graph.Len(), func(s state) bool {
		is := target.has(s) || hopeful && c.frontier(s) && through.has(s)
		if is {
			queue = append(queue, s)
		}
		return is
	})
	if len(queue) == 0 {
		return found
	}
	before := c.graph.Predecessors()
	for i := 0; i < len(queue) && len(queue) < c.graph.Len(); i++ {
		c.tick()
		for _, s := range before.Of(queue[i]) {
			if !found.has(s) && through.has(s) {
				found.add(s)
				queue = append(queue, s)
			}
		}
	}
	return found
}
