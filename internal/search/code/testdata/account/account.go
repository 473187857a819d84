// Package account has a claim for each way in which a search can end.
package account

// A Buffer is filled from the front.
type Buffer struct {
	data []byte
	used int
	name string
}

// @ requires 0 <= b.used && b.used <= len(b.data)
// @ ensures b.used == len(b.data) && b.name == old(b.name)
// @ ensures forall i int :: old(b.used) <= i && i < b.used ==> b.data[i] == 0
func (b *Buffer) Pad() {
	for b.used < len(b.data) {
		b.data[b.used] = 0
		b.used++
	}
}

func skip(s string, i int) int {
	for 0 <= i && i < len(s) && s[i] == ' ' {
		i++
	}
	return i
}

func Rest(s string) string { return s[skip(s, 0):] }

func Last(a, b []int) int {
	if len(a) == 0 {
		return b[0]
	}
	return a[len(a)-1]
}

// @ requires n > 0 && 2*n < n
// @ ensures result == 1
func Vacuous(n int) int { return n }

func Send(c chan int) { c <- 1 }

// Cubes is true, but only by a theorem of Euler's.
//
// @ requires 0 < x && x < 1000000 && 0 < y && y < 1000000 && 0 < z && z < 1000000
// @ ensures x*x*x+y*y*y != z*z*z
func Cubes(x, y, z int) {}

// @ ensures result >= 0
func vague(x uint8) int { return int(x) }

// @ ensures result > x
func wrong(x int) int { return x }

// @ ensures result >= 0
func ByContract(x uint8) int { return vague(x) }

// @ ensures result < 256
func ByBody(x uint8) int { return vague(x) }

// @ ensures result >= x
func DespiteContract(x int) int { return wrong(x) }

// @ modifies a[:]
func Zero(a []int) {
	for i := range a {
		a[i] = 0
	}
}
