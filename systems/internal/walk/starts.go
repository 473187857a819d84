package walk

import (
	"math/bits"
	"math/rand/v2"

	"github.com/pleat/pleat/engine/term"
)

// Starts are the initial states that walks begin in: all of them, or if they are
// too many the first that init gives, and then some that were drawn at random.
type Starts struct {
	States []term.Term
	All    bool

	drawn                 int
	symbols, drawnSymbols int
	sizes                 map[int]bool
}

// The limits on initial states. Those of very many sizes mostly come from a recursion with no end, and small ones are quick to walk from.
const (
	maxListed       = 1 << 17
	maxSymbols      = 1 << 20
	maxSizes        = 100 // beyond which maxFewSymbols applies
	maxFewSymbols   = 1 << 16
	maxDrawn        = 1 << 12
	maxDrawnSymbols = 1 << 18
)

// NewStarts returns an empty set.
func NewStarts() *Starts { return &Starts{All: true, sizes: map[int]bool{}} }

// Offer takes the next answer of init, unless there are enough.
func (s *Starts) Offer(state term.Term) (taken bool) {
	s.All = len(s.States) < maxListed && s.symbols < maxSymbols && (len(s.sizes) <= maxSizes || s.symbols < maxFewSymbols)
	if size := term.Size(state); s.All {
		s.States, s.symbols, s.sizes[size] = append(s.States, state), s.symbols+size, true
	}
	return s.All
}

// AddDrawn takes a state that was drawn at random, and reports whether more are wanted.
func (s *Starts) AddDrawn(state term.Term) bool {
	s.States, s.drawn, s.drawnSymbols = append(s.States, state), s.drawn+1, s.drawnSymbols+term.Size(state)
	return s.drawn < maxDrawn && s.drawnSymbols < maxDrawnSymbols
}

// choose returns the start of a walk. If all the states are there, each stretch of as many walks begins once in each.
func (s *Starts) choose(seed uint64, number int64, random *rand.Rand) int {
	n := uint64(len(s.States))
	switch way := random.IntN(4); {
	case s.All || way == 0:
		const prime = 2654435761 // greater than n, so that its multiples scatter over all the states
		return int((uint64(number)%n*prime + mix(seed, uint64(number)/n)%n) % n)
	case s.drawn == 0 || way == 1: // favour the first, which tend to be the smallest
		return int(random.Uint64N(min(n, 2<<random.IntN(bits.Len64(n)))))
	}
	return len(s.States) - 1 - random.IntN(min(s.drawn, len(s.States)))
}
