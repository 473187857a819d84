package graph

import (
	"context"
	"sync/atomic"
)

// A batch is some states to be labelled. It shares nothing that changes while states are added.
type batch struct {
	states   shelf
	from, to int // to is cut back to the state that failed
	labels   []byte
	err      error
}

func setBit(bits []byte, i int) { bits[i/8] |= 1 << (i % 8) }

func (g *Graph) setDeadlock(s State) { setBit(g.labels[int(s)*g.stride:], g.config.AtomCount) }

// label evaluates the state predicates in the new states.
func (g *Graph) label(ctx context.Context) (err error) {
	for err == nil && !g.Settled() {
		n := (min(g.states.len()-g.labelled, maxRound) + blockSize - 1) / blockSize
		if err = g.hire(min(n, g.config.Jobs)); err == nil {
			err = g.labelDuring(ctx, n, func(added func()) { added() })
		}
	}
	return err
}

// labelDuring runs add, which has so many blocks of states to add and reports each.
// The other workers label the states as they come, so they need not wait for it.
// If the states are very many, it leaves some.
func (g *Graph) labelDuring(ctx context.Context, blocks int, add func(added func())) error {
	if g.config.AtomCount == 0 {
		add(func() {})
		g.labelled, g.labels = g.states.len(), g.labels[:g.states.len()*g.stride]
		return nil
	}
	var batches []*batch
	todo, next := make(chan *batch, 4*blocks), g.labelled
	added := func() {
		g.labels = g.labels[:g.states.len()*g.stride]
		for next < g.states.len() && len(batches) < cap(todo) {
			b := &batch{states: g.states.shelf, from: next, to: min(next+blockSize, g.states.len())}
			batches, next = append(batches, b), b.to
			todo <- b
		}
	}
	var failed atomic.Bool
	Together(g.workers[:max(1, min(blocks, len(g.workers)))], func(w *worker) {
		if w == g.workers[0] {
			func() {
				defer close(todo)
				add(added)
			}()
		}
		for b := range todo {
			if w.label(ctx, b); b.err != nil {
				failed.Store(true)
			}
			if failed.Load() {
				return // every earlier batch has been taken
			}
		}
	})
	for _, b := range batches {
		copy(g.labels[b.from*g.stride:], b.labels[:(b.to-b.from)*g.stride])
		if g.labelled = b.to; b.err != nil {
			return b.err
		}
	}
	return nil
}

func (w *worker) label(ctx context.Context, b *batch) {
	g := w.graph
	b.labels = make([]byte, (b.to-b.from)*g.stride)
	for s := b.from; s < b.to; s++ {
		w.labels = b.labels[(s-b.from)*g.stride:]
		if err := w.Image(ctx, g.config.Atoms, b.states.at(State(s)), w.onAtom); err != nil {
			b.to, b.err = s, &StateError{State(s), err}
		}
	}
}

func (w *worker) addAtom(_ []byte, atom int64) bool {
	setBit(w.labels, int(atom))
	return true
}
