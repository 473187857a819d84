package memory

import "math/bits"

// Retain drops the entries that keep rejects, and shrinks h if it then can. It never runs out of memory.
func (h *Index[S]) Retain(p *Pool, keep func(entry int) bool) {
	if h.n == 0 {
		return
	}
	// No search passes an empty slot, so an entry that is put back lands among those already seen.
	start := h.vacancy(0)
	for s, moves := h.Next(start), false; s != start; s = h.Next(s) {
		switch old := *s; {
		case old.Empty():
			moves = false
		case !keep(old.Entry()):
			*s, moves = Slot{}, true
			h.n--
		case moves:
			*s = Slot{}
			*h.vacancy(old.hash) = old
		}
	}
	if size := max(uint64(2)<<bits.Len32(h.n), 16); size < uint64(h.size) {
		Try(func() { h.resize(p, uint32(size)) })
	}
}

// Entries iterates over the entries, in no particular order.
func (h *Index[S]) Entries(yield func(entry int) bool) {
	for _, s := range Slice[Slot](h.base, int(h.size)) {
		if !s.Empty() && !yield(s.Entry()) {
			return
		}
	}
}
