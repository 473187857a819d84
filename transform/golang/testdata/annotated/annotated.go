// Package annotated has functions to be run on random states. A comment gives the check at
// which one fails or leaves the subset. Any other that is exported must always return.
package annotated

//@ theory "list.pl"

type Node struct {
	val  int
	next *Node
}

type counter struct{ n, limit int }

type outer struct {
	*counter
	cells [3]uint8
}

type mixed struct {
	ok    bool
	text  string
	rows  [][]int
	pair  [2]int8
	p, no *int
}

type stack[T any] struct{ items []T }

var total int

// @ pure
func (c *counter) full() bool { return c.n >= c.limit }

// @ pure
func (c counter) room() int { return c.limit - c.n }

// @ pure
func (s *stack[T]) top() T { return s.items[len(s.items)-1] }

// @ pure
func largest[T int | string](x, y T) T { return max(x, y) }

// @ pure
// @ requires n >= 0
func triangle(n int) (sum int) {
	for i := range n {
		sum += i + 1
	}
	return sum
}

// @ pure
func length(l *Node) int {
	if l == nil {
		return 0
	}
	return 1 + length(l.next)
}

// @ pure
func double(x int8) int8 { return 2 * x }

// @ pure
func vowel(c byte) bool {
	for _, v := range []byte{'a', 'e'} {
		if c == v {
			return true
		}
	}
	return false
}

// @ pure
func half(x int) int { return int(float64(x) / 2) }

// hide keeps the translation from folding constants.
func hide[T any](x T) T { return x }

func Arithmetic() {
	x, u, n := hide[int8](100), hide[uint64](1<<64-1), hide(70)
	//@ assert x+x == 200 && u+1 == 1<<64 && u > x && -u < 0 && int8(x+x) == -56 && double(x) == -56
	//@ assert -x/7 == -14 && -x%7 == -2 && x&^4 == 96 && x|3 == 103 && x^u == u-100 && ^u == 0 && ^x == -101
	//@ assert 1<<n == 1<<70 && (u<<n)>>n == u && -x>>n == -1 && min(x, 3) == 3 && n < 1e9
	_, _, _ = x, u, n
}

func Values() {
	s, m, o, text := hide([]int{1, 2, 3}), hide(map[string]int{"h": 4}), hide(outer{&counter{1, 3}, [3]uint8{1: 9}}), hide("hi")
	c, numbers := counter{1, 1}, stack[int]{s}
	//@ assert s[1:][0] == 2 && len(s[:cap(s)]) == 3 && disjoint(s[:1], s[1:]) && !disjoint(s, s[1:]) && disjoint(s, s[1:1])
	//@ assert has(m, text[:1]) && !has(m, "i") && m["h"] == 4 && m["i"] == 0 && len(m) == 1
	//@ assert o.n == 1 && !o.full() && o.room() == 2 && *o.counter == counter{limit: 3, n: 1} && o.cells == [3]uint8{1: 9} && o.cells[:][1] == 9
	//@ assert text+"!" == "hi!" && text < "hj" && string(rune(s[0]+103)) == text[:1] && &s[1] == &s[1:][0]
	//@ assert c.full() && numbers.top() == 3 && largest(s[0], 2) == 2 && largest(text, "a") == text && triangle(4) == 10 && vowel('e')
	//@ assert (forall i int :: 0 <= i && i < len(s) ==> forall j int :: i < j && j < len(s) ==> s[i] < s[j]) == (exists i int :: s[i] == 3)
	//@ assert !(forall i int :: s[i] == 1) && (len(s) > 3 ==> s[3] > 0) && (len(s) == 3 || s[3] > 0)
	//@ assert (&c).full() && !disjoint(o.cells[1:], o.cells[:2]) && &o.cells[1] == &o.cells[1:][0] && &c.n != &c.limit
	_, _, _, _, _ = c, numbers, m, o, text
}

func Terms() {
	five, l, s := 5, &Node{1, &Node{2, nil}}, []int{4, 5, 6}
	all := mixed{true, "hi", [][]int{{1}, nil}, [2]int8{3, 4}, &five, nil}
	//@ assert size(term(l), length(l)) && sum(term(s[1:]), 11) && nth0(2, term(s), 6) && shape(term(all)) && term(s) != term(s[1:])
	_, _, _ = l, s, all
}

