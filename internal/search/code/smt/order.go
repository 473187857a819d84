package smt

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// This file lets a goal take in the body of a callee, so that it has the graph that a query would have.

// Unify solves some equations among the facts, each of which has a solution.
func (g *Goal) Unify(equations ...int) error {
	return attempt(func() {
		for _, at := range equations {
			g.kernel, g.e = script{Context: g.context, meter: g.meter}.unify(g.Kernel(), at), nil
			g.carry(g.kernel)
		}
	})
}

// unloaded returns the positions of the facts that the engine lacks, with that which computes a
// variable before those that use it. The two facts of a sum stay together.
func (g *Goal) unloaded() (order []int) {
	goal, end := g.e.goal, g.e.goal.Len()
	sources, lengths := map[term.Var]int{}, make([]int, end)
	note := func(at int, results ...term.Term) {
		for _, v := range leavesOf(results...) {
			if _, found := sources[v]; !found && !g.knows(v) {
				sources[v] = at
			}
		}
	}
	for at := g.loaded; at < end; at += lengths[at] {
		lengths[at] = 1
		_, _, results := g.e.operationOf(goal.Fact(at))
		if guard, ok := term.As(goal.Fact(at), transform.Integer, 1); ok && at+1 < end && isSumFor(goal.Fact(at+1), guard.Arg(0)) {
			results, lengths[at] = term.Args(guard), 2
		}
		note(at, results...)
	}
	for at := g.loaded; at < end; at++ { // any other integer starts with its guard
		if guard, ok := term.As(goal.Fact(at), transform.Integer, 1); ok {
			note(at, guard)
		}
	}
	var visit func(at int)
	visit = func(at int) {
		length := lengths[at]
		if length == 0 {
			return
		}
		lengths[at] = 0
		for v := range term.Vars(goal.Fact(at + length - 1)) {
			if source, found := sources[v]; found {
				visit(source)
			}
		}
		order = append(order, at)
		if length == 2 {
			order = append(order, at+1)
		}
	}
	for at := g.loaded; at < end; at++ {
		visit(at)
	}
	return order
}

func isSumFor(fact, v term.Term) bool {
	equation, ok := term.As(fact, transform.SameValue, 2)
	if !ok || equation.Arg(0) != v {
		return false
	}
	_, isSum := equation.Arg(1).(*term.Compound)
	return isSum
}

// ownerOf returns the literal during whose relevance a fact matters. That a computed value lies in
// its sort's range, or is the sum that it stands for, matters only while that value does.
func (e *engine) ownerOf(atom dag.Node) solver.Lit {
	symbol, args := e.table.Symbol(atom), e.table.Args(atom)
	if symbol != dag.AtMost && symbol != dag.SameValue {
		return solver.True
	}
	for i, n := range args {
		switch x, other := e.nodes[n], args[1-i]; {
		case symbol == dag.AtMost && x.application != nil && x.application.Kind == lower.Ite && e.table.IsGround(other),
			symbol == dag.SameValue && x.sum != 0 && x.form.Sub(e.form(other)).IsConstant() && x.form.Const.Equal(e.form(other).Const):
			return e.marker(n)
		}
	}
	return solver.True
}
