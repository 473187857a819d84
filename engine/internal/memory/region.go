package memory

import "github.com/pleat/pleat/internal/budget"

// maxRegion lets a 32-bit number of words address any part of a region.
const maxRegion = 32<<30 - hugePage

// A Region is a range of addresses that is usable from Base up to End, and grows in place.
type Region struct {
	Base, End  uintptr
	size       uintptr
	returned   uintptr // bytes that an [Arena] has given back
	budget     *Budget
	unreserved bool
}

// NewRegion sets addresses aside for as much as the budget could pay for.
func NewRegion(b *Budget) Region {
	r := Region{size: roundUp(uintptr(min(b.limit, maxRegion)), hugePage), budget: b}
	if _, capped := budget.AddressSpace(); !capped {
		r.Base = reserve(r.size)
	}
	if r.Base != 0 {
		r.End = r.Base
		return r
	}
	b.chargeMapping(granule)
	if r.Base = takeLot(); r.Base == 0 {
		b.refuse(granule)
	}
	r.End, r.unreserved = r.Base+granule, true
	return r
}

// Grow makes the region usable up to end at least.
func (r *Region) Grow(end uintptr) {
	if end <= r.End {
		return
	}
	used, step := r.End-r.Base, r.budget.step(8*hugePage)
	want := roundUp(max(end-r.Base, used+min(used/2, step)), granule)
	if want > 2*hugePage && step >= hugePage {
		want = roundUp(r.Base+want, hugePage) - r.Base
	}
	want = min(want, max(r.size, end-r.Base))
	r.budget.chargeMapping(want - used)
	extend := commit
	if r.unreserved {
		extend = allocateAt
	}
	if want > r.size || !extend(r.End, want-used) {
		r.budget.refuse(want - used)
	}
	if used >= hugeArea {
		preferHugePages(r.End, want-used)
	}
	r.End = r.Base + want
}

// Shrink gives back the part of the region that lies beyond end, which is above Base.
func (r *Region) Shrink(end uintptr) {
	if end = r.Base + roundUp(end-r.Base, granule); end >= r.End {
		return
	}
	if r.unreserved {
		release(end, r.End-end)
	} else {
		discard(end, r.End-end)
	}
	r.budget.refundMapping(r.End - end)
	r.End = end
}

// Size returns the number of usable bytes.
func (r *Region) Size() uintptr { return r.End - r.Base }

// Free returns the region to the operating system. The zero Region may be freed.
func (r *Region) Free() {
	if r.Base != 0 {
		if r.unreserved {
			r.size = r.Size()
			defer vacateLot(r.Base)
		}
		release(r.Base, r.size)
		r.budget.refundMapping(r.Size() - r.returned)
		*r = Region{}
	}
}
