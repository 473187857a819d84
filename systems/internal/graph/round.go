package graph

import (
	"cmp"
	"context"
	"math"
	"slices"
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
	maxRound = 64 * blockSize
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
	if !g.Settled() {
		return g.label(ctx)
	}
	if g.states.len() > maxStates || len(g.forward.states) > math.MaxUint32/2 {
		return engine.ErrMemory
	}
	end, err := g.expandable(ctx)
	if err != nil {
		return err
	}
	end = min(end, g.expanded+min(1+g.expanded/8, maxRound, max(minRound, roundBytes/(1+g.bytesEach))))
	blocks, err := g.each(g.expanded, end, func(w *worker, b *block) { w.expand(ctx, b) })
	if err != nil {
		return err
	}
	var failure error
	err = g.labelDuring(ctx, len(blocks), func(added func()) {
		for i := 0; i < len(blocks) && failure == nil; i++ {
			if failure = g.makeRoom(blocks[i]); failure == nil {
				g.merge(blocks[i])
				added()
				failure = blocks[i].err
			}
		}
	})
	if err == nil {
		err = g.label(ctx)
	}
	// A failure to label comes first: its state was found before the other failure.
	return cmp.Or(err, failure)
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
	unknown, touched := b.unknown.list, uint64(0)
	for i := range unknown {
		touched += g.states.touch(unknown[i].hash)
	}
	b.touched = touched
	targets := b.targets
	for i := range unknown {
		e := &unknown[i]
		if int(e.from) >= g.levelEnd {
			g.depth, g.levelEnd = g.depth+1, g.states.len()
		}
		to, isNew := g.states.add(b.unknown.packed(e), e.hash)
		if isNew {
			g.parents = append(g.parents, e.from)
		}
		if g.config.Edges {
			targets = targets[slices.Index(targets, absent):]
			targets[0] = to
		}
	}
	for _, clause := range b.fired {
		g.fired[clause] = true
	}
	g.bytesEach = (b.bytes + b.count*int(unsafe.Sizeof(edge{}))) / max(1, b.to-b.from)
	g.expanded, g.transitions = b.to, g.transitions+int64(b.count)
	g.deadlocks += int64(len(b.deadlocks))
	for _, s := range b.deadlocks {
		g.setDeadlock(s)
	}
	if !g.config.Edges {
		return
	}
	f := &g.forward
	for _, end := range b.ends {
		f.first = append(f.first, uint32(len(f.states))+end)
	}
	f.states, f.actions = append(f.states, b.targets...), append(f.actions, b.actions...)
}
