package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// isMapRead reports whether e reads, at some key, one of the arrays in a map's cell.
func (s *Search) isMapRead(e *logic.Expr, array int) bool {
	if e.Op != logic.OpSelect || e.Args[0].Op != logic.OpField || e.Args[0].Index != array || e.Args[0].Args[0].Op != logic.OpSelect {
		return false
	}
	heap := s.heapOf(e.Args[0].Args[0].Args[0])
	return heap != nil && heap.Kind == memory.Maps
}

// toured returns, for a loop that ranges over a map, that it has or has not yet come to the key of which a quantifier speaks.
func (s *Search) toured(v *vocabulary, forall *logic.Expr) (sides []*logic.Expr) {
	hasKey := func(e *logic.Expr) bool {
		return s.isMapRead(e, memory.MapHas) && len(e.Args[1].Free) == 1 && slices.Contains(forall.Binds(), e.Args[1].Free[0])
	}
	for _, has := range first(normal.Find(hasKey, forall), 1) {
		for _, seen := range v.vars {
			if v.isLoop() && seen.Sort.Name == has.Args[0].Sort.Name && v.changes(seen) {
				sides = append(sides, seen.Select(has.Args[1]), seen.Select(has.Args[1]).Not())
			}
		}
	}
	return sides
}

// entries guesses that what a goal says of one entry of a map is true of all, and that the values of a map that counts are bounded.
func (s *Search) entries(v *vocabulary) (formulas []*logic.Expr) {
	for _, goal := range v.goals.all {
		for _, entry := range normal.Find(func(e *logic.Expr) bool { return s.isMapRead(e, memory.MapValues) && len(e.Args[0].Free) == 0 }, goal) {
			key := s.builder.Bound("key", entry.Args[0].Sort.Index)
			var properties []*logic.Expr
			if len(entry.Free) == 0 {
				properties = append(properties, logic.Subst{entry.Args[1]: key}.Apply(goal))
			}
			if value := entry.Args[0].Select(key); value.Sort.Kind == logic.IntKind && v.changes(entry.Args[0]) {
				properties = append(properties, s.builder.Int(0).Le(value), s.builder.Int(1).Le(value))
				for _, cursor := range s.cursors(v) {
					properties = append(properties, value.Lt(cursor), value.Le(cursor))
				}
			}
			has := entry.Args[0].Args[0].Field(memory.MapHas).Select(key)
			for _, property := range properties {
				formulas = append(formulas, s.builder.Forall([]*logic.Expr{key}, has.Implies(property)))
			}
		}
	}
	return formulas
}
