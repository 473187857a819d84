package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxCursors bounds the cursors of a point.
const maxCursors = 5

// cursors returns the numbers that say how far a loop has come: those that change, and are tested or
// serve as indices. For a slice that loses elements at the front, it is how many it has lost.
func (s *Search) cursors(v *vocabulary) []*logic.Expr {
	if v.point == v.exit {
		return first(keep(v.numbers, func(x *logic.Expr) bool { return v.changes(x) && !isContent(x) }), maxCursors)
	}
	var indices []*logic.Expr
	for _, p := range v.function() {
		for _, a := range s.accesses(p.formulas()) {
			if element := normal.ElementOf(a.location); element != nil {
				indices = append(indices, element.Args[1])
			}
		}
	}
	var cursors list
	for _, sources := range [][]*logic.Expr{indices, v.tests} {
		for _, x := range keep(slices.Concat(v.numbers, v.extras), v.changes) {
			switch {
			case slices.Contains(v.ends, x):
				cursors.add(x)
			case isContent(x) || !slices.ContainsFunc(sources, func(e *logic.Expr) bool { return mentions(e, x) }):
			case x.Op != logic.OpField || x.Sort != memory.Natural:
				cursors.add(x)
			case v.start[x] != nil:
				cursors.add(s.forms.Of(x.Sub(v.start[x])))
			}
		}
	}
	return first(cursors.all, maxCursors)
}

// restrictions guesses that a quantified formula holds of the indices on one side of a cursor, or of all but the cursor.
func (s *Search) restrictions(v *vocabulary, cursors []*logic.Expr, f *logic.Expr) (formulas []*logic.Expr) {
	for _, forall := range first(normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpForall && len(e.Free) == 0 }, f), 2) {
		for _, side := range s.toured(v, forall) {
			part := s.builder.Forall(forall.Binds(), side.Implies(normal.Body(forall)))
			formulas = append(formulas, logic.Subst{forall: part}.Apply(f))
		}
		indices := keep(forall.Binds(), func(k *logic.Expr) bool { return k.Sort.Kind == logic.IntKind })
		for _, group := range groups(indices) {
			for _, cursor := range cursors {
				for _, below := range []bool{true, false} {
					var ladder []*logic.Expr
					for d := range int64(4) {
						side := s.builder.True
						for _, k := range group {
							if below {
								side = side.And(k.Le(cursor.Plus(1 - d)))
							} else {
								side = side.And(cursor.Plus(d - 1).Le(k))
							}
						}
						if s.inhabited(v, forall, side) {
							part := s.builder.Forall(forall.Binds(), side.Implies(normal.Body(forall)))
							ladder = append(ladder, s.forms.Of(logic.Subst{forall: part}.Apply(f)))
						}
					}
					formulas = append(formulas, s.strongest(v.point, ladder...)...)
				}
				if len(group) == 1 && v.isLoop() {
					part := s.builder.Forall(forall.Binds(), group[0].Eq(cursor).Or(normal.Body(forall)))
					formulas = append(formulas, logic.Subst{forall: part}.Apply(f))
				}
			}
		}
	}
	return formulas
}

// groups returns each variable by itself, and all together.
func groups(vars []*logic.Expr) (groups [][]*logic.Expr) {
	for i := range vars {
		groups = append(groups, vars[i:i+1])
	}
	if len(vars) > 1 {
		groups = append(groups, vars)
	}
	return groups
}

// inhabited reports whether, in some visit, a quantifier's own bounds leave an index on one side of a cursor.
func (s *Search) inhabited(v *vocabulary, forall, side *logic.Expr) bool {
	guards := keep(normal.Conjuncts(normal.Body(forall).Not()), func(f *logic.Expr) bool {
		return normal.IsComparison(positive(f)) && !normal.Has(f, func(e *logic.Expr) bool {
			return len(e.Free) > 0 && e.Op != logic.OpBound && !isOp(logic.OpNot, logic.OpLe, logic.OpEq, logic.OpAdd)(e)
		})
	})
	return len(v.visits) == 0 || !s.always(v.visits, s.builder.Forall(forall.Binds(), s.builder.And(guards...).And(side).Not()))
}

