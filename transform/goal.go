package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Goal is a head to be derived from facts, of which some are counted.
//
// The facts mean a set, but are kept as a list that only grows, so that fact i of
// a goal is, instantiated, fact i of every goal that comes from it.
type Goal struct {
	kernel  *Kernel
	head    term.Term
	facts   facts
	span    int
	counted []int // a multiset of facts
	lo      int64
	origin  *Rule
}

// begin starts a step, which requires g to be open and to have facts at the positions.
func (g *Goal) begin(positions ...int) {
	if g.kernel != nil && g.kernel.owed > 1000 {
		g.kernel.pay()
	}
	if g.kernel == nil || g.kernel.block == nil || !g.kernel.block.open[g] {
		refuse("the goal is not open")
	}
	checkPositions(g.Len(), positions...)
}

func (g *Goal) add(atoms ...term.Term) {
	for _, atom := range atoms {
		g.facts, g.span = g.facts.with(atom), max(g.span, term.Span(atom))
	}
}

// branch returns a copy of g to which facts can be added without adding them to another.
func (g *Goal) branch() *Goal {
	next := *g
	next.facts = facts{slices.Clip(g.facts.full), slices.Clip(g.facts.rest)}
	return &next
}

// replaceBy closes g, and opens the cases instead.
func (g *Goal) replaceBy(cases ...*Goal) {
	delete(g.kernel.block.open, g)
	for _, next := range cases {
		g.kernel.block.open[next] = true
	}
}

// Head returns what g is to derive.
func (g *Goal) Head() term.Term { return g.head }

// Len returns the number of facts.
func (g *Goal) Len() int { return g.facts.len() }

// Fact returns fact i, counting from 0.
func (g *Goal) Fact(i int) term.Term { return g.facts.at(i) }

// Find returns the position of a fact identical to atom, or -1.
func (g *Goal) Find(atom term.Term) int {
	for i := g.Len() - 1; i >= 0; i-- {
		if term.Equal(g.Fact(i), atom) {
			return i
		}
	}
	return -1
}

// Span returns one more than the highest variable of g.
func (g *Goal) Span() int { return g.span }

// Counted returns the positions of the counted facts.
func (g *Goal) Counted() []int { return slices.Clone(g.counted) }

// Lo returns the sum of the lower bounds of the counted unfoldings that led to g.
func (g *Goal) Lo() int64 { return g.lo }

// Case returns the clause with which unfolding made g, or the claim that g began as.
func (g *Goal) Case() *Rule { return g.origin }

// indexIn returns where atom stands in a list of positions of facts, or -1.
func (g *Goal) indexIn(facts []int, atom term.Term) int {
	return slices.IndexFunc(facts, func(i int) bool { return term.Equal(g.Fact(i), atom) })
}

// facts is a list in chunks, so that the cases of a goal can share all but the last.
// One that is only read may have all its atoms in rest.
type facts struct {
	full [][]term.Term
	rest []term.Term
}

const chunk = 32

func (f facts) len() int { return len(f.full)*chunk + len(f.rest) }

func (f facts) at(i int) term.Term {
	if i < len(f.full)*chunk {
		return f.full[i/chunk][i%chunk]
	}
	return f.rest[i-len(f.full)*chunk]
}

func (f facts) with(atom term.Term) facts {
	if len(f.rest) == chunk {
		f = facts{append(f.full, f.rest), make([]term.Term, 0, chunk)}
	}
	return facts{f.full, append(f.rest, atom)}
}
