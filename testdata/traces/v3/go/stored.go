// Package stored has a little of each thing that the translation of Go gives clauses to.
package stored

//@ theory "stored.pl"

//@ assume small: forall x int :: size(x) < 8

// @ pure
// @ pending
func size(x int) int { panic("pending") }

// @ ensures result < 8
func Ruled(x int) int { return size(x) }

// @ requires n >= 0
// @ ensures 0 <= result && result <= n
func half(n int) int { return n / 2 }

// @ requires len(s) > 0
func Middle(s string) byte { return s[half(len(s)-1)] & s[0] }

// @ modifies a[:]
// @ ensures forall i int :: 0 <= i && i < len(a) ==> a[i] == 0
func Wipe(a []int) {
	for i := range a {
		a[i] = 0
	}
}

// @ requires len(a) > 0
// @ ensures holds(result, term(a))
func First(a []int) int { return a[0] }

type tally struct {
	counts map[string]int
	log    []byte
}

func (t *tally) Note(key string) {
	t.log = append(t.log, key...)
	t.counts[key]++
}
