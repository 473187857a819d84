package forward

import (
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A Witness is a sample in a cube, with the processes that put it there.
type Witness struct {
	in     *instance
	sample int32
	named  int // how many processes the cube has
	procs  [cube.Other + 1]int
}

// Holds reports whether l, which is about the processes of w's cube, is true of the sample.
func (w *Witness) Holds(l cube.Literal) bool {
	holds := func(env []int) bool { return l.Mask>>w.in.table(l.Atom, env).outcome(w.in.at(w.sample))&1 != 0 }
	if l.Universal() {
		return w.in.everyOther(w.procs[:w.named], holds)
	}
	return holds(w.procs[:])
}

// Real reports whether a run reaches the sample: see [Samples.Step].
func (w *Witness) Real() bool { return !w.in.origins[w.sample].unreal }

// Start adds a sample that is an initial state in c, with no more processes than c needs.
func (s *Samples) Start(c cube.Cube) (w Witness, ok bool) {
	// Only where processes are ordered does it matter which is which.
	const orders = 720
	in, left := s.instance(max(c.Procs, s.sys.Procs, 1)), 1
	if s.ordered && s.sys.Procs == 0 {
		left = orders
	}
	tuples(in.procs, c.Procs, func(procs []int) bool {
		left--
		if f := in.cube(c, procs); !f.isFalse() {
			both := formula{args: slices.Concat(f.conjuncts(), in.init.conjuncts())}
			ok = in.complete(both, in.allCells())
		}
		copy(w.procs[:], procs)
		return !ok && left > 0 && s.meter.Err() == nil
	})
	if !ok {
		return Witness{}, false
	}
	w.in, w.sample, w.named = in, in.adopt(origin{parent: none}), c.Procs
	return w, true
}

// complete gives some cells of in.next values that make f true.
func (in *instance) complete(f formula, cells []*field) bool {
	p := in.newProblem(f, cells)
	p.roomy = true
	solved := p.solve(in.next)
	in.owner.spend(300*in.cells + 30*(triesForGroup-p.tries))
	return solved
}

// adopt makes a sample of in.next, and of some states after it.
func (in *instance) adopt(o origin) int32 {
	i, fresh := in.keep(in.next, o)
	if fresh {
		in.around(i)
	}
	return i
}

// Step adds a sample in goal that a transition leads to from w. Its arguments
// and the processes of goal are those of w's cube.
//
// If other processes stand in the way, it removes them. No run need reach the
// result, which is called unreal. But a search that takes universal guards only at
// the processes of its cubes cannot exclude it, so it is as good a sample as any.
func (s *Samples) Step(w Witness, transition int, args []int, goal cube.Cube) (Witness, bool) {
	for {
		if next, ok := w.step(transition, args, goal); ok {
			return next, true
		}
		p := w.obstacle(transition, args)
		if p == none {
			return Witness{}, false
		}
		w = w.without(p)
		w.sample, _ = w.in.keep(w.in.next, origin{parent: none, unreal: true})
	}
}

func (w Witness) step(transition int, args []int, goal cube.Cube) (Witness, bool) {
	in := w.in
	r := in.find(transition, w.place(args))
	if !in.takeAny(r, in.at(w.sample)) {
		return w, false
	}
	if !in.complete(in.cube(goal, w.procs[:]), in.free) {
		return w, false
	}
	in.owner.fired[transition]++
	w.sample, w.named = in.adopt(origin{w.sample, r, !w.Real()}), goal.Procs
	return w, true
}

// place returns the processes of the instance for some of w's cube.
func (w *Witness) place(procs []int) []int {
	placed := make([]int, len(procs))
	for i, p := range procs {
		placed[i] = w.procs[p]
	}
	return placed
}

// find returns the number of a transition's rule, which it makes if there were too many.
func (in *instance) find(transition int, args []int) int32 {
	i := slices.IndexFunc(in.moves.rules, func(r rule) bool { return r.index == transition && slices.Equal(r.args, args) })
	if i < 0 {
		i = len(in.moves.rules)
		in.addRule(&in.moves, rule{index: transition, args: args, source: &in.sys.Transitions[transition].Guard})
	}
	return int32(i)
}

// obstacle returns a process that is not one of w's cube, or none. If removing
// one is enough for the guard of a transition, it is that one.
func (w *Witness) obstacle(transition int, args []int) int {
	found := none
	for p := range w.in.procs {
		if slices.Contains(w.procs[:w.named], p) || w.in.procs == 1 {
			continue
		}
		found = p
		less := w.without(p)
		guard := less.in.compile(&w.in.sys.Transitions[transition].Guard, less.place(args))
		if guard.holds(less.in.next) {
			break
		}
	}
	return found
}

// without writes w's sample less a process into the scratch state of the next smaller
// instance. Pointers to that process get a value outside.
func (w *Witness) without(gone int) (less Witness) {
	in, from := w.in, w.in.at(w.sample)
	less = Witness{in: in.owner.instance(in.procs - 1), named: w.named, procs: w.procs}
	for i, p := range less.procs {
		if p > gone {
			less.procs[i]--
		}
	}
	for v, x := range in.sys.Vars {
		to := less.in.fields[less.in.first[v]:]
		for i := range in.count(x) {
			if x.Dims > 0 && i%in.procs == gone || x.Dims == 2 && i/in.procs == gone {
				continue
			}
			value := in.fields[in.first[v]+i].get(from)
			switch {
			case x.Type.Kind != model.Process || value < int64(gone) || value >= int64(in.procs):
			case value == int64(gone):
				value = int64(in.procs - 1)
			default:
				value--
			}
			to[0].set(less.in.next, value)
			to = to[1:]
		}
	}
	return less
}
