package symmetry

import "slices"

// A Permutation lists the processes, from 0, in their new order.
type Permutation []int32

// A search goes through a tree of partitions. Each child singles out one point of its
// parent's first cell with a tie. The best leaf has the least hashes on the way to it.
type search struct {
	levels         []*partition
	path, bestPath []int32  // the points that were singled out
	hashes         []uint64 // on the way to the best leaf
	best           []int32  // its order; empty when a better way has just been found
	automorphisms  []int32  // one after another
}

func (s *search) level(depth int) *partition {
	if depth == len(s.levels) {
		s.levels = append(s.levels, new(partition))
	}
	return s.levels[depth]
}

// Canonical returns the permutation that takes the state to the representative of its orbit.
// It is valid until the next call.
func (s *Structure) Canonical() Permutation {
	p := s.begin()
	if s.flat || s.firstTie(p) == none {
		return p.order[:s.processes]
	}
	s.path, s.hashes, s.best, s.automorphisms = s.path[:0], s.hashes[:0], s.best[:0], s.automorphisms[:0]
	s.descend(0)
	return s.best[:s.processes]
}

// firstTie scatters the cells of twins, whose order cannot matter, and returns the start of the first tie that is left.
func (s *Structure) firstTie(p *partition) int {
	first := none
	for start := 0; start < s.points && p.cells < s.points; {
		cell := p.cell(start)
		if len(cell) > 1 && s.twins(cell...) {
			p.scatter(start)
		} else if len(cell) > 1 && first == none {
			first = start
		}
		start += len(cell)
	}
	return first
}

// descend searches below the partition at a depth, and returns the depth at which to go on.
func (s *Structure) descend(depth int) int {
	s.Tick()
	p := s.levels[depth]
	start := s.firstTie(p)
	switch hash := s.hash(p.colours); {
	case depth == len(s.hashes) || hash < s.hashes[depth]:
		s.hashes, s.best = append(s.hashes[:depth], hash), s.best[:0]
	case hash > s.hashes[depth]:
		return depth
	}
	if start == none {
		return s.leaf(p)
	}
	cell := p.cell(start)
	for i, point := range cell {
		if i > 0 && s.equivalent(p, point, cell[:i]) {
			continue
		}
		child := s.level(depth + 1)
		child.set(p)
		child.singleOut(start, i)
		s.refine(child)
		s.path = append(s.path[:depth], point)
		if back := s.descend(depth + 1); back < depth {
			return back
		}
	}
	return depth
}

// leaf takes a leaf that is no worse than the best. If it is as good, the two differ by an
// automorphism, and so does all that lies below the branches at which their paths part.
func (s *Structure) leaf(p *partition) (back int) {
	if len(s.best) == 0 {
		s.best, s.bestPath = append(s.best, p.order...), append(s.bestPath[:0], s.path...)
		return len(s.path)
	}
	for _, position := range p.colours {
		s.automorphisms = append(s.automorphisms, s.best[position])
	}
	for back < min(len(s.path), len(s.bestPath)) && s.path[back] == s.bestPath[back] {
		back++
	}
	return back
}

// equivalent reports whether the known automorphisms that keep p take a point to one of some others.
func (s *Structure) equivalent(p *partition, point int32, others []int32) bool {
	parents := s.spare
	for i := range parents {
		parents[i] = int32(i)
	}
	root := func(a int32) int32 {
		for parents[a] != a {
			a, parents[a] = parents[a], parents[parents[a]]
		}
		return a
	}
	for images := range slices.Chunk(s.automorphisms, s.points) {
		if p.keptBy(images) {
			for a, b := range images {
				parents[root(int32(a))] = root(b)
			}
		}
	}
	return slices.ContainsFunc(others, func(other int32) bool { return root(other) == root(point) })
}
