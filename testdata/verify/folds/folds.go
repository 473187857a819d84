// Package folds specifies loops over slices and numbers by recursive pure functions.
package folds

// @ pure
// @ requires 0 <= n && n <= len(a)
func sum(a []int, n int) int {
	if n == 0 {
		return 0
	}
	return sum(a, n-1) + a[n-1]
}

// @ pure
func total(a []int) int {
	if len(a) == 0 {
		return 0
	}
	return a[0] + total(a[1:])
}

// @ pure
// @ requires 0 <= n && n <= len(a)
// @ ensures 0 <= result && result <= n
func count(a []int, n, v int) int {
	if n == 0 {
		return 0
	}
	if a[n-1] == v {
		return count(a, n-1, v) + 1
	}
	return count(a, n-1, v)
}

// @ pure
func occurs(a []int, v int) bool {
	for _, x := range a {
		if x == v {
			return true
		}
	}
	return false
}

// @ pure
// @ requires n >= 0
func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

// @ pure
// @ requires n >= 0
func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

// @ pure
func blanks(s string) int {
	switch {
	case s == "":
		return 0
	case s[0] == ' ':
		return 1 + blanks(s[1:])
	}
	return blanks(s[1:])
}

// @ ensures s == sum(a, len(a))
func Sum(a []int) (s int) {
	for _, v := range a {
		s += v
	}
	return s
}

// @ ensures s == total(a)
func Total(a []int) (s int) {
	for i := range a {
		s += a[i]
	}
	return s
}

// @ ensures s == total(a)
func TotalBackwards(a []int) (s int) {
	for i := len(a) - 1; i >= 0; i-- {
		s += a[i]
	}
	return s
}

// @ ensures n == count(a, len(a), v)
func Count(a []int, v int) (n int) {
	for _, x := range a {
		if x == v {
			n++
		}
	}
	return n
}

// Prefixes writes to one slice while it sums another.
//
// @ requires len(out) == len(a) && disjoint(a, out)
// @ ensures forall k int :: 0 <= k && k < len(a) ==> out[k] == sum(a, k+1)
func Prefixes(a, out []int) {
	s := 0
	//@ invariant s == sum(a, i)
	//@ invariant forall k int :: 0 <= k && k < i ==> out[k] == sum(a, k+1)
	for i := range a {
		s += a[i]
		out[i] = s
	}
}

// @ requires 0 <= n && n < len(a)
// @ ensures sum(a, n) == old(sum(a, n))
func SetBeyond(a []int, n int) { a[n] = 7 }

// @ requires 0 < n && n <= len(a)
// @ ensures sum(a, n) == old(sum(a, n))
func SetWithin(a []int, n int) { a[n-1] = 7 }

// @ ensures count(a, len(a), 0) == len(a)
func Clear(a []int) {
	for i := range a {
		a[i] = 0
	}
}

// @ ensures sum(r, len(r)) == int(old(sum(a, len(a)))+v)
func Extend(a []int, v int) (r []int) { return append(a, v) }

// @ requires 0 <= i && i < len(a) && 0 <= j && j < len(a)
// @ ensures forall v int :: count(a, len(a), v) == old(count(a, len(a), v))
func Swap(a []int, i, j int) { a[i], a[j] = a[j], a[i] }

// @ requires 0 <= from && from < len(a) && 0 <= to && to < len(a)
// @ ensures sum(a, len(a)) == old(sum(a, len(a)))
func Transfer(a []int, from, to, amount int) {
	a[from] -= amount
	a[to] += amount
}

// @ ensures (i >= 0) == occurs(a, v)
func Index(a []int, v int) (i int) {
	for i := range a {
		if a[i] == v {
			return i
		}
	}
	return -1
}

// @ requires len(a) > 0
// @ ensures occurs(a, m)
func Max(a []int) (m int) {
	m = a[0]
	for _, v := range a {
		m = max(m, v)
	}
	return m
}

// @ requires n >= 0
// @ ensures f == factorial(n)
func Factorial(n int) (f int) {
	f = 1
	for i := 0; i < n; i++ {
		f *= i + 1
	}
	return f
}

// @ requires n >= 0 && n < 90
// @ ensures result == fib(n)
func Fib(n int) int {
	a, b := 0, 1
	for i := 0; i < n; i++ {
		a, b = b, a+b
	}
	return a
}

// @ ensures n == blanks(s)
func Blanks(s string) (n int) {
	for i := 0; i < len(s); i++ {
		if s[i] == ' ' {
			n++
		}
	}
	return n
}

// @ ensures result <= len(a)
func Zeros(a []int) int { return count(a, len(a), 0) }

// @ ensures forall v int :: count(a, len(a), v) == old(count(a, len(a), v))
func Bubble(a []int) {
	for i := 1; i < len(a); i++ {
		if a[i-1] > a[i] {
			a[i-1], a[i] = a[i], a[i-1]
		}
	}
}

// @ pure
// @ requires 0 <= n && n <= len(a)
func positive(a []int, n int) bool { return n == 0 || a[n-1] > 0 && positive(a, n-1) }

// @ requires positive(a, len(a))
// @ ensures positive(a, len(a))
func Invert(a []int) {
	for i := range a {
		a[i] = 1 + 1000/a[i]
	}
}
