package memory

import (
	"math/bits"
	"slices"
)

// An Arena hands out runs of eight-byte cells in one range of addresses, with no
// header. A cell is vacant when it is zero: so the caller fills every cell that it
// takes before it takes more, and frees cells by clearing them and calling [Arena.Trim].
type Arena struct {
	region     Region
	top, ready uintptr // the cells between these are vacant, and paid for
	holesEnd   uintptr // the last Trim may have left vacant cells below this
	// cursors say how far the holes have been searched, for each power of two of
	// cells, so that a long run does not make the short ones pass any by.
	cursors  [65]uintptr
	returned []bool // for each granule, whether it has been given back
}

// NewArena returns an empty arena that charges b.
func NewArena(b *Budget) Arena {
	r := NewRegion(b)
	return Arena{region: r, top: r.Base, ready: r.End}
}

// Base returns the address of the first cell.
func (a *Arena) Base() uintptr { return a.region.Base }

// Top returns an address above all the cells in use.
func (a *Arena) Top() uintptr { return a.top }

// Alloc returns the address of n > 0 vacant cells.
func (a *Arena) Alloc(n int) uintptr {
	if a.holesEnd != 0 {
		if hole := a.findHole(n); hole != 0 {
			return hole
		}
	}
	start, end := a.top, a.top+uintptr(n)*8
	if end > a.ready {
		a.region.Grow(end)
		a.claim(start, end)
		a.ready = a.Base() + roundUp(end-a.Base(), granule)
	}
	a.top = end
	return start
}

func (a *Arena) findHole(n int) uintptr {
	cursor, size := &a.cursors[bits.Len(uint(n-1))], uintptr(n)*8
	for start, p := *cursor, *cursor; p < a.holesEnd; {
		vacant := *At[uint64](p) == 0
		if p += 8; !vacant {
			start = p
		} else if p-start == size {
			a.claim(start, p)
			*cursor = p
			return start
		}
	}
	*cursor = a.holesEnd
	return 0
}

// claim pays again for the granules of a range that were given back.
func (a *Arena) claim(start, end uintptr) {
	for g := (start - a.Base()) / granule; g <= (end-1-a.Base())/granule && int(g) < len(a.returned); g++ {
		if a.returned[g] {
			a.region.budget.chargeMapping(granule)
			a.returned[g] = false
			a.region.returned -= granule
		}
	}
}

// Trim makes the cells that have been cleared available, and gives the granules
// that are wholly vacant back to the operating system.
func (a *Arena) Trim() {
	a.returned = append(a.returned, make([]bool, int(a.region.Size()/granule)-len(a.returned))...)
	base, top := a.Base(), a.Base()
	from := base // the vacant granules from here on are still to be given back
	giveBack := func(to uintptr) {
		if from < to {
			discard(from, to-from)
			a.region.budget.refundMapping(to - from)
			a.region.returned += to - from
		}
		from = to + granule
	}
	for g, gone := range a.returned {
		start := base + uintptr(g)*granule
		if gone {
			giveBack(start)
		} else if start < a.top && slices.ContainsFunc(Slice[uint64](start, granule/8), func(cell uint64) bool { return cell != 0 }) {
			giveBack(start)
			top = start + granule
		} else {
			a.returned[g] = true
		}
	}
	giveBack(a.region.End)
	for a.ready = top; top > base && *At[uint64](top - 8) == 0; {
		top -= 8
	}
	a.top, a.holesEnd = top, top
	for i := range a.cursors {
		a.cursors[i] = base
	}
}

// Free returns the arena to the operating system. The zero Arena may be freed.
func (a *Arena) Free() {
	a.region.Free()
	*a = Arena{}
}