// replacements returns substitutions that put a cursor for the bound that it is tested against,
// and the variables that change for their first values.
func (s *Search) replacements(v *vocabulary, cursors []*logic.Expr) (substs []logic.Subst) {
	if !v.isLoop() {
		return nil
	}
	seen := map[[2]*logic.Expr]bool{}
	add := func(old, by *logic.Expr) {
		if by != nil && !seen[[2]*logic.Expr{old, by}] {
			seen[[2]*logic.Expr{old, by}] = true
			substs = append(substs, logic.Subst{old: by})
		}
	}
	for _, test := range v.tests {
		numbers := s.summands(test)
		if slices.ContainsFunc(numbers, isContent) || !slices.ContainsFunc(numbers, v.changes) {
			continue
		}
		if bounds := slices.DeleteFunc(slices.Clone(numbers), v.changes); len(bounds) > 0 {
			numbers = bounds
		}
		for _, bound := range numbers {
			if value := s.forms.Solve(s.forms.Difference(test), bound); value != nil {
				for _, d := range []int64{0, -1, 1} {
					add(bound, value.Plus(d))
				}
			}
		}
	}
	// A loop that counts down has done the first value less the present one.
	for _, cursor := range cursors {
		if start := v.start[cursor]; start != nil && start.Op != logic.OpInt {
			add(start, start.Sub(cursor))
			add(start, cursor)
		}
	}
	for _, way := range v.entering() {
		substs = append(substs, s.inverse(way, v.point, everything))
	}
	return substs
}

// generalizations guesses that the goals, and what was true before the loop, hold of the part that it has or has not yet reached.
func (s *Search) generalizations(v *vocabulary) (formulas []*logic.Expr) {
	cursors := s.cursors(v)
	replacements := s.replacements(v, cursors)
	for _, goal := range slices.Concat(v.goals.all, s.outerGoals(v.point)) {
		formulas = append(formulas, goal)
		if s.always(v.visits, goal) && !v.dropped(s.forms.Of(goal)) {
			continue
		}
		formulas = append(formulas, s.restrictions(v, cursors, goal)...)
		if s.isBound(goal) || isQuantified(goal) && !normal.Has(goal, isCall) {
			continue
		}
		for _, subst := range replacements {
			if variant := subst.Apply(goal); v.knows(variant) {
				formulas = append(formulas, variant)
			}
		}
	}
	v.derived.add(keep(s.normalize(formulas), isQuantified)...)
	for _, f := range keep(s.inherited(v.point), isQuantified) {
		if v.isLoop() && !s.always(v.visits, f) {
			formulas = append(formulas, s.restrictions(v, cursors, f)...)
		}
	}
	return slices.Concat(formulas, s.entries(v), s.calls(v, cursors, replacements))
}

// outerGoals returns what an inner loop has to leave behind for the guesses of the loop around it to hold again.
func (s *Search) outerGoals(p *point) (goals []*logic.Expr) {
	for _, way := range p.out {
		if !way.back || way.to == p || !way.to.isLoop() {
			continue
		}
		for _, f := range way.to.offered.all {
			if !isPlain(f) && !slices.Contains(way.to.standing(), f) {
				goals = append(goals, s.forms.Of(way.forward.Apply(f)))
			}
		}
	}
	return first(keep(goals, p.knows), maxCursors)
}

// isBound reports whether a formula compares two numbers and no more, which other guesses cover.
func (s *Search) isBound(f *logic.Expr) bool {
	f = positive(s.forms.Unwrapped(f))
	return f.Op == logic.OpLe && len(s.summands(f)) <= 2 && !normal.Has(f, isCall) && !slices.ContainsFunc(f.Args, func(side *logic.Expr) bool {
		rest, _ := side.Offset()
		return rest.Op == logic.OpMul
	})
}

func isQuantified(f *logic.Expr) bool { return normal.Has(f, isOp(logic.OpForall)) }
