package memory

import (
	"cmp"
	"math/bits"
	"slices"
)

// A chunk is a mapping from which a pool cuts its small blocks.
type chunk struct {
	base, size uintptr
	returned   uint64 // a bit for each granule that has been given back, and is not charged
}

// refill finds more room to cut blocks from: a free block of a larger class, or
// granules that were given back, which may be too few, or else a new chunk.
func (p *Pool) refill(class int) {
	p.scatter(p.next, p.end)
	p.next, p.end = 0, 0
	for larger := classes - 1; larger > class; larger-- {
		if block := p.free[larger]; block != 0 {
			p.free[larger] = *At[uintptr](block)
			p.cutFrom(block, sizeOfClass(larger))
			return
		}
	}
	for ; p.vacant < len(p.chunks); p.vacant++ {
		if c := &p.chunks[p.vacant]; c.returned != 0 {
			first := bits.TrailingZeros64(c.returned)
			n := min(bits.TrailingZeros64(^(c.returned >> first)), largeBlock/granule)
			p.budget.chargeMapping(uintptr(n) * granule)
			c.returned &^= (1<<n - 1) << first
			p.cutFrom(c.base+uintptr(first)*granule, uintptr(n)*granule)
			return
		}
	}
	largest := uintptr(hugePage / 2)
	if uintptr(len(p.chunks))*largest > hugeArea {
		largest = hugePage
	}
	size := min(largeBlock<<min(len(p.chunks), 8), p.budget.step(largest))
	p.next = p.mapBlock(size)
	p.end, p.chunks = p.next+size, append(p.chunks, chunk{base: p.next, size: size})
}

// step returns how much to take at a time, at most usual, so that little of a small budget lies unused.
func (b *Budget) step(usual uintptr) uintptr {
	return max(min(usual, uintptr(b.limit/64)&^(granule-1)), largeBlock)
}

func (p *Pool) cutFrom(start, n uintptr) {
	clear(Slice[byte](start, int(n)))
	p.next, p.end = start, start+n
}

func sizeOfClass(class int) uintptr {
	if class <= exactLimit/8 {
		return uintptr(class) * 8
	}
	return exactLimit << (class - exactLimit/8)
}

// scatter puts a range on the free lists, as few blocks.
func (p *Pool) scatter(start, end uintptr) {
	for start < end {
		size := end - start
		if size > exactLimit {
			size = min(uintptr(1)<<(bits.Len(uint(size))-1), largeBlock)
		}
		class, _ := classOf(size)
		*At[uintptr](start), p.free[class] = p.free[class], start
		start += size
	}
}

// Trim joins free blocks that are neighbours, wipes them, and gives whole granules
// back to the operating system. It takes time for each free block.
func (p *Pool) Trim() {
	p.scatter(p.slabNext, p.slabEnd)
	p.slabNext, p.slabEnd = 0, 0
	slices.SortFunc(p.chunks, func(a, b chunk) int { return cmp.Compare(a.base, b.base) })
	free := make([]cellSet, len(p.chunks))
	for i, c := range p.chunks {
		free[i] = make(cellSet, c.size/8/64)
	}
	last := 0
	note := func(block, size uintptr) {
		if c := p.chunks[last]; block-c.base >= c.size {
			last, _ = slices.BinarySearchFunc(p.chunks, block, func(c chunk, block uintptr) int { return cmp.Compare(c.base+c.size-1, block) })
		}
		free[last].add((block-p.chunks[last].base)/8, size/8)
	}
	if p.next < p.end {
		note(p.next, p.end-p.next)
	}
	for class, block := range p.free {
		for ; block != 0; block = *At[uintptr](block) {
			note(block, sizeOfClass(class))
		}
	}
	p.free, p.next, p.end, p.vacant = [classes]uintptr{}, 0, 0, 0
	kept := p.chunks[:0]
	for i, c := range p.chunks {
		if p.trimChunk(&c, free[i]); c.charged() == 0 {
			p.unmapChunk(c)
		} else {
			kept = append(kept, c)
		}
	}
	p.chunks = kept
}

func (p *Pool) trimChunk(c *chunk, free cellSet) {
	reuse := func(from, to uintptr) {
		clear(Slice[byte](c.base+from, int(to-from)))
		p.scatter(c.base+from, c.base+to)
	}
	for start, end := range free.runs {
		from, to := start*8, end*8
		if first, last := roundUp(from, granule), to&^(granule-1); first < last {
			discard(c.base+first, last-first)
			p.budget.refundMapping(last - first)
			c.returned |= 1<<(last/granule) - 1<<(first/granule)
			reuse(from, first)
			from = last
		}
		reuse(from, to)
	}
}

func (c chunk) charged() uintptr { return c.size - uintptr(bits.OnesCount64(c.returned))*granule }

func (p *Pool) unmapChunk(c chunk) {
	release(c.base, c.size)
	p.budget.refundMapping(c.charged())
}

// Spans iterates over the address and size of all the memory that blocks may be in.
func (p *Pool) Spans(yield func(address, size uintptr) bool) {
	for block, size := range p.mappings {
		if !yield(block, size) {
			return
		}
	}
	for _, c := range p.chunks {
		for i := range c.size / granule {
			if c.returned>>i&1 == 0 && !yield(c.base+i*granule, granule) {
				return
			}
		}
	}
}

// A cellSet has a bit for each eight bytes of a chunk.
type cellSet []uint64

func (s cellSet) add(first, n uintptr) {
	for n > 0 {
		here := min(n, 64-first%64)
		s[first/64] |= (1<<here - 1) << (first % 64)
		first, n = first+here, n-here
	}
}

// runs iterates over the start and end of each run of members.
func (s cellSet) runs(yield func(start, end uintptr) bool) {
	// next returns the first member from i on, or with all bits of flip set the first other.
	next := func(i uintptr, flip uint64) uintptr {
		for ; int(i/64) < len(s); i = i&^63 + 64 {
			if rest := (s[i/64] ^ flip) >> (i % 64); rest != 0 {
				return i + uintptr(bits.TrailingZeros64(rest))
			}
		}
		return i
	}
	for start := next(0, 0); int(start/64) < len(s); {
		end := next(start, ^uint64(0))
		if !yield(start, end) {
			return
		}
		start = next(end, 0)
	}
}
