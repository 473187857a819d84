package graph

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine"
)

// A block is a stretch of states, and what a worker found for them.
type block struct {
	from, to int   // to is cut back to the state that failed
	err      error // of that state

	data      []byte
	edges     []edge
	ends      []uint32 // of each state's edges
	unknown   []uint32 // the edges to states that were not in the table
	deadlocks []State
	fired     []uint32 // the clauses that had not fired before
	touched   uint64   // keeps the loads of table.touch from being optimised away
}

type edge struct {
	start         int // in data
	length        uint32
	hash, actions uint32
	from, to      State
}

func (b *block) packed(e *edge) []byte { return b.data[e.start:][:e.length] }

type worker struct {
	*engine.Worker
	graph *Graph

	// The state in hand.
	block   *block
	state   State
	first   int            // of its edges
	answers int            // of trans for it
	seen    map[string]int // its edges, once they are too many to scan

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
			if err := w.SetSymmetry(form, true); err != nil {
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
	b.data, b.edges, b.ends, b.unknown, b.deadlocks, b.fired = b.data[:0], b.edges[:0], b.ends[:0], b.unknown[:0], b.deadlocks[:0], b.fired[:0]
	for s := State(b.from); int(s) < b.to; s++ {
		w.block, w.state, w.first, w.answers, w.seen = b, s, len(b.edges), 0, nil
		err := w.Image(ctx, g.config.Next, g.states.at(s), w.onEdge)
		if w.answers > maxAnswers {
			err = ErrBranching
		}
		if err != nil {
			b.to, b.err, b.edges = int(s), &StateError{s, err}, b.edges[:w.first]
			break
		}
		b.ends = append(b.ends, uint32(len(b.edges)))
		if w.answers == 0 {
			b.deadlocks = append(b.deadlocks, s)
		}
	}
	for i := range b.edges {
		b.touched += g.states.touch(b.edges[i].hash)
	}
	for i := range b.edges {
		b.touched += g.states.touchState(b.edges[i].hash)
	}
	for i := range b.edges {
		e := &b.edges[i]
		if e.to, _ = g.states.find(b.packed(e), e.hash); e.to == absent {
			b.unknown = append(b.unknown, uint32(i))
		}
	}
}

func (w *worker) addEdge(to []byte, label int64) bool {
	b, hash := w.block, w.graph.states.hash(to)
	if clause := uint32(label >> 32); !w.graph.fired[clause] && !slices.Contains(b.fired[max(0, len(b.fired)-maxScanned):], clause) {
		b.fired = append(b.fired, clause)
	}
	if i := w.sibling(to, hash); i >= 0 {
		b.edges[i].actions |= uint32(label)
	} else {
		b.edges = append(b.edges, edge{start: len(b.data), length: uint32(len(to)), hash: hash, actions: uint32(label), from: w.state})
		b.data = append(b.data, to...)
	}
	w.answers++
	return w.answers <= maxAnswers
}

// sibling returns the edge by which the state in hand already leads to a state, or -1.
func (w *worker) sibling(to []byte, hash uint32) int {
	b := w.block
	for i := w.first; i < min(len(b.edges), w.first+maxScanned); i++ {
		if e := &b.edges[i]; e.hash == hash && bytes.Equal(b.packed(e), to) {
			return i
		}
	}
	if len(b.edges) < w.first+maxScanned {
		return -1
	}
	if i, ok := w.seen[string(to)]; ok {
		return i
	}
	if w.seen == nil {
		w.seen = map[string]int{}
	}
	w.seen[string(to)] = len(b.edges)
	return -1
}

func (w *worker) label(ctx context.Context, b *block) {
	g := w.graph
	for w.state = State(b.from); int(w.state) < b.to; w.state++ {
		if err := w.Image(ctx, g.config.Atoms, g.states.at(w.state), w.onAtom); err != nil {
			b.to, b.err = int(w.state), &StateError{w.state, err}
		}
	}
}

func (w *worker) addAtom(_ []byte, atom int64) bool {
	w.graph.setLabel(int(atom), w.state)
	return true
}
