package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// Reveal is for a predicate of a theory that has one clause. The solver opens its atoms by itself, but
// with variables that the graph does not have. From now on they are also opened as formulas are, so
// that quantifiers can be instantiated at the atoms of the body.
func (c *Context) Reveal(p term.Functor, clause transform.Clause) {
	c.revealed[p] = &lower.Definition{Functor: p, Kind: lower.Helper, Clauses: []transform.Clause{clause}}
}

// openRevealed opens the true atoms of those predicates, among which are some that a rule has made.
func (e *engine) openRevealed() (added int) {
	if len(e.revealed) == 0 {
		return 0
	}
	for _, l := range slices.Clone(e.host.Relevant()) {
		atom := e.host.Node(l)
		if l.Negated() || atom == 0 || e.info(atom).opening != nil {
			continue
		}
		symbol := e.table.Symbol(atom)
		if d := e.revealed[e.host.Symbols.Functor(symbol)]; d != nil && e.claim(atom) {
			e.meaning(symbol).definition = d
			e.open(atom, l)
			added++
		}
	}
	return added
}

// claim makes a node of the solver's one of the graph's, unless it has a variable that is not.
func (e *engine) claim(n dag.Node) bool {
	args := e.table.Args(n)
	if !e.info(n).own && !e.table.IsVariable(n) && !slices.ContainsFunc(args, func(arg dag.Node) bool { return !e.claim(arg) }) {
		e.make(e.table.Symbol(n), args...)
	}
	return e.nodes[n].own
}
