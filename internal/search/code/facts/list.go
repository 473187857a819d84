package facts

import (
	"go/types"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// The inputs of the Proc that copies a slice, an array or a string into a list. Heaps follow.
const (
	listBase = iota
	listOffset
	listLength
)

func (f *Facts) isList(d *definition) bool {
	t := f.claim.Copies[d.proc]
	if t == nil || len(d.own) != 1 {
		return false
	}
	_, isPointer := memory.Under(t).(*types.Pointer)
	return !isPointer
}

// A list is a run of such a Proc.
type list struct{ *logic.Expr }

func (l list) term() *logic.Expr   { return results(l.Expr)[0] }
func (l list) length() *logic.Expr { return l.Args[listLength] }

func (l list) has(i *logic.Expr) *logic.Expr { return memory.Within(i, l.length()) }

// isBeside reports whether two lists are of the same elements, though their heaps may differ.
func (l list) isBeside(other list) bool {
	return slices.Equal(l.Args[:listLength+1], other.Args[:listLength+1])
}

// from returns the list of the elements from i on.
func (l list) from(i *logic.Expr) list {
	args := slices.Clone(l.Args)
	args[listOffset], args[listLength] = args[listOffset].Add(i), l.length().Sub(i)
	return list{l.With(args)}
}

// element returns the term of an element.
func (f *Facts) element(l list, i *logic.Expr) *logic.Expr {
	steps := l.Proc.Steps
	first := f.definition(l.Proc).values.Apply(steps[len(steps)-1].Args[0].Args[0])
	return normal.Bind(l.Proc.In, l.from(i).Args).Apply(first)
}

func (f *Facts) atom(predicate term.Atom, args ...*logic.Expr) *logic.Expr {
	return f.builder.Atom(string(predicate), args...)
}

// listLemma returns a lemma with no witness about any one list. Its proof may use the theory's clauses.
func (f *Facts) listLemma(name string, d *definition, says func(list) *logic.Expr) *lemma {
	return f.lemma(subject{name: name, of: d.proc}, func() *lemma {
		l := f.state(d.proc.In, nil, d.run.Implies(says(list{d.run})))
		f.induction(l, d).rules = f.theories().definitions
		return l
	})
}

// reads are the lemmas that nth0/3 holds of each element, and of nothing else.
func (f *Facts) reads(d *definition, nth term.Atom) []*lemma {
	b := f.builder
	every := f.listLemma("each "+string(nth), d, func(l list) *logic.Expr {
		i := b.Bound("i", logic.Integer)
		return b.Forall([]*logic.Expr{i}, l.has(i).Implies(f.atom(nth, i, l.term(), f.element(l, i))))
	})
	only := f.listLemma("only "+string(nth), d, func(l list) *logic.Expr {
		// A theory may give the index as any term.
		index, x, i := b.Bound("index", logic.Term), b.Bound("x", logic.Term), b.Bound("i", logic.Integer)
		found := b.Exists([]*logic.Expr{i}, b.And(index.Eq(i), l.has(i), x.Eq(f.element(l, i))))
		return b.Forall([]*logic.Expr{index, x}, f.atom(nth, index, l.term(), x).Implies(found))
	})
	return []*lemma{every, only}
}

// counted is the lemma that length/2 gives a list's length.
func (f *Facts) counted(d *definition, length term.Atom) *lemma {
	return f.listLemma(string(length), d, func(l list) *logic.Expr {
		zero := f.builder.Int(0)
		return f.atom(length, l.term(), l.length().Le(zero).Ite(zero, l.length()))
	})
}

// changed is the lemma on two lists of one length, and an index. Unless they differ at some other index,
// which is the witness, the second is the first with that element set. If that changes nothing they are equal.
func (f *Facts) changed(d *definition) *lemma {
	return f.lemma(subject{name: "changed", of: d.proc}, func() *lemma {
		b, th := f.builder, f.theories()
		ghosts, i, witness := f.copies(d.proc.In), b.Var("i", logic.Integer), b.Var("other", logic.Integer)
		one, two := list{d.run}, list{d.run.With(ghosts)}
		differ := func(i *logic.Expr) *logic.Expr { return one.has(i).And(f.element(one, i).Eq(f.element(two, i)).Not()) }
		set := differ(i).Or(one.term().Eq(two.term()))
		for _, name := range th.sets {
			set = set.And(one.has(i).Implies(f.atom(name, i, one.term(), f.element(two, i), two.term())))
		}
		premise := b.And(one.Expr, two.Expr, one.length().Eq(two.length()))
		l := f.state(slices.Concat(d.proc.In, ghosts, []*logic.Expr{i}), []*logic.Expr{witness}, premise.Implies(witness.Eq(i).Not().And(differ(witness)).Or(set)))
		a := f.induction(l, d, append(two.from(b.Int(1)).Args, i.Plus(-1))...)
		a.rules, a.offers = th.definitions, [][]*logic.Expr{{b.Int(0)}, {a.offers[0][0].Plus(1)}}
		a.unfold(two.Expr)
		return l
	})
}

// extended is the lemma that a list with the rest of a longer one appended is that longer one,
// unless they differ at some index, which is the witness.
func (f *Facts) extended(d *definition, name term.Atom) *lemma {
	return f.lemma(subject{name: string(name), of: d.proc}, func() *lemma {
		b := f.builder
		ghosts, witness := f.copies(d.proc.In), b.Var("other", logic.Integer)
		part, whole := list{d.run}, list{d.run.With(ghosts)}
		differ := part.has(witness).And(f.element(part, witness).Eq(f.element(whole, witness)).Not())
		premise := b.And(part.Expr, whole.Expr, f.admits(part.Expr), b.Int(0).Le(part.length()), part.length().Le(whole.length()))
		joined := f.atom(name, part.term(), whole.from(part.length()).term(), whole.term())
		l := f.state(slices.Concat(d.proc.In, ghosts), []*logic.Expr{witness}, premise.Implies(differ.Or(joined)))
		a := f.induction(l, d, whole.from(b.Int(1)).Args...)
		a.rules, a.offers = f.theories().definitions, [][]*logic.Expr{{b.Int(0)}, {a.offers[0][0].Plus(1)}}
		a.unfold(whole.Expr)
		return l
	})
}

// shaped guesses the lemma that a predicate of a theory holds of every term that d makes.
func (f *Facts) shaped(d *definition, predicate term.Atom) *lemma {
	return f.lemma(subject{name: "shaped " + string(predicate), of: d.proc}, func() *lemma {
		a := f.induction(f.state(d.proc.In, nil, d.run.Implies(f.atom(predicate, results(d.run)[0]))), d)
		a.rules = f.theories().definitions
		return a.guess()
	})
}

// lists adds the lemmas on the terms of the query's runs.
func (g *gathering) lists(hasAtoms bool) {
	f := g.facts
	var mentioned []list
	for _, run := range g.runs {
		if f.isList(f.definition(run.Proc)) {
			mentioned = append(mentioned, list{run})
		}
	}
	// The tails that have been unfolded may be what is known of.
	tails := slices.DeleteFunc(normal.Each(g.inner, func(run *logic.Expr) list { return list{run} }), func(l list) bool { return !f.isList(f.definition(l.Proc)) })
	all, earliest := g.history(slices.Concat(mentioned, tails))
	pairs(earliest, len(earliest), func(one, two list) { g.change(one.Expr, two.Expr, f.builder.Int(-1)) })
	wanted := slices.IndexFunc(mentioned, func(l list) bool { return !slices.Contains(g.runs[:g.goals], l.Expr) })
	if wanted <= 0 && g.effort > 0 || wanted < 0 {
		wanted = len(mentioned)
	}
	pairs(mentioned, wanted, func(one, two list) {
		if g.effort > 0 || one.isBeside(two) && !slices.Contains(earliest, one) {
			g.exchange(one, two)
		}
	})
	if !hasAtoms {
		return
	}
	for _, l := range all {
		g.describe(l)
	}
	for _, run := range g.runs {
		for _, predicate := range f.theories().shapes {
			if f.claim.Copies[run.Proc] != nil {
				g.add(f.shaped(f.definition(run.Proc), predicate), run.Args...)
			}
		}
	}
	pairs(mentioned, wanted, func(one, two list) {
		g.extend(one, two, mentioned)
		g.extend(two, one, mentioned)
	})
}

// history takes some lists back through the writes to their heaps, and adds what each write changes.
// It returns all the lists on the way, and those that it ends with.
func (g *gathering) history(lists []list) (all, earliest []list) {
	var undo func(list)
	undo = func(l list) {
		if slices.Contains(all, l) || len(all) > maxTasks {
			return
		}
		all = append(all, l)
		g.visit(l.Expr, 0)
		before, index := g.facts.lastWrite(l)
		if before == nil {
			earliest = append(earliest, l)
		}
		if index != nil {
			g.change(before[0].Expr, l.Expr, index)
		}
		for _, earlier := range before {
			undo(earlier)
		}
	}
	for _, l := range lists {
		undo(l)
	}
	return all, earliest
}

// pairs visits each of the first n lists with each later one of its type, which is passed first. A query
// starts with its goal, so the later is the one that is known.
func pairs(lists []list, n int, visit func(one, two list)) {
	for i, two := range lists[:n] {
		for _, one := range lists[i+1:] {
			if one.Proc == two.Proc {
				visit(one, two)
			}
		}
	}
}

// describe ties a list to the library predicates that the theory uses.
func (g *gathering) describe(l list) {
	f, d := g.facts, g.facts.definition(l.Proc)
	for _, nth := range f.theories().nths {
		for _, lemma := range f.reads(d, nth) {
			g.add(lemma, l.Args...)
		}
	}
	for _, length := range f.theories().lengths {
		g.add(f.counted(d, length), l.Args...)
	}
}

// lastWrite returns a list as it was before the last write to its heaps, with the index that was written, or
// -1 if that is not plain. If the heaps are a choice between two, it returns both and no index.
func (f *Facts) lastWrite(l list) (before []list, index *logic.Expr) {
	var last *logic.Expr
	for _, arg := range l.Args {
		if arg.Sort.Kind == logic.ArrayKind && (arg.Op == logic.OpStore || arg.Op == logic.OpFill || arg.Op == logic.OpIte) && (last == nil || arg.ID > last.ID) {
			last = arg
		}
	}
	if last == nil {
		return nil, nil
	}
	// The fields of an element are in several heaps, which are written together.
	back := func(part int, alike func(*logic.Expr) bool) list {
		return list{l.With(normal.Each(l.Args, func(arg *logic.Expr) *logic.Expr {
			if arg.Sort.Kind == logic.ArrayKind && arg.Op == last.Op && alike(arg) {
				return arg.Args[part]
			}
			return arg
		}))}
	}
	if last.Op == logic.OpIte {
		together := func(arg *logic.Expr) bool { return arg.Args[0] == last.Args[0] }
		return []list{back(1, together), back(2, together)}, nil
	}
	before = []list{back(0, func(arg *logic.Expr) bool { return writtenIndex(arg) == writtenIndex(last) })}
	if index = writtenIndex(last); index == nil {
		return before, f.builder.Int(-1)
	}
	return before, index.Sub(l.Args[listOffset])
}

// writtenIndex returns the index of the one element in which a write is, or nil.
func writtenIndex(write *logic.Expr) *logic.Expr {
	if write.Op != logic.OpStore {
		return nil
	}
	return elementIndex(write.Args[1])
}

// elementIndex returns the index of the element in which a location lies, or nil. An array value is indexed directly.
func elementIndex(location *logic.Expr) *logic.Expr {
	if location.Sort.Kind == logic.IntKind {
		return location
	}
	if element := normal.ElementOf(location); element != nil {
		return element.Args[1]
	}
	return nil
}

// change adds what may show that one list is another with an element set, or is equal to it.
// It returns an index at which they differ otherwise, or nil.
func (g *gathering) change(before, after, index *logic.Expr) *logic.Expr {
	f := g.facts
	l := f.changed(f.definition(before.Proc))
	if l == nil || before == after || !g.affords(task{same, before, after, index}) {
		return nil
	}
	g.visit(before, 0)
	g.visit(after, 0)
	other := g.add(l, slices.Concat(before.Args, after.Args, []*logic.Expr{index})...).Witnesses[0]
	g.compareCalls(list{before}.from(other).Expr, list{after}.from(other).Expr)
	return other
}

// exchange adds what may show that two elements of a list have been set, without knowing which.
func (g *gathering) exchange(before, after list) {
	f := g.facts
	for range 2 {
		index := g.change(before.Expr, after.Expr, f.builder.Int(-1))
		if index == nil || f.theories().sets == nil || !before.isBeside(after) {
			return
		}
		between := f.copyElement(before, after, index)
		g.change(before.Expr, between.Expr, index)
		g.describe(between)
		before = between
	}
	g.change(before.Expr, after.Expr, f.builder.Int(-1))
}

// copyElement returns a list in heaps that have one element as another list has it.
func (f *Facts) copyElement(to, from list, index *logic.Expr) list {
	args := slices.Clone(to.Args)
	first := f.element(list{f.definition(to.Proc).run}, f.builder.Int(0))
	source := normal.Bind(to.Proc.In, from.from(index).Args)
	for _, e := range normal.Find(func(e *logic.Expr) bool { return e.Op == logic.OpSelect }, first) {
		if at := slices.Index(to.Proc.In, e.Args[0]); at >= 0 {
			args[at] = args[at].Store(source.Apply(e.Args[1]), source.Apply(e))
		}
	}
	return list{to.With(args)}
}

// extend adds what may show that one list is the start of another, and that the rest is short or is one of some others.
func (g *gathering) extend(part, whole list, others []list) {
	f := g.facts
	if whole.length().Le(part.length()) == f.builder.True {
		return
	}
	for _, name := range f.theories().appends {
		if l := f.extended(f.definition(part.Proc), name); l != nil && g.affords(task{returning, part.Expr, whole.Expr, nil}) {
			other := g.add(l, slices.Concat(part.Args, whole.Args)...).Witnesses[0]
			g.compareCalls(part.from(other).Expr, whole.from(other).Expr)
			rest := whole.from(part.length())
			g.visit(rest.Expr, 2)
			for _, l := range others {
				if l.Proc == rest.Proc && l != part && l != whole {
					g.change(l.Expr, rest.Expr, f.builder.Int(-1))
				}
			}
		}
	}
}
