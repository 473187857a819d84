package backward

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
)

// longestGuess is the most literals among which the least guess is sought.
// Beyond it literals are dropped one by one.
const longestGuess = 6

// A view is the part of a cube that is about some of its processes.
type view struct {
	cube.Cube // has at most 64 literals, so that a word can stand for a subset
	// Each of these is the complement of a set of literals that can hold together.
	// So a guess needs a literal from each.
	needs []uint64
	asked bool // whether all its literals can hold together
}

// guess returns a cube around c that seems out of reach, with as few processes and
// literals as can be, and masks as wide. No sample and no initial state is in c.
// It returns false if it finds none.
func (s *search) guess(c cube.Cube) (cube.Cube, bool) {
	s.x.Load(c)
	literals := s.x.Consequences()
	var views []*view
	for cost := 0; cost <= longestGuess+c.Procs; cost++ {
		if cost <= c.Procs {
			views = s.appendViews(views, literals, c.Procs, cost)
		}
		for _, v := range views {
			if subset, ok := s.least(v, min(cost-v.Procs, longestGuess)); ok {
				return s.widen(v.part(subset)), true
			}
		}
	}
	for _, v := range views {
		subset := v.all()
		if !s.plausible(v.Cube) {
			continue
		}
		for i := len(v.Literals) - 1; i >= 0; i-- {
			if s.plausible(v.part(subset &^ (1 << i))) {
				subset &^= 1 << i
			}
		}
		return s.widen(v.part(subset)), true
	}
	return c, false
}

// appendViews appends a view for each choice of n among the processes.
func (s *search) appendViews(views []*view, literals []cube.Literal, procs, n int) []*view {
	if s.sys.Procs > 0 && n < procs {
		return views
	}
	renaming := make([]int, procs)
	for chosen := range uint16(1) << procs {
		if bits.OnesCount16(chosen) != n {
			continue
		}
		for p := range procs {
			renaming[p] = bits.OnesCount16(chosen & (1<<p - 1))
		}
		v := &view{Cube: cube.Cube{Procs: n}}
		for _, l := range literals {
			if l.Universal() {
				for p := range procs {
					if chosen>>p&1 == 0 {
						l.Mask |= s.x.Allowed(s.x.At(l, p).Atom)
					}
				}
			}
			if l.Uses&^(chosen|1<<cube.Other) == 0 && l.Mask != l.All && len(v.Literals) < 64 {
				v.Literals = append(v.Literals, s.x.Rename(l, renaming))
			}
		}
		s.meter.Spend(200 + 20*len(literals))
		views = append(views, v)
	}
	return views
}

func (v *view) all() uint64 { return 1<<len(v.Literals) - 1 }

func (v *view) part(subset uint64) cube.Cube {
	c := cube.Cube{Procs: v.Procs, Literals: make([]cube.Literal, 0, bits.OnesCount64(subset))}
	for ; subset != 0; subset &= subset - 1 {
		c.Literals = append(c.Literals, v.Literals[bits.TrailingZeros64(subset)])
	}
	return c
}

// least returns a plausible subset of a view with at most size literals. Each one
// that it tries in vain yields a sample, which rules out many others.
func (s *search) least(v *view, size int) (uint64, bool) {
	for size >= 0 && s.meter.Err() == nil {
		subset, ok := s.hit(v.needs, 0, 0, size)
		if !ok {
			break
		}
		holding, ok := s.objection(v, subset)
		if !ok {
			return subset, true
		}
		v.needs = append(v.needs, v.all()&^holding)
		if !v.asked && len(v.needs) == 3 {
			v.asked = true
			if _, ok := s.samples.Find(v.Cube, 0); ok {
				v.needs = []uint64{0}
			}
		}
	}
	return 0, false
}

// hit adds at most size elements to a set, none of them barred, so that it meets each of needs.
func (s *search) hit(needs []uint64, set, barred uint64, size int) (uint64, bool) {
	if s.meter.Spend(10+2*len(needs)) != nil {
		return 0, false
	}
	smallest, common, met := ^uint64(0), ^uint64(0), true
	for _, need := range needs {
		if need&set != 0 {
			continue
		}
		need &^= barred
		common &= need
		if met || bits.OnesCount64(need) < bits.OnesCount64(smallest) {
			smallest, met = need, false
		}
	}
	switch {
	case met || size == 0:
		return set, met
	case size == 1:
		return set | common&-common, common != 0
	}
	for ; smallest != 0; smallest &= smallest - 1 {
		element := smallest & -smallest
		if found, ok := s.hit(needs, set|element, barred, size-1); ok {
			return found, true
		}
		barred |= element
	}
	return 0, false
}

// objection returns literals of a view that can hold together, a subset among them,
// or false if that subset is plausible.
func (s *search) objection(v *view, subset uint64) (uint64, bool) {
	c := v.part(subset)
	w, ok := s.samples.Find(c, 0)
	if ok {
		for i, l := range v.Literals {
			if w.Holds(l) {
				subset |= 1 << i
			}
		}
		return subset, true
	}
	if !s.disproved(c) {
		return 0, false
	}
	for i := range v.Literals {
		if larger := subset | 1<<i; larger != subset && s.disproved(v.part(larger)) {
			subset = larger
		}
	}
	return subset, true
}

// plausible reports whether nothing is known to reach c.
func (s *search) plausible(c cube.Cube) bool {
	_, found := s.samples.Find(c, 0)
	return !found && !s.disproved(c)
}

// disproved reports whether c meets the initial states, or contains a banned cube.
func (s *search) disproved(c cube.Cube) bool {
	if s.x.MeetsInit(c) {
		return true
	}
	contains := false
	for _, banned := range slices.Concat(s.banned, s.drift.shunned) {
		if banned.Procs < c.Procs {
			continue
		}
		s.meter.Spend(200)
		s.x.Load(banned)
		s.x.Instances(c, banned.Procs, func(procs []int) bool {
			n, _ := s.undecided(s.instance(&lemma{Cube: c}, procs, banned.Procs).literals, 0)
			contains = n == 0
			return !contains
		})
		if contains {
			break
		}
	}
	return contains
}
