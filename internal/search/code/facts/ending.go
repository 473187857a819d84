package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// ending guesses the lemma that a function returns, for all arguments or for those that meet a condition.
func (f *Facts) ending(d *definition) *lemma {
	return f.lemma(subject{name: "ending", of: d.proc}, func() *lemma {
		for _, pre := range f.conditions(d) {
			for _, measure := range d.measures() {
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
	natural := b.And(each(d.counters(), b.Int(0).Le)...)
	if spec := f.specOf(d.proc); spec != nil && len(spec.Pre) > 0 {
		return []*logic.Expr{f.all(spec.Pre)}
	}
	bounded := natural
	for _, in := range d.proc.In {
		for _, c := range d.counters() {
			if hasLength(in) && slices.Contains(d.proc.In, c) {
				bounded = bounded.And(c.Le(memory.Len(in)))
			}
		}
	}
	return slices.Compact([]*logic.Expr{b.True, natural, bounded})
}

func hasLength(e *logic.Expr) bool {
	return e.Sort == memory.Slice || e.Sort == memory.WideSlice || e.Sort == memory.String
}

// measures returns integers that might fall at each call: the room that its tests leave, and the sum of its counters.
func (d *definition) measures() (measures []*logic.Expr) {
	const most = 8
	counters := d.counters()
	if counters == nil {
		return nil
	}
	sum := d.run.Builder.Int(0)
	for _, c := range counters {
		sum = sum.Add(c)
	}
	for _, e := range normal.Find(normal.IsComparison, each(d.own, func(c call) *logic.Expr { return c.when })...) {
		if !normal.Has(e, func(e *logic.Expr) bool { return e.Op == logic.OpSelect || e.Proc != nil }) {
			measures = append(measures, e.Args[0].Sub(e.Args[1]).Plus(1), e.Args[1].Sub(e.Args[0]).Plus(1))
		}
	}
	return append(measures[:min(len(measures), most)], sum)
}
