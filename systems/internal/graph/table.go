package graph

import (
	"bytes"
	"hash/maphash"
	"math"
)

// A table numbers packed states. It holds no pointer for the collector to follow.
type table struct {
	seed maphash.Seed
	// A slot has a state's hash in its high half, and its number plus one in the
	// low. The high bits of the hash choose the slot, so growth goes in order.
	slots []uint64
	shift uint
	shelf
	used int // of the last chunk
}

// A shelf holds packed states by number. Adding more leaves a copy of it valid.
type shelf struct {
	places []place
	chunks [][]byte
}

// A place is a state's chunk, offset and length.
type place uint64

const (
	chunkBits = 22 // more than the longest packed term needs
	absent    = State(math.MaxUint32)
	maxStates = 3 << 30
)

func newTable() table {
	return table{seed: maphash.MakeSeed(), slots: make([]uint64, 1<<8), shift: 32 - 8}
}

func (t *table) len() int { return len(t.places) }

func (t *table) hash(packed []byte) uint32 { return uint32(maphash.Bytes(t.seed, packed)) }

func (t *shelf) at(s State) []byte {
	const mask = 1<<chunkBits - 1
	p := t.places[s]
	return t.chunks[p>>(2*chunkBits)][p>>chunkBits&mask:][:p&mask]
}

// touch reads the slot at which a search will start. Touching many before
// searching any lets their cache misses overlap.
func (t *table) touch(hash uint32) uint64 { return t.slots[hash>>t.shift] }

// touchState reads the state that a search will probably compare.
func (t *table) touchState(hash uint32) uint64 {
	for i := int(hash >> t.shift); t.slots[i] != 0; i = (i + 1) & (len(t.slots) - 1) {
		if slot := t.slots[i]; uint32(slot>>32) == hash {
			packed := t.at(State(slot) - 1)
			return uint64(packed[0] + packed[len(packed)-1])
		}
	}
	return 0
}

// find returns a state's number, or absent and the slot for it.
func (t *table) find(packed []byte, hash uint32) (State, *uint64) {
	for i := int(hash >> t.shift); ; i = (i + 1) & (len(t.slots) - 1) {
		slot := t.slots[i]
		if s := State(slot) - 1; slot == 0 || uint32(slot>>32) == hash && bytes.Equal(t.at(s), packed) {
			return s, &t.slots[i]
		}
	}
}

// add needs room that [Graph.roomForStates] has made.
func (t *table) add(packed []byte, hash uint32) (s State, isNew bool) {
	s, slot := t.find(packed, hash)
	if s != absent {
		return s, false
	}
	last := len(t.chunks) - 1
	if last < 0 || t.used+len(packed) >= 1<<chunkBits {
		chunk := make([]byte, 1<<chunkBits)
		if last >= 0 { // a small graph touches little of its one chunk
			preferHugePages(chunk)
		}
		t.chunks, t.used, last = append(t.chunks, chunk), 0, last+1
	}
	s = State(t.len())
	t.places = append(t.places, (place(last)<<chunkBits|place(t.used))<<chunkBits|place(len(packed)))
	t.used += copy(t.chunks[last][t.used:], packed)
	*slot = uint64(hash)<<32 | uint64(s+1)
	return s, true
}

// packedBytes returns the size of the chunks, less what is still free in the last.
func (t *table) packedBytes() int {
	if last := len(t.chunks) - 1; last >= 0 {
		return last<<chunkBits + t.used
	}
	return 0
}

// crowded reports whether the slots are too few for n more states.
func (t *table) crowded(n int) bool { return t.len()+n > len(t.slots)/4*3 && t.shift > 0 }

func (t *table) grow() {
	old := t.slots
	t.slots, t.shift = preferHugePages(make([]uint64, 2*len(old))), t.shift-1
	for _, slot := range old {
		if slot != 0 {
			i := int(slot >> 32 >> t.shift)
			for t.slots[i] != 0 {
				i = (i + 1) & (len(t.slots) - 1)
			}
			t.slots[i] = slot
		}
	}
}
