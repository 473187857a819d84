package symmetry

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An Orbit lists the images of a state. It has, for each process, the first of its twins:
// those with which it can change places and leave the state as it is.
type Orbit []int32

// Orbit appends the orbit of the state to out, which must be empty.
func (s *Structure) Orbit(out Orbit) Orbit {
	p := s.begin()
	for process := range int32(s.processes) {
		first := process
		for other := int32(0); other < first; other++ {
			if out[other] == other && p.colours[other] == p.colours[process] && (s.flat || s.twins(other, process)) {
				first = other
			}
		}
		out = append(out, first)
	}
	return out
}

// Size returns the number of permutations that [Orbit.All] yields, or for more than that 2^31-1.
func (o Orbit) Size() int {
	size := int64(1)
	for i, first := range o {
		twins := int64(0)
		for _, other := range o[:i+1] {
			if other == first {
				twins++
			}
		}
		if size = size * int64(i+1) / twins; size >= math.MaxInt32 {
			return math.MaxInt32
		}
	}
	return int(size)
}

// All yields permutations that give every image of the state, and never only reorder twins.
// Each is valid until the next.
func (o Orbit) All(yield func(Permutation) bool) {
	p := make(Permutation, len(o))
	used := make([]bool, len(o))
	var fill func(position int) bool
	fill = func(position int) bool {
		if position == len(o) {
			return yield(p)
		}
		for process, first := range o {
			if used[process] || o.waits(used, process, first) {
				continue
			}
			p[position], used[process] = int32(process), true
			if !fill(position + 1) {
				return false
			}
			used[process] = false
		}
		return true
	}
	fill(0)
}

// waits reports whether the twin before a process has no place yet.
func (o Orbit) waits(used []bool, process int, first int32) bool {
	for other, itsFirst := range slices.Backward(o[first:process]) {
		if itsFirst == first {
			return !used[int(first)+other]
		}
	}
	return false
}

// Shuffled returns a random permutation of n processes, in the memory of old.
func Shuffled(r *rand.Rand, old Permutation, n int) Permutation {
	p := resize(old, n)
	for i := range p {
		j := r.IntN(i + 1)
		p[i], p[j] = p[j], int32(i)
	}
	return p
}
