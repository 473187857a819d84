// Package bag describes slices and strings by a theory of lists.
package bag

//@ theory "bag.pl"

// An Entry is an element with two fields.
type Entry struct{ key, val int }

// @ requires 0 <= i && i < len(a) && 0 <= j && j < len(a)
// @ modifies a[i], a[j]
// @ ensures a[i] == old(a[j]) && a[j] == old(a[i])
// @ trusted
func exchange(a []int, i, j int) { a[i], a[j] = a[j], a[i] }

// @ ensures perm(term(a), old(term(a)))
func Reverse(a []int) {
	for i, j := 0, len(a)-1; i < j; i, j = i+1, j-1 {
		a[i], a[j] = a[j], a[i]
	}
}

// @ ensures perm(term(a), old(term(a)))
func Bubble(a []int) {
	for i := 1; i < len(a); i++ {
		if a[i-1] > a[i] {
			exchange(a, i-1, i)
		}
	}
}

// @ ensures perm(term(a), old(term(a)))
func Select(a []Entry) {
	for i := range a {
		least := i
		for j := i + 1; j < len(a); j++ {
			if a[j].key < a[least].key {
				least = j
			}
		}
		a[i], a[least] = a[least], a[i]
	}
}

// @ requires len(a) > 0
// @ ensures in(m, term(a))
func Min(a []int) (m int) {
	m = a[0]
	for _, v := range a {
		m = min(m, v)
	}
	return m
}

// @ ensures result == in(c, term(s))
func HasByte(s string, c byte) bool {
	for i := range len(s) {
		if s[i] == c {
			return true
		}
	}
	return false
}

// @ ensures pushed(old(term(a)), v, term(r))
func Push(a []int, v int) (r []int) { return append(a, v) }

// @ requires len(a) > 0
// @ ensures pushed(term(r), v, term(a))
func Pop(a []int) (r []int, v int) { return a[:len(a)-1], a[len(a)-1] }

// @ ensures append(old(term(a)), old(term(b)), term(r))
func Concat(a, b []int) (r []int) { return append(append([]int(nil), a...), b...) }

// @ modifies nothing
// @ ensures term(r) == term(a)
func Clone(a []int) (r []int) {
	r = make([]int, len(a))
	copy(r, a)
	return r
}

// @ requires len(b) > 0 && disjoint(a, b)
// @ ensures term(a) == old(term(a))
func SetOther(a, b []int) { b[0] = 1 }

// @ requires len(b) > 0
// @ ensures term(a) == old(term(a))
func SetAny(a, b []int) { b[0] = 1 }

// @ requires 0 <= i && i < len(a)
// @ ensures set_nth0(i, old(term(a)), v, term(a)) && nth0(i, term(a), v)
func Put(a []int, i, v int) { a[i] = v }

// @ ensures adds_to(term(a), s)
func Add(a []uint8) (s int) {
	for i := len(a) - 1; i >= 0; i-- {
		s += int(a[i])
	}
	return s
}