// fails: assert term(l) == term(l)
func CyclicTerm() {
	l := &Node{}
	l.next = l
	//@ assert term(l) == term(l)
}

// fails: assert length(l) >= 0 || true
func EndlessCall() {
	l := &Node{}
	l.next = l
	//@ assert length(l) >= 0 || true
}

// fails: assert !(l.val > 0)
// @ requires l == nil
func NilHasNoValue(l *Node) {
	//@ assert !(l.val > 0)
}

// fails: assert 1/n == 1/n
func DivisionHasNoValue(n int) {
	//@ assert 1/n == 1/n
}

// fails: assert triangle(n-1) >= 0
// @ requires 0 <= n && n < 9
func BrokenRequiresHasNoValue(n int) {
	//@ assert triangle(n-1) >= 0
}

// fails: assert double(x+1) < 128
func MisfitHasNoValue(x int8) {
	//@ assert double(x+1) < 128
}

// fails: assert s.top() == s.top()
func PanicHasNoValue(s stack[int]) {
	//@ assert s.top() == s.top()
}

// fails: assert forall i int :: 0 <= i && i < 2 ==> s[i] == 0
func InstanceHasNoValue() {
	s := []int{0}
	//@ assert forall i int :: 0 <= i && i < 2 ==> s[i] == 0
	_ = s
}

// leaves: conversion to float64: float64(x)
// @ requires half(n) > 0
func PureOutside(n int) {}

// leaves: > on float64 in an annotation
// @ requires x > y
func Float(x, y float64) {}

// @ requires 0 < by && by < 9 && c.n < 9
// @ modifies c.n
// @ ensures c.n == old(c.n)+by && by == old(by) && result == c && !fresh(result)
func (c *counter) Add(by int) *counter {
	c.n += by
	by = 0
	//@ assert by == 0 && old(by) > 0 && old(c.n+by) == c.n
	return c
}

// fails: counter.Add requires c != nil
// @ requires c == nil
func NilReceiver(c *counter) { c.Add(1) }

func (c *counter) optional() bool { return c == nil }

func OptionalReceiver(c *counter) { c.optional() }

// fails: triangle requires n >= 0
func BreaksRequires() { triangle(-1) }

// fails: ensures r == 2
// @ ensures fresh(p) && r == 2
func SecondConjunct() (p *int, r int) { return new(int), 1 }

// fails: modifies nothing
// @ modifies nothing
func WritesGlobal() { total++ }

// fails: nooverflow: x - 1
// @ nooverflow
func Wraps(x uint) uint { return x - 1 }

// fails: invariant i < 3
func InvariantHoldsAtTheLastTest() {
	//@ invariant i < 3
	for i := 0; i < 3; i++ {
	}
}

func Loops() {
	s := []int{1, 2, 3}
	//@ invariant k < 3 && v == k+1
	for k, v := range s {
	inner:
		//@ decreases v - i
		for i := 0; i < v; i += 2 {
			if i > k {
				continue inner
			}
		}
	}
}

// fails: decreases 3 - i
func NotSmaller() {
	//@ decreases 3 - i
	for i, n := 0, 0; i < 3; n++ {
		i += n
	}
}

// fails: decreases 1 - i
func Negative() {
	//@ decreases 1 - i
	for i := range 3 {
		_ = i
	}
}

// @ decreases 2 - n
func Rises(n int) {
	if n < 2 {
		Rises(n + 1)
	}
}

// fails: decreases 2 - n
// @ decreases 2 - n
func Overshoots(n int) {
	if n < 3 {
		Overshoots(n + 1)
	}
}

// leaves: recursion through a function that has no decreases: back(n)
// @ decreases n
func Mutual(n int) { back(n) }

func back(n int) { Mutual(n) }

// @ trusted
// @ modifies c.n, s[1:]
// @ ensures c.n == old(c.n)+1 && result == 7
func step(c *counter, s []int) int { return 0 }

func Trusted() {
	c, s := &counter{1, 2}, []int{4, 5}
	r := step(c, s)
	//@ assert r == 7 && c.n == 2 && c.limit == 2 && s[0] == 4
	_ = r
}

type octet uint8

// @ pure
func (o *octet) value() int { return int(*o) }

// fails: ensures (o + 1).value() >= 0
//
// @ ensures (o + 1).value() >= 0
func SumThatDoesNotFitHasNoAddress(o octet) {}
