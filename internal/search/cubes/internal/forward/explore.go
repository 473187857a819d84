package forward

import "slices"

// fewInitial is the most initial states that are all made samples.
const fewInitial = 64

// explore adds samples for about so many steps: first breadth-first, which
// exhausts a small instance, and then by random walks, which go deep in a large one.
func (in *instance) explore(steps int) {
	s := in.owner
	end := s.steps + steps
	in.broaden(s.steps + steps/3)
	for !in.exhausted() && s.goesOn(end) {
		from := in.restart()
		if from == none {
			return
		}
		in.walk(from, 20+s.random.below(100))
	}
}

// broaden goes on with the breadth-first search until the samples have cost so
// many steps. It does nothing if there are many initial states.
func (in *instance) broaden(end int) {
	if !in.begun && !in.empty {
		in.begun = true
		var initial []uint64
		in.seeded = in.seed(fewInitial, func(st state) { initial = append(initial, st...) })
		for ; in.seeded && len(initial) > 0; initial = initial[in.words:] {
			in.keep(initial[:in.words], origin{parent: none})
		}
		if !in.seeded {
			in.stage()
		}
	}
	for ; in.seeded && !in.exhausted() && in.owner.goesOn(end); in.expanded++ {
		in.expand(in.expanded)
	}
}

// restart returns the sample where the next walk begins, or none.
func (in *instance) restart() int32 {
	s := in.owner
	if in.len() > 0 && (in.seeded || s.random.below(2) == 0) {
		return int32(s.random.below(in.len()))
	}
	p := in.initial
	if len(in.staged) > 0 && s.random.below(4) > 0 {
		p = in.staged[s.random.below(len(in.staged))]
	}
	p.random = &s.random
	s.spend(60 * in.cells)
	if !p.solve(in.next) {
		return none
	}
	i, _ := in.keep(in.next, origin{parent: none})
	return i
}

// stage makes the problems of finding an initial state that agrees with a bad block on the
// cells that never change. Where those give processes roles or links, few random states do.
func (in *instance) stage() {
	changing := make(state, in.words)
	for _, t := range in.sys.Transitions {
		for _, u := range t.Updates {
			for i := range in.count(in.sys.Vars[u.Var]) {
				in.fields[in.first[u.Var]+i].mark(changing)
			}
		}
	}
	if !slices.ContainsFunc(in.allCells(), func(c *field) bool { return !c.in(changing) }) {
		return
	}
	for _, b := range in.bad.rules {
		whole := in.compile(b.source, b.args)
		fixed := slices.DeleteFunc(whole.conjuncts(), func(f formula) (changes bool) {
			f.reads(func(c *field) { changes = changes || c.id < in.cells && c.in(changing) })
			return changes
		})
		if len(fixed) == 0 {
			continue
		}
		p := in.newProblem(formula{args: append(fixed, in.init.conjuncts()...)}, in.allCells())
		if in.owner.spend(300*in.cells) && p.solve(in.next) {
			in.staged = append(in.staged, p)
		}
	}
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
// That refutes more wrong guesses than the same effort does anywhere else.
func (in *instance) around(i int32) {
	const length = 12
	walks := min(64, 2*len(in.sys.Transitions))
	in.expand(i)
	for range walks {
		in.walk(i, length)
	}
}
