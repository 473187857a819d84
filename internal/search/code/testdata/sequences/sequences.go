// Package sequences has contracts about slices and maps, and hardly an invariant.
package sequences

// @ requires forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] <= a[j]
// @ requires forall i, j int :: 0 <= i && i < j && j < len(b) ==> b[i] <= b[j]
// @ ensures len(out) == len(a)+len(b)
// @ ensures forall i int :: 0 < i && i < len(out) ==> out[i-1] <= out[i]
func Merge(a, b []int) (out []int) {
	out = make([]int, len(a)+len(b))
	i, j := 0, 0
	for k := range out {
		if j == len(b) || i < len(a) && a[i] <= b[j] {
			out[k] = a[i]
			i++
		} else {
			out[k] = b[j]
			j++
		}
	}
	return out
}

// @ ensures forall i int :: 0 < i && i < len(r) ==> r[i-1] != r[i]
func Dedup(a []int) (r []int) {
	if len(a) == 0 {
		return a
	}
	w := 1
	for i := 1; i < len(a); i++ {
		if a[i] != a[w-1] {
			a[w] = a[i]
			w++
		}
	}
	return a[:w]
}

// @ requires 0 <= at && at <= len(a)
// @ ensures len(r) == len(a)+1 && r[at] == x
// @ ensures forall i int :: 0 <= i && i < at ==> r[i] == old(a[i])
// @ ensures forall i int :: at < i && i < len(r) ==> r[i] == old(a[i-1])
func Insert(a []int, at, x int) (r []int) {
	r = append(a, 0)
	for i := len(a); i > at; i-- {
		r[i] = r[i-1]
	}
	r[at] = x
	return r
}

// @ requires len(a) > 0
// @ modifies a[:]
// @ ensures a[len(a)-1] == old(a[0])
// @ ensures forall i int :: 0 <= i && i < len(a)-1 ==> a[i] == old(a[i+1])
func Rotate(a []int) {
	for i := 1; i < len(a); i++ {
		a[i-1], a[i] = a[i], a[i-1]
	}
}

// @ ensures len(p) == len(a)+1 && p[0] == 0
// @ ensures forall i int :: 0 <= i && i < len(a) ==> p[i+1] == p[i]+int(a[i])
func Prefix(a []byte) (p []int) {
	p = make([]int, len(a)+1)
	for i, v := range a {
		p[i+1] = p[i] + int(v)
	}
	return p
}

// @ requires forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] <= a[j]
// @ requires forall i int :: 0 <= i && i < len(a) ==> -1000 <= a[i] && a[i] <= 1000
// @ ensures ok ==> i < j && a[i]+a[j] == t
// @ ensures !ok ==> forall p, q int :: 0 <= p && p < q && q < len(a) ==> a[p]+a[q] != t
func TwoSum(a []int, t int) (i, j int, ok bool) {
	for j = len(a) - 1; i < j; {
		switch s := a[i] + a[j]; {
		case s == t:
			return i, j, true
		case s < t:
			i++
		default:
			j--
		}
	}
	return 0, 0, false
}

// @ ensures forall i int :: 0 <= i && i < len(r) ==> exists j int :: 0 <= j && j < len(a) && a[j] == r[i]
// @ ensures forall j int :: 0 <= j && j < len(a) && a[j] > 0 ==> exists i int :: 0 <= i && i < len(r) && a[j] == r[i]
func Filter(a []int) (r []int) {
	for _, v := range a {
		if v > 0 {
			r = append(r, v)
		}
	}
	return r
}

// @ ensures (n == 0) == (forall i int :: 0 <= i && i < len(a) ==> a[i] != x)
func Count(a []int, x int) (n int) {
	for _, v := range a {
		if v == x {
			n++
		}
	}
	return n
}

// @ pure
// @ requires 0 <= n && n <= len(a)
func count(a []int, x, n int) int {
	if n == 0 {
		return 0
	}
	if a[n-1] == x {
		return count(a, x, n-1) + 1
	}
	return count(a, x, n-1)
}

// @ ensures n == count(a, x, len(a))
func Count2(a []int, x int) (n int) {
	for _, v := range a {
		if v == x {
			n++
		}
	}
	return n
}

// @ pure
func total(a []int) int {
	if len(a) == 0 {
		return 0
	}
	return total(a[:len(a)-1]) + a[len(a)-1]
}

// @ ensures n == total(a)
func Total(a []int) (n int) {
	for _, v := range a {
		n += v
	}
	return n
}

