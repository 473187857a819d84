// Package containers has stacks, tables and buffers, and gives no invariants.
package containers

import "errors"

type Stack struct {
	items []int
	top   int
}

// @ pure
func (s *Stack) ok() bool { return 0 <= s.top && s.top <= len(s.items) }

// @ requires s.ok() && s.top < len(s.items)
// @ modifies s.top, s.items[s.top]
// @ ensures s.ok() && s.top == old(s.top)+1 && s.items[s.top-1] == x
func (s *Stack) Push(x int) { s.items[s.top] = x; s.top++ }

// @ requires s.ok() && s.top > 0
// @ modifies s.top
// @ ensures s.ok() && s.top == old(s.top)-1 && result == s.items[s.top]
func (s *Stack) Pop() int { s.top--; return s.items[s.top] }

// @ requires s.ok()
// @ modifies s.top
// @ ensures s.top == 0
func (s *Stack) Clear() {
	//@ decreases s.top
	for s.top > 0 {
		s.Pop()
	}
}

// @ requires s.ok() && s.top+len(xs) <= len(s.items) && disjoint(xs, s.items)
// @ modifies s.top, s.items[:]
// @ ensures s.ok() && s.top == old(s.top)+len(xs)
// @ ensures forall i int :: 0 <= i && i < len(xs) ==> s.items[old(s.top)+i] == xs[i]
// @ ensures forall i int :: 0 <= i && i < old(s.top) ==> s.items[i] == old(s.items[i])
func (s *Stack) PushAll(xs []int) {
	for _, x := range xs {
		s.Push(x)
	}
}

func Balanced(text string) bool {
	s := &Stack{items: make([]int, len(text))}
	for i := range len(text) {
		switch text[i] {
		case '(':
			s.Push(i)
		case ')':
			if s.top == 0 {
				return false
			}
			s.Pop()
		}
	}
	return s.top == 0
}

var errBad = errors.New("bad")

// @ ensures err == nil ==> n >= 0 && n < 1000000
func Atoi(s string) (n int, err error) {
	if len(s) == 0 {
		return 0, errBad
	}
	for i := 0; i < len(s); i++ {
		if s[i] < '0' || s[i] > '9' {
			return 0, errBad
		}
		n = n*10 + int(s[i]-'0')
		if n >= 1000000 {
			return 0, errBad
		}
	}
	return n, nil
}

func varint(b []byte) (int, int, error) {
	x := 0
	for i, c := range b {
		x = x<<7 | int(c&127)
		if c < 128 {
			return x, i + 1, nil
		}
	}
	return 0, 0, errBad
}

func Records(b []byte) (out [][]byte, err error) {
	for len(b) > 0 {
		n, w, err := varint(b)
		if err != nil {
			return nil, err
		}
		b = b[w:]
		if n < 0 || n > len(b) {
			return nil, errBad
		}
		out = append(out, b[:n])
		b = b[n:]
	}
	return out, nil
}

func hasPrefix(s, prefix string) bool { return len(s) >= len(prefix) && s[:len(prefix)] == prefix }

func Strip(s string) string {
	for hasPrefix(s, "./") {
		s = s[2:]
	}
	return s
}

func Unquote(s string) []byte {
	var out []byte
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		out = append(out, s[i])
	}
	return out
}

// @ ensures len(out)%2 == 0 && len(out) <= 2*len(b)
func RunLength(b []byte) (out []byte) {
	for i := 0; i < len(b); {
		j := i + 1
		for j < len(b) && b[j] == b[i] && j-i < 255 {
			j++
		}
		out = append(out, byte(j-i), b[i])
		i = j
	}
	return out
}

// @ requires w > 0 && h > 0 && w <= 1000 && h <= 1000 && len(m) == w*h
func Transpose(m []int, w, h int) []int {
	t := make([]int, w*h)
	for y := 0; y < h; y++ {
		for x := 0; x < w; x++ {
			t[x*h+y] = m[y*w+x]
		}
	}
	return t
}

// @ requires forall i int :: 0 <= i && i < len(m) ==> len(m[i]) == len(m)
func Flip(m [][]int) {
	for i := range m {
		for j := 0; j < i; j++ {
			m[i][j], m[j][i] = m[j][i], m[i][j]
		}
	}
}

// @ requires 0 <= x && x < len(parent)
// @ requires forall i int :: 0 <= i && i < len(parent) ==> 0 <= parent[i] && parent[i] < len(parent)
// @ ensures parent[result] == result
// @ ensures forall i int :: 0 <= i && i < len(parent) ==> 0 <= parent[i] && parent[i] < len(parent)
func Root(parent []int, x int) int {
	for parent[x] != x {
		parent[x] = parent[parent[x]]
		x = parent[x]
	}
	return x
}

// @ requires len(table) > 0
// @ ensures result == -1 || table[result] == key
func Probe(table []uint32, key uint32) int {
	at := int(key) % len(table)
	for n := 0; n < len(table); n++ {
		if table[at] == key {
			return at
		}
		at = (at + 1) % len(table)
	}
	return -1
}

func Sieve(n uint16) []bool {
	c := make([]bool, int(n)+1)
	for i := 2; i*i <= int(n); i++ {
		for j := i * i; j <= int(n); j += i {
			c[j] = true
		}
	}
	return c
}

func Windows(a []int, k int) []int {
	if k <= 0 || k > len(a) {
		return nil
	}
	out := make([]int, len(a)-k+1)
	sum := 0
	for i, v := range a {
		sum += v
		if i >= k {
			sum -= a[i-k]
		}
		if i >= k-1 {
			out[i-k+1] = sum
		}
	}
	return out
}

func MergeSort(a []int) []int {
	if len(a) < 2 {
		return a
	}
	l, r := MergeSort(a[:len(a)/2]), MergeSort(a[len(a)/2:])
	out := make([]int, len(a))
	i, j := 0, 0
	for i < len(l) && j < len(r) {
		if l[i] < r[j] {
			out[i+j] = l[i]
			i++
		} else {
			out[i+j] = r[j]
			j++
		}
	}
	copy(out[i+j:], l[i:])
	copy(out[i+j:], r[j:])
	return out
}

func Join(parts []string) []byte {
	var b []byte
	for _, p := range parts {
		b = append(b, p...)
		b = append(b, ',')
	}
	if len(parts) > 0 {
		b = b[:len(b)-1]
	}
	return b
}
