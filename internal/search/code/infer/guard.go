package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxGuards bounds the guards of a point, and maxGuarded the guesses under each.
const maxGuards, maxGuarded = 6, 16

// guards returns literals that divide the visits of a point into phases: flags, nil pointers,
// numbers that are still negative, conditions on the arguments, and counters that have just been reset.
func (s *Search) guards(v *vocabulary) (guards []*logic.Expr) {
	own := func(e *logic.Expr) bool { return v.point == v.entry || !v.entry.knows(e) }
	var atoms list
	atoms.add(keep(v.tests, func(test *logic.Expr) bool { return own(test) && !normal.IsComparison(test) })...)
	for _, l := range keep(v.locations, own) {
		if isNil := memory.IsNil(l); v.point == v.exit || slices.Contains(v.tests, isNil) {
			atoms.add(isNil)
		}
	}
	for _, x := range keep(v.numbers, v.changes) {
		if start := v.start[x]; v.point == v.exit || start != nil && start.Op == logic.OpInt && start.Int.Sign() < 0 {
			atoms.add(positive(s.forms.Of(x.Lt(s.builder.Int(0)))))
		}
	}
	atoms.add(keep(v.tests, func(test *logic.Expr) bool { return !own(test) })...)
	for _, x := range s.cyclic(v) {
		atoms.add(positive(s.forms.Of(x.Eq(v.start[x]))))
	}
	for _, atom := range atoms.all {
		same := func(guard *logic.Expr) bool { return s.always(v.visits, guard.Eq(atom)) }
		if len(guards) < 2*maxGuards && !same(s.builder.True) && !same(s.builder.False) && !slices.ContainsFunc(guards, same) {
			guards = append(guards, atom, atom.Not())
		}
	}
	return guards
}

// cyclic returns the numbers that an iteration may set back to their first values.
func (s *Search) cyclic(v *vocabulary) []*logic.Expr {
	return keep(v.numbers, func(x *logic.Expr) bool { return slices.Contains(s.updates(v.point, x), v.start[x]) })
}

// periods guesses that each of those stays below a constant with which its next value is compared.
func (s *Search) periods(v *vocabulary) (formulas []*logic.Expr) {
	for _, x := range s.cyclic(v) {
		tests := normal.Find(func(e *logic.Expr) bool { return normal.IsComparison(e) && mentions(e, x) }, v.formulas()...)
		for _, test := range tests {
			for _, limit := range keep(test.Args, isOp(logic.OpInt)) {
				formulas = append(formulas, x.Lt(limit), x.Le(limit))
			}
		}
	}
	return formulas
}

// guarded guesses what is true in one phase, but not in all. If wide, that includes quantified formulas.
func (s *Search) guarded(v *vocabulary, wide bool) (formulas []*logic.Expr) {
	var properties []*logic.Expr
	if wide {
		properties = s.properties(v)
	}
	for _, guard := range s.guards(v) {
		visits := s.where(v.visits, guard)
		guesses := slices.Concat(v.goals.all, s.definitions(v.point), s.numeric(v, visits), s.allocations(v, false), s.universals(v, properties, visits))
		for _, test := range v.tests {
			if wide && v.changes(test) && isContent(test) {
				guesses = append(guesses, test, test.Not())
			}
		}
		if v.point == v.exit {
			guesses = append(guesses, s.inherited(v.point)...)
		}
		guesses = keep(s.plausible(visits, s.normalize(guesses)), func(f *logic.Expr) bool {
			return (wide || isPlain(f)) && f != guard && !s.always(v.visits, f) && !s.follows(f, guard)
		})
		for _, f := range first(s.weakened(v.point, guard, guesses), maxGuarded) {
			formulas = append(formulas, guard.Implies(f))
		}
	}
	return formulas
}

// follows reports whether one bound is plainly no tighter than another.
func (s *Search) follows(weak, strong *logic.Expr) bool {
	if positive(weak).Op != logic.OpLe || positive(strong).Op != logic.OpLe || (weak.Op == logic.OpNot) != (strong.Op == logic.OpNot) {
		return false
	}
	gap := s.forms.Difference(positive(strong)).Sub(s.forms.Difference(positive(weak)))
	if weak.Op == logic.OpNot {
		gap = gap.Neg()
	}
	return gap.IsConstant() && gap.Const.Sign() >= 0
}

// weakened leaves out each bound that follows from another, unless that has been dropped under the guard before.
func (s *Search) weakened(p *point, guard *logic.Expr, formulas []*logic.Expr) []*logic.Expr {
	return keep(formulas, func(weak *logic.Expr) bool {
		return !slices.ContainsFunc(formulas, func(strong *logic.Expr) bool {
			return strong != weak && s.follows(weak, strong) && !p.dropped(s.forms.Of(guard.Implies(strong)))
		})
	})
}
