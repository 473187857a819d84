// Package stack is a linked stack, described both by pure functions and by a theory.
package stack

//@ theory "stack.pl"

type cell struct {
	val  int
	next *cell
}

// A Stack knows its depth.
type Stack struct {
	top   *cell
	depth int
}

// @ pure
func length(c *cell) int {
	if c == nil {
		return 0
	}
	return 1 + length(c.next)
}

// @ pure
func finite(c *cell) bool { return c == nil || finite(c.next) }

// @ pure
func positive(c *cell) bool { return c == nil || c.val > 0 && positive(c.next) }

// @ pure
func contains(c *cell, v int) bool { return c != nil && (c.val == v || contains(c.next, v)) }

// @ pure
func reaches(c, d *cell) bool { return c != nil && (c == d || reaches(c.next, d)) }

// @ pure
// @ requires s != nil
func valid(s *Stack) bool { return s.depth == length(s.top) }

// @ requires valid(s) && finite(s.top)
// @ modifies s.top, s.depth
// @ ensures valid(s) && finite(s.top) && on_top(v, old(term(s.top)), term(s.top))
// @ ensures forall x int :: contains(s.top, x) == (x == v || old(contains(s.top, x)))
func (s *Stack) Push(v int) {
	s.top = &cell{v, s.top}
	s.depth++
}

// @ requires valid(s) && s.top != nil && linked(term(s.top))
// @ ensures valid(s) && on_top(v, term(s.top), old(term(s.top)))
func (s *Stack) Pop() (v int) {
	v, s.top = s.top.val, s.top.next
	s.depth--
	return v
}

// Drop also cuts the link from the cell that it removes.
//
// @ requires s.top != nil && positive(s.top)
// @ ensures positive(s.top)
func (s *Stack) Drop() {
	c := s.top
	s.top, c.next, c.val = c.next, nil, 0
}

// @ requires finite(c)
// @ ensures n == length(c)
func Length(c *cell) (n int) {
	for ; c != nil; c = c.next {
		n++
	}
	return n
}

// @ requires finite(c)
// @ ensures result == contains(c, v)
func Contains(c *cell, v int) bool {
	for ; c != nil; c = c.next {
		if c.val == v {
			return true
		}
	}
	return false
}

// @ requires linked(term(c))
// @ ensures result == holds(term(c), v)
func Holds(c *cell, v int) bool {
	return c != nil && (c.val == v || Holds(c.next, v))
}

// RemoveSecond makes the stack shorter, which its contract denies.
//
// @ requires c != nil && positive(c)
// @ ensures positive(c) && length(c) == old(length(c))
func RemoveSecond(c *cell) {
	if c.next != nil {
		c.next = c.next.next
	}
}

// @ requires c != nil && positive(c) && positive(other)
// @ ensures positive(c) && positive(other)
func Unlink(c, other *cell) {
	if c.next != nil {
		c.next = c.next.next
	}
}

// @ requires positive(c) && d != nil && v > 0
// @ ensures positive(c)
func Set(c, d *cell, v int) { d.val = v }

// @ requires finite(c) && d != nil && !reaches(c, d)
// @ ensures term(c) == old(term(c))
func SetApart(c, d *cell) { d.val, d.next = 0, d }

// @ requires n >= 0
// @ ensures length(c) == n && positive(c)
func Build(n int) (c *cell) {
	for i := 0; i < n; i++ {
		c = &cell{i + 1, c}
	}
	return c
}

// @ requires finite(c)
// @ modifies nothing
// @ ensures term(r) == old(term(c))
func Copy(c *cell) (r *cell) {
	if c == nil {
		return nil
	}
	return &cell{c.val, Copy(c.next)}
}

// @ requires finite(c)
// @ modifies cell.val
// @ ensures positive(c)
func Ones(c *cell) {
	for ; c != nil; c = c.next {
		c.val = 1
	}
}

// @ requires finite(c)
// @ ensures length(r) == old(length(c))
func Reversed(c *cell) (r *cell) {
	for ; c != nil; c = c.next {
		r = &cell{c.val, r}
	}
	return r
}

// Turn reverses the cells in place.
//
// @ requires finite(c)
// @ ensures length(r) == old(length(c))
func Turn(c *cell) (r *cell) {
	for c != nil {
		c.next, r, c = r, c, c.next
	}
	return r
}
