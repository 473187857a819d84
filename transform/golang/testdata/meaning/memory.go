package meaning

import (
	"errors"
	"fmt"
)

var errOdd, errSmall = errors.New("odd"), errors.New("small")

type fault int

func (fault) Error() string { return "fault" }

func judge(n int) error {
	switch {
	case n%2 == 1:
		return errOdd
	case n == 2:
		return errors.New("odd")
	case n == 4:
		return fault(n)
	case n < 0:
		return fmt.Errorf("%d is %s", n, "negative")
	}
	return nil
}

func Errors(a, b int) int {
	err, made := judge(a), errors.New("odd")
	if b > 2 {
		err = made
	}
	return bit(err == nil) + 2*bit(err == errOdd) + 4*bit(err != errSmall) + 8*bit(err == made)
}

type point struct{ x, y int }

type twin struct {
	x int `a:"tag"`
	y int
}

func Pointers(a, b int) int {
	p, s, n := &point{1, 2}, []int{3, 4}, 5
	targets := [...]*int{&p.x, &p.y, &s[1], &n, &(*twin)(p).y, nil}
	*targets[a&7] += 10
	*targets[b] *= 3
	return p.x + 7*p.y + 49*s[1] + 343*n + bit(targets[a&7] == targets[b])
}

func (p *point) move(d int) { p.x += d }
func (p point) sum() int    { p.x += p.y; return p.x }

type figure struct {
	point
	*twin
	_    int
	name string
}

func Embedded(a, b int) int {
	f := figure{point: point{a, b}, name: "f"}
	if a > 0 {
		f.twin = &twin{y: b}
	}
	g := f
	f.move(b)
	return f.sum() + g.point.x + bit(f == g) + f.twin.y
}

func Arrays(a, b int) (h int) {
	var grid [3][12]point
	grid[1][a&7].x = b
	row, rows := grid[1], grid[:]
	row[b].y = 4
	rows[2] = row
	window := (*[2]point)(grid[2][a&15:])
	window[1].x++
	for i, p := range grid[2] {
		grid[2][11].x++
		h = h*3 + p.x + i*p.y
	}
	return h + bit(grid[1] == row) + [1]point(window[1:])[0].x
}

func total(s []int) (h int) {
	for _, v := range s {
		h = h*5 + v
	}
	return h*5 + len(s)
}

func Reslicing(a, b int) int {
	s := []int{1, 2, 3, 4, 5, 6}[1:3:5]
	t := s[a:b]
	var none []int
	return total(t) + cap(t) + total(s[:a:b]) + total(s[a&3:]) + bit(none[:0] == nil) + 2*bit(s[:0] == nil)
}

func Appending(a, b int) int {
	s := []int{1, 2, 3, 4, 5, 6}
	t := append(s[:a&3], s[b&3:]...)
	u := append(s[:2], 7, 8)
	var none []int
	return total(s) + 3*total(t) + 7*total(u) + bit(append(none, s[:b&1]...) == nil) + len(append([]byte("a"), "bc"...))
}

func Copying(a, b int) int {
	s := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	n := copy(s[a&7:], s[b&7:])
	clear(s[b&3 : 4])
	bytes := make([]byte, a&3)
	return total(s) + n + copy(bytes, "xy") + digest(string(bytes))
}

func Making(a, b int) int {
	s := make([]int, a%9, b%9)
	nothing := make([]struct{}, a&15, 12)
	return total(s[:cap(s)]) + len(nothing) + *new(a)
}

func Maps(a, b int) (h int) {
	type key struct {
		name string
		pair [2]int8
	}
	var m map[key]int
	first, second := key{"abab"[a&2:][:2], [2]int8{int8(a)}}, key{"ab", [2]int8{int8(b)}}
	delete(m, first)
	if h = m[first] + len(m); a != 3 {
		m = map[key]int{first: 1, {}: 5}
	}
	m[second] += 2
	if _, ok := m[first]; ok && b > 2 {
		delete(m, first)
	}
	h += m[second]
	squares := map[int]int{a & 1: 1, b&3 + 3: 2, 2: 4}
	for k, v := range squares {
		squares[k]++
		h += k * v
	}
	h += 100*len(m) + squares[2]
	clear(m)
	return h + len(m) + m[second]
}

// Iterations keeps the address of a variable that is new in each.
func Iterations(a, b int) (h int) {
	var kept []*int
	for i := 0; i < a&3; i++ {
		kept = append(kept, &i)
	}
	for _, v := range [2]int{a, b} {
		kept = append(kept, &v)
	}
	for _, p := range kept {
		h = h*7 + *p
	}
	return h
}

func split(n int) (int, int) { return n / 2, n % 2 }

func Assignments(a, b int) int {
	s, i := []int{0, 1, 2}, a&1
	i, s[i] = 2, b
	s[0], s[b&3] = s[b&3], s[0]
	s[1], s[i] = split(a)
	p := point{a, b}
	p = point{p.y, p.x}
	p.x += p.take()
	return total(s) + p.x - 2*p.y
}

type node struct {
	value int
	next  *node
}

func Lists(a, b int) int {
	var list *node
	for i := range a & 3 {
		list = &node{i + b, list}
	}
	return list.next.value
}

// Indices ranges over arrays that are not there. Only a call or a second variable has them evaluated.
func Indices(a, b int) (h int) {
	var none *[3]int
	rows := make([][2]int, 3)
	for i := range *none {
		h += i
	}
	for range rows[a/b] {
		h++
	}
	for range rows[len(rows)-a&7] {
		h++
	}
	for _, v := range rows[b&3] {
		h += v
	}
	return h
}

func (p *point) isNil() int { return bit(p == nil) }

type octet byte

// Operands has some that go/ssa and the compiler evaluate differently.
func Operands(a, b int) (n int) {
	var p *point
	var array *[3]int
	switch a {
	case 0:
		return (*p).isNil()
	case 1:
		q := &p
		return (*q).isNil()
	case 2:
		for i := range make([][2]int, b&1)[0] {
			n += i
		}
	case 3:
		for range *array {
			_ = [1]int([]int{})
			break
		}
	case 4:
		var s []int
		for i := range [3]int(s) {
			n += i
		}
	}
	return n + len(string([]octet("ab")[b&1:]))
}
