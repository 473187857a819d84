// Package said has preconditions that are written just as a printer writes them.
package said

type Node struct {
	val  int
	next *Node
	tags []string
}

// @ pure
func depth(n *Node) uint8 {
	if n == nil {
		return 0
	}
	return depth(n.next) + 1
}

// @ pure
// @ pending
func good(x, y int) bool { panic("pending") }

// @ requires x < y
// @ requires x+2 <= 3*y
// @ requires x != y
// @ requires u/4 <= u%7
// @ requires flag ==> x == 1
// @ requires good(x, y)
func Numbers(x, y int, u uint, flag bool) {}

// @ requires forall k int :: 0 <= k && k < len(a) ==> a[k] < x
// @ requires exists k int :: 0 <= k && k < len(s) && s[k] == 32
// @ requires len(s) < cap(a)
func Rows(a []int, s string, x int) {}

// @ requires n != nil
// @ requires n.next != nil
// @ requires n.next.val == len(n.tags)
// @ requires p != nil
// @ requires *p
// @ requires depth(n) == 3
func Pointers(n *Node, p *bool) {}

// @ requires m != nil
// @ requires has(m, 1)
// @ requires m[2] == len(m)
func Maps(m map[int]int) {}
