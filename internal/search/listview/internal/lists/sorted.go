package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A search of an ordered set stops early, so its failure says that an element is absent only if the list is sorted.

// defineSorted defines sorted(L), and above(L, B): the elements of L rise from B on.
func (t *Theory) defineSorted() {
	t.above, t.sorted = t.Fresh("list_above", 2), t.Fresh("sorted_list", 1)
	t.Define(transform.Clause{Head: atom(t.above, term.Nil, vB)},
		transform.Clause{Head: atom(t.above, cons(vX, vL), vB), Body: all(atom(t.above, vL, vX), before(vB, vX))})
	t.Define(transform.Clause{Head: t.Sorted(term.Nil)},
		transform.Clause{Head: t.Sorted(cons(vX, vL)), Body: all(t.Sorted(vL), atom(t.above, vL, vX))})
}

// Sorted returns the atom that a list rises strictly in the standard order.
func (t *Theory) Sorted(l term.Term) term.Term { return atom(t.sorted, l) }

func before(a, b term.Term) term.Term { return term.New(transform.Before, a, b) }

// exceeds is the lemma that every cell of a list is above its bound.
func (t *Theory) exceeds() *draft.Rule {
	return t.induct("", all(t.At(vL, vI, vX), atom(t.above, vL, vB)), draft.One(before(vB, vX)))
}

// backwards proves a lemma by induction, with its hypothesis and the rules that support gives for each case used only as the head needs them.
func (t *Theory) backwards(premises []term.Term, conclusion term.Term, support func(*draft.Goal) []*draft.Rule) *draft.Rule {
	return t.Prove(draft.Lemma{Premises: premises, Cases: draft.One(conclusion)}, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(g.Cases(0), func(g *draft.Goal) bool {
			return g.Conclude(slices.DeleteFunc(append(support(g), hypothesis), func(r *draft.Rule) bool { return r == nil })...)
		})
	})
}

// KeepSorted returns the lemmas by which the recursive calls among the facts of g give sorted lists.
func (t *Theory) KeepSorted(g *draft.Goal) (lemmas []*draft.Rule) {
	for _, fact := range g.Facts[1:] {
		if transform.Given(fact) || t.Owns(fact) || t.Unfoldable(fact) || terms.Functor(fact) == terms.Functor(g.Facts[0]) {
			continue
		}
		if r := t.keepsSorted(terms.MostGeneral(terms.Functor(fact))); r != nil && !slices.Contains(lemmas, r) {
			lemmas = append(lemmas, r)
		}
	}
	return lemmas
}

// keepsSorted guesses that the last list of a call is sorted if as few of the first ones are as will do.
func (t *Theory) keepsSorted(call term.Term) *draft.Rule {
	lists, args := t.analysed(call, nil).listArguments(), term.Args(call)
	if len(lists) < 2 {
		return nil
	}
	out, bound := args[lists[len(lists)-1]], term.Var(len(args))
	lowered := t.backwards(all(atom(t.above, vL, vX), before(vB, vX)), atom(t.above, vL, vB), func(*draft.Goal) []*draft.Rule { return nil })
	support := func(*draft.Goal) []*draft.Rule { return []*draft.Rule{lowered} }
	for n := range lists {
		sorted, above := all(call), all(call)
		for _, in := range pick(args, lists[:n]) {
			sorted, above = append(sorted, t.Sorted(in)), append(above, atom(t.above, in, bound))
		}
		var staysAbove *draft.Rule
		if n > 0 {
			staysAbove = t.backwards(above, atom(t.above, out, bound), support)
		}
		if n > 0 && staysAbove == nil { // the other arguments may be put in
			others := without(args, func(arg term.Term) bool { return slices.Contains(pick(args, lists), arg) })
			staysAbove = t.backwards(append(above, mapTerms(others, func(x term.Term) term.Term { return before(bound, x) })...), atom(t.above, out, bound), support)
		}
		if r := t.backwards(sorted, t.Sorted(out), func(g *draft.Goal) []*draft.Rule { return append(t.KeepSorted(g), lowered, staysAbove) }); r != nil {
			return r
		}
	}
	return nil
}

