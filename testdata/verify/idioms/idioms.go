// Package idioms has common loops whose invariants speak of more than their goals do.
package idioms

// A Node is a list; nil is the empty one.
type Node struct {
	val  int
	next *Node
}

// @ requires forall i, j int :: 0 <= i && i <= j && j < len(a) ==> a[i] <= a[j]
// @ ensures 0 <= r && r <= len(a)
// @ ensures forall i int :: 0 <= i && i < r ==> a[i] <= x
// @ ensures forall i int :: r <= i && i < len(a) ==> a[i] > x
func UpperBound(a []int, x int) (r int) {
	n := len(a)
	for n > 0 {
		half := n / 2
		if a[r+half] <= x {
			r += half + 1
			n -= half + 1
		} else {
			n = half
		}
	}
	return r
}

// @ requires 0 <= n && n <= 62
// @ ensures r == 1<<n
func Power(n int) (r int) {
	r = 1
	for i := 0; i < n; i++ {
		r *= 2
	}
	return r
}

// @ ensures 0 <= n && n <= len(a)
// @ ensures forall i int :: 0 <= i && i < n ==> a[i]%2 == 0
// @ ensures forall i int :: n <= i && i < len(a) ==> a[i]%2 != 0
func EvensFirst(a []int) (n int) {
	j := len(a) - 1
	for n <= j {
		if a[n]%2 == 0 {
			n++
		} else {
			a[n], a[j] = a[j], a[n]
			j--
		}
	}
	return n
}

// @ pure
func finite(n *Node) bool { return n == nil || finite(n.next) }

// @ pure
func contains(n *Node, v int) bool { return n != nil && (n.val == v || contains(n.next, v)) }

// @ pure
func below(n *Node, top int) bool { return n == nil || n.val <= top && below(n.next, top) }

// @ requires l != nil && finite(l)
// @ ensures below(l, m) && contains(l, m)
func Max(l *Node) (m int) {
	m = l.val
	for p := l.next; p != nil; p = p.next {
		m = max(m, p.val)
	}
	return m
}
