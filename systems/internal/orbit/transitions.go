package orbit

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/symmetry"
	"github.com/pleat/pleat/systems/internal/graph"
)

// A Breach shows that the transitions are not symmetric. Permutation takes From to FromImage,
// and To to ToImage. There is a step from From to To, but none between their images.
type Breach struct {
	Permutation                  symmetry.Permutation
	From, To, FromImage, ToImage term.Term
	// Failure, if not nil, is what trans gave in FromImage and not in From. To and ToImage are then nil.
	Failure error
}

func (*Breach) Error() string { return "the transitions break the symmetry" }

// successors is a set of packed states, which keeps its memory.
type successors struct {
	states [][]byte
	data   []byte
}

func (s *successors) reset() { s.states, s.data = s.states[:0], s.data[:0] }

// extend takes data, which is the old data followed by one more state.
func (s *successors) extend(data []byte) {
	s.states, s.data = append(s.states, data[len(s.data):]), data
}

func (s *successors) sort() {
	slices.SortFunc(s.states, bytes.Compare)
	s.states = slices.CompactFunc(s.states, bytes.Equal)
}

func (s *successors) has(state []byte) bool {
	_, found := slices.BinarySearchFunc(s.states, state, bytes.Compare)
	return found
}

const maxAnswers = 1_000_000 // as in the graph

// expand lists the successors of a state, in the order of the model's answers.
func (w *worker) expand(ctx context.Context, into *successors, from []byte) error {
	into.reset()
	err := w.Image(ctx, w.audit.config.Next, from, func(to []byte, _ int64) bool {
		into.extend(append(into.data, to...))
		return len(into.states) <= maxAnswers
	})
	if len(into.states) > maxAnswers {
		return graph.ErrBranching
	}
	return err
}

// permuteAll makes one set the image of another.
func (w *worker) permuteAll(ctx context.Context, into, from *successors, p symmetry.Permutation) error {
	into.reset()
	for _, state := range from.states {
		data, err := symmetry.On(w.Worker).Permute(ctx, into.data, state, p)
		if err != nil {
			return err
		}
		into.extend(data)
	}
	into.sort()
	return nil
}

func (w *worker) compareTransitions(ctx context.Context, s graph.State) error {
	return w.commute(ctx, w.audit.graph.Packed(s), w.permutation)
}

// commute tests that the successors of a state's image are the images of its successors.
func (w *worker) commute(ctx context.Context, state []byte, p symmetry.Permutation) (err error) {
	if w.image, err = symmetry.On(w.Worker).Permute(ctx, w.image[:0], state, p); err != nil {
		return err
	}
	if err := cmp.Or(w.expand(ctx, &w.own, state), w.permuteAll(ctx, &w.expected, &w.own, p)); err != nil {
		return err
	}
	if err := w.expand(ctx, &w.found, w.image); budget.IsLimit(err) {
		return err
	} else if err != nil {
		return w.breach(&Breach{Permutation: slices.Clone(p), Failure: err}, state, w.image)
	}
	if w.found.sort(); slices.EqualFunc(w.expected.states, w.found.states, bytes.Equal) {
		return nil
	}
	if err := w.findMissing(ctx, state, w.image, &w.own, &w.found, p); err != nil {
		return err
	}
	inverse := make(symmetry.Permutation, len(p))
	for position, process := range p {
		inverse[process] = int32(position)
	}
	return w.findMissing(ctx, w.image, state, &w.found, &w.own, inverse)
}

// findMissing returns the breach, if some successor of a state has no match among those of its image.
// Successors with another number of processes are matched by their orbits.
func (w *worker) findMissing(ctx context.Context, state, image []byte, own, others *successors, p symmetry.Permutation) error {
	if err := w.permuteAll(ctx, &w.expected, others, slices.Sorted(slices.Values(p))); err != nil {
		return err
	}
	for _, to := range own.states {
		toImage, err := symmetry.On(w.Worker).Permute(ctx, nil, to, p)
		if err != nil {
			return err
		}
		if !w.expected.has(toImage) {
			return w.breach(&Breach{Permutation: slices.Clone(p)}, state, image, to, toImage)
		}
	}
	return nil
}

// breach fills in the states of b.
func (w *worker) breach(b *Breach, states ...[]byte) (err error) {
	for i, field := range []*term.Term{&b.From, &b.FromImage, &b.To, &b.ToImage}[:len(states)] {
		if *field, err = w.Unpack(states[i]); err != nil {
			return err
		}
	}
	return b
}

// Lift returns a run of the system whose states are in the orbits of a path from an initial state.
// It also compares the state predicates in the last one.
func (a *Audit) Lift(ctx context.Context, path []graph.State) ([]term.Term, error) {
	w, state := a.workers[0], a.starts[path[0]]
	run := make([]term.Term, len(path))
	for i, s := range path {
		var err error
		if i > 0 {
			state, err = w.successorIn(ctx, state, a.graph.Packed(s))
		}
		if err == nil {
			run[i], err = w.Unpack(state)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.config.AtomCount == 0 {
		return run, nil
	}
	w.image = append(w.image[:0], state...)
	return run, w.compareImage(ctx, path[len(path)-1])
}

// successorIn returns the first successor of a state that has the given representative.
func (w *worker) successorIn(ctx context.Context, from, representative []byte) ([]byte, error) {
	if err := w.expand(ctx, &w.own, from); err != nil {
		return nil, err
	}
	for _, to := range w.own.states {
		image, err := symmetry.On(w.Worker).Permute(ctx, nil, to, nil)
		if err != nil || bytes.Equal(image, representative) {
			return slices.Clone(to), err
		}
	}
	var p symmetry.Permutation
	if err := symmetry.On(w.Worker).Structure(ctx, from, func(s *symmetry.Structure) { p = slices.Clone(s.Canonical()) }); err != nil {
		return nil, err
	}
	return nil, cmp.Or(w.commute(ctx, from, p), graph.ErrUnsteady)
}
