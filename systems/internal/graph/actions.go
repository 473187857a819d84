package graph

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Actions lists the transitions of each state one by one, with their actions.
//
// Only fairness needs so much, and only once a cycle is in question. So the search
// does not keep them: [Graph.FindActions] takes the transitions a second time.
type Actions struct {
	first       []uint32 // where each state's transitions begin, and where the last state's end
	to, actions []uint32
	packed      []string // each distinct action
	numbers     map[string]Action
}

// An Action is the number of a distinct action.
type Action = uint32

// From returns the transitions of s: where each leads, and by which action.
func (a *Actions) From(s State) (to []State, by []Action) {
	return a.to[a.first[s]:a.first[s+1]], a.actions[a.first[s]:a.first[s+1]]
}

// Len returns the number of distinct actions.
func (a *Actions) Len() int { return len(a.packed) }

// ActionTerm returns an action as [Config.Labelled] gave it.
func (g *Graph) ActionTerm(a Action) (term.Term, error) {
	return g.workers[0].Unpack([]byte(g.actions.packed[a]))
}

// ErrUnsteady reports that a state has other transitions than when it was expanded.
var ErrUnsteady = errors.New("the transitions have changed")

// A share is a stretch of states, and the transitions that one worker found for them.
type share struct {
	from, to int
	ends     []int // of each state's transitions
	targets  []State
	cuts     []int // where each transition's action ends in data
	data     []byte
	err      error
}

// FindActions returns the actions of all the expanded states. It needs [Config.Labelled].
func (g *Graph) FindActions(ctx context.Context) (*Actions, error) {
	a := &g.actions
	if a.numbers == nil {
		a.first, a.numbers = []uint32{0}, map[string]Action{}
	}
	const shareSize = 1024
	shares := make([]share, len(g.workers))
	for done := len(a.first) - 1; done < g.expanded; done = len(a.first) - 1 {
		Together(g.workers, func(w *worker) {
			i := slices.Index(g.workers, w)
			h := &shares[i]
			h.from, h.to = done+i*shareSize, min(g.expanded, done+(i+1)*shareSize)
			h.err = w.findActions(ctx, h)
		})
		for i := range shares {
			if err := g.keepActions(&shares[i]); err != nil {
				return nil, err
			}
		}
	}
	return a, nil
}

func (w *worker) findActions(ctx context.Context, h *share) error {
	g := w.graph
	h.ends, h.targets, h.cuts, h.data = h.ends[:0], h.targets[:0], h.cuts[:0], h.data[:0]
	add := func(packed []byte, isAction int64) bool {
		if isAction != 0 {
			h.data = append(h.data, packed...)
			h.cuts = append(h.cuts, len(h.data))
			return true
		}
		to, _ := g.states.find(packed, g.states.hash(packed))
		h.targets = append(h.targets, to)
		return true
	}
	for s := State(h.from); int(s) < h.to; s++ {
		first := len(h.targets)
		if err := w.Image(ctx, g.config.Labelled, g.states.at(s), add); err != nil {
			return err
		}
		now, before := slices.Clone(h.targets[first:]), slices.Clone(g.forward.Of(s))
		slices.Sort(now)
		slices.Sort(before)
		if !slices.Equal(slices.Compact(now), slices.Compact(before)) {
			return ErrUnsteady
		}
		h.ends = append(h.ends, len(h.targets))
	}
	return nil
}

// keepActions numbers a share's new actions, and records its transitions. If it fails, it records none.
func (g *Graph) keepActions(h *share) error {
	a, n := &g.actions, len(h.targets)
	if err := cmp.Or(h.err, grow(g, &a.first, len(h.ends), 1), grow(g, &a.to, n, 1), grow(g, &a.actions, n, 1)); err != nil {
		return err
	}
	const overhead = 128 // bytes for an action in the tables here, and in those of fairness
	actions, start := a.actions, 0
	for _, end := range h.cuts {
		number, known := a.numbers[string(h.data[start:end])]
		if !known {
			if err := g.charge(end - start + overhead); err != nil {
				return err
			}
			number, a.packed = Action(len(a.packed)), append(a.packed, string(h.data[start:end]))
			a.numbers[a.packed[number]] = number
		}
		actions, start = append(actions, number), end
	}
	for _, end := range h.ends {
		a.first = append(a.first, uint32(len(a.to)+end))
	}
	a.to, a.actions = append(a.to, h.targets...), actions
	return nil
}
