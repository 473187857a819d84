package memory

// Remove empties a slot. It moves later ones back, so that no search ends early.
func (h *Hash) Remove(s *Slot) {
	distance := func(from, to *Slot) uintptr { return (Address(to) + h.Bytes() - Address(from)) % h.Bytes() }
	for next := h.Next(s); !next.Empty(); next = h.Next(next) {
		if distance(h.First(next.hash), next) >= distance(s, next) {
			*s, s = *next, next
		}
	}
	*s = Slot{}
	h.n--
}

// Clear empties h, and keeps its memory.
func (h *Hash) Clear() {
	clear(Slice[Slot](h.base, int(h.size)))
	h.n = 0
}
