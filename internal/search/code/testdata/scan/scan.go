// Package scan reads slices and maps, and gives no invariants.
package scan

// @ ensures result == (exists i int :: 0 <= i && i < len(a) && a[i] == x)
func Contains(a []int, x int) bool {
	for _, v := range a {
		if v == x {
			return true
		}
	}
	return false
}

// @ ensures ok == (forall i int :: 0 <= i && i < len(a) ==> a[i] > 0)
func AllPositive(a []int) (ok bool) {
	ok = true
	for _, v := range a {
		if v <= 0 {
			ok = false
		}
	}
	return ok
}

// @ ensures -1 <= r && r < len(a) && (r >= 0 ==> a[r] == x)
// @ ensures forall i int :: r < i && i < len(a) ==> a[i] != x
func LastIndex(a []int, x int) (r int) {
	r = -1
	for i, v := range a {
		if v == x {
			r = i
		}
	}
	return r
}

// @ ensures r == -1 || a[r] < 0
// @ ensures r == -1 ==> forall i int :: 0 <= i && i < len(a) ==> a[i] >= 0
func FirstNegative(a []int) (r int) {
	r = -1
	for i := 0; i < len(a); i++ {
		if a[i] < 0 {
			r = i
			break
		}
	}
	return r
}

// @ requires len(a) > 0
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[best] <= a[i]
func ArgMin(a []int) (best int) {
	for i := 1; i < len(a); i++ {
		if a[i] < a[best] {
			best = i
		}
	}
	return best
}

// @ ensures result == (forall i int :: 0 < i && i < len(a) ==> a[i-1] <= a[i])
func IsSorted(a []int) bool {
	for i := len(a) - 1; i > 0; i-- {
		if a[i] < a[i-1] {
			return false
		}
	}
	return true
}

// @ ensures result == (forall i int :: 0 <= i && i < len(s) ==> s[i] == s[len(s)-1-i])
func IsPalindrome(s string) bool {
	for i, j := 0, len(s)-1; i < j; i, j = i+1, j-1 {
		if s[i] != s[j] {
			return false
		}
	}
	return true
}

// @ ensures n <= len(a) && n <= len(b) && (n == len(a) || n == len(b) || a[n] != b[n])
// @ ensures forall i int :: 0 <= i && i < n ==> a[i] == b[i]
func CommonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// @ ensures result == (forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] != a[j])
func Distinct(a []int) bool {
	for i := range a {
		for j := i + 1; j < len(a); j++ {
			if a[i] == a[j] {
				return false
			}
		}
	}
	return true
}

// @ ensures result ==> forall i int :: 0 <= i && i < len(b) ==> b[i] == 0
func AllZero(b []byte) bool {
	for len(b) > 0 {
		if b[0] != 0 {
			return false
		}
		b = b[1:]
	}
	return true
}

// @ requires forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] <= a[j]
// @ ensures forall i int :: 0 <= i && i < r ==> a[i] <= x
// @ ensures forall i int :: r <= i && i < len(a) ==> a[i] > x
func UpperBound(a []int, x int) (r int) {
	lo, hi := 0, len(a)
	for lo < hi {
		if mid := lo + (hi-lo)/2; a[mid] <= x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// @ requires len(a) > 0
// @ ensures lo <= hi
// @ ensures forall i int :: 0 <= i && i < len(a) ==> lo <= a[i] && a[i] <= hi
func Span(a []int) (lo, hi int) {
	lo, hi = a[0], a[0]
	for _, v := range a {
		lo, hi = min(lo, v), max(hi, v)
	}
	return lo, hi
}

// @ modifies nothing
// @ ensures forall i int :: 0 <= i && i < len(a) ==> set[a[i]]
func Members(a []int) (set map[int]bool) {
	set = make(map[int]bool)
	for _, v := range a {
		set[v] = true
	}
	return set
}

// @ ensures found ==> 0 <= i && i < j && j < len(a) && a[i] == a[j]
func Repeat(a []int) (i, j int, found bool) {
	seen := map[int]int{}
	for j, v := range a {
		if i, ok := seen[v]; ok {
			return i, j, true
		}
		seen[v] = j
	}
	return 0, 0, false
}

// @ ensures forall i int :: 0 <= i && i < len(keys) ==> has(m, keys[i])
func Keys(m map[int]int) (keys []int) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}
