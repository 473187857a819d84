package facts

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A relation is what may hold between two runs from one place. In each, the second returns.
type relation uint8

const (
	same      relation = iota // they have the same results
	avoiding                  // as same, and the second avoids some place if the first does
	returning                 // no more than that; if the first is of a predicate, only when it has the kept result
	giving                    // the second has the wanted results, if the first has the kept ones
)

// A comparison is a relation with what it speaks of.
type comparison struct {
	relation
	kept []*logic.Expr // the results of the first run
	// wanted are the results of the second, or the place that it avoids.
	wanted []*logic.Expr
}

// between is true if a comparison holds of two runs.
func (f *Facts) between(c comparison, first, second *logic.Expr) *logic.Expr {
	keeps := f.equal(results(first), c.kept)
	switch {
	case c.relation == same:
		return second.And(f.equal(results(second), results(first)))
	case c.relation == avoiding:
		return f.between(comparison{same, c.kept, nil}, first, second).And(f.avoids(first, c.wanted).Implies(f.avoids(second, c.wanted)))
	case c.relation == giving:
		return keeps.Implies(second.And(f.equal(results(second), c.wanted)))
	case verdict(first) != nil:
		return keeps.Implies(second)
	}
	return second
}

// innermost is the principle of induction on d's calls, as a lemma: if a relation with a run of
// other fails, then d reaches a place, the witness, where it fails although it holds at each call.
// Its variables are d's inputs, other's, what other's offsets exceed d's by, and the comparison's.
//
// With other equal to d this is the frame lemma. For if the body reads the same at the witness
// in both heaps, the runs cannot differ there.
func (f *Facts) innermost(r relation, d, other *definition) *lemma {
	return f.lemma(subject{name: fmt.Sprint("innermost ", r), of: d.proc, other: other.proc}, func() *lemma {
		ghosts, shifts := f.copies(other.proc.In), f.unknowns(other.offsets(other.run))
		c := comparison{relation: r, kept: f.copies(d.proc.Out)}
		switch r {
		case avoiding:
			c.wanted = f.unknowns(d.place(d.run))
		case giving:
			c.wanted = f.copies(other.proc.Out)
		}
		holds := func(run *logic.Expr) *logic.Expr {
			return f.between(c, run, other.shifted(other.beside(other.run.With(ghosts), d, d.place(run)), shifts))
		}
		witness := f.unknowns(d.place(d.run))
		there := d.at(d.run, witness)
		fails := []*logic.Expr{there, f.reaches(d.run, witness), holds(there).Not()}
		for _, next := range within(there, d.own) {
			fails = append(fails, next.when.Implies(holds(next.run)))
		}
		further := slices.Concat(ghosts, shifts, c.kept, c.wanted)
		l := f.state(slices.Concat(d.proc.In, further), witness, d.run.And(holds(d.run).Not()).Implies(f.builder.And(fails...)))
		f.induction(l, d, further...).search()
		return l
	})
}

// compare adds what may show that a relation holds between two runs from one place, give or take their offsets.
func (g *gathering) compare(r relation, first, second *logic.Expr, wanted ...*logic.Expr) {
	f := g.facts
	d, other := f.definition(first.Proc), f.definition(second.Proc)
	l := f.innermost(r, d, other)
	if first == second || l == nil || !g.affords(task{r, first, second, f.builder.Construct("wanted", wanted...)}) {
		return
	}
	c := comparison{r, results(first), wanted}
	shifts := other.offsets(second)
	for i, offset := range other.offsets(other.beside(second, d, d.place(first))) {
		shifts[i] = shifts[i].Sub(offset)
	}
	place := g.add(l, slices.Concat(first.Args, second.Args, shifts, c.kept, wanted)...).Witnesses
	defer g.under(first.And(f.between(c, first, second).Not()))()

	one, two := d.at(first, place), other.shifted(other.beside(second, d, place), shifts)
	g.visit(one, 1)
	switch r {
	case same:
		g.visit(two, 1)
	case avoiding:
		g.unfold(two, f.avoids(one, wanted), f.avoids(two, wanted))
	default:
		g.visit(two, 2)
	}
	g.locate(first, place)
	if d == other {
		g.compareCalls(one, two)
	}
}

