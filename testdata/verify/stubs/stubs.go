// Package stubs calls functions that are known only by their contracts, and that write or allocate.
package stubs

// A Node is a list; nil is the empty one.
type Node struct {
	val  int
	next *Node
}

// @ trusted
// @ ensures fresh(r) && r.val == v
func newNode(v int) (r *Node) { return &Node{val: v} }

// @ requires p != nil
// @ modifies p.next
// @ ensures p.next != p && p.next.val == 3 && p.val == old(p.val)
func Attach(p *Node) { p.next = newNode(3) }

// Lone relies on more than the contract says.
//
// @ ensures result.next == nil
func Lone() *Node { return newNode(3) }

// @ pending
// @ modifies a[:]
// @ ensures forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] <= a[j]
func sortInts(a []int) { panic("pending") }

// @ requires len(a) > 2
// @ modifies a[1:]
// @ ensures a[1] <= a[2]
func SortTail(a []int) { sortInts(a[1:]) }

// @ requires len(a) > 2
// @ modifies a[1:]
func SortWhole(a []int) { sortInts(a) }

// @ pending
// @ modifies m[k]
// @ ensures !has(m, k)
func drop(m map[int]int, k int) { panic("pending") }

// @ requires m[1] == 5
// @ ensures m[1] == 5 && !has(m, 2)
func DropOther(m map[int]int) { drop(m, 2) }
