package decide

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
)

// A fact is a goal that is sure in a state.
type fact struct {
	goal
	state state
}

// Evidence is why a fact holds: other facts, and for an existential operator
// the path along which they lie.
type evidence struct {
	facts func(yield func(fact) bool)
	path  Run // from the fact's own state; with no states if there is none
	note  string
}

func these(facts ...fact) func(func(fact) bool) { return slices.Values(facts) }

// explain returns the evidence for g in one of some states, in all of which it
// is sure. It picks the state with the shortest path.
func (c *Checker) explain(g goal, states []state) evidence {
	f, s := g.formula, states[0]
	switch f.Op {
	case formula.True, formula.False, formula.Atom, formula.Deadlock:
		return evidence{facts: these()}
	case formula.Not, formula.Mu, formula.Nu:
		if f.Op != formula.Not && f.Free == nil && c.games[g] == nil {
			c.play(g) // it is known only as the complement of its opposite
		}
		return evidence{facts: these(fact{g.arg(0), s})}
	case formula.Var:
		return evidence{facts: these(fact{goal{f.Binder.Args[0], g.value}, s})}
	case formula.And, formula.Or, formula.Implies:
		switch first, second := (fact{g.arg(0), s}), (fact{g.arg(1), s}); {
		case !g.existential():
			return evidence{facts: these(first, second)}
		case f.Free != nil:
			return evidence{facts: these(c.games[g].chosen(fact{g, s}))}
		case c.sure(first.goal).has(s):
			return evidence{facts: these(first)}
		default:
			return evidence{facts: these(second)}
		}
	case formula.EX, formula.AX, formula.Box, formula.Dia:
		return c.explainStep(g, s)
	case formula.Forall, formula.Exists:
		return c.explainQuantifier(g, s)
	}
	switch {
	case !g.existential():
		return c.explainAllPaths(g, s)
	case f.Op.Fair():
		return c.explainLasso(g, states)
	}
	return c.explainReach(g, states)
}

func (c *Checker) explainStep(g goal, s state) evidence {
	var next []fact
	c.eachNext(g.formula, s, func(t state) bool {
		next = append(next, fact{g.arg(0), t})
		return true
	})
	e := evidence{note: "no transition matches"}
	switch {
	case g.existential() && g.formula.Free != nil:
		next = []fact{c.games[g].chosen(fact{g, s})}
	case g.existential():
		next = next[slices.IndexFunc(next, func(n fact) bool { return c.sure(n.goal).has(n.state) }):][:1]
	}
	switch {
	case stutters(g.formula) && c.graph.Deadlock(s):
		e.note = "the state has no successor, so it repeats"
	case len(next) == 1:
		e.note, e.path = "", Run{States: []state{s, next[0].state}, Loop: NoLoop, Patterns: map[int]int{0: pattern(g.formula)}}
	case len(next) > 1:
		e.note = "in every successor"
	}
	e.facts = these(next...)
	return e
}

func (c *Checker) explainReach(g goal, states []state) evidence {
	last := g.arg(len(g.formula.Args) - 1)
	through, target := c.through(g, false), c.sure(last)
	var path []state
	if i := slices.IndexFunc(states, target.has); i >= 0 {
		path = states[i : i+1]
	} else {
		path = c.shortest(states, func(s state, visit func(state)) (state, bool) {
			if !c.frontier(s) && through.has(s) {
				for _, t := range c.graph.Successors().Of(s) {
					if target.has(t) {
						return t, true
					}
					visit(t)
				}
			}
			return 0, false
		})
	}
	var facts []fact
	for _, s := range path[:len(path)-1] {
		if g.formula.Op == formula.EU {
			facts = append(facts, fact{g.arg(0), s})
		}
	}
	facts = append(facts, fact{last, path[len(path)-1]})
	return evidence{facts: these(facts...), path: Run{States: path, Loop: NoLoop}}
}

func (c *Checker) explainLasso(g goal, states []state) evidence {
	if c.products[g.formula] == nil {
		c.search(g.formula, false)
	}
	run := c.products[g.formula].lasso(states)
	var leaves []*formula.Formula
	for _, edges := range c.Automata[g.formula].Edges {
		for _, e := range edges {
			for _, l := range e.Guard {
				if !slices.Contains(leaves, l.Formula) {
					leaves = append(leaves, l.Formula)
				}
			}
		}
	}
	facts := func(yield func(fact) bool) {
		for _, s := range run.States {
			for _, f := range leaves {
				for _, value := range []bool{true, false} {
					if c.sure(goal{f, value}).has(s) && !yield(fact{goal{f, value}, s}) {
						return
					}
				}
			}
		}
	}
	return evidence{facts: facts, path: run}
}

// explainAllPaths goes over the states that the paths from s pass before the matter is settled.
func (c *Checker) explainAllPaths(g goal, s state) evidence {
	f, fair := g.formula, ""
	if c.Fairness.Any() {
		fair = "fair "
	}
	var along, until *goal // what holds on the way, and what ends it
	note := fmt.Sprintf("every %spath comes to one of these states", fair)
	switch f.Op {
	case formula.LTL:
		return evidence{facts: these(), note: fmt.Sprintf("the automaton for its negation accepts no %spath", fair)}
	case formula.EF, formula.AG:
		along, note = new(g.arg(0)), "in every state that it can reach"
	case formula.EU:
		along, until, note = new(g.arg(1)), new(g.arg(0)), "on every path, for as long as the first argument holds"
	case formula.AU:
		along, until = new(g.arg(0)), new(g.arg(1))
	default:
		until = new(g.arg(0))
	}
	facts := func(yield func(fact) bool) {
		seen := newSet(c.graph.Len())
		seen.add(s)
		for queue := []state{s}; len(queue) > 0; queue = queue[1:] {
			t := queue[0]
			ends := until != nil && c.sure(*until).has(t)
			if along != nil && (!ends || f.Op == formula.EU) && c.sure(*along).has(t) && !yield(fact{*along, t}) {
				return
			}
			if ends && !yield(fact{*until, t}) {
				return
			}
			if !ends && !c.frontier(t) {
				c.eachNext(f, t, func(u state) bool {
					if !seen.has(u) {
						seen.add(u)
						queue = append(queue, u)
					}
					return true
				})
			}
		}
	}
	return evidence{facts: facts, note: note}
}
