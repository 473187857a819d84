package forward

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// doubtSteps is the effort that may go into firing the last transitions.
const doubtSteps = 4_000_000

// Idle returns the transitions that never fire with up to so many processes. It names
// one only if it has seen all the states of a size that is large enough for it.
func (s *Samples) Idle() (transitions []int, procs int) {
	steps := doubtSteps
	if slices.ContainsFunc(s.sys.Vars, func(x model.Var) bool { return x.Type.Kind.Numeric() }) {
		steps /= 8 // there are seldom finitely many states
	}
	smallest, largest, end := 1, 4, s.steps+steps
	if s.sys.Procs > 0 {
		smallest, largest = s.sys.Procs, s.sys.Procs
	}
	for n := smallest; n <= largest && slices.Contains(s.fired, 0); n++ {
		in := s.instance(n)
		in.broaden(end)
		if !in.exhausted() {
			// One more process may be all that a transition lacks.
			if procs >= 2 {
				in.explore(steps / 4)
			}
			break
		}
		procs = n
	}
	for t, n := range s.fired {
		if n == 0 && procs >= cmp.Or(s.sys.Procs, max(s.sys.Transitions[t].Params, 2)) {
			transitions = append(transitions, t)
		}
	}
	return transitions, procs
}

// Empty returns those of the smallest sizes that have no initial state.
func (s *Samples) Empty() (sizes []int) {
	for _, n := range s.sizes() {
		if in := s.instance(n); in.empty && in.initial.tries > 0 {
			sizes = append(sizes, n)
		}
	}
	return sizes
}
