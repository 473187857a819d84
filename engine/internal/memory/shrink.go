package memory

// Shrink makes a block of size old one of size n > 0. It has move write what is kept at the block's
// new address, which may be the old one. If there is no room for that it does nothing, so it cannot fail.
func (p *Pool) Shrink(block, old, n uintptr, move func(to uintptr)) {
	if n >= largeBlock && (canRemap || n > old/2) {
		move(block)
		if from, to := p.mappings[block], roundUp(n, granule); to < from && remap(block, from, to) != 0 { // in place
			p.budget.refundMapping(from - to)
			p.mappings[block] = to
		}
		return
	}
	_, size := classOf(n)
	if _, before := classOf(old); size == before && old < largeBlock {
		move(block)
		return
	}
	var to uintptr
	alloc := func() { to = p.Alloc(n) }
	if p.compacting && n < largeBlock {
		alloc = func() { to = p.cut(classes-1, size) }
	}
	if Try(alloc) {
		move(to)
		p.Free(block, old)
	}
}

// Compact runs shrinkAll, and gives what that frees back to the operating system. The blocks that
// it shrinks go side by side, not into the gaps, where each would keep a granule from going back.
func (p *Pool) Compact(shrinkAll func()) {
	p.Trim()
	p.compacting = true
	shrinkAll()
	p.compacting = false
	p.Trim()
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
