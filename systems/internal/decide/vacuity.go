package decide

import (
	"github.com/pleat/pleat/systems/internal/buchi"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
)

// The ways in which a claim can hold for an empty reason.

// Unfair returns an initial state from which no path is fair, if the graph shows one.
func (c *Checker) Unfair() (s state, found bool, err error) {
	defer recoverHalt(&err)
	p := c.newProduct(&buchi.Automaton{Edges: [][]buchi.Edge{{{}}}}, true)
	for s := range state(c.graph.Initial()) {
		if !p.accepts(s) {
			return s, true, nil
		}
	}
	return 0, false, nil
}

// NeverTrue returns the largest parts of f that count for it, are about one
// state, and hold in none. It needs no transitions.
func NeverTrue(g *graph.Graph, f *formula.Formula) (idle []*formula.Formula) {
	if FalseBelow(g, f, g.Len()) && f.Op != formula.False {
		return []*formula.Formula{f}
	}
	for i, a := range f.Args {
		if !f.Negates(i) {
			idle = append(idle, NeverTrue(g, a)...)
		}
	}
	return idle
}

// FalseBelow reports whether f is about one state, and surely false in the first n.
func FalseBelow(g *graph.Graph, f *formula.Formula, n int) bool {
	if !f.Local() {
		return false
	}
	for s := range state(n) {
		if !Sure(g, f, false, s) {
			return false
		}
	}
	return true
}

// Matched reports whether the action of some transition matches the pattern with that index.
func Matched(g *graph.Graph, pattern int) bool {
	edges := g.Successors()
	for s := range state(g.Expanded()) {
		for i := range edges.Of(s) {
			if edges.Matches(s, i, pattern) {
				return true
			}
		}
	}
	return false
}
