package memory

import "unsafe"

// MemberBits is the size of the numbers that a [BitSet] can hold.
const MemberBits = 64 - blockSize + blockLog

// A block stands for 16 consecutive numbers: it has a bit for each, and above
// those what they have in common. An empty block is a vacant slot.
const (
	blockLog  = 4
	blockSize = 1 << blockLog
)

// A BitSet is a set of numbers, as an open-addressing table of small bitmaps.
// Scattered members take a slot each, as in a [Hash], but close ones share it,
// so a dense set stays in the processor's cache. The zero BitSet is empty, and
// needs [BitSet.Add] before a search.
type BitSet struct {
	base uintptr
	n    uint32
	size uint32
}

// Empty reports whether the set has no member.
func (b *BitSet) Empty() bool { return b.n == 0 }

// slot returns the block with this prefix, or the vacancy for it. Eight consecutive
// blocks get consecutive slots, a cache line's worth, and step past an obstacle together.
func (b *BitSet) slot(prefix uint64) *uint64 {
	for i := b.home(prefix); ; i += 9 {
		if s := (*uint64)(unsafe.Add(nil, b.base+uintptr(uint32(i)&(b.size-1))*8)); *s>>blockSize == prefix || *s == 0 {
			return s
		}
	}
}

func (b *BitSet) home(prefix uint64) uint64 {
	return prefix/8*0x9e3779b97f4a7c15>>32*uint64(b.size)>>32 + prefix%8
}

// Has reports whether n is in a set that is not empty.
func (b *BitSet) Has(n uint64) bool { return *b.slot(n >> blockLog)>>(n%blockSize)&1 != 0 }

// Touch reads the slot where a search for n starts, to bring it into the cache. The result means nothing.
func (b *BitSet) Touch(n uint64) uint32 {
	return *At[uint32](b.base + uintptr(uint32(b.home(n>>blockLog))&(b.size-1))*8)
}

// Bytes returns the memory that b occupies.
func (b *BitSet) Bytes() uintptr { return uintptr(b.size) * 8 }

// Add adds n, and reports whether it was new.
func (b *BitSet) Add(p *Pool, n uint64) bool {
	if b.n >= b.size-b.size/4 {
		b.grow(p)
	}
	s, bit := b.slot(n>>blockLog), uint64(1)<<(n%blockSize)
	old := *s
	if old == 0 {
		b.n++
	}
	*s = old | n>>blockLog<<blockSize | bit
	return old&bit == 0
}

func (b *BitSet) grow(p *Pool) {
	if b.size >= 1<<31 {
		panic(Exhausted{})
	}
	old, size := *b, max(2*b.size, 16)
	b.base, b.size = p.allocWhole(uintptr(size)*8), size
	for _, block := range Slice[uint64](old.base, int(old.size)) {
		if block != 0 {
			*b.slot(block >> blockSize) = block
		}
	}
	old.Free(p)
}

// Free empties b and returns its memory to the pool.
func (b *BitSet) Free(p *Pool) {
	p.Free(b.base, b.Bytes())
	*b = BitSet{}
}
