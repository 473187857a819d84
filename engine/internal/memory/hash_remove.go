package memory

// Remove empties a slot. It moves later ones back, so that no search ends early.
func (h *Index[S]) Remove(s *Slot) {
	stride := uint32(sizeOf[S]() / 8)
	inverse := stride // modulo any size, by Newton's method
	for inverse*stride != 1 {
		inverse *= 2 - stride*inverse
	}
	distance := func(from, to *Slot) uint32 { return uint32((Address(to)-Address(from))/8) * inverse & (h.size - 1) }
	for next := h.Next(s); !next.Empty(); next = h.Next(next) {
		if distance(h.First(next.hash), next) >= distance(s, next) {
			*s, s = *next, next
		}
	}
	*s = Slot{}
	h.n--
}

// Clear empties h, and keeps its memory.
func (h *Index[S]) Clear() {
	clear(Slice[Slot](h.base, int(h.size)))
	h.n = 0
}
