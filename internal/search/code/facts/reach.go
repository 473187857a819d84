package facts

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A run reaches the places of the calls that it leads to. It reads what the body reads at those
// places, so the lemmas here say which writes cannot touch it.

// An avoider is a Proc that returns if a run never comes to a place. Its inputs are those of the
// function that decide which calls are made, and then the place.
type avoider struct {
	proc *logic.Proc
	kept []int
}

func (f *Facts) avoider(d *definition) *avoider {
	if d.avoider != nil {
		return d.avoider
	}
	b, a := f.builder, new(avoider)
	deciding := d.place(d.run)
	for _, c := range d.own {
		deciding = append(append(deciding, c.when), d.place(c.run)...)
	}
	used := normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpVar }, deciding...)
	var inputs []*logic.Expr
	for i, in := range d.proc.In {
		if slices.Contains(used, in) {
			a.kept, inputs = append(a.kept, i), append(inputs, in)
		}
	}
	bare, place := f.unknowns(inputs), f.unknowns(d.place(d.run))
	a.proc = &logic.Proc{Name: "avoids " + d.proc.Name, In: slices.Concat(bare, place), Status: b.Var("status", logic.Integer)}
	s := normal.Bind(inputs, bare)
	a.proc.Steps = []logic.Step{{Action: logic.Check, When: b.True, Holds: f.equal(normal.Each(d.place(d.run), s.Apply), place).Not(), Site: &logic.Site{Ends: logic.Failed}}}
	d.avoider, f.avoiders[a.proc] = a, true
	for _, c := range d.own {
		args := normal.Each(f.avoids(c.run, place).Args, s.Apply)
		a.proc.Steps = append(a.proc.Steps, logic.Step{Action: logic.Call, When: s.Apply(c.when), Callee: a.proc, Args: args, Status: b.Var("status", logic.Integer)})
	}
	a.proc.Steps = append(a.proc.Steps, logic.Step{Action: logic.Return, When: b.True})
	return a
}

// avoids is true if a run that returns never comes to a place. It is a run too.
func (f *Facts) avoids(run *logic.Expr, place []*logic.Expr) *logic.Expr {
	a := f.avoider(f.definition(run.Proc))
	return f.builder.Returns(a.proc, append(normal.Each(a.kept, func(i int) *logic.Expr { return run.Args[i] }), place...)...)
}

// reaches is true if a run returns, and comes to a place on the way.
func (f *Facts) reaches(run *logic.Expr, place []*logic.Expr) *logic.Expr {
	return run.And(f.avoids(run, place).Not())
}

// Confined returns a guess at what a run reads, if it follows a pointer, and otherwise nil: that each pointer
// which it comes to is allowed. That is asked of the pointer, and of whether any other run comes to it.
func (f *Facts) Confined(run *logic.Expr, allowed func(pointer *logic.Expr, reached func(other *logic.Expr) *logic.Expr) *logic.Expr) *logic.Expr {
	d := f.definition(run.Proc)
	if d == nil || d.own == nil {
		return nil
	}
	place := normal.Each(d.place(d.run), func(e *logic.Expr) *logic.Expr { return f.builder.Bound("p", e.Sort.Bare()) })
	pointer := d.pointers(place)
	if len(pointer) != len(memory.Location.Fields) {
		return nil
	}
	reached := func(other *logic.Expr) *logic.Expr {
		reader := f.definition(other.Proc)
		if reader == nil || reader.own == nil || d.project(place, reader) == nil {
			return f.builder.False
		}
		return f.reaches(other, d.project(place, reader))
	}
	return f.builder.Forall(place, f.reaches(run, place).Implies(allowed(f.builder.Record(memory.Location, pointer...), reached)))
}

