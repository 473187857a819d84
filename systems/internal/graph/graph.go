// Package graph explores the states of a system breadth first, on several cores.
//
// It goes in rounds. Workers expand a stretch of the queue and look the
// successors up in the table of states, which nobody is changing. One goroutine
// then numbers the new ones, in the order that a single worker would have found
// them, while the others evaluate the state predicates in those that it has numbered. So
// nothing is locked, and the graph does not depend on the number of workers.
package graph

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
)

// A State is the number of a state. States are numbered in breadth-first order.
type State = uint32

// ClauseBits leaves room for 32 action patterns in an integer that the engine keeps in a word.
const ClauseBits = 28

// Config describes a system to [New].
type Config struct {
	// Next(S, T, Label) gives the transitions. The label's low [ClauseBits] are the
	// number of the clause, and above them is a bit for each action pattern that matches.
	Next    term.Atom
	Clauses int
	// Atoms(S, _, K) holds if state predicate number K is true in S.
	Atoms     term.Atom
	AtomCount int
	// Labelled(S, X, L) gives two answers for each transition: its state with L = 0, then its action with L = 1.
	Labelled term.Atom

	Edges, Actions bool // whether to keep the transitions, and their patterns
	Jobs           int

	Bound *Bound // nil for none
	// Symmetry, if not nil, has each state replaced by the representative of its orbit.
	Symmetry *symmetry.Form
}

// A Graph is the part of a system that has been explored. The states before
// [Graph.Expanded] have all their transitions; the others are the frontier.
type Graph struct {
	config  Config
	engine  *engine.Engine
	workers []*worker
	blocks  []*block

	states   table
	parents  []State
	initial  int
	expanded int
	labelled int    // only these states are part of the graph, as others see it
	labels   []byte // for each state: a bit for each atom, then one for deadlock
	stride   int

	forward     Adjacency
	backward    Adjacency // of an earlier forward, or empty
	actions     Actions
	transitions int64
	deadlocks   int64
	fired       []bool

	horizon         horizon
	depth, levelEnd int
	reserved        int64
	bytesEach       int // what the last block took for each of its states
	paidBytes       int // for the table's chunks
}

// New returns a graph with no state, for the program in e.
func New(e *engine.Engine, c Config) (*Graph, error) {
	g := &Graph{config: c, engine: e, states: newTable(), stride: c.AtomCount/8 + 1, fired: make([]bool, c.Clauses)}
	g.forward.first = []uint32{0}
	return g, g.hire(1)
}

// Close frees the workers.
func (g *Graph) Close() {
	for _, w := range g.workers {
		w.Close()
	}
}

// GoOnAlone leaves all further work to one worker, which may then have the effect [engine.Order].
func (g *Graph) GoOnAlone() {
	for _, w := range g.workers[1:] {
		w.Close()
	}
	g.workers, g.config.Jobs = g.workers[:1], 1
	g.workers[0].AllowOrder()
}

// AddInitial adds an initial state. It must come before the first [Graph.Step].
func (g *Graph) AddInitial(t term.Term) error {
	packed, err := g.workers[0].Pack(t)
	if err != nil {
		return err
	}
	if err := g.roomForStates(1, len(packed)); err != nil {
		return err
	}
	if s, isNew := g.states.add(packed, g.states.hash(packed)); isNew {
		g.parents = append(g.parents, s)
		g.initial++
		g.levelEnd++
	}
	return nil
}

// Initial returns the number of initial states, which come first.
func (g *Graph) Initial() int { return g.initial }

// Len returns the number of states.
func (g *Graph) Len() int { return g.labelled }

// Expanded returns the number of states whose transitions are known.
func (g *Graph) Expanded() int { return g.expanded }

// Complete reports whether every reachable state has been expanded.
func (g *Graph) Complete() bool { return g.expanded == g.states.len() }

// Settled reports whether the graph has every state that a transition leads to.
// It does unless the last step failed, or there has been none.
func (g *Graph) Settled() bool { return g.labelled == g.states.len() }

// Transitions returns the number of distinct pairs of a state and a successor.
func (g *Graph) Transitions() int64 { return g.transitions }

// Deadlocks returns the number of expanded states that have no successor.
func (g *Graph) Deadlocks() int64 { return g.deadlocks }

// Depth returns the number of steps within which every state has been found.
func (g *Graph) Depth() int { return g.depth }

// Fired reports whether a clause has given a transition.
func (g *Graph) Fired(clause int) bool { return g.fired[clause] }

// Holds reports whether a state predicate is true in s.
func (g *Graph) Holds(atom int, s State) bool {
	return g.labels[int(s)*g.stride+atom/8]>>(atom%8)&1 != 0
}

// Deadlock reports whether s is known to have no successor.
func (g *Graph) Deadlock(s State) bool { return g.Holds(g.config.AtomCount, s) }

// Term returns a state as a term.
func (g *Graph) Term(s State) (term.Term, error) { return g.workers[0].Unpack(g.states.at(s)) }

// Packed returns a state as the engine packs it.
func (g *Graph) Packed(s State) []byte { return g.states.at(s) }

// Apply calls relation(S, _, K) in some states, on all cores, and yields each K at least once.
// If it fails, it has yielded those of the states before the failure.
func (g *Graph) Apply(ctx context.Context, relation term.Atom, states []State, yield func(k int)) error {
	blocks, err := g.each(0, len(states), func(w *worker, b *block) {
		b.fired = b.fired[:0]
		add := func(_ []byte, k int64) bool {
			b.fire(uint32(k))
			return true
		}
		for i := b.from; i < b.to && b.err == nil; i++ {
			b.err = w.Image(ctx, relation, g.states.at(states[i]), add)
		}
	})
	for i := 0; i < len(blocks) && err == nil; i++ {
		for _, k := range blocks[i].fired {
			yield(int(k))
		}
		err = blocks[i].err
	}
	return err
}

// PathTo returns a shortest path from an initial state to s.
func (g *Graph) PathTo(s State) []State {
	path := []State{s}
	for int(s) >= g.initial {
		s = g.parents[s]
		path = append(path, s)
	}
	slices.Reverse(path)
	return path
}
