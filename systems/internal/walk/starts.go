package walk

import (
	"math/bits"
	"math/rand/v2"

	"github.com/pleat/pleat/engine/term"
)

// Starts are the initial states that walks begin in: all of them, or a sample if they are too many.
// The sample has the first that were given, and an even choice of the others up to a limit.
type Starts struct {
	States []term.Term
	All    bool

	random        *rand.Rand
	given         int // how many have been offered
	kept, symbols int // of the states, and of all that were given
	sizes         map[int]bool
}

// The limits on initial states. Those of very many sizes mostly come from a recursion with no end, and small ones are quick to walk from.
const (
	firstKept      = 1 << 8
	maxKeptSymbols = 1 << 21
	maxKept        = 1 << 18
	maxGiven       = 1 << 20
	maxSymbols     = 1 << 26
	maxSizes       = 100 // beyond which maxFewSymbols applies
	maxFewSymbols  = 1 << 16
)

// NewStarts returns an empty set, whose sample depends on the seed and the shard.
func NewStarts(seed uint64, shard int) *Starts {
	return &Starts{All: true, random: rand.New(rand.NewPCG(seed, ^uint64(shard))), sizes: map[int]bool{}}
}

// Offer takes the next initial state, and reports whether more are wanted.
func (s *Starts) Offer(state term.Term) bool {
	size := term.Size(state)
	s.given, s.symbols, s.sizes[size] = s.given+1, s.symbols+size, true
	if s.kept < maxKeptSymbols && len(s.States) < maxKept {
		s.States, s.kept = append(s.States, state), s.kept+size
	} else if s.All = false; len(s.States) > firstKept {
		if i := s.random.IntN(s.given); i >= firstKept && i < len(s.States) {
			s.States[i] = state
		}
	}
	more := s.given < maxGiven && s.symbols < maxSymbols && (len(s.sizes) <= maxSizes || s.symbols < maxFewSymbols)
	s.All = s.All && more
	return more
}

// choose returns the start of a walk. Each stretch of as many walks as states begins once in each, in a scattered order.
func (s *Starts) choose(seed uint64, number int64, random *rand.Rand) int {
	n := uint64(len(s.States))
	if !s.All && random.IntN(2) == 0 { // favour the first, which tend to be the smallest
		return int(random.Uint64N(min(n, 2<<random.IntN(bits.Len64(n)))))
	}
	const prime = 2654435761 // greater than n
	return int((uint64(number)%n*prime + mix(seed, uint64(number)/n)%n) % n)
}
