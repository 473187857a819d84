// Package counters does arithmetic in loops, and gives no invariants.
package counters

// @ requires 0 <= a && a <= 1000000 && 0 <= b && b <= 1000000
// @ ensures p == a*b
func Multiply(a, b int) (p int) {
	for n := b; n > 0; n-- {
		p += a
	}
	return p
}

// @ requires a >= 0 && b > 0
// @ ensures a == q*b+r && 0 <= r && r < b
func DivMod(a, b int) (q, r int) {
	for r = a; r >= b; r -= b {
		q++
	}
	return q, r
}

// @ requires 0 <= n && n <= 1000000
// @ ensures r*r <= n && n < (r+1)*(r+1)
func Root(n int) (r int) {
	for (r+1)*(r+1) <= n {
		r++
	}
	return r
}

// @ requires 0 <= n && n <= 1000
// @ ensures sum == n*n
func Odds(n int) (sum int) {
	for i := range n {
		sum += 2*i + 1
	}
	return sum
}

// @ nooverflow
// @ ensures sum >= 0
func Checksum(b []byte) (sum int) {
	for _, c := range b {
		sum += int(c)
	}
	return sum
}

// @ requires forall i int :: 0 <= i && i < len(marks) ==> 0 <= marks[i] && marks[i] <= 100
// @ ensures 0 <= total && total <= 100*len(marks)
func Total(marks []int) (total int) {
	for _, m := range marks {
		total += m
	}
	return total
}

// @ ensures even+odd == len(a)
func Parities(a []int) (even, odd int) {
	for _, v := range a {
		if v%2 == 0 {
			even++
		} else {
			odd++
		}
	}
	return even, odd
}

// @ pure
// @ requires 0 <= n && n <= len(a)
func sum(a []int, n int) int {
	if n == 0 {
		return 0
	}
	return sum(a, n-1) + a[n-1]
}

// @ ensures total == sum(a, len(a))
func Sum(a []int) (total int) {
	for _, v := range a {
		total += v
	}
	return total
}

// @ pure
func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

// @ requires 0 <= n && n < 90
// @ ensures result == fib(n)
func Fib(n int) int {
	a, b := 0, 1
	for i := 0; i < n; i++ {
		a, b = b, a+b
	}
	return a
}

// @ pure
func factorial(n int) int {
	if n <= 0 {
		return 1
	}
	return factorial(n-1) * n
}

// @ requires 0 <= n && n <= 20
// @ ensures f == factorial(n)
func Factorial(n int) (f int) {
	f = 1
	for i := 1; i <= n; i++ {
		f *= i
	}
	return f
}

// @ ensures 1 <= n && n <= 20
func Digits(x uint64) (n int) {
	for n = 1; x >= 10; x /= 10 {
		n++
	}
	return n
}

// @ ensures 0 <= best && best <= len(a)
func LongestRun(a []int) (best int) {
	run := 0
	for i, v := range a {
		if i > 0 && v == a[i-1] {
			run++
		} else {
			run = 1
		}
		best = max(best, run)
	}
	return best
}

// @ requires n >= 2
// @ ensures result ==> forall d int :: 2 <= d && d < n ==> n%d != 0
func IsPrime(n int) bool {
	for d := 2; d < n; d++ {
		if n%d == 0 {
			return false
		}
	}
	return true
}
