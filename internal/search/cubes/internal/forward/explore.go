package forward

// fewInitial is the most initial states that are all made samples.
const fewInitial = 64

// explore adds samples for about so many steps: first breadth-first, which
// exhausts a small instance, and then by random walks, which go deep in a large one.
func (in *instance) explore(steps int) {
	s := in.owner
	if in.len() == 0 && !in.empty {
		var initial []uint64
		in.seeded = in.seed(fewInitial, func(st state) { initial = append(initial, st...) })
		for ; in.seeded && len(initial) > 0; initial = initial[in.words:] {
			in.keep(initial[:in.words], origin{parent: none})
		}
	}
	end := s.steps + steps
	for limit := s.steps + steps/3; in.seeded && !in.exhausted() && s.goesOn(limit); in.expanded++ {
		in.expand(in.expanded)
	}
	for !in.exhausted() && s.goesOn(end) {
		from := in.restart()
		if from == none {
			return
		}
		in.walk(from, 20+s.random.below(100))
	}
}

// restart returns the sample where the next walk begins, or none.
func (in *instance) restart() int32 {
	s := in.owner
	if in.len() > 0 && (in.seeded || s.random.below(2) == 0) {
		return int32(s.random.below(in.len()))
	}
	in.initial.random = &s.random
	s.spend(60 * in.cells)
	if !in.initial.solve(in.next) {
		return none
	}
	i, _ := in.keep(in.next, origin{parent: none})
	return i
}

// expand makes samples of all the successors of one.
func (in *instance) expand(i int32) {
	unreal := in.origins[i].unreal
	in.successors(in.at(i), func(next state, r int32) {
		in.owner.fired[in.moves.rules[r].index]++
		in.keep(next, origin{i, r, unreal})
	})
}

// walk makes samples of the states of a random run from one. It ends early where all is known.
func (in *instance) walk(i int32, length int) {
	const patience = 12
	s := in.owner
	for stale := 0; length > 0 && stale < patience; length-- {
		s.spend(in.stepCost() + in.successorCost())
		r := in.pick(in.at(i))
		if r == none {
			return
		}
		s.fired[in.moves.rules[r].index]++
		next, fresh := in.keep(in.next, origin{i, r, in.origins[i].unreal})
		i, stale = next, stale+1
		if fresh {
			stale = 0
		}
	}
}

// pick fires a random rule into in.next, and returns it, or none. Of two, it takes
// the one whose transition has fired less.
func (in *instance) pick(from state) int32 {
	s := in.owner
	in.enabled = in.moves.candidates(in.enabled[:0], from)
	fired := func(k int) int { return s.fired[in.moves.rules[in.enabled[k]].index] }
	for n := len(in.enabled); n > 0; n-- {
		k, other := s.random.below(n), s.random.below(n)
		if fired(other) < fired(k) {
			k = other
		}
		if r := in.enabled[k]; in.take(r, from) {
			for _, c := range in.free {
				values := in.values(c)
				c.set(in.next, values[s.random.below(len(values))])
			}
			return r
		}
		in.enabled[k] = in.enabled[n-1]
	}
	return none
}

// around samples the neighbourhood of a state that the exploration had missed.
func (in *instance) around(i int32) {
	const walks, length = 4, 12
	in.expand(i)
	for range walks {
		in.walk(i, length)
	}
}
