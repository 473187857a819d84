// Package orbit tests that a graph of representatives stands for the whole system, and
// turns its paths into runs of that system.
//
// The graph is faithful if, for each state S in it and each permutation P, the successors of
// P(S) are the images of those of S, and each state predicate has the same value in P(S) as
// in S. To test that for every P would cost as much as the search that symmetry saves. So each
// of the two tests has a credit. It takes whole orbits, in the order of the search, until that
// is spent, and from then on permutations at random. Those depend on a state's number alone,
// so the outcome does not depend on the number of cores.
package orbit

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
	"github.com/pleat/pleat/systems/internal/graph"
)

// An Audit follows the growth of one graph.
type Audit struct {
	config  graph.Config
	engine  *engine.Engine
	graph   *graph.Graph
	workers []*worker
	starts  [][]byte // for each initial orbit, a state of it that is really initial

	predicates, transitions test
}

// A test compares states with their images.
type test struct {
	compare func(*worker, context.Context, graph.State) error // with the image under the worker's permutation
	credit  int                                               // images, for whole orbits
	extra   int                                               // images, to share among the other orbits before a verdict
	stride  int                                               // one in so many of those gets an image in any case
	// The states before whole have had their whole orbits, those before done their
	// turn, and those before finished their share of the extra images.
	whole, done, finished int
}

const (
	blockSize = 16 // states that a worker takes at a time
	// witnessImages are for the first state in which a predicate has a new value, since a verdict may rest on it.
	witnessImages = 2000
)

// New returns the audit of a graph that has no state yet, and was made for e and c.
func New(e *engine.Engine, g *graph.Graph, c graph.Config) (*Audit, error) {
	a := &Audit{
		config: c, engine: e, graph: g,
		predicates:  test{compare: (*worker).comparePredicates, credit: 60_000, extra: 40_000, stride: 1},
		transitions: test{compare: (*worker).compareTransitions, credit: 2000, extra: 1000, stride: 256},
	}
	return a, a.hire(1)
}

// Close frees the workers.
func (a *Audit) Close() {
	for _, w := range a.workers {
		w.Close()
	}
}

// ErrDisorder reports an initial state in which a list that the form calls a set is not sorted.
// A renaming sorts it, so no state of the graph would stand for that one.
var ErrDisorder = errors.New("a list that this form calls a set is not sorted")

// AddInitial adds an initial state to the graph.
func (a *Audit) AddInitial(ctx context.Context, s term.Term) error {
	if err := a.graph.AddInitial(s); err != nil {
		return err
	}
	isNew, hasSets := a.graph.Initial() > len(a.starts), a.config.Symmetry.Has(symmetry.Set)
	if !isNew && !hasSets {
		return nil
	}
	packed, err := a.workers[0].Pack(s)
	if isNew {
		a.starts = append(a.starts, packed)
	}
	if err != nil || !hasSets {
		return err
	}
	return a.workers[0].checkSorted(ctx, packed)
}

// Processes returns the greatest number of processes in an initial state.
func (a *Audit) Processes(ctx context.Context) (n int, err error) {
	w := a.workers[0]
	for s := 0; s < a.graph.Initial() && err == nil; s++ {
		err = w.take(ctx, graph.State(s))
		n = max(n, len(w.orbit))
	}
	return n, err
}

// Misfit reports whether the form surely finds no process in any state of the graph.
func (a *Audit) Misfit(ctx context.Context) bool {
	w := a.workers[0]
	for s := range a.graph.Len() {
		if err := w.take(ctx, graph.State(s)); cause(ctx, err) != nil || len(w.orbit) > 0 {
			return false
		}
	}
	return true
}

// Differs reports whether a state predicate has been seen to differ within an orbit.
func (a *Audit) Differs(atom int) bool {
	for _, w := range a.workers {
		if w.differs[atom] {
			return true
		}
	}
	return false
}

// Exhaustive reports whether every test so far has had the whole orbit.
func (a *Audit) Exhaustive() bool {
	return !a.SampledPredicates() && a.transitions.whole == a.transitions.done
}

// SampledPredicates reports whether the state predicates have been compared in only a part of some orbit.
func (a *Audit) SampledPredicates() bool { return a.predicates.whole < a.predicates.done }

// Spent reports whether no further test will have the whole orbit.
func (a *Audit) Spent() bool {
	return a.transitions.credit == 0 && (a.predicates.credit == 0 || a.config.AtomCount == 0)
}

// KeepUp tests the states that are new. Transitions that break the symmetry give a *[Breach].
func (a *Audit) KeepUp(ctx context.Context) error {
	err := a.advance(ctx, &a.transitions, a.graph.Expanded())
	if err == nil && a.config.AtomCount > 0 {
		err = a.advance(ctx, &a.predicates, a.graph.Len())
	}
	return err
}

func (a *Audit) advance(ctx context.Context, t *test, end int) error {
	for w := a.workers[0]; t.credit > 0 && t.whole < end; {
		if err := w.take(ctx, graph.State(t.whole)); err != nil {
			return err
		}
		if t.credit -= w.orbit.Size(); t.credit >= 0 {
			t.whole++
		}
		t.credit = max(t.credit, 0)
	}
	err := a.each(t.done, end, func(w *worker, s int) error {
		switch {
		case s < t.whole:
			return w.try(ctx, t, s, everyImage)
		case s%t.stride == 0:
			return w.try(ctx, t, s, 1)
		}
		return nil
	})
	if err == nil {
		t.done = end
	}
	return err
}

// Finish makes the further tests that are due before a verdict.
func (a *Audit) Finish(ctx context.Context) error {
	if err := a.KeepUp(ctx); err != nil {
		return err
	}
	for _, t := range []*test{&a.transitions, &a.predicates} {
		if rest := t.done - t.whole; rest > 0 && rest < t.extra && t.finished < t.done {
			if err := a.each(t.whole, t.done, func(w *worker, s int) error { return w.try(ctx, t, s, t.extra/rest) }); err != nil {
				return err
			}
			t.finished = t.done
		}
	}
	for atom := range a.config.AtomCount {
		s := 0
		for s < a.graph.Len() && a.graph.Holds(atom, graph.State(s)) == a.graph.Holds(atom, 0) {
			s++
		}
		if s >= a.predicates.whole && s < a.graph.Len() {
			if err := a.workers[0].try(ctx, &a.predicates, s, witnessImages); err != nil {
				return err
			}
		}
	}
	return nil
}

// each shares the states in [from, to) among the workers, and returns the error of the first that has one.
func (a *Audit) each(from, to int, do func(*worker, int) error) error {
	errs := make([]error, (to-from+blockSize-1)/blockSize)
	hands := max(1, min(len(errs), a.config.Jobs))
	if err := a.hire(hands); err != nil {
		return err
	}
	var taken atomic.Int64
	graph.Together(a.workers[:hands], func(w *worker) {
		for i := int(taken.Add(1)) - 1; i < len(errs); i = int(taken.Add(1)) - 1 {
			for s := from + i*blockSize; s < min(to, from+(i+1)*blockSize) && errs[i] == nil; s++ {
				errs[i] = do(w, s)
			}
			if errs[i] != nil {
				taken.Store(int64(len(errs))) // every earlier block has been taken
			}
		}
	})
	return cmp.Or(errs...)
}
