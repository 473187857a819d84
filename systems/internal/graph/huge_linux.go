package graph

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages is for a new array that will be read at random. It saves page faults and TLB misses.
func preferHugePages[T uint8 | uint32 | uint64 | place](array []T) []T {
	const least = 4 << 20
	if n := cap(array) * int(unsafe.Sizeof(T(0))); n >= least {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), n), unix.MADV_HUGEPAGE) // only advice
	}
	return array
}
