package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The variables of the lemmas on links.
const vB, vL, vM, vT, vI, vJ, vK, vX, vY, vP, vQ term.Var = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10

// joinSeams makes one link of two seams with the same beginning, and drops a seam at the end of a list.
func (c *Case) joinSeams() ([]*Case, bool) {
	t, seams := c.t, c.facts(c.t.seam)
	for _, a := range seams {
		if c.Arg(a, 2) == term.Nil && !term.Equal(c.Arg(a, 0), c.Arg(a, 3)) {
			c.Retire(a)
			return c.use(t.induct("whole", all(atom(t.seam, vB, vI, term.Nil, vL)), draft.One(equal(vB, vL))), a), true
		}
	}
	for _, a := range seams {
		for _, b := range seams {
			if a == b || !term.Equal(c.Arg(a, 0), c.Arg(b, 0)) {
				continue
			}
			if lemma := t.joined(c.Arg(a, 2), c.Arg(b, 2)); lemma != nil {
				c.Retire(b)
				return c.use(lemma, a, b), true
			}
		}
	}
	return nil, false
}

// joined returns the lemma for two seams that go on with given lists, if there is one.
func (t *Theory) joined(first, second term.Term) *draft.Rule {
	state := func(first, second, conclusion term.Term) *draft.Rule {
		premises := all(atom(t.seam, vB, vI, first, vL), atom(t.seam, vB, vJ, second, vM))
		return t.induct("joined", premises, draft.One(equal(vI, vJ), conclusion))
	}
	_, rest, long := uncons(first)
	_, other, both := uncons(second)
	switch {
	case term.Equal(first, second):
		return state(vT, vT, equal(vL, vM))
	case long && term.Equal(rest, second):
		return state(cons(vX, vT), vT, atom(t.cut, vL, vI, vX, vM))
	case long && both && term.Equal(rest, other):
		return state(cons(vX, vT), cons(vY, vT), atom(t.put, vL, vI, vX, vY, vM))
	}
	return nil
}

// joinCuts makes a write of two cuts at one position that leave the same rest.
func (c *Case) joinCuts() ([]*Case, bool) {
	t, cuts := c.t, c.facts(c.t.cut)
	for n, a := range cuts {
		for _, b := range cuts[n+1:] {
			if !term.Equal(c.Arg(a, 3), c.Arg(b, 3)) || !c.meet(a, meeting{fact: b}) || !c.Entails(same(c.Arg(a, 1), c.Arg(b, 1))) {
				continue
			}
			lemma := draft.Lemma{
				Name:     "rewritten",
				Premises: all(atom(t.cut, vL, vI, vX, vT), atom(t.cut, vM, vJ, vY, vT), same(vI, vJ)),
				Cases:    draft.One(equal(vI, vJ), atom(t.put, vL, vI, vX, vY, vM)),
			}
			c.Retire(b)
			return c.use(t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
				return draft.All(draft.Each(g.Cases(0), unfoldOnce(1)), func(g *draft.Goal) bool { return g.Finish(t.placed(t.cut), hypothesis) })
			}), a, b), true
		}
	}
	return nil, false
}

// dropLoose puts a cell in the place of a seam or a cut of which nothing else is used.
func (c *Case) dropLoose() ([]*Case, bool) {
	t := c.t
	for _, a := range c.facts(t.seam) {
		x, tail, ok := uncons(c.Arg(a, 2))
		if !c.loose(c.Arg(a, 0), a) || !ok || !c.loose(tail, a) {
			continue
		}
		c.Retire(a)
		if c.loose(x, a) && !draft.Mentions(c.Arg(a, 1), c.Head) && c.onlyOrdered(x) { // a neighbour in an ordered set
			return []*Case{c}, true
		}
		if !slices.ContainsFunc(slices.Concat(c.facts(t.put), c.facts(t.cut)), func(link int) bool { return term.Equal(c.Arg(link, 1), c.Arg(a, 1)) }) {
			c.sought = append(c.sought, a)
		}
		return c.use(t.induct("", all(atom(t.seam, vB, vI, cons(vX, vT), vL)), draft.One(t.At(vL, vI, vX))), a), true
	}
	for _, a := range c.facts(t.cut) {
		if !c.note(a).kept && c.loose(c.Arg(a, 3), a) {
			c.Retire(a)
			return c.use(t.cutCell(), a), true
		}
	}
	return nil, false
}

func (t *Theory) cutCell() *draft.Rule {
	return t.induct("", all(atom(t.cut, vL, vI, vX, vM)), draft.One(t.At(vL, vI, vX)))
}

// loose reports whether t is a variable that is in just one argument of a fact, and in no other deep one.
func (c *Case) loose(t term.Term, fact int) bool {
	if !terms.IsVar(t) || draft.Mentions(t, c.Head) || len(without(term.Args(c.Facts[fact]), func(arg term.Term) bool { return !draft.Mentions(t, arg) })) > 1 {
		return false
	}
	for i, other := range c.Facts {
		if i != fact && c.Live(i) && !c.Flat(i) && draft.Mentions(t, other) {
			return false
		}
	}
	return true
}

