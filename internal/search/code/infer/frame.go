package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxLocations bounds those that are compared with each other.
const maxLocations = 8

// allocations guesses which pointers are nil, which point to what has been allocated since the
// function began, and which point into different allocations.
func (s *Search) allocations(v *vocabulary, wide bool) (formulas []*logic.Expr) {
	own := func(l *logic.Expr) bool { return v.point == v.entry || !v.entry.knows(l) }
	locations := distinct(v.locations)
	for _, l := range keep(locations, own) {
		formulas = append(formulas, memory.IsNil(l), memory.IsNil(l).Not())
	}
	if !wide {
		return formulas
	}
	locations = first(slices.Concat(keep(locations, own), slices.DeleteFunc(slices.Clone(locations), own)), maxLocations)
	for i, l := range keep(locations, own) {
		for _, other := range locations[i+1:] {
			apart := memory.Allocation(l).Eq(memory.Allocation(other)).Not()
			formulas = append(formulas, l.Eq(other))
			formulas = append(formulas, s.strongest(v.point, s.forms.Of(apart), s.forms.Of(apart.Or(memory.IsNil(l))), s.forms.Of(l.Eq(other).Not()))...)
		}
		if s.allocator(v.entry) == nil || v.point == v.entry {
			continue
		}
		fresh := s.allocator(v.entry).Le(memory.Allocation(l))
		ladder := []*logic.Expr{fresh, fresh.Or(memory.IsNil(l))}
		for _, slice := range keep(v.rows, func(slice *logic.Expr) bool { return isSlice(slice) && memory.LocationOf(slice) == l }) {
			ladder = append(ladder, fresh.Or(memory.Cap(slice).Le(s.builder.Int(0))))
			// What has not outgrown its array still starts and ends where it did.
			if start := s.start(v.point, slice); start != nil {
				same := s.builder.And(l.Eq(memory.LocationOf(start)), memory.Offset(slice).Eq(memory.Offset(start)), memory.Cap(slice).Eq(memory.Cap(start)))
				ladder = append(ladder, fresh.Or(same))
			}
		}
		for i, f := range ladder {
			ladder[i] = s.forms.Of(f)
		}
		formulas = append(formulas, s.strongest(v.point, ladder...)...)
	}
	if now := s.allocator(v.point); now != nil {
		formulas = append(formulas, s.allocator(v.entry).Le(now))
	}
	return formulas
}

// allocator returns the number of the next allocation at p, or nil.
func (s *Search) allocator(p *point) *logic.Expr {
	for _, v := range slices.Backward(p.vars) {
		if v.Sort == memory.Counter {
			return v
		}
	}
	return nil
}

// regions returns where a function and its callees write, in terms of its inputs. It leaves out what cannot
// be said so, in the hope that it is new.
func (s *Search) regions(entry *point, callers []*point) (regions []access) {
	if slices.Contains(callers, entry) {
		return nil
	}
	for _, p := range entry.function() {
		var found []access
		for _, write := range normal.Find(isOp(logic.OpStore, logic.OpFill), p.formulas()...) {
			if heap := s.heapOf(write); heap != nil {
				found = append(found, access{heap, write.Args[len(write.Args)-2]})
			}
		}
		for _, way := range p.out {
			if way.callee() != nil {
				for _, r := range s.regions(way.to, append(callers, entry)) {
					found = append(found, access{r.heap, way.forward.Apply(r.location)})
				}
			}
		}
		for _, r := range found {
			for _, l := range alternatives(r.location, maxCases) {
				if l = s.atEntry(p, l); entry.knows(memory.Allocation(l)) && !slices.Contains(regions, access{r.heap, l}) {
					regions = append(regions, access{r.heap, l})
				}
			}
		}
	}
	return regions
}

// alternatives returns a location for each way in which its allocation may have been chosen.
func alternatives(l *logic.Expr, splits int) []*logic.Expr {
	allocation := memory.Allocation(l)
	if allocation.Op != logic.OpIte || splits == 0 {
		return []*logic.Expr{l}
	}
	in := func(truth bool) []*logic.Expr {
		return alternatives(logic.Subst{allocation.Args[0]: l.Builder.Bool(truth)}.Apply(l), splits-1)
	}
	return append(in(true), in(false)...)
}

// atEntry returns a location with the values that its variables first had.
func (s *Search) atEntry(p *point, l *logic.Expr) *logic.Expr {
	for p.isLoop() {
		way := p.entering()[0]
		p, l = way.from, way.forward.Apply(l)
	}
	return l
}

// frames guesses that the cells that existed at the function's entry, and lie outside its regions, are as they were.
func (s *Search) frames(p *point) (formulas []*logic.Expr) {
	if p == p.entry {
		return nil
	}
	l, old := s.builder.Bound("l", memory.Location), s.old(p)
	for _, v := range p.vars {
		before := old.Apply(v)
		if v.Sort.Index != memory.Location || before == v {
			continue
		}
		existed := s.builder.True
		if next := s.allocator(p.entry); next != nil {
			existed = memory.Allocation(l).Lt(next)
		}
		for _, exact := range []bool{false, true} {
			untouched := existed
			for _, r := range s.regions(p.entry, nil) {
				if r.heap == s.heapOf(v) && !(s.allocator(p.entry) != nil && mentions(memory.Allocation(r.location), s.allocator(p.entry))) {
					untouched = untouched.And(s.within(p.entry, l, r.location, exact).Not())
				}
			}
			formulas = append(formulas, s.builder.Forall([]*logic.Expr{l}, untouched.Implies(v.Select(l).Eq(before.Select(l)))))
		}
	}
	return formulas
}

// within is true if l may be a location that a function writes. For an element that is so if it has the
// same allocation or, more exactly, if it lies within the same slice.
func (s *Search) within(entry *point, l, written *logic.Expr, exact bool) *logic.Expr {
	element := normal.ElementOf(written)
	if element == nil && entry.knows(written) {
		return l.Eq(written)
	}
	if base := memory.Allocation(written); exact && element != nil && base.Op == logic.OpField && base.Args[0].Op == logic.OpField && isSlice(base.Args[0].Args[0]) {
		slice, k := base.Args[0].Args[0], s.builder.Bound("k", logic.Integer)
		at := logic.Subst{element: element.With([]*logic.Expr{element.Args[0], memory.Offset(slice).Add(k)})}.Apply(written)
		if entry.knows(at) {
			return s.builder.Exists([]*logic.Expr{k}, memory.Within(k, memory.Len(slice)).And(l.Eq(at)))
		}
	}
	return memory.Allocation(l).Eq(memory.Allocation(written))
}
