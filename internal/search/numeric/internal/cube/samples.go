package cube

import (
	"math/bits"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// About how many nanoseconds it takes to test a literal on a sample, and to look up a word of results.
const testTime, wordTime = 45, 5

// Spend charges a meter for the work on samples since the last call.
func (s *Space) Spend(m *budget.Meter) error {
	work := s.work
	s.work = 0
	return m.Spend(work)
}

// A Set has a bit for each sample.
type Set []uint64

// Add adds a state that is known to be true, and forgets those that were supposed.
func (s *Space) Add(state shape.State) {
	s.Forget()
	s.Suppose(state)
	s.sure = len(s.samples)
}

// Suppose adds a sample that may not be true.
func (s *Space) Suppose(state shape.State) {
	if key := state.Key(); !s.seen[key] {
		s.seen[key], s.samples = true, append(s.samples, state)
	}
}

// Forget removes the samples that were supposed.
func (s *Space) Forget() {
	if len(s.samples) == s.sure {
		return
	}
	for _, state := range s.samples[s.sure:] {
		delete(s.seen, state.Key())
	}
	s.samples = s.samples[:s.sure]
	for _, l := range s.literals {
		l.tested = min(l.tested, s.sure&^63)
		l.matches = l.matches[:(l.tested+63)/64]
	}
}

// Extend adds a feature to the layout, and removes all samples, since they lack it.
func (s *Space) Extend(f shape.Feature) {
	s.sure = 0
	s.Forget()
	s.Layout.Add(f)
}

// word returns 64 bits of the set of samples that meet l. They are worked out only
// when asked for, since nearly every cube that is tried has a match among the first.
func (s *Space) word(l *Literal, i int) uint64 {
	s.work += wordTime
	for end := min(64*(i+1), len(s.samples)); l.tested < end; l.tested++ {
		s.work += testTime
		if l.tested%64 == 0 {
			l.matches = append(l.matches, 0)
		}
		if l.Holds(s.samples[l.tested]) {
			l.matches[l.tested/64] |= 1 << (l.tested % 64)
		}
	}
	return l.matches[i]
}

// first returns the first of n samples that meets c, or -1.
func (s *Space) first(c Cube, n int) int {
	for i := 0; 64*i < n; i++ {
		word := ^uint64(0) >> max(0, 64*(i+1)-n)
		for _, l := range c {
			if word &= s.word(l, i); word == 0 {
				break
			}
		}
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// Sampled reports whether any sample meets c.
func (s *Space) Sampled(c Cube) bool { return s.first(c, len(s.samples)) >= 0 }

// Witness returns a sample that meets c and is known to be true, if there is one.
func (s *Space) Witness(c Cube) (shape.State, bool) {
	if i := s.first(c, s.sure); i >= 0 {
		return s.samples[i], true
	}
	return shape.State{}, false
}

// Matching returns the samples that meet c.
func (s *Space) Matching(c Cube) Set {
	set := make(Set, (len(s.samples)+63)/64)
	for i := range set {
		set[i] = ^uint64(0) >> max(0, 64*(i+1)-len(s.samples))
	}
	for _, l := range c {
		s.Narrow(set, l)
	}
	return set
}

// Narrow removes from a set the samples that do not meet l.
func (s *Space) Narrow(set Set, l *Literal) {
	s.work += testTime
	for i, word := range set {
		if word != 0 {
			set[i] &= s.word(l, i)
		}
	}
}

// Overlap reports whether two sets share a sample.
func (s *Space) Overlap(a, b Set) bool {
	s.work += wordTime + len(a)
	for i, word := range a {
		if word&b[i] != 0 {
			return true
		}
	}
	return false
}

// Meets reports whether some sample of a set meets both a and b.
func (s *Space) Meets(set Set, a, b *Literal) bool {
	s.work += wordTime + len(set)/2
	for i, word := range set {
		if word != 0 && word&s.word(a, i) != 0 && word&s.word(a, i)&s.word(b, i) != 0 {
			return true
		}
	}
	return false
}
