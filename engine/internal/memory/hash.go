package memory

import "unsafe"

// An Index is an open-addressing index from 32-bit hashes to the numbers of
// entries that are kept elsewhere. The caller compares the entries:
//
//	for slot := h.First(hash); !slot.Empty(); slot = h.Next(slot) {
//		if slot.Has(hash) && matches(slot.Entry()) { ... }
//	}
//
// A slot holds its entry's whole hash, so that growth never visits the entries
// and a miss seldom does. The zero Index needs [Index.Reserve] before a search.
//
// A search advances by the size of S. That is an odd number of slots, so it can reach them all.
type Index[S Slot | [Neighbours + 1]Slot] struct {
	base uintptr
	n    uint32
	size uint32
}

// A Hash tries adjacent slots, which suits hashes that are unrelated.
type Hash = Index[Slot]

// A GroupedHash suits hashes that are sought one after another and differ only modulo
// [Neighbours]. They start in one cache line, and step past an obstacle together.
type GroupedHash = Index[[Neighbours + 1]Slot]

// Neighbours is the number of slots in a cache line.
const Neighbours = 8

// A Slot is a place in an [Index].
type Slot struct{ hash, entryPlusOne uint32 }

// Empty reports whether the slot ends a search.
func (s *Slot) Empty() bool { return s.entryPlusOne == 0 }

// Has reports whether the slot's entry has this hash.
func (s *Slot) Has(hash uint32) bool { return s.hash == hash }

// Entry returns the number in the slot.
func (s *Slot) Entry() int { return int(s.entryPlusOne) - 1 }

// Replace points the slot at another entry with the same hash.
func (s *Slot) Replace(entry int) { s.entryPlusOne = uint32(entry) + 1 }

// First returns the slot where the search for hash starts. The high bits choose
// its line, so growth reads and writes the slots nearly in order.
func (h *Index[S]) First(hash uint32) *Slot {
	return (*Slot)(unsafe.Add(nil, h.base+uintptr(uint32(uint64(hash)*uint64(h.size)>>32)^hash%Neighbours)*8))
}

// Next returns the slot to try after s.
func (h *Index[S]) Next(s *Slot) *Slot {
	return (*Slot)(unsafe.Add(nil, h.base+(uintptr(unsafe.Pointer(s))-h.base+unsafe.Sizeof(*(*S)(nil)))&(uintptr(h.size)*8-1)))
}

// Find returns the first slot from s on that has hash or is empty.
func (h *Index[S]) Find(hash uint32, s *Slot) *Slot {
	for s.hash != hash && !s.Empty() {
		s = h.Next(s)
	}
	return s
}

// Fill puts an entry in the empty slot that ended a search. There must have been
// a call of [Index.Reserve] before that search.
func (h *Index[S]) Fill(s *Slot, hash uint32, entry int) {
	*s = Slot{hash, uint32(entry) + 1}
	h.n++
}

// Add adds an entry that is known to be absent.
func (h *Index[S]) Add(p *Pool, hash uint32, entry int) {
	h.Reserve(p)
	h.Fill(h.vacancy(hash), hash, entry)
}

func (h *Index[S]) vacancy(hash uint32) *Slot {
	s := h.First(hash)
	for !s.Empty() {
		s = h.Next(s)
	}
	return s
}

// Reserve makes room for one more entry. It may move the slots.
func (h *Index[S]) Reserve(p *Pool) {
	if h.IsFull() {
		h.grow(p)
	}
}

// IsFull reports whether [Index.Reserve] has anything to do. Unlike that, it is inlined.
func (h *Index[S]) IsFull() bool { return h.n >= h.size/4*3 }

func (h *Index[S]) grow(p *Pool) {
	if h.size >= 1<<31 {
		panic(Exhausted{})
	}
	h.resize(p, max(2*h.size, 16))
}

func (h *Index[S]) resize(p *Pool, size uint32) {
	old := *h
	h.base, h.size = p.allocWhole(uintptr(size)*8), size
	for _, s := range Slice[Slot](old.base, int(old.size)) {
		if !s.Empty() {
			*h.vacancy(s.hash) = s
		}
	}
	old.Free(p)
}

// Bytes returns the memory that h occupies.
func (h *Index[S]) Bytes() uintptr { return uintptr(h.size) * 8 }

// Free empties h and returns its memory to the pool.
func (h *Index[S]) Free(p *Pool) {
	p.Free(h.base, h.Bytes())
	*h = Index[S]{}
}
