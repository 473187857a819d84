package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// stops is the lemma that a search comes to one of its base cases, after the same number of
// elements of each list. Lists that get the same elements on the way share their beginning.
func (t *Theory) stops(tr *traversal, counters []counter) *draft.Rule {
	fresh, lists, steps := draft.Vars(tr.span), tr.having(walked), tr.steps()
	position, beginnings := fresh.New(), fresh.Many(len(lists))
	var cases [][]term.Term
	for _, base := range tr.bases() {
		literals := tr.binding(base)
		for _, a := range lists {
			twin := slices.IndexFunc(lists, func(b int) bool {
				return !slices.ContainsFunc(steps, func(p pass) bool { return !term.Equal(p.element(a), p.element(b)) })
			})
			literals = append(literals, atom(t.seam, beginnings[twin], position, base.head[a], tr.args[a]))
		}
		literals = slices.Concat(literals, t.Position(position), base.conditions)
		for _, c := range counters {
			literals = append(literals, c.typed(base.head[c.arg]), c.typed(tr.args[c.arg]))
			if c.stride != nil {
				literals = append(literals, t.advanced(c, tr.args[c.arg], base.head[c.arg], position))
			}
		}
		cases = append(cases, literals)
	}
	return t.induct("stops", tr.premises(counters), cases)
}

// neverProper returns the lemma that a search fails on every proper list, and which argument that is.
func (t *Theory) neverProper(tr *traversal) (*draft.Rule, int) {
	arg := tr.having(walked)[0]
	if slices.ContainsFunc(tr.bases(), func(p pass) bool { return !terms.IsVar(p.head[arg]) || !draft.Mentions(p.head[arg], p.conditions...) }) {
		return nil, arg
	}
	lemma := draft.Lemma{Premises: all(tr.atom, t.List(tr.args[arg])), Cases: draft.One(transform.False)}
	return t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(draft.Each(g.Cases(0), unfoldOnce(1)), func(g *draft.Goal) bool { return g.Finish(hypothesis) })
	}), arg
}

// unfoldOnce returns the step that unfolds a fact unless that has been done.
func unfoldOnce(fact int) func(*draft.Goal) []*draft.Goal {
	return func(g *draft.Goal) []*draft.Goal {
		if !g.Live(fact) {
			return []*draft.Goal{g}
		}
		return g.Cases(fact)
	}
}

// finds returns the lemma that a search succeeds if a cell meets a base case, and the equations and
// conditions for that, over the variables of tr. A second list must be the first without that cell.
// The last premise may be that the list is sorted.
func (t *Theory) finds(tr *traversal, base pass, position, element term.Term) (*draft.Rule, []term.Term) {
	lists := tr.having(walked)
	x, tail, ok := uncons(base.head[lists[0]])
	if len(lists) > 2 || !ok || !terms.IsVar(tail) || len(tr.counters) != len(tr.having(changing, filtered)) ||
		draft.Mentions(tail, slices.Concat(tr.given(base), base.conditions)...) {
		return nil, nil
	}
	found := t.At(tr.args[lists[0]], position, element)
	if len(lists) == 2 {
		found = atom(t.cut, tr.args[lists[0]], position, element, tr.args[lists[1]])
	}
	literals := slices.Concat(tr.binding(base), all(equal(element, x)), base.conditions)
	for _, c := range tr.counters {
		switch start := tr.args[c.arg]; {
		case c.stride == nil:
			return nil, nil
		case c.stride == term.Int(1) && base.head[c.arg] == t.First:
			literals = append(literals, equal(start, position))
		default:
			literals = append(literals, integer(position), c.typed(start), c.typed(base.head[c.arg]), t.advanced(c, start, base.head[c.arg], position))
		}
	}
	lemma, ok := draft.Solved(transform.Clause{Head: tr.atom, Body: append(all(found), literals...)})
	if !ok {
		return nil, nil
	}
	r := t.Prove(draft.Lemma{Premises: lemma.Body, Cases: draft.One(lemma.Head)}, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(draft.Each(g.Cases(0), tr.decideTests), func(g *draft.Goal) bool { return g.Finish(t.placed(terms.Functor(found)), hypothesis) })
	})
	if r != nil {
		return r, literals
	}
	sorted := t.Sorted(term.Args(lemma.Body[0])[0])
	return t.induct("", append(lemma.Body, sorted), draft.One(lemma.Head), t.exceeds), literals
}

