package memory

import "golang.org/x/sys/windows"

func reserve(n uintptr) uintptr {
	address, _ := windows.VirtualAlloc(0, n, windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	return address
}

func allocate(n uintptr) uintptr {
	address, _ := windows.VirtualAlloc(0, n, windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return address
}

func commit(address, n uintptr) bool {
	_, err := windows.VirtualAlloc(address, n, windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err == nil
}

func release(address, _ uintptr) {
	_ = windows.VirtualFree(address, 0, windows.MEM_RELEASE) // fails only for a range that is not ours
}

// allocateAt declines: pieces allocated one by one could not be released as one.
func allocateAt(address, n uintptr) bool { return false }

// discard lets the system have the pages of a range, which stays usable. Each byte is then zero, or as it was.
func discard(address, n uintptr) {
	if windows.VirtualFree(address, n, windows.MEM_DECOMMIT) == nil {
		commit(address, n)
	}
}
