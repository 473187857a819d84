package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canRemap = true

// remap resizes a mapping without copying it. It returns 0 if it cannot.
func remap(address, from, to uintptr) uintptr {
	p, err := unix.MremapPtr(unsafe.Add(nil, address), from, nil, to, unix.MREMAP_MAYMOVE)
	if err != nil {
		return 0
	}
	return uintptr(p)
}

func preferHugePages(address, n uintptr) {
	_ = unix.Madvise(Slice[byte](address, int(n)), unix.MADV_HUGEPAGE) // only advice
}

// populate has the system supply a range's pages at once, which costs far less than a fault for each.
func populate(address, n uintptr) {
	_ = unix.Madvise(Slice[byte](address, int(n)), unix.MADV_POPULATE_WRITE) // only advice
}
