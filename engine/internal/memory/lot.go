package memory

import (
	"math/bits"
	"sync"
)

// A cap on address space, as by ulimit -v, counts reservations as if they were
// used. A region then reserves nothing, and grows into a vacant lot far from
// where the system puts other mappings. Each further lot halves one of the
// widest gaps, so there can be any number, and 8,192 still have 8 GiB each.
const (
	firstLot = 1 << 44
	lotBits  = 46 // of the range that the lots share
)

var lots struct {
	sync.Mutex
	laidOut uint64
	vacant  []uintptr
}

// takeLot maps the first granule of a lot. It returns 0 if it cannot.
func takeLot() uintptr {
	lots.Lock()
	defer lots.Unlock()
	const tries = 16 // another mapping may stand in the way
	for range tries {
		var lot uintptr
		if last := len(lots.vacant) - 1; last >= 0 {
			lot, lots.vacant = lots.vacant[last], lots.vacant[:last]
		} else {
			lot = uintptr(firstLot + bits.Reverse64(lots.laidOut)>>(64-lotBits))
			lots.laidOut++
		}
		if allocateAt(lot, granule) {
			return lot
		}
	}
	return 0
}

func vacateLot(lot uintptr) {
	lots.Lock()
	defer lots.Unlock()
	lots.vacant = append(lots.vacant, lot)
}
