package infer

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// The most properties that are tried at one point, the visits in which they are, and the indices in each.
const maxProperties, maxSegmentVisits, maxIndex = 60, 80, 24

// properties returns formulas about the element at index s.index: what the loop tests of an element
// or writes to one, with the index in place of a counter, and that an element is as it was.
func (s *Search) properties(v *vocabulary) []*logic.Expr {
	if v.point == v.exit {
		return s.exitProperties(v)
	}
	var about []*logic.Expr
	for _, test := range v.tests {
		if isContent(test) {
			about = append(about, test, test.Not())
		}
		if isContent(test) && test.Op == logic.OpLe {
			sum := s.forms.Difference(test)
			about = append(about, s.forms.AtMostZero(sum.Neg()), s.forms.AtMostZero(sum.Plus(one.Neg())))
		}
	}
	old := s.old(v.point)
	for _, p := range v.function() {
		for _, write := range normal.Find(isOp(logic.OpStore), p.formulas()...) {
			if len(write.Free) == 0 && (s.heapOf(write) != nil || write.Sort.Index == logic.Integer) {
				now := s.current(v.point, []*logic.Expr{write.Args[0].Select(write.Args[1]), write.Args[2]})
				about = append(about, normal.Conjuncts(now[0].Eq(now[1]))...)
				about = append(about, now[0].Eq(old.Apply(now[1])))
				about = append(about, s.indexBounds(v, now[0])...)
			}
		}
	}
	for _, read := range s.current(v.point, s.touched(v.entry)) {
		if !s.isNew(v.point, read.Args[1]) {
			about = append(about, read.Eq(old.Apply(read)))
		}
	}
	var properties list
	for _, f := range about {
		if v.knows(f) && normal.Small(f, 2*maxParts) {
			properties.add(s.abstract(v, s.forms.Of(f))...)
		}
	}
	for _, slice := range v.slices {
		properties.add(s.elementProperties(v, slice)...)
	}
	return first(properties.all, maxProperties)
}

// indexBounds returns bounds that an element would have if it were an index.
func (s *Search) indexBounds(v *vocabulary, element *logic.Expr) (bounds []*logic.Expr) {
	if element.Sort.Kind != logic.IntKind || elementIndex(element) == nil {
		return nil
	}
	bounds = []*logic.Expr{s.builder.Int(0).Le(element), s.builder.Int(-1).Le(element)}
	for _, x := range v.numbers {
		if x.Sort == memory.Length && !v.changes(x) || mentions(element, x) {
			bounds = append(bounds, element.Lt(x), element.Le(x))
		}
	}
	return bounds
}

// exitProperties returns those of a function's loops that can be said at its exit.
func (s *Search) exitProperties(v *vocabulary) (properties []*logic.Expr) {
	for _, loop := range v.entry.loops {
		properties = append(properties, s.properties(s.newVocabulary(loop, true))...)
	}
	for _, way := range v.in {
		properties = append(properties, s.inverse(way, v.point, unknowns).Apply(s.builder.And(properties...)).Args...)
	}
	sayable := func(f *logic.Expr) bool {
		return f.Sort == logic.Bool && v.knows(logic.Subst{s.index: s.builder.Int(0)}.Apply(f))
	}
	return first(distinct(keep(s.current(v.point, properties), sayable)), maxProperties)
}

// abstract returns a formula about the element at a counter as one about the element at s.index, for each such counter.
func (s *Search) abstract(v *vocabulary, f *logic.Expr) (properties []*logic.Expr) {
	for _, read := range normal.Find(func(e *logic.Expr) bool { return elementIndex(e) != nil }, f) {
		index := s.forms.Sum(elementIndex(read))
		for _, t := range index.Terms {
			counter := s.forms.Atom(t.Var)
			if !v.changes(counter) || counter.Sort == memory.Natural {
				continue
			}
			value := s.index
			if t.Times.Equal(one) {
				value = value.Sub(s.forms.Int(index.Const))
			}
			properties = append(properties, s.forms.Of(logic.Subst{counter: value}.Apply(f)))
			// The counter's other uses may be meant as they are, as in a[k] <= a[i].
			if positive(f).Op == logic.OpLe {
				properties = append(properties, s.forms.Of(logic.Subst{read: logic.Subst{counter: value}.Apply(read)}.Apply(f)))
			}
		}
	}
	return properties
}

// elementProperties compares the elements of a slice with the bounds in the goals, for elements that serve as indices.
func (s *Search) elementProperties(v *vocabulary, slice *logic.Expr) (properties []*logic.Expr) {
	for _, goal := range v.goals.all {
		for _, read := range normal.Find(func(e *logic.Expr) bool { return elementIndex(e) != nil && len(e.Free) == 0 }, goal) {
			if read.Args[1].Sort == memory.Location && memory.Allocation(read.Args[1]) == memory.Allocation(slice) && !isQuantified(goal) {
				element := logic.Subst{elementIndex(read): memory.Offset(slice).Add(s.index)}.Apply(read)
				properties = append(properties, s.forms.Of(logic.Subst{read: element}.Apply(goal)))
			}
		}
	}
	return properties
}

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
	for _, x := range v.numbers {
		if x.Sort == memory.Length {
			ends.add(x)
		}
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
			if slices.ContainsFunc(next.masks, func(mask uint32) bool { return mask&(mask-1) != 0 }) {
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
	if visits = spread(visits, maxSegmentVisits); len(properties) == 0 {
		return nil
	}
	segments := s.segments(v, visits)
	truths := make([][]uint32, len(properties))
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
			for j, property := range properties {
				if !s.refutes(state, property) {
					truths[j][i] |= 1 << k
				}
			}
		}
	}
	k := s.builder.Bound("k", logic.Integer)
	for j, property := range properties {
		var kept []segment
		var guesses []*logic.Expr
		for _, segment := range segments {
			if !covers(truths[j], segment.masks) || property.Op == logic.OpBool {
				continue
			}
			body := segment.lo.Le(k).And(k.Lt(segment.hi)).Implies(logic.Subst{s.index: k}.Apply(property))
			if f := s.forms.Of(s.builder.Forall([]*logic.Expr{k}, body)); v.dropped(f) {
				formulas = append(formulas, f)
			} else if v.changes(f) {
				kept, guesses = append(kept, segment), append(guesses, f)
			}
		}
		for i, inner := range kept {
			at := slices.IndexFunc(kept, func(outer segment) bool { return covers(outer.masks, inner.masks) })
			longer := func(outer segment) bool { return covers(outer.masks, inner.masks) && !covers(inner.masks, outer.masks) }
			if at == i && !slices.ContainsFunc(kept, longer) {
				formulas = append(formulas, guesses[i])
			}
		}
	}
	return formulas
}

// spread returns at most n visits, evenly spaced.
func spread(visits []visit, n int) (some []visit) {
	n = min(n, len(visits))
	for i := range n {
		some = append(some, visits[i*len(visits)/n])
	}
	return some
}
