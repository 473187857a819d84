package graph

import (
	"cmp"
	"unsafe"
)

// The graph is charged to the engine's memory limit before it grows, since an
// array and its larger copy exist side by side for a moment.

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 { return g.reserved }

// charge pays for more bytes, or gets a refund if that is negative.
func (g *Graph) charge(bytes int) error {
	err := g.workers[0].Reserve(int64(bytes))
	if err == nil {
		g.reserved += int64(bytes)
	}
	return err
}

// Afford returns an error unless the memory limit has room for some bytes of passing use.
func (g *Graph) Afford(bytes int) error {
	if err := g.charge(bytes); err != nil {
		return err
	}
	return g.charge(-bytes)
}

// makeRoom grows the graph so that merging a block needs no more memory.
func (g *Graph) makeRoom(b *block) error {
	if err := g.roomForStates(len(b.unknown.list), len(b.unknown.data)); err != nil || !g.config.Edges {
		return err
	}
	const withPredecessors = 2
	f := &g.forward
	err := cmp.Or(grow(g, &f.first, len(b.ends), withPredecessors), grow(g, &f.states, b.count, withPredecessors))
	if err == nil && g.config.Actions {
		err = grow(g, &f.actions, b.count, withPredecessors)
	}
	return err
}

// roomForStates makes room for n more states, which take so many bytes when packed.
func (g *Graph) roomForStates(n, bytes int) error {
	t := &g.states
	for t.crowded(n) {
		old := 8 * len(t.slots)
		if err := g.charge(2 * old); err != nil {
			return err
		}
		t.grow()
		g.charge(-old)
	}
	// The chunks are counted by what they hold: the rest of the last has not been touched.
	if more := t.packedBytes() + bytes - g.paidBytes; more > 0 {
		if err := g.charge(more); err != nil {
			return err
		}
		g.paidBytes += more
	}
	return cmp.Or(grow(g, &t.places, n, 1), grow(g, &g.parents, n, 1), grow(g, &g.labels, (t.len()+n)*g.stride-len(g.labels), 1))
}

// grow makes room for n more elements, and pays for some copies of the array. It
// doubles the array, which leaves little garbage, or near the limit adds an eighth.
func grow[T uint8 | uint32 | place](g *Graph, s *[]T, n, copies int) (err error) {
	if len(*s)+n <= cap(*s) {
		return nil
	}
	size := copies * int(unsafe.Sizeof(T(0)))
	for _, more := range []int{len(*s) + n, (len(*s) + n) / 8} {
		room := len(*s) + more + n
		if err = g.charge(size * room); err == nil {
			old := cap(*s)
			*s = append(preferHugePages(make([]T, 0, room)), *s...)
			return g.charge(-size * old)
		}
	}
	return err
}
