// Package checks has annotations of every kind. Each function breaks them in some runs and not in others.
package checks

import "example.com/module/other"

//@ theory "set.pl"

type (
	node struct {
		val  int
		next *node
	}
	pair  struct{ a, b int8 }
	truth bool
)

var total int

// @ pure
func finite(n *node) bool { return n == nil || finite(n.next) }

// @ pure
func (n *node) length() (length int) {
	for ; n != nil; n = n.next {
		length++
	}
	return length
}

// @ pure
// @ requires b != 0
func ratio(a, b int8) int8 { return a / b }

// @ pure
func first[T any](s []T) T { return s[0] }

// @ requires p.a > 0
// @ ensures result == old(p.a)+int8(b) && result >= b
// @ ensures ratio(p.a+1, b) != 1 || *p == pair{p.a, b - 1}
func Exact(p *pair, b int8) int8 { return p.a + b }

// @ pure
func (p *pair) sum() int8 { return p.a + p.b }

// @ requires p != nil
// @ ensures old(*p).sum() == p.a
func OldReceiver(p *pair) { p.a += 2 }

// @ ensures s[i] == old(s[j]) && s[j] == old(s[i])
// @ modifies s[i]
func Generic[T any](s []T, i, j int) { s[i], s[j] = s[j], s[i] }

func Goto(n int8) {
	i := int8(0)
top:
	//@ assert i != 3
	for i < n {
		if i++; i == 2 {
			continue top
		}
		goto top
	}
}

// @ ensures u<<3 > u+n && ^u > 1<<63 && u&^1 != 2 || min(n+1, 3) == -n%2
func Operators(u uint64, n int) {}

// @ ensures n < math.MaxInt8 && s[math.MaxUint8-255] != int8(math.MinInt8)
func Limits(n int, s []int8) {}

// @ requires len(dst) == len(src)
// @ ensures forall i int :: 0 <= i && i < len(src) ==> dst[i] == old(src[i])
// @ ensures disjoint(dst, src) || len(dst) < 2
// @ modifies dst[:]
func Copy(dst, src []int) {
	for i := range src {
		dst[i] = src[i]
	}
}

// @ ensures forall p, q int :: 0 <= p && p < q && q+1 <= len(a) ==> a[p] <= a[q]
// @ ensures exists i int :: 0 <= 2*i && i < len(a) && a[i] == first(a)
func Ranges(a []int) {}

// @ ensures forall y int :: y != x && y != result || y == x
func Unbounded(x int) int { return x / 2 }

// @ ensures forall k string :: old(has(m, k)) ==> has(m, k) && m[k] == old(m[k])
// @ modifies m["a"]
func Table(m map[string]int, key string) {
	if len(key) > 1 {
		delete(m, key)
	} else if m != nil {
		m[key+"a"] = 0
	}
}

// @ modifies node.next, total
func Fields(node *node, p *int) {
	total++
	if node != nil {
		node.next = nil
	}
	if p != nil {
		*p = 0
	}
}

// @ modifies nothing
func Elsewhere(b *other.Box) {
	if b != nil && b.Public > 0 {
		other.Count()
	}
}

// @ ensures b.Size() > 0
func Foreign(b *other.Box, n int) { other.Positive(n) }

// @ ensures fresh(r) && starts(v, term(r))
func Push(l *node, v int) (r *node) {
	if v == 1 {
		return l
	}
	return &node{v, l}
}

// @ requires finite(n)
// @ ensures finite(n) && n.length() == old(n.length())
func Link(n, m *node) {
	if n != nil {
		n.next = m
	}
}

// @ ensures result == truth(elem(x, term(a)))
func Has(a []int, x int) truth { return len(a) > 0 && a[0] == x }

// @ requires len(a) < 9
func Loops(a []int, step int8) (sum int) {
outer:
	//@ invariant i >= 0 && sum >= 0
	//@ decreases len(a) - i
	for i := 0; i < len(a); i += int(step) {
		//@ invariant v == a[j] && old(len(a)) > j
		for j, v := range a {
			switch {
			case v == j:
				continue outer
			case v > 100:
				//@ assert j > 0
				fallthrough
			case v > 50:
				break outer
			}
			sum += v //@ assert sum != 3
		}
	}
	return sum
	//@ assert false
}

// @ decreases n
func Even(n int8) bool { return n == 0 || odd(n-1) }

// @ decreases n
func odd(n int8) bool { return n != 0 && Even(n-n%4) }

// @ nooverflow
func Wraps(a []int8, m map[int8]int8, x int8, u uint16) int8 {
	for i := range a {
		a[i] *= -x
		a[i]++
	}
	if m != nil {
		m[x-1] <<= 2
	}
	return int8(u)/x +
		1<<u
}

// @ pure
// @ pending
// @ ensures n > 0 ==> result.a > 0
func guess(s string, n int8) pair { panic("pending") }

// @ ensures result != guess("a", n).b
func Guesses(s string, n int8) int8 { return guess(s, n).a }

// @ trusted
// @ requires n != nil
// @ modifies n.val, total
func (n *node) change(extra ...int) (ok bool, count int) { return false, 0 }

// @ ensures result
func Changes() bool {
	n := &node{val: 1}
	_, before := n.change()
	ok, after := n.change(1)
	return ok || before == after || n.val == 1
}

// @ trusted
// @ ensures r != nil
func lookUp() (r *node) { return &node{} }

// @ modifies nothing
func WritesGiven() { lookUp().val++ }

// @ ensures fresh(result)
func GivenOld() *node { return lookUp() }

// @ ensures result
func GivenTwice() bool { return lookUp() != lookUp() }

// @ ensures guess("", n).a > 0
func ghost(n int8) {}
