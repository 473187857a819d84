package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A fold is a recursion that goes through a range, one step at a time. What it does at each
// step can then be said with an index, which counts the steps from 0.
type fold struct {
	*definition
	strides []*logic.Expr // by which its place moves
	lengths []*logic.Expr // one of which may be the number of steps
}

// fold returns nil if d is no fold.
func (f *Facts) fold(d *definition) *fold {
	if len(d.own) != 1 || len(d.results) != 1 || f.isList(d) {
		return nil
	}
	o := &fold{definition: d}
	for _, e := range d.place(d.run) {
		if e.Sort.Kind != logic.IntKind || f.growth(e, d.own[0]).Op != logic.OpInt {
			return nil
		}
		o.strides = append(o.strides, f.growth(e, d.own[0]))
	}
	for _, room := range d.rooms() {
		if f.growth(room, d.own[0]) == f.builder.Int(-1) {
			o.lengths = append(o.lengths, f.forms.Unwrapped(room), f.forms.Unwrapped(room.Plus(1)))
		}
	}
	return o
}

// after returns what an expression over the inputs is after k steps.
func (o *fold) after(k, e *logic.Expr) *logic.Expr {
	place := o.place(o.run)
	for i, stride := range o.strides {
		place[i] = place[i].Add(k.Mul(stride))
	}
	return normal.Bind(o.proc.In, o.at(o.run, place).Args).Apply(e)
}

// given returns the result of a step, if the rest of the range has some value.
func (o *fold) given(rest *logic.Expr) *logic.Expr {
	return logic.Subst{results(o.own[0].run)[0]: rest}.Apply(o.results[0])
}

// quantified guesses the lemma that a predicate says that some test holds at every step, or that it holds at one.
func (f *Facts) quantified(d *definition) *lemma {
	return f.lemma(subject{name: "quantified", of: d.proc}, func() *lemma {
		b, o := f.builder, f.fold(d)
		if o == nil || verdict(d.run) == nil {
			return nil
		}
		k := b.Bound("k", logic.Integer)
		for _, length := range o.lengths {
			for _, truth := range []*logic.Expr{b.True, b.False} {
				keeps := o.after(k, f.forms.Unwrapped(o.given(truth).Eq(truth)))
				all := b.Forall([]*logic.Expr{k}, memory.Within(k, length).Implies(keeps))
				if l := f.state(d.proc.In, nil, d.run.Implies(verdict(d.run).Eq(truth).Eq(all))); f.induction(l, d).guess() != nil {
					return l
				}
			}
		}
		return nil
	})
}

// readOf returns the read that each step makes of the heap which is one of the inputs, if it makes just one.
func (f *Facts) readOf(o *fold, input int) *logic.Expr {
	reads := normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpSelect && e.Args[0] == o.proc.In[input] }, o.results[0], o.ends)
	if len(reads) != 1 || f.heap(o.proc.In[input]) == nil || elementIndex(reads[0].Args[1]) == nil {
		return nil
	}
	return reads[0]
}

// updated guesses the lemma that a write to the element of one step changes a sum by just that step's share.
// Its variables are the inputs, the step, and the value.
func (f *Facts) updated(o *fold, input int) *lemma {
	read := f.readOf(o, input)
	return f.lemma(subject{name: "updated", of: o.proc, formula: read}, func() *lemma {
		b, before := f.builder, results(o.run)[0]
		if read == nil || before.Sort.Kind != logic.IntKind {
			return nil
		}
		k, value := b.Var("k", logic.Integer), b.Var("value", read.Sort)
		heap := read.Args[0].Store(o.after(k, f.forms.Unwrapped(read.Args[1])), value)
		run := o.run.With(slices.Replace(slices.Clone(o.proc.In), input, input+1, heap))
		share := o.given(b.Int(0))
		change := o.after(k, logic.Subst{read: value}.Apply(share).Sub(share))
		for _, length := range o.lengths {
			sum := before.Add(memory.Within(k, length).Ite(change, b.Int(0))).Wrap(before.Sort)
			l := f.state(append(slices.Clip(o.proc.In), k, value), nil, o.run.And(f.meets(value, value.Sort)).Implies(run.And(results(run)[0].Eq(sum))))
			a := f.induction(l, o.definition, k.Plus(-1), value)
			a.steps *= 10 // sums that wrap have many cases
			a.unfold(run)
			if a.guess() != nil {
				return l
			}
		}
		return nil
	})
}

// updates takes a run of a fold back through the writes to elements, and adds what each changes.
func (g *gathering) updates(run *logic.Expr) {
	f := g.facts
	o := f.fold(f.definition(run.Proc))
	at := slices.IndexFunc(run.Args, func(arg *logic.Expr) bool {
		return arg.Sort.Kind == logic.ArrayKind && (arg.Op == logic.OpStore || arg.Op == logic.OpIte)
	})
	if o == nil || at < 0 || f.readOf(o, at) == nil || !g.affords(task{first: run}) {
		return
	}
	write := run.Args[at]
	with := func(heap *logic.Expr) *logic.Expr {
		return run.With(slices.Replace(slices.Clone(run.Args), at, at+1, heap))
	}
	if write.Op == logic.OpIte {
		g.updates(with(write.Args[1]))
		g.updates(with(write.Args[2]))
		return
	}
	before, index := with(write.Args[0]), f.forms.Unwrapped(elementIndex(f.readOf(o, at).Args[1]))
	// The index moves by 1 or -1, which is its own inverse.
	stride := f.growth(index, o.own[0])
	if written := elementIndex(write.Args[1]); written != nil && stride.Mul(stride) == f.builder.Int(1) {
		step := written.Sub(normal.Bind(o.proc.In, before.Args).Apply(index)).Mul(stride)
		g.add(f.updated(o, at), append(slices.Clip(before.Args), step, write.Args[2])...)
		g.visit(before, 0)
	}
	g.updates(before)
}
