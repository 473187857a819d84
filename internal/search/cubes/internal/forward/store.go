package forward

import (
	"math/bits"
	"slices"
)

// A store holds distinct states of one instance, numbered in the order of their coming.
type store struct {
	width   int
	packed  []uint64
	origins []origin
	slots   []int32 // an open hash table of numbers, each plus one
}

// An origin tells how a state was reached.
type origin struct {
	parent int32 // or none, for an initial state
	rule   int32
	// unreal marks the states that were reached only after processes had been removed.
	unreal bool
}

const none = -1

func (st *store) len() int { return len(st.origins) }

func (st *store) at(i int32) state { return st.packed[int(i)*st.width:][:st.width] }

// add returns the number of s, and whether it is new. A state that was unreal and
// is now reached by a real run takes the new origin, and counts as new.
func (st *store) add(s state, o origin) (i int32, fresh bool) {
	if 2*st.len() >= len(st.slots) {
		st.slots = make([]int32, max(64, 4*len(st.slots)))
		for j := range int32(st.len()) {
			*st.slot(st.at(j)) = j + 1
		}
	}
	slot := st.slot(s)
	if *slot == 0 {
		st.packed = append(st.packed, s...)
		st.origins = append(st.origins, o)
		*slot = int32(st.len())
		return *slot - 1, true
	}
	i = *slot - 1
	if fresh = st.origins[i].unreal && !o.unreal; fresh {
		st.origins[i] = o
	}
	return i, fresh
}

// slot returns the slot that has s, or the empty one where it belongs.
func (st *store) slot(s state) *int32 {
	var hash uint64
	for _, w := range s {
		hash = mix(hash ^ w)
	}
	for ; ; hash++ {
		slot := &st.slots[hash&uint64(len(st.slots)-1)]
		if *slot == 0 || slices.Equal(st.at(*slot-1), s) {
			return slot
		}
	}
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// random is a generator whose numbers depend on nothing but its seed.
type random uint64

func (r *random) below(n int) int {
	*r += 0xe7037ed1a0b428db
	hi, _ := bits.Mul64(mix(mix(uint64(*r))), uint64(n))
	return int(hi)
}
