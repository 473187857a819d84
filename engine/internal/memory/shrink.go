package memory

// Shrink makes a block of size old one of size n > 0. It has move write what is kept at the block's
// new address, which may be the old one. If there is no room for that it does nothing, so it cannot fail.
func (p *Pool) Shrink(block, old, n uintptr, move func(to uintptr)) {
	if n >= largeBlock {
		move(block)
		if from, to := p.mappings[block], roundUp(n, granule); to < from && remap(block, from, to) != 0 { // in place
			p.budget.refundMapping(from - to)
			p.mappings[block] = to
		}
		return
	}
	var to uintptr
	if Try(func() { to = p.Alloc(n) }) {
		move(to)
		p.Free(block, old)
	}
}

// Shrink gives back the room that v does not use, if that is worth a move. It may move the elements, and cannot fail.
func (v *Vec[T]) Shrink(p *Pool) {
	old, n := v.Bytes(), uintptr(v.n)*sizeOf[T]()
	switch {
	case n < largeBlock && (n > old/2 || old <= exactLimit):
	case n == 0:
		v.Free(p)
	default:
		p.Shrink(v.base, old, n, func(to uintptr) {
			if to != v.base {
				copy(Slice[T](to, v.Len()), v.Slice())
			}
			v.base, v.room = to, v.n
		})
	}
}
