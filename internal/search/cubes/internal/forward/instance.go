package forward

import (
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// An instance is the system with so many processes, and its samples.
type instance struct {
	layout
	store
	index
	owner *Samples

	moves, bad rules
	init       formula
	initial    *problem   // of finding an initial state
	staged     []*problem // the same, with some of what makes a state bad
	empty      bool       // no initial state was found
	begun      bool       // it has been explored
	seeded     bool       // the store has all the initial states
	expanded   int32      // the states below this have all their successors in the store

	next    state // scratch
	free    []*field
	enabled []int32
	suspect []int32
}

func (s *Samples) newInstance(procs int) *instance {
	in := &instance{layout: newLayout(s.domains, procs), owner: s}
	in.width, in.next = in.words, make(state, in.words)
	for i := range s.sys.Transitions {
		in.instantiate(&in.moves, i, s.sys.Transitions[i].Params, &s.sys.Transitions[i].Guard)
	}
	for i := range s.sys.Bad {
		in.instantiate(&in.bad, i, s.sys.Bad[i].Params, &s.sys.Bad[i].Formula)
	}
	in.init = in.compile(&s.sys.Init, nil)
	in.initial = in.newProblem(in.init, in.allCells())
	in.empty = !in.initial.solve(in.next)
	if in.empty {
		in.initial.roomy = true
		in.empty = !in.initial.solve(in.next)
	}
	s.spend(100*len(in.moves.rules) + 300*in.cells)
	return in
}

func (in *instance) allCells() []*field {
	cells := make([]*field, in.cells)
	for i := range cells {
		cells[i] = &in.fields[i]
	}
	return cells
}

// exhausted reports whether every state that the instance can reach is a sample.
func (in *instance) exhausted() bool { return in.empty || in.seeded && int(in.expanded) == in.len() }

// keep makes s a sample.
func (in *instance) keep(s state, o origin) (i int32, fresh bool) {
	before := in.len()
	i, fresh = in.add(s, o)
	if in.len() > before {
		in.serials = append(in.serials, int32(in.owner.count))
		in.owner.count++
	}
	if fresh && !o.unreal && in.owner.bad == nil && in.violated(s) != nil {
		in.owner.bad = in.runTo(&in.store, i)
	}
	return i, fresh
}

// violated returns a bad block that holds of s, or nil.
func (in *instance) violated(s state) *rule {
	in.suspect = in.bad.candidates(in.suspect[:0], s)
	for _, b := range in.suspect {
		if in.allows(&in.bad, b, s) {
			return &in.bad.rules[b]
		}
	}
	return nil
}

// runTo returns the run by which a bad state came into a store.
func (in *instance) runTo(st *store, i int32) *model.Run {
	b := in.violated(st.at(i))
	run := &model.Run{Procs: in.procs, Bad: b.index, Args: b.args}
	for ; i != none; i = st.origins[i].parent {
		run.States = append(run.States, in.unpack(st.at(i)))
		if o := st.origins[i]; o.parent != none {
			r := &in.moves.rules[o.rule]
			run.Steps = append(run.Steps, model.Step{Transition: r.index, Args: r.args})
		}
	}
	slices.Reverse(run.States)
	slices.Reverse(run.Steps)
	return run
}

// stepCost is about the nanoseconds that it takes to find the rules that may fire, and
// successorCost those to fire one and store the result.
func (in *instance) stepCost() int      { return 30 + len(in.moves.quick) }
func (in *instance) successorCost() int { return 100 + 15*in.words + len(in.bad.quick) }

// seed calls visit with each initial state, and reports whether there were at most limit.
func (in *instance) seed(limit int, visit func(state)) bool {
	in.initial.random = nil
	return in.initial.each(in.next, func() bool {
		visit(in.next)
		limit--
		return in.owner.spend(in.successorCost()) && limit >= 0
	})
}

// successors calls visit with each state after s, in scratch space, and the rule that leads there.
func (in *instance) successors(s state, visit func(state, int32)) {
	// Beyond so many choices of values for one step, the rest are left to walks.
	const choices = 256
	in.enabled = in.moves.candidates(in.enabled[:0], s)
	cost := in.stepCost()
	for _, r := range in.enabled {
		if !in.take(r, s) {
			continue
		}
		left := choices
		var choose func(free []*field)
		choose = func(free []*field) {
			if len(free) == 0 {
				left--
				cost += in.successorCost()
				visit(in.next, r)
				return
			}
			for _, v := range in.values(free[0]) {
				if left > 0 {
					free[0].set(in.next, v)
					choose(free[1:])
				}
			}
		}
		choose(in.free)
	}
	in.owner.spend(cost)
}

// take fires a rule that has passed its quick test into in.next and in.free, if it can.
func (in *instance) take(r int32, s state) (ok bool) {
	if in.allows(&in.moves, r, s) {
		in.free, ok = in.fire(&in.moves.rules[r], s, in.next, in.free[:0])
	}
	return ok
}

// takeAny is take for a rule that may fail its quick test.
func (in *instance) takeAny(r int32, s state) bool {
	return in.moves.quick[r].passes(s[0], s[1]) && in.take(r, s)
}
