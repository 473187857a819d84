//go:build !linux

package budget

// AddressSpace returns the cap that ulimit -v sets. Only Linux enforces one.
func AddressSpace() (limit uint64, capped bool) { return 0, false }
