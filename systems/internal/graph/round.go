package graph

import (
	"cmp"
	"context"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/internal/budget"
)

const (
	blockSize = 128 // states that a worker takes at a time
	// A round is an eighth of what has been expanded, so that a search that stops
	// at the first bad state goes little beyond it, but no more than maxRound.
	maxRound = 256 * blockSize
	// Where states are large or have many successors, a round is shorter, so that
	// its blocks hold about roundBytes.
	roundBytes = 24 << 20
	minRound   = 4 * blockSize
)

// A StateError is the failure of the model's clauses in one state.
type StateError struct {
	State State
	Err   error
}

func (e *StateError) Error() string { return e.Err.Error() }
func (e *StateError) Unwrap() error { return e.Err }

// Step explores further. The first only labels the initial states. If it fails,
// what was found before the failure, in breadth-first order, is in the graph.
func (g *Graph) Step(ctx context.Context) error {
	if err := budget.Cause(ctx); err != nil {
		return err
	}
	var failure error
	if g.Settled() {
		if g.states.len() > maxStates || len(g.forward.states) > math.MaxUint32/2 {
			return engine.ErrMemory
		}
		end, err := g.expandable(ctx)
		if err != nil {
			return err
		}
		end = min(end, g.expanded+min(1+g.expanded/8, maxRound, max(minRound, roundBytes/(1+g.bytesEach))))
		blocks, err := g.each(g.expanded, end, func(w *worker, b *block) { w.expand(ctx, b) })
		for i := 0; i < len(blocks) && failure == nil; i++ {
			if failure = g.makeRoom(blocks[i]); failure == nil {
				g.merge(blocks[i])
				failure = blocks[i].err
			}
		}
		if err != nil {
			return err
		}
	}
	// A failure to label comes first: its state was found before the other failure.
	return cmp.Or(g.label(ctx), failure)
}

// each shares the states in [from, to) among the workers, in blocks.
func (g *Graph) each(from, to int, do func(*worker, *block)) ([]*block, error) {
	n := (to - from + blockSize - 1) / blockSize
	if err := g.hire(min(n, g.config.Jobs)); err != nil {
		return nil, err
	}
	for len(g.blocks) < n {
		g.blocks = append(g.blocks, new(block))
	}
	var taken atomic.Int64
	work := func(w *worker) {
		for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
			b := g.blocks[i]
			b.from, b.to, b.err = from+i*blockSize, min(to, from+(i+1)*blockSize), nil
			do(w, b)
			if b.err != nil {
				taken.Store(int64(n)) // every earlier block has been taken
			}
		}
	}
	Together(g.workers[:max(1, min(n, len(g.workers)))], work)
	return g.blocks[:n], nil
}

// Together runs the workers side by side, the first on the caller's goroutine.
// A panic in any reaches the caller, once none is using its engine.
func Together[W any](workers []W, work func(W)) {
	var group sync.WaitGroup
	faults := make(chan any, len(workers))
	defer func() {
		group.Wait()
		if len(faults) > 0 {
			panic(<-faults)
		}
	}()
	for _, w := range workers[1:] {
		group.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					faults <- fault
				}
			}()
			work(w)
		})
	}
	work(workers[0])
}

// merge numbers a block's new states, and records its transitions.
func (g *Graph) merge(b *block) {
	for _, i := range b.unknown {
		b.touched += g.states.touch(b.edges[i].hash)
	}
	for _, i := range b.unknown {
		e, isNew := &b.edges[i], false
		if int(e.from) >= g.levelEnd {
			g.depth, g.levelEnd = g.depth+1, g.states.len()
		}
		if e.to, isNew = g.states.add(b.packed(e), e.hash); isNew {
			g.parents = append(g.parents, e.from)
		}
	}
	for _, clause := range b.fired {
		g.fired[clause] = true
	}
	g.bytesEach = (len(b.data) + len(b.edges)*int(unsafe.Sizeof(edge{}))) / max(1, b.to-b.from)
	g.expanded, g.transitions = b.to, g.transitions+int64(len(b.edges))
	g.deadlocks += int64(len(b.deadlocks))
	for _, s := range b.deadlocks {
		g.setLabel(g.config.AtomCount, s)
	}
	if !g.config.Edges {
		return
	}
	f := &g.forward
	for _, end := range b.ends {
		f.first = append(f.first, uint32(len(f.states))+end)
	}
	for i := range b.edges {
		f.states = append(f.states, b.edges[i].to)
		if g.config.Actions {
			f.actions = append(f.actions, b.edges[i].actions)
		}
	}
}

func (g *Graph) setLabel(bit int, s State) { g.labels[int(s)*g.stride+bit/8] |= 1 << (bit % 8) }

// label evaluates the state predicates in the new states.
func (g *Graph) label(ctx context.Context) error {
	n := g.states.len()
	g.labels = g.labels[:n*g.stride]
	for g.config.AtomCount > 0 && g.labelled < n {
		blocks, err := g.each(g.labelled, min(n, g.labelled+4*maxRound), func(w *worker, b *block) { w.label(ctx, b) })
		for i := 0; i < len(blocks) && err == nil; i++ {
			g.labelled, err = blocks[i].to, blocks[i].err
		}
		if err != nil {
			return err
		}
	}
	g.labelled = n
	return nil
}
