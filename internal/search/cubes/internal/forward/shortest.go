package forward

import (
	"math"
	"math/big"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

const (
	// shortestSteps is the effort that may go into one size, in the search for a shorter run.
	shortestSteps = 20_000_000
	// someInitial is the most initial states from which that search starts.
	someInitial = 512
)

// Shortest returns a shortest bad run at the smallest size that has one, as far as
// a bounded search can tell. Failing that it returns run, less the steps that it does not need.
func (s *Samples) Shortest(run *model.Run) *model.Run {
	run = s.instance(run.Procs).prune(run)
	for n := max(s.sys.Procs, 1); n <= run.Procs; n++ {
		if found := s.instance(n).shortest(run); found != nil {
			return found
		}
	}
	return run
}

// shortest searches breadth-first for a bad run that is better than a known one.
func (in *instance) shortest(known *model.Run) *model.Run {
	s := in.owner
	if in.empty || len(in.bad.rules) == 0 {
		return nil
	}
	st, bad := &store{width: in.words}, int32(none)
	add := func(next state, o origin) {
		if i, fresh := st.add(next, o); fresh && bad == none && in.violated(next) != nil {
			bad = i
		}
	}
	first := func(next state) { add(next, origin{parent: none}) }
	if !in.seed(someInitial, first) && bad == none {
		// They differ mostly in cells that are written before they are read, so few are better than many.
		const few = 2
		st, in.initial.random = &store{width: in.words}, &s.random
		for i := 0; i < few && in.procs < known.Procs && in.initial.solve(in.next); i++ {
			first(in.next)
		}
	}
	depths, end := math.MaxInt, s.steps+shortestSteps/4
	if in.procs == known.Procs {
		first(in.pack(known.States[0]))
		depths, end = len(known.Steps)-1, s.steps+shortestSteps
	}
	for i, layer := int32(0), int32(0); int(i) < st.len() && bad == none && s.steps < end && s.meter.Err() == nil; i++ {
		if i == layer {
			depths, layer = depths-1, int32(st.len())
		}
		if depths < 0 {
			break
		}
		in.successors(st.at(i), func(next state, r int32) { add(next, origin{parent: i, rule: r}) })
	}
	if bad == none {
		return nil
	}
	return in.runTo(st, bad)
}

// pack is the inverse of unpack.
func (l *layout) pack(from model.State) state {
	s := make(state, l.words)
	for v, cells := range from {
		for i, value := range cells {
			f, raw := &l.fields[l.first[v]+i], int64(value.Index)
			if value.Number != nil {
				raw = new(big.Rat).Mul(value.Number, big.NewRat(l.unit(f.typ), 1)).Num().Int64()
			}
			f.set(s, raw)
		}
	}
	return s
}

// A move is a step of a run, with the state after it.
type move struct {
	rule  int32
	after state
}

// prune leaves out stretches of a run, as long as those of the later steps that
// can still be taken lead to a bad state.
func (in *instance) prune(run *model.Run) *model.Run {
	moves := []move{{none, in.pack(run.States[0])}}
	for i, step := range run.Steps {
		moves = append(moves, move{in.find(step.Transition, step.Args), in.pack(run.States[i+1])})
	}
	end := in.owner.steps + shortestSteps
	for before := 0; before != len(moves); {
		before = len(moves)
		for span := len(moves) / 2; span > 0; span = min(span-1, span*2/3) {
			for i := 1; i+span <= len(moves) && in.owner.steps < end; {
				if rest, ok := in.replay(moves[i-1].after, moves[i+span:]); ok {
					moves = append(moves[:i], rest...)
				} else {
					i += (span + 3) / 4
				}
			}
		}
	}
	st, last := &store{width: in.words}, int32(none)
	for _, m := range moves {
		last, _ = st.add(m.after, origin{parent: last, rule: m.rule})
	}
	return in.runTo(st, last)
}

// replay takes those moves that it can from s, and returns them if they come to a bad state.
func (in *instance) replay(s state, moves []move) (taken []move, ok bool) {
	in.owner.spend(len(moves) * in.successorCost())
	for _, m := range moves {
		if !in.takeAny(m.rule, s) {
			continue
		}
		for _, c := range in.free {
			c.set(in.next, c.get(m.after))
		}
		s = slices.Clone(in.next)
		taken = append(taken, move{m.rule, s})
		if in.violated(s) != nil {
			return taken, true
		}
	}
	return nil, false
}
