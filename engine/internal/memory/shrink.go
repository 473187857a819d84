package memory

// Shrink gives back the room that v does not use, if that is worth a move. It may move the elements, and cannot fail.
func (v *Vec[T]) Shrink(p *Pool) {
	old, n := v.Bytes(), uintptr(v.n)*sizeOf[T]()
	switch {
	case n >= largeBlock:
		from, to := p.mappings[v.base], roundUp(n, granule)
		if to < from && remap(v.base, from, to) != 0 { // in place
			p.budget.refundMapping(from - to)
			p.mappings[v.base], v.room = to, v.n
		}
	case n <= old/2 && old > exactLimit:
		Try(func() {
			var kept Vec[T]
			kept.Append(p, v.Slice())
			v.Free(p)
			*v = kept
		})
	}
}
