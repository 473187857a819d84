// Package forward runs small instances of an array system, and keeps the states
// that it meets as samples.
//
// An instance has a fixed number of processes. Its states are packed into words, and
// each transition is compiled for each choice of parameters. Pointers, abstract values
// and numbers that nothing determines are drawn from a few values. Samples come from
// breadth-first search and from seeded random walks, and at first there are few.
//
// For each atom that a cube asks about there is a table of bit sets, so that a
// literal is tested on 64 samples at once. Samples are only ever added.
//
// Every sample knows the step that made it. So a bad one gives a run, unless it is
// unreal, which means that processes were removed on the way to it.
package forward

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// Samples are states of a system at several sizes. Once their meter has
// ended, nothing more is found.
type Samples struct {
	*domains
	instances []*instance // by size; nil until needed
	count     int
	fired     []int // how often each transition has
	bad       *model.Run
	random    random
	finder    finder
	rounds    int
	steps     int // spent on making samples
	work      int // spent on searching them, and not yet on the meter
}

// NewSamples returns an empty set of samples.
func NewSamples(m *budget.Meter, sys *model.System) *Samples {
	return &Samples{domains: newDomains(m, sys), fired: make([]int, len(sys.Transitions))}
}

// Len returns the number of samples.
func (s *Samples) Len() int { return s.count }

// Steps returns the effort that has gone into making samples.
func (s *Samples) Steps() int { return s.steps }

// Bad returns a run to a bad sample, or nil.
func (s *Samples) Bad() *model.Run { return s.bad }

// Inexact reports whether a run has numbers so large that making its samples may have
// overflowed, so that it may be no run of the system.
func Inexact(run *model.Run) bool {
	const safeBits = 31
	isLarge := func(v model.Value) bool {
		return v.Number != nil && max(v.Number.Num().BitLen(), v.Number.Denom().BitLen()) > safeBits
	}
	return slices.ContainsFunc(run.States, func(s model.State) bool { return slices.ContainsFunc(slices.Concat(s...), isLarge) })
}

// mostSamples bounds the memory that samples take, and mostForMatrix the processes
// of an instance that has a cell for each pair.
const mostSamples, mostForMatrix = 1 << 21, 200

// Grow adds samples, with as much effort again as it has made so far.
// It reports false if there are no more to be had.
func (s *Samples) Grow() bool {
	var open []*instance
	for _, n := range s.sizes() {
		if in := s.instance(n); !in.exhausted() {
			open = append(open, in)
		}
	}
	steps := (60_000 + 6_000*len(s.sys.Transitions)) << min(s.rounds, 20)
	s.rounds++
	end, before := s.steps+steps, s.count
	for i, in := range open {
		share := (end - s.steps) / (len(open) - i)
		if in.procs == 1 && len(open) > 1 {
			share /= 4
		}
		in.explore(share)
	}
	return s.count < mostSamples && s.meter.Err() == nil && (s.count > before || s.rounds <= lastWidening)
}

// lastWidening is the round of growth from which the largest size is sampled.
const lastWidening = 3

// sizes returns the numbers of processes to sample in this round.
func (s *Samples) sizes() []int {
	if s.sys.Procs > mostForMatrix && slices.ContainsFunc(s.sys.Vars, func(x model.Var) bool { return x.Dims == 2 }) {
		return nil
	}
	if s.sys.Procs > 0 {
		return []int{s.sys.Procs}
	}
	widest := 0
	for _, b := range s.sys.Bad {
		widest = max(widest, b.Params)
	}
	largest := max(2, widest)
	for _, t := range s.sys.Transitions {
		largest = max(largest, t.Params)
	}
	largest = min(largest+1+min(s.rounds/lastWidening, 1), 5)
	sizes := make([]int, largest)
	for i := range sizes {
		sizes[i] = i + 1
	}
	if widest > largest && widest <= cube.MaxProcs {
		sizes = append(sizes, widest)
	}
	return sizes
}

func (s *Samples) instance(procs int) *instance {
	for len(s.instances) <= procs {
		s.instances = append(s.instances, nil)
	}
	if s.instances[procs] == nil {
		s.instances[procs] = s.newInstance(procs)
	}
	return s.instances[procs]
}

// spend counts steps of making samples, and reports whether the work may go on.
func (s *Samples) spend(steps int) bool {
	s.steps += steps
	return s.meter.Spend(steps) == nil
}

// goesOn reports whether to make more samples, in a piece of work that ends at so many steps.
func (s *Samples) goesOn(end int) bool {
	return s.steps < end && s.bad == nil && s.count < mostSamples && s.meter.Err() == nil
}

// settle puts the work of a search on the meter, where the caller will find any error.
func (s *Samples) settle() {
	_ = s.meter.Spend(s.work)
	s.work = 0
}
