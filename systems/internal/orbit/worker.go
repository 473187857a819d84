package orbit

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/symmetry"
	"github.com/pleat/pleat/systems/internal/graph"
)

// A worker sees states as they are, unlike those of the graph, which see representatives.
type worker struct {
	*engine.Worker
	audit   *Audit
	differs []bool // for each state predicate
	seed    rand.PCG
	random  *rand.Rand

	// The state in hand, and one of its images.
	orbit       symmetry.Orbit
	permutation symmetry.Permutation
	image       []byte
	holds       []bool // of each state predicate in the image

	own, expected, found successors
	onAtom               func([]byte, int64) bool // bound once
	onStructure          func(*symmetry.Structure)
	_                    [64]byte // keeps workers out of each other's cache lines
}

func (a *Audit) hire(n int) error {
	for len(a.workers) < n {
		ew, err := a.engine.NewWorker()
		if err != nil {
			return err
		}
		w := &worker{Worker: ew, audit: a, differs: make([]bool, a.config.AtomCount), holds: make([]bool, a.config.AtomCount, a.config.AtomCount+64)}
		w.random = rand.New(&w.seed)
		w.onStructure = func(s *symmetry.Structure) { w.orbit = s.Orbit(w.orbit) }
		w.onAtom = func(_ []byte, atom int64) bool {
			w.holds[atom] = true
			return true
		}
		a.workers = append(a.workers, w)
		w.AllowOrder()
		if err := symmetry.On(w.Worker).SetSymmetry(a.config.Symmetry, false); err != nil {
			return err
		}
	}
	return nil
}

// take finds the orbit of a state.
func (w *worker) take(ctx context.Context, s graph.State) error {
	w.orbit = w.orbit[:0]
	return symmetry.On(w.Worker).Structure(ctx, w.audit.graph.Packed(s), w.onStructure)
}

// checkSorted tests that a state comes back when every process is renamed, and that is undone.
func (w *worker) checkSorted(ctx context.Context, state []byte) error {
	w.orbit = w.orbit[:0]
	if err := symmetry.On(w.Worker).Structure(ctx, state, w.onStructure); err != nil || len(w.orbit) < 2 {
		return err
	}
	n := len(w.orbit)
	forth, back := make(symmetry.Permutation, n), make(symmetry.Permutation, n)
	for i := range n {
		forth[i], back[(i+1)%n] = int32((i+1)%n), int32(i)
	}
	image, err := symmetry.On(w.Worker).Permute(ctx, nil, state, forth)
	if err == nil {
		image, err = symmetry.On(w.Worker).Permute(ctx, nil, image, back)
	}
	if err == nil && !bytes.Equal(image, state) {
		return ErrDisorder
	}
	return err
}

const everyImage = math.MaxInt32

// try runs a test on so many images of a state, or on all if they are fewer.
func (w *worker) try(ctx context.Context, t *test, state, images int) (err error) {
	s := graph.State(state)
	if err := w.take(ctx, s); err != nil || len(w.orbit) < 2 {
		return err
	}
	if images == 1 || w.orbit.Size() > images {
		w.seed.Seed(uint64(state), uint64(images))
		for ; images > 0 && err == nil; images-- {
			w.permutation = symmetry.Shuffled(w.random, w.permutation, len(w.orbit))
			err = t.compare(w, ctx, s)
		}
		return cause(ctx, err)
	}
	// The orbit has no permutation of twins, so a rotation stands in for the identity:
	// a step that prefers one twin to another breaks the symmetry too.
	w.permutation = w.permutation[:0]
	for i := range w.orbit {
		w.permutation = append(w.permutation, int32((i+1)%len(w.orbit)))
	}
	err = t.compare(w, ctx, s)
	for p := range w.orbit.All {
		if err != nil {
			break
		}
		if !slices.IsSorted(p) {
			copy(w.permutation, p)
			err = t.compare(w, ctx, s)
		}
	}
	return cause(ctx, err)
}

func cause(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return budget.Cause(ctx)
}

func (w *worker) comparePredicates(ctx context.Context, s graph.State) (err error) {
	if w.image, err = symmetry.On(w.Worker).Permute(ctx, w.image[:0], w.audit.graph.Packed(s), w.permutation); err != nil {
		return err
	}
	return w.compareImage(ctx, s)
}

// compareImage notes the predicates that differ between s and the image. If one
// fails to give a value, it cannot be told which, and the full search will show it.
func (w *worker) compareImage(ctx context.Context, s graph.State) error {
	clear(w.holds)
	err := w.Image(ctx, w.audit.config.Atoms, w.image, w.onAtom)
	if budget.IsLimit(err) {
		return err
	}
	for atom, holds := range w.holds {
		if err != nil || holds != w.audit.graph.Holds(atom, s) {
			w.differs[atom] = true
		}
	}
	return nil
}