// descent is the lemma that the run from a place which is reached returns too, and that what
// never grows in a call is no greater there. If the recursion follows pointers, the place is the
// first or has a caller, which is the witness. So it is held in the heap, and is as old as that.
func (f *Facts) descent(d *definition) *lemma {
	return f.lemma(subject{name: "descent", of: d.proc}, func() *lemma {
		first := d.place(d.run)
		place := f.unknowns(first)
		there := d.at(d.run, place)
		known := []*logic.Expr{there}
		for _, e := range f.falling(d) {
			known = append(known, normal.Bind(d.proc.In, there.Args).Apply(e).Le(e))
		}
		var caller []*logic.Expr
		if d.follows() {
			caller = f.unknowns(first)
			ways := []*logic.Expr{f.equal(place, first)}
			for _, c := range within(d.at(d.run, caller), d.own) {
				ways = append(ways, c.when.And(f.equal(place, d.place(c.run))))
			}
			known = append(known, f.builder.Or(ways...))
		}
		l := f.state(slices.Concat(d.proc.In, place), caller, f.reaches(d.run, place).Implies(f.builder.And(known...)))
		a := f.induction(l, d, place...)
		a.offer(first...)
		a.unfold(f.avoids(d.run, place))
		return l
	})
}

// falling returns some sums of the integers of a place that no call increases.
func (f *Facts) falling(d *definition) (falling []*logic.Expr) {
	counters := d.counters()
	sums := slices.Clone(counters)
	for i, c := range counters {
		for _, other := range counters[:i] {
			sums = append(sums, c.Add(other))
		}
	}
	for _, e := range slices.Concat(sums, normal.Each(sums, (*logic.Expr).Neg)) {
		g := f.gathering(0)
		g.unfold(d.run)
		kept := normal.Each(d.own, func(c call) *logic.Expr { return c.when.Implies(normal.Bind(d.proc.In, c.run.Args).Apply(e).Le(e)) })
		if f.implied(guessSteps, d.run.Implies(f.builder.And(kept...)), g.instances, nil) {
			falling = append(falling, e)
		}
	}
	return falling
}

// inherited guesses the lemma that a predicate which has some truth value where a run starts
// has it wherever the run comes. Its variables are d's inputs, the predicate's, and the place.
func (f *Facts) inherited(d, predicate *definition, truth bool) *lemma {
	return f.lemma(subject{name: fmt.Sprint("inherited ", truth), of: d.proc, other: predicate.proc}, func() *lemma {
		ghosts, place := f.copies(predicate.proc.In), f.unknowns(d.place(d.run))
		other := f.inHeapsOf(predicate.run.With(ghosts), d.run)
		holds := func(place []*logic.Expr) *logic.Expr {
			run := predicate.beside(other, d, place)
			return run.And(verdict(run).Eq(f.builder.Bool(truth)))
		}
		l := f.state(slices.Concat(d.proc.In, ghosts, place), nil, f.reaches(d.run, place).And(holds(d.place(d.run))).Implies(holds(place)))
		a := f.induction(l, d, slices.Concat(ghosts, place)...)
		a.unfold(f.avoids(d.run, place), predicate.beside(other, d, d.place(d.run)))
		for _, c := range d.own {
			a.unfold(predicate.beside(other, d, d.place(c.run)))
		}
		return a.guess()
	})
}

// onward is the lemma that a run reaches the calls that are made at a place that it reaches.
func (f *Facts) onward(d *definition) *lemma {
	return f.lemma(subject{name: "onward", of: d.proc}, func() *lemma {
		place := f.unknowns(d.place(d.run))
		calls := within(d.at(d.run, place), d.own)
		next := normal.Each(calls, func(c call) *logic.Expr { return c.when.Implies(f.reaches(d.run, d.place(c.run))) })
		l := f.state(slices.Concat(d.proc.In, place), nil, f.reaches(d.run, place).Implies(f.builder.And(next...)))
		a := f.induction(l, d, place...)
		a.unfold(f.avoids(d.run, place))
		for i, c := range calls {
			a.unfold(f.avoids(d.run, d.place(c.run)), f.avoids(d.own[i].run, d.place(c.run)))
		}
		return l
	})
}

// acyclic is the lemma that a run which returns does not come back to its first place.
func (f *Facts) acyclic(d *definition) *lemma {
	return f.lemma(subject{name: "acyclic", of: d.proc}, func() *lemma {
		first := d.place(d.run)
		leaves := normal.Each(d.own, func(c call) *logic.Expr { return c.when.Implies(f.avoids(c.run, first)) })
		l := f.state(d.proc.In, nil, d.run.Implies(f.builder.And(leaves...)))
		a := f.induction(l, d)
		for _, c := range d.own {
			a.unfold(c.run, f.avoids(c.run, first))
			for _, next := range within(c.run, d.own) {
				a.add(f.onward(d), slices.Concat(next.run.Args, first)...)
			}
		}
		return l
	})
}
