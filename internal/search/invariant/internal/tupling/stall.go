package tupling

import (
	"math"

	"github.com/pleat/pleat/internal/search/internal/flow"
)

// Two calls can keep each other ready for ever, as nth(N, L, X) and
// length(L, s(N)) do: each shrinks, and builds up the argument of the other. So a
// recursion that has gone some rounds must be making the branch smaller, or it is
// left to a goal, which can fold.

const freeRounds = 3

// measure returns what b's recursions have left to consume, or 0 while that does not matter to c.
func (s *unfolding) measure(b branch, c call) (size int) {
	for i := 0; c.rounds >= freeRounds && i < len(b.calls) && s.spend(1); i++ {
		size += b.calls[i].Measure(&s.u)
	}
	return size
}

// child returns a call in the body of a clause for c, whose branch has the given size.
func (c call) child(a flow.Atom, fact, size int) call {
	if a.Pred != c.Pred {
		return call{Atom: a, fact: fact}
	}
	return call{a, fact, c.rounds + 1, int32(min(size, math.MaxInt32))}
}

// stalls reports whether b has not shrunk since the call that led to c was unfolded.
func (s *unfolding) stalls(b branch, c call) bool {
	return c.bound > 0 && s.measure(b, c) >= int(c.bound)
}
