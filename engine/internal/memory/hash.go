package memory

import "unsafe"

// A Hash is an open-addressing index from 32-bit hashes to the numbers of
// entries that are kept elsewhere. The caller compares the entries:
//
//	for slot := h.First(hash); !slot.Empty(); slot = h.Next(slot) {
//		if slot.Has(hash) && matches(slot.Entry()) { ... }
//	}
//
// A slot holds its entry's whole hash, so that growth never visits the entries
// and a miss seldom does. The zero Hash needs [Hash.Reserve] before a search.
type Hash struct {
	base uintptr
	n    uint32
	size uint32
}

// A Slot is a place in a [Hash].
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
// it, so growth reads and writes the slots in order.
func (h *Hash) First(hash uint32) *Slot {
	return At[Slot](h.base + uintptr(uint64(hash)*uint64(h.size)>>32)*8)
}

// Next returns the slot to try after s.
func (h *Hash) Next(s *Slot) *Slot {
	next := uintptr(unsafe.Pointer(s)) + 8
	if next == h.base+uintptr(h.size)*8 {
		next = h.base
	}
	return (*Slot)(unsafe.Add(nil, next))
}

// Find returns the first slot from s on that has hash or is empty.
func (h *Hash) Find(hash uint32, s *Slot) *Slot {
	for s.hash != hash && !s.Empty() {
		s = h.Next(s)
	}
	return s
}

// Fill puts an entry in the empty slot that ended a search. There must have been
// a call of [Hash.Reserve] before that search.
func (h *Hash) Fill(s *Slot, hash uint32, entry int) {
	*s = Slot{hash, uint32(entry) + 1}
	h.n++
}

// Add adds an entry that is known to be absent.
func (h *Hash) Add(p *Pool, hash uint32, entry int) {
	h.Reserve(p)
	h.Fill(h.vacancy(hash), hash, entry)
}

func (h *Hash) vacancy(hash uint32) *Slot {
	s := h.First(hash)
	for !s.Empty() {
		s = h.Next(s)
	}
	return s
}

// Reserve makes room for one more entry. It may move the slots.
func (h *Hash) Reserve(p *Pool) {
	if h.n >= h.size/4*3 {
		h.grow(p)
	}
}

func (h *Hash) grow(p *Pool) {
	if h.size >= 1<<31 {
		panic(Exhausted{})
	}
	h.resize(p, max(2*h.size, 16))
}

func (h *Hash) resize(p *Pool, size uint32) {
	old := *h
	h.base, h.size = p.Alloc(uintptr(size)*8), size
	for _, s := range Slice[Slot](old.base, int(old.size)) {
		if !s.Empty() {
			*h.vacancy(s.hash) = s
		}
	}
	old.Free(p)
}

// Bytes returns the memory that h occupies.
func (h *Hash) Bytes() uintptr { return uintptr(h.size) * 8 }

// Free empties h and returns its memory to the pool.
func (h *Hash) Free(p *Pool) {
	p.Free(h.base, h.Bytes())
	*h = Hash{}
}
