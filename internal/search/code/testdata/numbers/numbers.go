// Package numbers has contracts about numbers, lists and unwritten functions, and gives no invariants.
package numbers

// @ pure
func pow(b, e int) int {
	if e <= 0 {
		return 1
	}
	return b * pow(b, e-1)
}

// @ requires e >= 0
// @ ensures r == pow(b, e)
func Pow(b, e int) (r int) {
	r = 1
	for i := 0; i < e; i++ {
		r *= b
	}
	return r
}

// @ pure
func gcd(a, b uint) uint {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

// @ ensures result == gcd(a, b)
func GCD(a, b uint) uint {
	//@ decreases b
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// @ requires 0 <= n && n <= 1<<30
// @ ensures lo*lo <= n && n < (lo+1)*(lo+1)
func Sqrt(n int) (lo int) {
	hi := n + 1
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; mid*mid <= n {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// @ ensures 0 <= n && n <= 64
func Ones(x uint64) (n int) {
	for ; x != 0; x >>= 1 {
		n += int(x & 1)
	}
	return n
}

// @ requires 0 < n && n <= 1<<40
// @ ensures p >= n && p < 2*n
func Ceil(n int) (p int) {
	for p = 1; p < n; {
		p *= 2
	}
	return p
}

// @ requires n >= 0
// @ ensures result == (n%2 == 0)
// @ decreases n
func Even(n int) bool { return n == 0 || Odd(n-1) }

// @ requires n >= 0
// @ ensures result == (n%2 == 1)
// @ decreases n
func Odd(n int) bool { return n != 0 && Even(n-1) }

func add(a, b int) int {
	if b <= 0 {
		return a
	}
	return add(a+1, b-1)
}

// @ requires 0 <= a && a < 1000 && 0 <= b && b < 1000
// @ ensures result == a+b
func Add(a, b int) int { return add(a, b) }

// @ requires 0 <= n && n <= 1000
// @ ensures 6*s == n*(n+1)*(2*n+1)
func SumSquares(n int) (s int) {
	for i := 1; i <= n; i++ {
		s += i * i
	}
	return s
}

// @ requires amount >= 0
// @ ensures 25*q+10*d+p == amount && p < 10 && d <= 2
func Change(amount int) (q, d, p int) {
	for amount >= 25 {
		amount -= 25
		q++
	}
	for amount >= 10 {
		amount -= 10
		d++
	}
	return q, d, amount
}

type Node struct {
	val  int
	next *Node
}

// @ pure
func length(n *Node) int {
	if n == nil {
		return 0
	}
	return 1 + length(n.next)
}

// @ pure
func finite(n *Node) bool { return n == nil || finite(n.next) }

// @ pure
func holds(n *Node, v int) bool { return n != nil && (n.val == v || holds(n.next, v)) }

// @ requires finite(l)
// @ ensures n == length(l)
func Len(l *Node) (n int) {
	for p := l; p != nil; p = p.next {
		n++
	}
	return n
}

// @ requires finite(l)
// @ ensures result == holds(l, v)
func Has(l *Node, v int) bool {
	for ; l != nil; l = l.next {
		if l.val == v {
			return true
		}
	}
	return false
}

func Remove(l *Node, v int) *Node {
	var prev *Node
	for p := l; p != nil; prev, p = p, p.next {
		if p.val == v {
			if p == l {
				return p.next
			}
			prev.next = p.next
			break
		}
	}
	return l
}

func Middle(l *Node) *Node {
	slow, fast := l, l
	for fast != nil && fast.next != nil && slow != nil {
		slow, fast = slow.next, fast.next.next
	}
	return slow
}

// @ modifies nothing
// @ ensures len(a) > 0 ==> fresh(head)
func FromSlice(a []int) (head *Node) {
	var tail *Node
	for _, v := range a {
		n := &Node{val: v}
		if head == nil {
			head = n
		} else {
			tail.next = n
		}
		tail = n
	}
	return head
}

// @ pending
// @ requires len(buf) > 0
// @ modifies buf[:]
// @ ensures 0 <= n && n <= len(buf)
func read(buf []byte) (n int) { panic("pending") }

// @ modifies buf[:]
// @ ensures 0 <= n && n <= len(buf)
func ReadFull(buf []byte) (n int) {
	for n < len(buf) {
		m := read(buf[n:])
		if m == 0 {
			break
		}
		n += m
	}
	return n
}

// @ pure
// @ pending
func good(x int) bool { panic("pending") }

// @ ensures forall i int :: 0 <= i && i < n ==> good(a[i])
// @ ensures n == len(a) || !good(a[n])
func Span(a []int) (n int) {
	for n < len(a) && good(a[n]) {
		n++
	}
	return n
}

type Account struct{ balance int }

// @ requires from != nil && to != nil && from != to && 0 <= n && n <= from.balance && from.balance < 1000000 && 0 <= to.balance && to.balance < 1000000
// @ modifies from.balance, to.balance
// @ ensures from.balance == old(from.balance)-n && to.balance == old(to.balance)+n
func Drip(from, to *Account, n int) {
	for range n {
		from.balance--
		to.balance++
	}
}

// @ requires forall i int :: 0 <= i && i < len(all) ==> all[i] != nil
// @ modifies Account.balance
// @ ensures forall i int :: 0 <= i && i < len(all) ==> all[i].balance >= 0
func Forgive(all []*Account) {
	for _, a := range all {
		if a.balance < 0 {
			a.balance = 0
		}
	}
}

// @ modifies s[:]
// @ ensures forall i int :: 0 <= i && i < len(s) ==> s[i] == x
func Fill[T any](s []T, x T) {
	for i := range s {
		s[i] = x
	}
}
