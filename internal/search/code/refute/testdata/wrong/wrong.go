// Package wrong has false claims. The line that fails says so, and gives the simplest state if
// there is just one. Where no test could show the failure, the line that is to blame says blocked.
package wrong

//@ theory "set.pl"

func Magic(x, y int) int {
	if x*3+7 == y && y == 1000003 {
		return 1 / (x - 333332) // fails: x = 333332, y = 1000003
	}
	return 0
}

func Word(s string) byte {
	if s == "hello world" {
		return s[20] // fails: s = "hello world"
	}
	return 0
}

func Truncate(b []byte) byte {
	if len(b) == 0 {
		return 0
	}
	return b[int(uint16(len(b)))-1] // fails: b = make([]byte, 65536)
}

// @ requires 0 <= n && n <= 100000
// @ nooverflow
func Factorial(n int) int {
	f := 1
	for i := 2; i <= n; i++ {
		f *= i // fails: n = 21
	}
	return f
}

func Histogram(s string) int {
	h := make([]int, 256)
	for i := range len(s) {
		h[s[i]]++
	}
	return 10 / (h['a'] - 3) // fails: s = "aaa"
}

func Join(a, b []struct{}) []struct{} {
	return make([]struct{}, len(a)+len(b)) // fails
}

var counter int

func Tick() int {
	counter++
	return 10 / (counter - 5) // fails: counter = 4
}

// @ requires p != nil && len(a) > 2
func Into(p *int, a []int) {
	*p = 7
	//@ assert a[2] == old(a[2]) // fails: a = []int{0, 0, 0}, p = &a[2]
}

// @ requires len(a) > 1 && len(b) > 1 && disjoint(a, b)
func Spill(a, b []int) {
	_ = append(a, 9)
	//@ assert b[0] == old(b[0]) // fails
}

// @ requires len(a) >= 6
// @ requires forall i, j int :: 0 <= i && i < j && j < len(a) ==> a[i] < a[j]
func Spread(a []int) {
	//@ assert a[5]-a[0] >= 6 // fails
}

// @ requires forall k string :: has(m, k) ==> m[k] > 0
func Total(m map[string]int) (sum int) {
	for _, v := range m {
		sum += v
	}
	//@ assert sum <= len(m) // fails
	return sum
}

// @ requires len(m) == 2 && has(m, 0)
func Order(m map[int]int) {
	for k := range m { // blocked
		_ = 1 / k
		break
	}
}

func Capacity() {
	a := append([]int(nil), 1) // blocked
	_ = 1 / (cap(a) - 1)
}

func Race() {
	go Capacity() // blocked
}

type Node struct {
	value int
	next  *Node
}

// @ pure
func finite(n *Node) bool { return n == nil || finite(n.next) }

// @ requires finite(a) && finite(b) && a != nil
func Concat(a, b *Node) {
	last := a
	for last.next != nil {
		last = last.next
	}
	last.next = b
	//@ assert finite(a) // fails: a = &Node{}, b = a
}

// @ pure
func second(n *Node) bool { return n.next.value > 0 || finite(n) }

// @ requires n != nil && finite(n)
func Undefined(n *Node) {
	//@ assert second(n) || !second(n) // fails: n = &Node{}
}

// @ requires forall y int :: elem(y, term(a)) ==> y > 0
func Positive(a []int) {
	//@ assert len(a) < 2 || !elem(a[0], term(a[1:])) // fails: a = []int{1, 1}
}

// @ pending
// @ requires n >= 0
// @ ensures len(r) == n && fresh(r)
func read(n int) (r []byte) { panic("pending") }

func Parse() byte {
	if b := read(4); b[0] == 137 && b[1] == 201 {
		return b[4] // fails
	}
	return 0
}

// @ pure
// @ pending
func less(a, b int) bool { panic("pending") }

//@ assume transitive: forall a, b, c int :: less(a, b) && less(b, c) ==> less(a, c)
//@ assume strict: forall a int :: !less(a, a)

func Least(a, b, c int) {
	if less(b, a) {
		//@ assert !less(c, b) // fails
	}
}

// @ requires 0 <= i && i < len(a)
func Right(a []*Node, i int, m map[string][]int) (sum int) {
	for n := a[i]; n != nil && sum < 100; n = n.next {
		sum += len(m["a"]) + 1
	}
	return sum
}

// @ pending
// @ modifies Node.next
// @ ensures r != nil
func shuffle() (r *Node) { panic("pending") }

// @ requires n != nil
func Unframed(n *Node) {
	shuffle()
	//@ assert n.next == old(n.next) // fails
}

func Stale() *Node {
	n := shuffle()
	//@ assert fresh(n) // fails
	return n
}