// onlyOrdered reports whether the flat facts say something of a variable, and only by the standard order.
func (c *Case) onlyOrdered(v term.Term) bool {
	about := without(c.At(c.Known()), func(fact term.Term) bool { return !draft.Mentions(v, fact) })
	return len(about) > 0 && !slices.ContainsFunc(about, func(fact term.Term) bool { return terms.Callee(fact).Name != transform.Before })
}

// openCons links a list that is written [X|T] with T.
func (c *Case) openCons() ([]*Case, bool) {
	for _, l := range c.allLists() {
		x, tail, ok := uncons(l)
		if link := atom(c.t.cut, l, c.t.First, x, tail); ok && c.Find(link) < 0 {
			c.FoldGiving(link, c.t.Clause(c.t.cut, 0))
			return []*Case{c}, true
		}
	}
	return nil, false
}

// maxOpened is the longest beginning of a list that a negation can be seen to rule out.
const maxOpened = 3

// openTested splits on whether a list is empty, while that matters to a negation such as L \== [].
func (c *Case) openTested() ([]*Case, bool) {
	lists := c.allLists()
	for _, fact := range c.Known() {
		_, negated := transform.AtomOf(c.Facts[fact])
		if !negated || c.note(fact).opened == maxOpened {
			continue
		}
		tested := without(terms.Variables(c.Facts[fact]), func(v term.Term) bool { return indexOf(lists, v) < 0 })
		if len(tested) != 1 || !c.t.dependsOn(c.Facts[fact], tested[0]) {
			continue
		}
		if proper, ok := c.Proper(tested[0]); ok {
			c.note(fact).opened++
			cases := [][]term.Term{{equal(vL, term.Nil)}, {equal(vL, cons(vX, vT)), c.t.List(vT)}}
			return c.use(c.t.induct("opened", all(c.t.List(vL)), cases), proper), true
		}
	}
	return nil, false
}

// dependsOn reports whether the value of a variable can make a flat literal false.
func (t *Theory) dependsOn(literal, v term.Term) bool {
	other := make(term.Subst, term.Span(literal))
	other[v.(term.Var)] = draft.Beyond(literal).New()
	return !t.Valid(other.Apply(literal), literal)
}

// linked returns the arguments of a fact that are lists, if it is a link.
func (c *Case) linked(fact int) []int {
	switch t := c.t; {
	case !c.Live(fact):
		return nil
	case c.note(fact).sweep != nil:
		return c.note(fact).sweep.lists()
	case c.note(fact).mixer != nil:
		return c.note(fact).mixer.lists
	case terms.Functor(c.Facts[fact]) == t.put:
		return []int{0, 4}
	case terms.Functor(c.Facts[fact]) == t.cut:
		return []int{0, 3}
	case terms.Functor(c.Facts[fact]) == t.seam:
		return []int{0, 2, 3}
	}
	return nil
}

// allLists returns every list that a live fact speaks of.
func (c *Case) allLists() (lists []term.Term) {
	for i, fact := range c.Facts {
		if !c.Live(i) || c.Flat(i) {
			continue
		}
		for _, arg := range c.linked(i) {
			lists = append(lists, c.Arg(i, arg))
		}
		if p := terms.Functor(fact); p == c.t.at || p == c.t.list {
			lists = append(lists, c.Arg(i, 0))
		}
		lists = append(lists, c.guarded(i)...)
	}
	return lists
}

// Proper returns the fact that a list is proper, if that follows along the links.
func (c *Case) Proper(l term.Term) (fact int, ok bool) { return c.proper(l, map[int]bool{}) }

func (c *Case) proper(l term.Term, tried map[int]bool) (fact int, ok bool) {
	t := c.t
	if at := c.Find(t.List(l)); at >= 0 {
		return at, true
	}
	if l == term.Nil {
		return c.Fold(t.Clause(t.list, 0)), true
	}
	if _, tail, ok := uncons(l); ok {
		if at, ok := c.proper(tail, tried); ok {
			return c.FoldGiving(t.List(l), t.Clause(t.list, 1), at), true
		}
	}
	for link := range c.Facts {
		args := c.linked(link)
		to := slices.IndexFunc(args, func(arg int) bool { return term.Equal(c.Arg(link, arg), l) })
		if to < 0 || tried[link] {
			continue
		}
		tried[link] = true
		if m := c.note(link).mixer; m != nil {
			if fact, ok := c.properByMixer(m, link, args[to], tried); ok {
				return fact, true
			}
			continue
		}
		general := terms.MostGeneral(terms.Functor(c.Facts[link]))
		premises, on := all(general), []int{link}
		if seam := terms.Functor(general) == t.seam; c.note(link).sweep == nil && !(seam && to == 0) {
			from := args[len(args)-1]
			if from == args[to] {
				from = args[len(args)-2]
			}
			at, ok := c.proper(c.Arg(link, from), tried)
			if !ok {
				continue
			}
			premises, on = append(premises, t.List(term.Var(from))), append(on, at)
		}
		if lemma := t.induct("", premises, draft.One(t.List(term.Var(args[to])))); lemma != nil {
			return c.Fold(lemma, on...), true
		}
	}
	return 0, false
}
