package backward

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
)

// eagerMask is how many values a merged literal must allow before all others are tried.
const eagerMask = 3

// widen lets the literals of a guess allow more outcomes, as far as it stays plausible.
//
// A value that no obligation asks for makes the lemma stronger than need be, and it can
// take many lemmas to support that. So an enumerated cell at first gets only the values
// that it has in earlier lemmas on the same atoms, which the new one supersedes.
func (s *search) widen(c cube.Cube) cube.Cube {
	c, merged := s.merge(c)
	for i := range c.Literals {
		l := &c.Literals[i]
		if l.Kind == cube.Value && (!merged || bits.OnesCount64(l.Mask) < eagerMask) {
			continue
		}
		for _, outcome := range s.x.Widenings(*l) {
			mask := l.Mask
			if mask|outcome == l.All {
				continue
			}
			// Only the new outcome can have a sample, unless the literal is about many cells.
			l.Mask = outcome
			if l.Universal() {
				l.Mask |= mask
			}
			_, found := s.samples.Find(c, 0)
			l.Mask |= mask
			if found || s.disproved(c) {
				l.Mask = mask
			}
		}
	}
	return c
}

// merge joins c with each lemma on the same atoms for which the result is plausible.
func (s *search) merge(c cube.Cube) (joined cube.Cube, merged bool) {
	s.meter.Spend(5 * len(s.lemmas))
	for _, old := range s.lemmas {
		if old.refuted || old.Procs != c.Procs || len(old.Literals) != len(c.Literals) {
			continue
		}
		s.x.Instances(old.Cube, c.Procs, func(procs []int) bool {
			if wider, ok := s.join(c, old.Cube, procs); ok && s.plausible(wider) {
				c, merged = wider, true
			}
			return s.meter.Spend(30) == nil
		})
	}
	return c, merged
}

// join returns c with the outcomes that an instance of old allows besides, if it has the same atoms.
func (s *search) join(c, old cube.Cube, procs []int) (cube.Cube, bool) {
	for n, l := range old.Literals {
		l = s.x.Rename(l, procs)
		i := slices.IndexFunc(c.Literals, func(k cube.Literal) bool { return k.Atom == l.Atom })
		if i < 0 || c.Literals[i].Mask|l.Mask == l.All {
			return c, false
		}
		if n == 0 {
			c.Literals = slices.Clone(c.Literals)
		}
		c.Literals[i].Mask |= l.Mask
	}
	return c, true
}
