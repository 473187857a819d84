// Package shapes has functions that panic only in states of some shape.
package shapes

import (
	"errors"

	"example.com/module/other"
)

type (
	node struct {
		val  int
		next *node
	}
	grid struct {
		cells [3]int
		rows  [2][2]uint8
	}
	ints    []int
	celsius int
	tree    struct{ children []tree }
	key     struct {
		name string
		rank bool
	}
)

var (
	limit     int
	current   *node
	settings  grid
	weights   = map[string]int{"a": 1}
	errClosed = errors.New("closed")
)

// These hide what a test would use.
func testing()  {}
func fmt()      {}
func new() int  { return 0 }
func pleat_ok() {}

func fail(now bool) {
	if now {
		panic("failed")
	}
}

func Overlap(a, b []int) {
	if len(a) > 1 && len(b) > 0 {
		a[1], b[0] = 1, 2
		fail(a[1] == 2)
	}
}

func Spare(a ints) { fail(cap(a) > len(a) && a[:cap(a)][cap(a)-1] != 0) }

func Interior(g *grid, p *int) {
	if g != nil && p != nil {
		g.cells[1], *p = 1, 2
		fail(g.cells[1] == 2)
	}
}

func Window(g *grid, row []uint8, pair *[2]uint8) {
	if g != nil && len(row) > 0 && pair != nil {
		g.rows[1][1], pair[1], row[0] = 1, 1, 2
		fail(g.rows[1][1] == 2 || pair[1] == 2)
	}
}

func Converted(c *celsius, p *int) {
	if c != nil && p != nil {
		*c, *p = 1, 2
		fail(*c == 2)
	}
}

func Cycle(node *node) { fail(node != nil && node.next != nil && node.next.next == node) }

func Shared(list []*node, n *node) {
	fail(len(list) > 1 && n != nil && list[0] == n && list[1] == n.next)
}

func Nested(t tree) { fail(len(t.children) > 0 && len(t.children[0].children) > 0) }

func Maps(m, n map[key][]int) {
	if m != nil {
		m[key{"x", true}] = nil
		fail(len(m) == len(n) && len(m) > 1)
	}
}

func Indirect(p **node, s *string) { fail(p != nil && *p != nil && s != nil && len(*s) > 1) }

func Errors(err, again error) { fail(err == errClosed && again != nil) }

func Globals(p *int) {
	if p != nil {
		*p++
	}
	fail(current != nil && current.val > limit && settings.cells[2] != 0 && weights["b"] == 0)
}

func Variadic(_ int, rest ...string) { fail(len(rest) > 1 && rest[0] > rest[1]) }

func Generic[S ~[]E, E any, N int8 | uint](s S, _ N, i int) E { return s[i] }

type stack[T any] struct{ items []T }

func (s *stack[T]) Top() T { return s.items[len(s.items)-1] }

func (ints) Unnamed(byte, rune, uint64) { fail(limit == 1) }

func Hidden(b other.Box, p *int) int {
	if p != nil {
		*p = 0
	}
	return b.Item() + b.Depth()
}

func HiddenElements(c other.Chain) int { return c.Last() }

func HiddenVariables(n int) int { return other.Share(n) + other.ByPrime(n) }

func (n *node) touch() {}

func NilReceiver(n *node) { n.touch() }

// The compiler makes the call before it indexes, so this may overflow the stack, from which no test can recover.
func Endless(a []int, i int) int {
	if i == len(a) {
		return 0
	}
	return a[i] + Endless(a, i+1)
}

func linux(n int) { fail(n == 0) }

func Linux(n int) { fail(n != 0) }
