package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform"
)

const (
	// Recursion shows only in states a few levels deep, so the shape also
	// learns from a few initial states of each size up to this.
	shapeSizes, shapeStates = 6, 4

	maxWidenings = 500
	lookAhead    = 4 // states, for each constant that is known
	// The shape gets shapeSteps, and clauseSteps more for each clause, since a table has a case for each.
	clauseSteps = 32 * flow.UnfoldCost
	shapeSteps  = 500_000 * flow.UnfoldCost
)

// A typing is a shape with the proofs that it is invariant.
type typing struct {
	*shape.Shape
	state            *automaton.State
	initial, carried *tupling.Goal
	typed            *transform.Rule // shape(S) :- reach(S), once the kernel has it
	survey           []*visit        // nil until tallies are tried
}

// widest returns the most constructors that a part of the shape has.
func (t *typing) widest() (n int) {
	for _, part := range t.Types {
		n = max(n, len(part.Constructors))
	}
	return n
}

// findShape infers a shape, and widens it by its own counterexamples until it
// is invariant.
func (s *search) findShape(samples []term.Term) (*typing, error) {
	if s.shape != nil {
		return s.shape, s.useTypes(s.shape)
	}
	var known []term.Term
	for size := range shapeSizes {
		g, err := s.system.Initial(size, shapeStates)
		if err != nil {
			return nil, err
		}
		known = append(known, g.States...)
	}
	var inference shape.Inference
	for _, state := range append(known, samples...) {
		if err := inference.Add(s.upkeep, state); err != nil {
			return nil, err
		}
	}
	m := s.effort.Sub(shapeSteps + len(s.clauses)*clauseSteps)
	for range maxWidenings {
		inferred, err := inference.Shape()
		if err != nil {
			return nil, giveUp(err.Error())
		}
		t := &typing{Shape: inferred}
		if t.Root.Open {
			return nil, giveUp("a state may be any term")
		}
		f, err := s.proveShape(m, t)
		if err != nil {
			return nil, err
		}
		if f == nil {
			s.stuck = nil
			return t, nil
		}
		s.stuck = f
		more := f.states[len(f.states)-1:]
		if n := t.widest(); n >= automaton.ManySymbols {
			// A table of constants would take a round for each. Looking ahead multiplies them instead.
			descendants, err := s.system.Descendants(more, lookAhead*n)
			if err != nil {
				return nil, err
			}
			more = slices.Concat(more, descendants)
		}
		for _, state := range more {
			if err := inference.Add(s.upkeep, state); err != nil {
				return nil, err
			}
		}
	}
	return nil, giveUp("the states have no regular shape")
}

// useTypes gives t its state, and tells the prover of its recursive parts.
func (s *search) useTypes(t *typing) error {
	drafts := []*automaton.State{t.Root.Automaton()}
	for _, part := range t.Types {
		if part.Recursive() {
			drafts = append(drafts, part.Automaton())
		}
	}
	states, err := s.states.InternAll(s.upkeep, drafts...)
	if err != nil {
		return err
	}
	t.state, s.tupler.Types = states[0], states[1:]
	return nil
}

func (s *search) proveShape(m *budget.Meter, t *typing) (f *failure, err error) {
	if err := s.useTypes(t); err != nil {
		return nil, err
	}
	before := []tupling.Literal{{State: t.state, Var: current}}
	after := []tupling.Literal{{State: t.state, Var: s.next()}}
	says := func() string { return "the states keep to one shape" }
	if t.initial, f, err = s.discharge(m, obligation{s.initAtom(), nil, before, says}); t.initial != nil {
		t.carried, f, err = s.discharge(m, obligation{s.transAtom(), before, after, says})
	}
	return f, err
}