// once is the lemma that a sorted list counts at most 1 for each weight of g that only one element has, given
// the parameter. So a message that is sent again adds nothing to a set.
func (t *Theory) once(g *Gauge) *draft.Rule {
	return t.remember("once", all(g.sums.Name), func() *draft.Rule {
		totals := draft.Beyond(vQ).Many(len(g.Weights))
		var absences, bounds []term.Term
		for j, w := range g.Weights {
			s := w.Shares[0]
			if vars := terms.Variables(s.Element); len(w.Shares) > 1 || s.Amount != term.Int(1) || len(vars) != 1 || vars[0] != s.Parameter {
				continue
			}
			element := slices.Repeat(term.Subst{vP}, term.Span(s.Element)).Apply(s.Element)
			absences = append(absences, t.Name("absent", all(vB, vP, totals[j]), all(before(vB, element)), all(same(totals[j], term.Int(0)))))
			bounds = append(bounds, atMost(totals[j], term.Int(1)))
		}
		if bounds == nil {
			return nil
		}
		reading, numbers := g.Sums(vL, vP, totals), func() *draft.Rule { return t.bounds(g, 0) }
		absent := func() *draft.Rule {
			return t.induct("none_below", all(atom(t.above, vL, vB), reading), draft.One(absences...), numbers)
		}
		return t.induct("once", all(t.Sorted(vL), reading), draft.One(bounds...), numbers, absent)
	})
}

// BoundSets states [Theory.once] for the readings of the sorted lists.
func (c *Case) BoundSets() {
	for _, sorted := range c.facts(c.t.sorted) {
		for _, fact := range c.readings(c.Arg(sorted, 0)) {
			r, _ := c.reading(fact)
			c.become(c.Use(c.t.once(r.Gauge), sorted, fact))
		}
	}
}

// leavesSorted is the lemma that a mixer of two lists changes nothing if the first is sorted.
func (t *Theory) leavesSorted(m *mixer) *draft.Rule {
	args := term.Args(m.atom)
	if len(args) != 2 {
		return nil
	}
	lemma := draft.Lemma{Name: "unchanged", Premises: all(m.atom, t.Sorted(args[0])), Cases: draft.One(equal(args[1], args[0]))}
	return t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		goals := draft.Each(g.Cases(0), func(g *draft.Goal) []*draft.Goal { return g.Apply(hypothesis) })
		return draft.All(goals, func(g *draft.Goal) bool {
			for i, fact := range g.Facts {
				if g.Live(i) && !g.Flat(i) && !g.Counted(i) && !transform.Given(fact) && !t.Owns(fact) { // it inserts the first element
					return draft.All(g.Cases(i), func(g *draft.Goal) bool { return g.Conclude() })
				}
			}
			return g.Conclude()
		})
	})
}

// skipSort turns the sorting of [X|Set] into the insertion of X, where exact counts are wanted.
func (c *Case) skipSort() ([]*Case, bool) {
	if !c.Bags || !c.t.Resorts {
		return nil, false
	}
	for link := range c.Facts {
		m := c.note(link).mixer
		if m == nil || !c.Live(link) {
			continue
		}
		front, set := term.Items(c.Arg(link, 0))
		sorted := c.Find(c.t.Sorted(set))
		if sorted < 0 || c.t.leavesSorted(m) == nil {
			continue
		}
		if len(front) > 0 {
			n := c.inherited(link)
			return c.spawn(c.Unfold(link), n), true
		}
		c.Retire(link)
		return c.use(c.t.leavesSorted(m), link, sorted), true
	}
	return nil, false
}

// noteSorted states that the result of a mixer is sorted, if a denial needs that.
func (c *Case) noteSorted() ([]*Case, bool) {
	for guard := range c.Facts {
		for _, d := range c.note(guard).denials {
			if c.applies(d, guard) {
				continue
			}
			l := d.instance(c.Facts[guard]).Apply(d.list)
			for link := range c.Facts {
				if m := c.note(link).mixer; m != nil && term.Equal(c.Arg(link, m.result()), l) && c.meet(link, meeting{link, -2}) {
					return c.use(c.t.keepsSorted(m.atom), link), true
				}
			}
		}
	}
	return nil, false
}

// RefuteInsertion closes a case in which putting x into a list gives a sorted one, although x is there already.
// If there is such an insertion, it calls present, which should add that cell.
func (c *Case) RefuteInsertion(x, l term.Term, present func()) bool {
	t := c.t
	for _, cut := range c.facts(t.cut) {
		sorted := c.Find(t.Sorted(c.Arg(cut, 0)))
		if sorted < 0 || !term.Equal(c.Arg(cut, 2), x) || !term.Equal(c.Arg(cut, 3), l) {
			continue
		}
		present()
		removal := atom(t.cut, vL, vI, vX, vM)
		removedAbove := func() *draft.Rule {
			return t.induct("", all(removal, atom(t.above, vL, vB)), draft.One(before(vB, vX)))
		}
		lemma := t.induct("", all(removal, t.Sorted(vL), t.At(vM, vJ, vX)), draft.One(transform.False), t.exceeds, removedAbove)
		for _, cell := range c.Cells(l) {
			if term.Equal(c.Arg(cell, 2), x) {
				return c.Use(lemma, cut, sorted, cell) == nil
			}
		}
	}
	return false
}
