package memory

import "math/bits"

// Blocks up to exactLimit bytes have their exact size, those below largeBlock
// the next power of two, and larger ones a mapping of their own.
const (
	exactLimit = 256
	largeBlock = 128 << 10
	classes    = exactLimit/8 + 10
)

// A Pool hands out blocks that are freed one by one, or all together.
// It is not safe for concurrent use.
type Pool struct {
	budget            *Budget
	free              [classes]uintptr // lists linked through the blocks' first words
	next, end         uintptr          // the unused part of a chunk
	slabNext, slabEnd uintptr          // that of a slab: see [Pool.AllocLasting]
	chunks            []chunk
	vacant            int                 // the chunks before this one have given nothing back
	mappings          map[uintptr]uintptr // the sizes of the large blocks
	compacting        bool                // see [Pool.Compact]
}

// NewPool returns an empty pool that charges b.
func NewPool(b *Budget) *Pool { return &Pool{budget: b, mappings: map[uintptr]uintptr{}} }

func classOf(n uintptr) (class int, size uintptr) {
	if n <= exactLimit {
		return int(n+7) / 8, roundUp(n, 8)
	}
	log := bits.Len(uint(n - 1))
	return exactLimit/8 + log - 8, 1 << log
}

// Alloc returns the address of n > 0 zero bytes, aligned to 8.
func (p *Pool) Alloc(n uintptr) uintptr {
	if n >= largeBlock {
		n = roundUp(n, granule)
		block := p.mapBlock(n)
		p.mappings[block] = n
		return block
	}
	class, size := classOf(n)
	if block := p.free[class]; block != 0 {
		p.free[class] = *At[uintptr](block)
		clear(Slice[byte](block, int(size)))
		return block
	}
	return p.cut(class, size)
}

// allocWhole is Alloc for a block that will be used all over at once.
func (p *Pool) allocWhole(n uintptr) uintptr {
	block := p.Alloc(n)
	if n >= largeBlock {
		populate(block, n)
	}
	return block
}

// AllocLasting is Alloc for a small block that will outlast those around it. Such blocks are cut
// many at a time, since one alone would keep a granule from going back to the operating system.
func (p *Pool) AllocLasting(n uintptr) uintptr {
	const slab = 8 << 10
	class, size := classOf(n)
	if n > exactLimit || p.free[class] != 0 {
		return p.Alloc(n)
	}
	if p.slabEnd-p.slabNext < size {
		block := p.Alloc(slab)
		p.scatter(p.slabNext, p.slabEnd)
		p.slabNext, p.slabEnd = block, block+slab
	}
	p.slabNext += size
	return p.slabNext - size
}

// cut takes a new block from a chunk, or from a free block whose class is above the given one.
func (p *Pool) cut(class int, size uintptr) uintptr {
	for p.end-p.next < size {
		p.refill(class)
	}
	p.next += size
	return p.next - size
}

// Free takes back a block that was allocated with size n. It ignores address 0.
func (p *Pool) Free(block, n uintptr) {
	switch {
	case block == 0:
	case n >= largeBlock:
		p.unmap(block)
	default:
		class, _ := classOf(n)
		*At[uintptr](block), p.free[class] = p.free[class], block
	}
}

// Enlarge moves a block of size old to one of size n.
func (p *Pool) Enlarge(block, old, n uintptr) uintptr {
	if old >= largeBlock {
		from, to := p.mappings[block], roundUp(n, granule)
		p.budget.chargeMapping(to - from)
		if moved := remap(block, from, to); moved != 0 {
			delete(p.mappings, block)
			p.mappings[moved] = to
			if from >= hugeArea {
				preferHugePages(moved, to)
			}
			return moved
		}
		p.budget.refundMapping(to - from)
	}
	moved := p.Alloc(n)
	if old > 0 {
		copy(Slice[byte](moved, int(old)), Slice[byte](block, int(old)))
		p.Free(block, old)
	}
	return moved
}

func (p *Pool) mapBlock(n uintptr) uintptr {
	p.budget.chargeMapping(n)
	block := allocate(n)
	if block == 0 {
		p.budget.refuse(n)
	}
	if n >= hugePage {
		preferHugePages(block, n)
	}
	return block
}

func (p *Pool) unmap(block uintptr) {
	release(block, p.mappings[block])
	p.budget.refundMapping(p.mappings[block])
	delete(p.mappings, block)
}

// Close frees every block.
func (p *Pool) Close() {
	for block := range p.mappings {
		p.unmap(block)
	}
	for _, c := range p.chunks {
		p.unmapChunk(c)
	}
	*p = Pool{budget: p.budget, mappings: p.mappings}
}
