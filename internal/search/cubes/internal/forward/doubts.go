package forward

// doubtSteps is the effort that may go into firing the last transitions.
const doubtSteps = 4_000_000

// Idle returns the transitions that cannot fire with up to so many processes. It names
// none unless it has seen all the states of the sizes at which each could first fire.
func (s *Samples) Idle() (transitions []int, procs int) {
	needed := func() (procs int) {
		for t, n := range s.fired {
			if n == 0 {
				procs = max(procs, s.sys.Transitions[t].Params, 2)
			}
		}
		return procs
	}
	end := s.steps + doubtSteps
	for n := max(s.sys.Procs, 1); n <= max(s.sys.Procs, 4) && needed() > 0 && (s.sys.Procs == 0 || n == s.sys.Procs); n++ {
		in := s.instance(n)
		for !in.exhausted() && needed() > 0 && s.goesOn(end) && (in.seeded || !in.begun) {
			in.explore(doubtSteps / 32)
		}
		if !in.exhausted() {
			break
		}
		procs = n
	}
	if procs < needed() && s.sys.Procs == 0 || procs == 0 {
		return nil, 0
	}
	// An exhausted instance may hide what one more process would do.
	if s.sys.Procs == 0 && needed() > 0 {
		s.instance(procs + 1).explore(doubtSteps / 8)
	}
	for t, n := range s.fired {
		if n == 0 {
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
