package memory

// Try calls f, and reports whether it ended without running out of memory.
func Try(f func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != (Exhausted{}) {
			panic(r)
		}
	}()
	f()
	return true
}
