package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// ending guesses the lemma that a function returns, for all arguments or for those that meet a condition.
func (f *Facts) ending(d *definition) *lemma {
	return f.lemma(subject{name: "ending", of: d.proc}, func() *lemma {
		for _, pre := range f.conditions(d) {
			for _, measure := range f.measures(d) {
				l := f.state(d.proc.In, nil, f.admits(d.run).And(pre).Implies(d.run))
				if f.induction(l, d).by(measure).guess() != nil {
					return l
				}
			}
		}
		return nil
	})
}

// conditions returns those under which a function might return, the weakest first.
func (f *Facts) conditions(d *definition) []*logic.Expr {
	b := f.builder
	if spec := f.specOf(d.proc); spec != nil && len(spec.Pre) > 0 {
		return []*logic.Expr{f.all(spec.Pre)}
	}
	// Bounds that the first call passes are often kept by the others.
	bounds := b.And(slices.DeleteFunc(normal.Conjuncts(d.ends), readsMemory)...)
	return slices.Compact([]*logic.Expr{bounds, bounds.And(b.And(normal.Each(d.counters(), b.Int(0).Le)...))})
}

func readsMemory(e *logic.Expr) bool {
	return normal.Has(e, func(e *logic.Expr) bool { return e.Op == logic.OpSelect || e.Proc != nil })
}

// rooms returns the differences between the sides of the tests that lead to a call, where those read no memory.
func (d *definition) rooms() (rooms []*logic.Expr) {
	const most = 8
	for _, e := range normal.Find(normal.IsComparison, normal.Each(d.own, func(c call) *logic.Expr { return c.when })...) {
		if len(rooms) < most && !readsMemory(e) {
			rooms = append(rooms, e.Args[0].Sub(e.Args[1]), e.Args[1].Sub(e.Args[0]))
		}
	}
	return rooms
}

// growth returns what a call adds to an integer, supposing that nothing wraps.
func (f *Facts) growth(e *logic.Expr, c call) *logic.Expr {
	return f.forms.Unwrapped(normal.Bind(c.run.Proc.In, c.run.Args).Apply(e).Sub(e))
}

// measures returns integers that might fall at each call: the room that a test leaves, and the sum of the counters.
func (f *Facts) measures(d *definition) []*logic.Expr {
	counters := d.counters()
	if counters == nil {
		return nil
	}
	sum := f.builder.Int(0)
	for _, c := range counters {
		sum = sum.Add(c)
	}
	measures := append(normal.Each(d.rooms(), func(e *logic.Expr) *logic.Expr { return e.Plus(1) }), sum)
	return slices.DeleteFunc(measures, func(e *logic.Expr) bool {
		return slices.ContainsFunc(d.own, func(c call) bool { return f.growth(e, c).Range.Natural() })
	})
}