// decided is the lemma that a run gets its results at a place that it reaches, the witness: they
// are the same from there, and are not passed on from a call. That is where a search has found something.
func (f *Facts) decided(d *definition) *lemma {
	return f.lemma(subject{name: "decided", of: d.proc}, func() *lemma {
		witness := f.unknowns(d.place(d.run))
		there := d.at(d.run, witness)
		gives := func(run *logic.Expr) *logic.Expr { return f.equal(results(run), results(d.run)) }
		known := []*logic.Expr{there, f.reaches(d.run, witness), gives(there)}
		for _, c := range within(there, d.own) {
			known = append(known, c.when.And(gives(c.run)).Not())
		}
		l := f.state(d.proc.In, witness, d.run.Implies(f.builder.And(known...)))
		f.induction(l, d).search()
		return l
	})
}

// explain adds where a search that follows pointers gets its results.
func (g *gathering) explain(run *logic.Expr) {
	f, d := g.facts, g.facts.definition(run.Proc)
	isSearch := d.follows() && f.claim.Copies[d.proc] == nil && len(d.results) > 0 && d.results[0].Sort.Kind != logic.IntKind
	if l := f.decided(d); isSearch && l != nil && g.affords(task{relation: giving, first: run}) {
		place := g.add(l, run.Args...).Witnesses
		g.visit(d.at(run, place), 1)
		g.locate(run, place)
	}
}

// locate adds what is known of a place if a run reaches it.
func (g *gathering) locate(run *logic.Expr, place []*logic.Expr) {
	f, d := g.facts, g.facts.definition(run.Proc)
	g.add(f.descent(d), slices.Concat(run.Args, place)...)
	for _, other := range g.runs {
		predicate := f.definition(other.Proc)
		if g.sources[other] && d.project(place, predicate) != nil {
			g.add(f.descent(predicate), slices.Concat(other.Args, d.project(place, predicate))...)
		}
		if verdict(other) == nil || !g.meet(run, other) {
			continue
		}
		for _, truth := range []bool{true, false} {
			if g.known[verdict(other).Eq(f.builder.Bool(!truth))] {
				continue
			}
			if l := f.inherited(d, predicate, truth); l != nil {
				there := predicate.beside(f.inHeapsOf(other, run), d, place)
				g.add(l, slices.Concat(run.Args, there.Args, place)...)
				g.visit(there, 1)
			}
		}
	}
}

// compareCalls compares the calls of other recursive functions that two runs of one function make.
func (g *gathering) compareCalls(first, second *logic.Expr) {
	d := g.facts.definition(first.Proc)
	others := g.facts.callsOf(second)
	for i, c := range g.facts.callsOf(first) {
		switch callee := g.facts.definition(c.run.Proc); {
		case callee == nil || callee == d || c.run == others[i].run || g.isFull():
		case !callee.recursive:
			g.compareCalls(c.run, others[i].run)
		case callee.own != nil:
			g.frame(c.run, callee.at(others[i].run, callee.place(c.run)))
		}
	}
}

// frame adds what may show that a run has the same results in other heaps.
func (g *gathering) frame(before, after *logic.Expr) {
	if d := g.facts.definition(before.Proc); g.facts.isList(d) {
		g.change(before, after, g.facts.builder.Int(-1))
	} else {
		g.compare(same, before, after)
	}
}

// meet reports whether two recursive runs are to be taken as starting from one place.
func (g *gathering) meet(one, two *logic.Expr) bool {
	d, other := g.facts.definition(one.Proc), g.facts.definition(two.Proc)
	place := d.project(d.place(one), other)
	return place != nil && (slices.Equal(place, other.place(two)) || g.effort > 1 && slices.Contains(g.runs, one) && slices.Contains(g.runs, two))
}

// heap returns the heap of which an input holds the contents, or nil.
func (f *Facts) heap(input *logic.Expr) *memory.Heap { return f.claim.About(input).Heap }

// inHeapsOf returns a run with the contents of the heaps that another has too.
func (f *Facts) inHeapsOf(run, other *logic.Expr) *logic.Expr {
	args := slices.Clone(run.Args)
	for i, in := range run.Proc.In {
		at := slices.IndexFunc(other.Proc.In, func(v *logic.Expr) bool { return f.heap(v) == f.heap(in) })
		if f.heap(in) != nil && at >= 0 {
			args[i] = other.Args[at]
		}
	}
	return run.With(args)
}
