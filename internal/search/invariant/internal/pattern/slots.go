package pattern

import (
	"math/bits"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A slotSet has a bit for each slot.
type slotSet uint64

const (
	maxSlots = 64
	// exactSlots is the largest set that is looked for exhaustively.
	exactSlots = 5
)

// fewest lifts all but a smallest set of slots that keeps the samples out of p,
// and fails if that takes more than most. This is a hitting set problem whose
// constraints are found lazily: each sample that gets in yields the slots that
// could exclude it. So only the last guess costs a pass over all samples.
func (s *Samples) fewest(m *budget.Meter, p *Pattern, slots []slot, most int) (kept []slot, ok bool) {
	for len(slots) > maxSlots {
		last := slots[len(slots)-1]
		slots = slots[:len(slots)-1]
		last.at.allow = nil
		if s.match(m, p) != nil {
			last.at.allow, kept = last.allow, append(kept, last)
		}
	}
	var conflicts []slotSet
	for size := 0; size+len(kept) <= most && m.Err() == nil; {
		active, found := hit(m, conflicts, 0, size)
		if !found {
			size++
			continue
		}
		for i, sl := range slots {
			sl.at.allow = nil
			if active&(1<<i) != 0 {
				sl.at.allow = sl.allow
			}
		}
		v := s.match(m, p)
		if v == nil {
			for i, sl := range slots {
				if active&(1<<i) != 0 {
					kept = append(kept, sl)
				}
			}
			return kept, true
		}
		var conflict slotSet
		for i, sl := range slots {
			if sl.at.allow != nil {
				continue
			}
			sl.at.allow = sl.allow
			if !p.Matches(m, v) {
				sl.at.allow = nil
				conflict |= 1 << i
			}
		}
		if m.Spend(testCost*len(slots)) != nil || conflict == 0 {
			break
		}
		conflicts = append(conflicts, conflict)
	}
	return nil, false
}

// hit adds at most n slots to chosen so that it meets every conflict. Beyond
// exactSlots it is greedy.
func hit(m *budget.Meter, conflicts []slotSet, chosen slotSet, n int) (slotSet, bool) {
	if m.Spend(1+len(conflicts)/8) != nil {
		return 0, false
	}
	var tightest slotSet
	for _, c := range conflicts {
		if c&chosen == 0 && (tightest == 0 || bits.OnesCount64(uint64(c)) < bits.OnesCount64(uint64(tightest))) {
			tightest = c
		}
	}
	if tightest == 0 {
		return chosen, true
	}
	for rest := tightest; n > 0 && rest != 0; rest &= rest - 1 {
		if all, ok := hit(m, conflicts, chosen|rest&-rest, n-1); ok || n > exactSlots {
			return all, ok
		}
	}
	return 0, false
}

// widen lets each slot allow every further constructor that lets no sample in.
// One pattern then stands for many, and the proof shrinks severalfold.
func (s *Samples) widen(m *budget.Meter, p *Pattern, slots []slot) {
	for _, sl := range slots {
		if len(sl.allow) < automaton.ManySymbols {
			sl.widen(m, func(int) bool { return s.match(m, p) == nil })
			continue
		}
		having := s.byConstructor(m, sl.at.typ)
		sl.widen(m, func(c int) bool { return having[c].match(m, p) == nil })
	}
}

// widen allows each further constructor, but not the last, and takes it back unless that is harmless.
func (sl slot) widen(m *budget.Meter, harmless func(constructor int) bool) {
	barred := 0
	for _, allowed := range sl.allow {
		if !allowed {
			barred++
		}
	}
	for c, allowed := range sl.allow {
		if allowed || barred == 1 || m.Spend(1) != nil {
			continue
		}
		sl.allow[c] = true
		sl.allow[c] = harmless(c)
		if sl.allow[c] {
			barred--
		}
	}
}

// byConstructor returns, for each constructor of t, the samples in which it occurs.
// Only those can get into a pattern that comes to allow it.
func (s *Samples) byConstructor(m *budget.Meter, t *shape.Type) []Samples {
	having := make([]Samples, len(t.Constructors))
	var note func(sample, part *shape.Value)
	note = func(sample, part *shape.Value) {
		if part.Type == t {
			having[part.Index].Add(sample)
		}
		for _, arg := range part.Args {
			note(sample, arg)
		}
	}
	for _, v := range s.values {
		if m.Spend(1+v.Compounds()) == nil {
			note(v, v)
		}
	}
	return having
}