// splits is [Theory.finds] for a search that hands out the rest of a list, as append/3 does of
// its third. That rest may start at any cell.
func (t *Theory) splits(tr *traversal, list int, position, element term.Term) (*draft.Rule, []term.Term) {
	bases := tr.bases()
	if len(bases) != 1 || bases[0].conditions != nil || list == tr.having(walked)[0] || !draft.Mentions(bases[0].head[list], tr.given(bases[0])...) {
		return nil, nil
	}
	literals := append(tr.binding(bases[0]), equal(bases[0].head[list], cons(element, draft.Beyond(position, element).New())))
	lemma, ok := draft.Solved(transform.Clause{Head: tr.atom, Body: append(all(t.At(tr.args[list], position, element)), literals...)})
	if !ok {
		return nil, nil
	}
	return t.induct("splits", lemma.Body, draft.One(lemma.Head)), literals
}

// decideTests splits a goal, whose head is a search, on each test that an element must fail to be passed over.
func (tr *traversal) decideTests(g *draft.Goal) []*draft.Goal {
	goals := []*draft.Goal{g}
	for _, p := range tr.steps() {
		for _, condition := range p.conditions {
			test, negated := transform.AtomOf(condition)
			if !negated || transform.Given(test) || terms.Functor(test) == terms.Equals || g.Book.Deep(test) || !g.Book.Unfoldable(test) {
				continue
			}
			goals = draft.Each(goals, func(g *draft.Goal) []*draft.Goal {
				s := make(term.Subst, tr.span)
				unknown := func(v term.Term) bool { return s[v.(term.Var)] == nil }
				if !s.Match(term.List(p.head...), term.List(term.Args(g.Head)...)) || slices.ContainsFunc(terms.Variables(test), unknown) {
					return []*draft.Goal{g}
				}
				side := g.Split(s.Apply(test))
				return append(side.Settle(), g)
			})
		}
	}
	return goals
}

// adds returns the lemma that a search finds an element in its list, or else inserts it, if that is so.
func (t *Theory) adds(p term.Functor) *draft.Rule {
	tr := t.analysed(terms.MostGeneral(p), nil)
	lists, given := pick(tr.args, tr.having(walked)), pick(tr.args, tr.having(parameter))
	if len(lists) != 2 || len(given) != 1 || p.Arity != 3 {
		return nil
	}
	position := term.Var(tr.span)
	found, inserted := all(equal(lists[1], lists[0]), t.At(lists[0], position, given[0])), all(atom(t.cut, lists[1], position, given[0], lists[0]))
	return t.induct("added", all(tr.atom), [][]term.Term{append(found, t.Position(position)...), append(inserted, t.Position(position)...)})
}

// restate puts seams in the place of a search.
func (c *Case) restate(tr *traversal, call int) []*Case {
	c.Retire(call)
	if p := terms.Functor(tr.atom); c.Bags && c.t.adds(p) != nil {
		return c.use(c.t.adds(p), call)
	}
	from := len(c.Facts)
	cases := c.spawn(c.Use(c.t.stops(tr, c.numeric(tr, call)), call), c.inherited(call))
	for _, next := range cases {
		next.nameByIndex(tr, call, from)
	}
	return cases
}

// nameByIndex gives the position at which a search stopped the name of the argument that is equal to it.
func (c *Case) nameByIndex(tr *traversal, call, from int) {
	seam := from + slices.IndexFunc(c.Facts[from:], func(fact term.Term) bool { return terms.Functor(fact) == c.t.seam })
	if seam < from || !slices.ContainsFunc(tr.counters, func(n counter) bool { return n.stride != nil }) {
		return
	}
	for _, i := range tr.having(parameter, changing) {
		index := c.Arg(call, i)
		if _, number := index.(term.Int); !number && !terms.IsVar(index) {
			continue
		}
		if at, ok := c.Establish(equal(c.Arg(seam, 1), index)); ok {
			c.become(c.Unfold(at))
			return
		}
	}
}