// @ pure
func rest(a []int) int {
	if len(a) == 0 {
		return 0
	}
	return a[0] + rest(a[1:])
}

// @ ensures n == rest(a)
func Total2(a []int) (n int) {
	for _, v := range a {
		n += v
	}
	return n
}

// @ ensures forall k int :: has(src, k) ==> has(dst, k) && dst[k] == src[k]
// @ ensures forall k int :: has(dst, k) ==> has(src, k)
// @ modifies nothing
func CloneMap(src map[int]int) (dst map[int]int) {
	dst = map[int]int{}
	for k, v := range src {
		dst[k] = v
	}
	return dst
}

// @ ensures forall i int :: 0 <= i && i < len(ws) ==> m[ws[i]] >= 1
func Tally(ws []string) (m map[string]int) {
	m = map[string]int{}
	for _, w := range ws {
		m[w]++
	}
	return m
}

// @ modifies m[:]
// @ ensures forall k int :: has(m, k) ==> m[k] >= 0
func Prune(m map[int]int) {
	for k, v := range m {
		if v < 0 {
			delete(m, k)
		}
	}
}

// @ ensures forall k int :: has(m, k) ==> m[k] <= best
func MaxValue(m map[int]int) (best int) {
	for _, v := range m {
		best = max(best, v)
	}
	return best
}

// @ modifies g[0][:]
// @ requires len(g) > 0
// @ ensures forall j int :: 0 <= j && j < len(g[0]) ==> g[0][j] == 0
func ZeroRow(g [][]int) {
	for j := range g[0] {
		g[0][j] = 0
	}
}

// @ ensures forall i, j int :: 0 <= i && i < len(g) && 0 <= j && j < len(g[i]) ==> g[i][j] == 0
func ZeroAll(g [][]int) {
	for i := range g {
		for j := range g[i] {
			g[i][j] = 0
		}
	}
}

// @ ensures !ok ==> forall i, j int :: 0 <= i && i < len(g) && 0 <= j && j < len(g[i]) ==> g[i][j] != x
func Find2(g [][]int, x int) (ok bool) {
	for _, row := range g {
		for _, v := range row {
			if v == x {
				return true
			}
		}
	}
	return false
}

// @ ensures len(r) == len(s)
// @ ensures forall i int :: 0 <= i && i < len(r) ==> r[i] < 'a' || r[i] > 'z'
func Upper(s string) (r string) {
	b := []byte(s)
	for i, c := range b {
		if 'a' <= c && c <= 'z' {
			b[i] = c - 32
		}
	}
	return string(b)
}

// @ ensures result == (a == b)
func Same(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

// @ requires len(a) >= 2
// @ ensures second <= first
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[i] <= first
func TopTwo(a []int) (first, second int) {
	first, second = max(a[0], a[1]), min(a[0], a[1])
	for _, v := range a[2:] {
		if v > first {
			first, second = v, first
		} else if v > second {
			second = v
		}
	}
	return
}

// @ ensures forall i int :: 0 <= i && i < 16 ==> r[i] == i*i
func Squares() (r [16]int) {
	for i := range r {
		r[i] = i * i
	}
	return r
}

// @ ensures forall p int :: 0 < p && p < len(a) ==> a[p-1] <= a[p]
func Shift(a []int) {
	for i := 1; i < len(a); i++ {
		x, j := a[i], i
		for ; j > 0 && a[j-1] > x; j-- {
			a[j] = a[j-1]
		}
		a[j] = x
	}
}

// @ ensures forall p int :: 0 < p && p < len(a) ==> a[p-1] <= a[p]
func Bubble(a []int) {
	for swapped := true; swapped; {
		swapped = false
		for i := 1; i < len(a); i++ {
			if a[i-1] > a[i] {
				a[i-1], a[i] = a[i], a[i-1]
				swapped = true
			}
		}
	}
}

// @ requires len(h) > 0
// @ requires forall i int :: 0 < i && i < len(h)-1 ==> h[(i-1)/2] <= h[i]
// @ ensures forall i int :: 0 < i && i < len(h) ==> h[(i-1)/2] <= h[i]
func Up(h []int) {
	//@ invariant forall k int :: 0 < k && k < len(h) && k != i ==> h[(k-1)/2] <= h[k]
	//@ invariant forall k int :: 0 < k && k < len(h) && (k-1)/2 == i && i > 0 ==> h[(i-1)/2] <= h[k]
	for i := len(h) - 1; i > 0 && h[(i-1)/2] > h[i]; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}
