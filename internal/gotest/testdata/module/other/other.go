// Package other has what another package's tests cannot name.
package other

type (
	level int8
	link  struct {
		depth level
		next  *link
	}
	// Chain can be named, but not its elements.
	Chain []link
)

// A Box hides its fields.
type Box struct {
	Public int
	items  []int
	first  *link
	hook   func(level)
	links  [2]link
}

var (
	calls  int
	primes = []int{2, 3, 5}
)

func (b *Box) Item() int  { return b.items[b.Public] }
func (b *Box) Depth() int { return 1 / int(b.first.next.depth-b.links[1].depth) }
func (c Chain) Last() int { return 1 / int(c[len(c)-1].depth) }
func Count()              { calls++ }
func Share(n int) int     { return n / (calls - 1) }
func ByPrime(n int) int   { return n / (primes[1] - 1) }

// @ pure
func (b *Box) Size() int { return len(b.items) }

// @ requires n > 0
func Positive(n int) int { return n }
