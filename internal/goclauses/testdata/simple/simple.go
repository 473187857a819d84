// Package simple has functions whose clauses `prove` can decide.
package simple

func Quotient(a, b int) int { return a / b }

func Guarded(a, b int) int {
	if b == 0 {
		return 0
	}
	return Quotient(a, b)
}

func Next(a, b int8) int8 {
	if a+1 < a {
		panic("wrapped")
	}
	return a + b
}

func Apart(a, b uint8) {
	if int(a)+1 == int(b) {
		panic("neighbours")
	}
}

func Count(n int) {
	i := 0
	for i < n {
		i++
	}
	if n >= 0 && i != n {
		panic("miscounted")
	}
}

func First(a []int) int {
	if len(a) == 0 {
		return 0
	}
	return a[0]
}
