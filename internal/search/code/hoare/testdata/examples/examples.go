// Package examples has a function for each way in which a call is planned.
package examples

func clamp(x, lo, hi int) int {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

func at(a []int, i int) int { return a[clamp(i, 0, len(a)-1)] }

func Expanded(a []int, i int) int {
	if len(a) == 0 {
		return 0
	}
	if i%2 == 0 {
		return at(a, i)
	}
	return at(a, i) + at(a, -i)
}

func Unguarded(a []int, i int) int { return at(a, i) }

func set(p *int, v int) { *p = v }

func Writes(p, q *int) {
	if p != nil && q != nil {
		set(p, 1)
		set(q, 1)
		if *p != *q {
			panic("lost")
		}
	}
}

func Nested(a []int) (n int) {
	for i := 0; i < len(a); i++ {
		for j := i; j > 0; j-- {
			n += a[j-1] - a[i]
		}
	}
	return n
}

func skip(a []int, i int) int {
	for i < len(a) && a[i] == 0 {
		i++
	}
	return i
}

func rest(a []int, i int) []int { return a[skip(a, i):] }

func Summarised(a []int) []int { return rest(rest(a, 0), 0) }

func sum(a []int, i int) int {
	if i == len(a) {
		return 0
	}
	return a[i] + sum(a, i+1)
}

func Recursive(a []int) int { return sum(a, 0) }

func Itself(a []int) int {
	if len(a) == 0 {
		return 0
	}
	return Itself(a[1:]) + 1
}

// @ requires n >= 0
// @ ensures 0 <= result && result <= n
func half(n int) int { return n / 2 }

func Contracted(a []int) []int { return a[:half(len(a))] }

func Dead(a []int) int { return maybe(a, false) }

func maybe(a []int, first bool) int {
	if first {
		return skip(a, -1)
	}
	return 0
}

func Remembered(a []int, n int) int {
	if n < 0 || n >= len(a) {
		return 0
	}
	i := n
	for i > 0 && a[i] > 0 {
		i--
	}
	return a[i]
}

func Together() {
	j := 0
	for i := 0; i < 10; i++ {
		j++
	}
	if j > 10 {
		panic("apart")
	}
}
