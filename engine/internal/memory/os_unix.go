//go:build unix

package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const readWrite = unix.PROT_READ | unix.PROT_WRITE

func mapAnonymous(hint, n uintptr, protection int) uintptr {
	p, err := unix.MmapPtr(-1, 0, unsafe.Add(nil, hint), n, protection, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0
	}
	return uintptr(p)
}

func reserve(n uintptr) uintptr  { return mapAnonymous(0, n, unix.PROT_NONE) }
func allocate(n uintptr) uintptr { return mapAnonymous(0, n, readWrite) }

func allocateAt(address, n uintptr) bool {
	got := mapAnonymous(address, n, readWrite)
	if got != address && got != 0 {
		release(got, n)
	}
	return got == address
}

func commit(address, n uintptr) bool {
	return unix.Mprotect(Slice[byte](address, int(n)), readWrite) == nil
}

func release(address, n uintptr) {
	_ = unix.MunmapPtr(unsafe.Add(nil, address), n) // fails only for a range that is not ours
}

// discard lets the system have the pages of a range, which stays usable. Each byte is then zero, or as it was.
func discard(address, n uintptr) {
	_ = unix.Madvise(Slice[byte](address, int(n)), unix.MADV_DONTNEED) // only advice
}
