package graph

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/internal/symmetry"
)

// A block is a stretch of states, and what a worker found for them.
type block struct {
	from, to int   // to is cut back to the state that failed
	err      error // of that state

	unknown      edges // to states that were not in the table
	count, bytes int   // of all the edges
	deadlocks    []State
	fired        []uint32 // the clauses that had not fired before
	touched      uint64   // keeps the loads of table.touch from being optimised away

	// If the graph keeps its transitions:
	targets []State // of each edge, or absent
	actions []uint32
	ends    []uint32 // of each state's edges
}

// fire notes a clause, unless it is among the last few.
func (b *block) fire(clause uint32) {
	if !slices.Contains(b.fired[max(0, len(b.fired)-maxScanned):], clause) {
		b.fired = append(b.fired, clause)
	}
}

// Edges are transitions, with the packed states that they lead to.
type edges struct {
	list []edge
	data []byte
}

type edge struct {
	start         int // in data
	length        uint32
	hash, actions uint32
	from          State
}

func (s *edges) packed(e *edge) []byte { return s.data[e.start:][:e.length] }

func (s *edges) clear() { s.list, s.data = s.list[:0], s.data[:0] }

func (s *edges) add(to []byte, hash, actions uint32, from State) {
	s.list = append(s.list, edge{len(s.data), uint32(len(to)), hash, actions, from})
	s.data = append(s.data, to...)
}

type worker struct {
	*engine.Worker
	graph *Graph

	found edges // in the block in hand. Most are known, and never leave this core's cache.

	// The state in hand.
	block   *block
	state   State
	first   int            // of its edges
	answers int            // of trans for it
	seen    map[string]int // its edges, once they are too many to scan
	labels  []byte         // its own

	onEdge, onAtom func([]byte, int64) bool // the methods, bound once
	_              [64]byte                 // keeps workers out of each other's cache lines
}

func (g *Graph) hire(n int) error {
	for len(g.workers) < n {
		ew, err := g.engine.NewWorker()
		if err != nil {
			return err
		}
		w := &worker{Worker: ew, graph: g}
		w.onEdge, w.onAtom = w.addEdge, w.addAtom
		g.workers = append(g.workers, w)
		if form := g.config.Symmetry; form != nil {
			if err := symmetry.On(w.Worker).SetSymmetry(form, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// ErrBranching reports a state whose transitions do not seem to end.
var ErrBranching = errors.New("trans has more than a million answers")

const (
	maxAnswers = 1_000_000
	maxScanned = 32
)

func (w *worker) expand(ctx context.Context, b *block) {
	g := w.graph
	w.found.clear()
	b.ends, b.deadlocks, b.fired = b.ends[:0], b.deadlocks[:0], b.fired[:0]
	for s := State(b.from); int(s) < b.to; s++ {
		w.block, w.state, w.first, w.answers, w.seen = b, s, len(w.found.list), 0, nil
		err := w.Image(ctx, g.config.Next, g.states.at(s), w.onEdge)
		if w.answers > maxAnswers {
			err = ErrBranching
		}
		if err != nil {
			b.to, b.err, w.found.list = int(s), &StateError{s, err}, w.found.list[:w.first]
			break
		}
		b.ends = append(b.ends, uint32(len(w.found.list)))
		if w.answers == 0 {
			b.deadlocks = append(b.deadlocks, s)
		}
	}
	w.lookUp(b)
}

// lookUp finds the ends of a block's edges in the table.
func (w *worker) lookUp(b *block) {
	g, list, touched := w.graph, w.found.list, uint64(0)
	for i := range list {
		touched += g.states.touch(list[i].hash)
	}
	for i := range list {
		touched += g.states.touchState(list[i].hash)
	}
	b.unknown.clear()
	b.touched, b.count, b.bytes = touched, len(list), len(w.found.data)
	b.targets, b.actions = b.targets[:0], b.actions[:0]
	for i := range list {
		e := &list[i]
		packed := w.found.packed(e)
		to, _ := g.states.find(packed, e.hash)
		if to == absent {
			b.unknown.add(packed, e.hash, e.actions, e.from)
		}
		if g.config.Edges {
			b.targets = append(b.targets, to)
		}
		if g.config.Actions {
			b.actions = append(b.actions, e.actions)
		}
	}
}

func (w *worker) addEdge(to []byte, label int64) bool {
	b, hash := w.block, w.graph.states.hash(to)
	clause, actions := uint32(label&(1<<ClauseBits-1)), uint32(label>>ClauseBits)
	if !w.graph.fired[clause] {
		b.fire(clause)
	}
	if i := w.sibling(to, hash); i >= 0 {
		w.found.list[i].actions |= actions
	} else {
		w.found.add(to, hash, actions, w.state)
	}
	w.answers++
	return w.answers <= maxAnswers
}

// sibling returns the edge by which the state in hand already leads to a state, or -1.
func (w *worker) sibling(to []byte, hash uint32) int {
	for i := w.first; i < min(len(w.found.list), w.first+maxScanned); i++ {
		if e := &w.found.list[i]; e.hash == hash && bytes.Equal(w.found.packed(e), to) {
			return i
		}
	}
	if len(w.found.list) < w.first+maxScanned {
		return -1
	}
	if i, ok := w.seen[string(to)]; ok {
		return i
	}
	if w.seen == nil {
		w.seen = map[string]int{}
	}
	w.seen[string(to)] = len(w.found.list)
	return -1
}
