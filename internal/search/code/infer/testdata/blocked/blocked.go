// Package blocked has loops whose checks do not follow without an invariant.
package blocked

// Reverse needs a bound on each of its counters.
func Reverse(a []int) {
	for i, j := 0, len(a)-1; i < j; i, j = i+1, j-1 {
		a[i], a[j] = a[j], a[i]
	}
}

// Late fails, but in no run as short as the samples.
func Late(n int) {
	for i := 0; i < n; i++ {
		if i == 100000 {
			panic("late")
		}
	}
}
