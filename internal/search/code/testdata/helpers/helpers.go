// Package helpers calls functions that have loops or recursion, but no contracts.
package helpers

func index(s string, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// Cut splits s at its first equals sign.
func Cut(s string) (key, value string) {
	if i := index(s, '='); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}

// @ ensures forall i int :: 0 <= i && i < len(result) ==> result[i] != '#'
func Uncomment(s string) string {
	if i := index(s, '#'); i >= 0 {
		return s[:i]
	}
	return s
}

func find(a []int, x int) (int, bool) {
	for i, v := range a {
		if v == x {
			return i, true
		}
	}
	return 0, false
}

// Replace changes the first x to y.
func Replace(a []int, x, y int) {
	if i, ok := find(a, x); ok {
		a[i] = y
	}
}

func fill(a []int, x int) {
	for i := range a {
		a[i] = x
	}
}

// @ requires 0 <= n && n <= len(a)
// @ modifies a[:]
// @ ensures forall i int :: 0 <= i && i < len(a) ==> (i < n ==> a[i] == 0) && (i >= n ==> a[i] == 1)
func Step(a []int, n int) {
	fill(a[:n], 0)
	fill(a[n:], 1)
}

func partition(a []int) int {
	p := 0
	for i := 1; i < len(a); i++ {
		if a[i] < a[0] {
			p++
			a[i], a[p] = a[p], a[i]
		}
	}
	if len(a) > 0 {
		a[0], a[p] = a[p], a[0]
	}
	return p
}

// Quicksort calls itself on both parts.
func Quicksort(a []int) {
	if len(a) > 1 {
		p := partition(a)
		Quicksort(a[:p])
		Quicksort(a[p+1:])
	}
}

// @ requires 0 <= lo && hi <= len(a)
func search(a []int, x, lo, hi int) int {
	if lo >= hi {
		return -1
	}
	switch mid := (lo + hi) / 2; {
	case a[mid] < x:
		return search(a, x, mid+1, hi)
	case a[mid] > x:
		return search(a, x, lo, mid)
	default:
		return mid
	}
}

// @ ensures result >= 0 ==> a[result] == x
func Lookup(a []int, x int) int { return search(a, x, 0, len(a)) }

// A Stack grows at its end.
type Stack struct{ items []int }

func (s *Stack) push(x int) { s.items = append(s.items, x) }

// @ ensures len(s.items) == old(len(s.items))+len(xs)
func (s *Stack) PushAll(xs []int) {
	for _, x := range xs {
		s.push(x)
	}
}
