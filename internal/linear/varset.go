package linear

import "math/bits"

// A varSet is a set of variables that gives up its least first.
type varSet struct {
	words []uint64
	first int // the words before it are empty
}

// grow makes room for x, which is at most one past those that have room.
func (s *varSet) grow(x Var) {
	if int(x>>6) == len(s.words) {
		s.words = append(s.words, 0)
	}
}

func (s *varSet) clear() { s.words, s.first = s.words[:0], 0 }

func (s *varSet) add(x Var) {
	s.words[x>>6] |= 1 << (x & 63)
	s.first = min(s.first, int(x>>6))
}

func (s *varSet) takeLeast() (Var, bool) {
	for ; s.first < len(s.words); s.first++ {
		if word := s.words[s.first]; word != 0 {
			s.words[s.first] &= word - 1
			return Var(s.first<<6 + bits.TrailingZeros64(word)), true
		}
	}
	return 0, false
}
