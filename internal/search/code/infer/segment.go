package infer

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// The most visits in which properties are tried, and the most indices in each.
const maxSegmentVisits, maxIndex = 60, 24

// A segment is the indices from lo up to hi.
type segment struct {
	lo, hi *logic.Expr
	// masks has a bit for each of its indices in each visit. The top bit stands for any below 0.
	masks []uint32
}

// segments returns those between the cursors, their first values and the ends of the slices, the longer of two alike first.
func (s *Search) segments(v *vocabulary, visits []visit) (segments []segment) {
	var ends list
	ends.add(s.builder.Int(0))
	for _, row := range v.rows {
		ends.add(memory.Len(row))
	}
	for _, cursor := range s.cursors(v) {
		ends.add(cursor.Plus(1), cursor)
		if start := v.start[cursor]; start != nil {
			ends.add(s.forms.Unwrapped(start), s.forms.Unwrapped(start.Plus(1)))
		}
	}
	below := map[*logic.Expr][]uint32{}
	for _, visit := range visits {
		for _, end := range ends.all {
			n, _ := s.value(visit, end).(term.Int)
			mask := uint32(1)<<min(max(n, 0), maxIndex) - 1
			if n >= 0 {
				mask |= 1 << 31
			}
			below[end] = append(below[end], mask)
		}
	}
	for _, lo := range ends.all {
		for _, hi := range ends.all {
			if hi.Sub(lo).Op == logic.OpInt {
				continue
			}
			next := segment{lo, hi, make([]uint32, len(visits))}
			for i := range visits {
				next.masks[i] = below[hi][i] &^ below[lo][i]
			}
			// A segment of one index in every visit says no more than a formula without a quantifier.
			long := slices.ContainsFunc(next.masks, func(mask uint32) bool { return mask&(mask-1) != 0 })
			// Rules about pending functions may leave no samples. The likeliest segments then have one end fixed.
			if long || len(v.visits) == 0 && v.changes(lo) != v.changes(hi) && hi != ends.all[0] {
				segments = append(segments, next)
			}
		}
	}
	return segments
}

func covers(outer, inner []uint32) bool {
	for i, mask := range inner {
		if mask&^outer[i] != 0 {
			return false
		}
	}
	return true
}

// universals guesses that each property holds on the longest segments on which it does in some visits.
func (s *Search) universals(v *vocabulary, properties []*logic.Expr, visits []visit) (formulas []*logic.Expr) {
	visits = spread(visits, maxSegmentVisits)
	if len(properties) == 0 {
		return nil
	}
	segments := s.segments(v, visits)
	truths := make([][]uint32, len(properties))
	var tests []*logic.Expr
	for _, property := range properties {
		tests = append(tests, s.inside(v, property).And(property))
	}
	for i, visit := range visits {
		var wanted uint32
		for _, segment := range segments {
			wanted |= segment.masks[i]
		}
		for j := range properties {
			truths[j] = append(truths[j], 0)
		}
		for k := 0; k < maxIndex && wanted<<1>>(k+1) != 0; k++ {
			state := visit.With([]*logic.Expr{s.index}, []term.Term{term.Int(k)})
			for j, test := range tests {
				if !s.refutes(state, test) {
					truths[j][i] |= 1 << k
				}
			}
		}
	}
	var all []universal
	k := s.builder.Bound("k", logic.Integer)
	for j, property := range properties {
		for _, segment := range segments {
			if !covers(truths[j], segment.masks) {
				continue
			}
			body := segment.lo.Le(k).And(k.Lt(segment.hi)).Implies(logic.Subst{s.index: k}.Apply(property))
			if f := s.forms.Of(s.builder.Forall([]*logic.Expr{k}, body)); !v.dropped(f) && v.changes(f) {
				all = append(all, universal{f, property, segment.masks})
			}
		}
	}
	implies := func(u, w universal) bool {
		return len(visits) > 0 && (u.property == w.property || s.follows(w.property, u.property)) && covers(u.masks, w.masks)
	}
	for i, u := range all {
		stronger := func(w universal) bool { return implies(w, u) && !implies(u, w) }
		if !slices.ContainsFunc(all[:i], func(w universal) bool { return implies(w, u) }) && !slices.ContainsFunc(all, stronger) {
			formulas = append(formulas, u.formula)
		}
	}
	return formulas
}

// A universal says that a property holds on a segment.
type universal struct {
	formula, property *logic.Expr
	masks             []uint32
}

// spread returns at most n visits, evenly spaced.
func spread(visits []visit, n int) (some []visit) {
	n = min(n, len(visits))
	for i := range n {
		some = append(some, visits[i*len(visits)/n])
	}
	return some
}
