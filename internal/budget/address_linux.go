package budget

import "golang.org/x/sys/unix"

// AddressSpace returns the cap that ulimit -v sets, in bytes, if there is one.
func AddressSpace() (limit uint64, capped bool) {
	var r unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &r)
	return r.Cur, err == nil && r.Cur != unix.RLIM_INFINITY
}
