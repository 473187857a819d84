package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/transform"
)

// stuck is the lemma that a search of one proper list fails only by coming to a place where it can
// neither stop nor go on. That serves when what it asks on stopping is about the rest of the list.
// Its premises are that the list is proper, and the negation.
func (t *Theory) stuck(tr *traversal) *draft.Rule {
	if tr.kind != search || len(tr.having(parameter)) != len(tr.args)-1 {
		return nil
	}
	list, given, fresh := tr.having(walked)[0], tr.parameters(), draft.Vars(tr.span)
	l, x, tail, beginning, position := tr.args[list], fresh.New(), fresh.New(), fresh.New(), fresh.New()
	var bases, steps [][]term.Term
	for _, p := range tr.passes {
		if p.call == nil {
			bases = append(bases, slices.Concat(tr.binding(p), all(equal(l, p.head[list])), p.conditions))
		} else {
			steps = append(steps, slices.Concat(tr.binding(p), all(equal(x, p.element(list))), p.conditions))
		}
	}
	stops, proceeds := t.Name("stops_at", tr.args, bases...), t.Name("goes_past", append(all(x), given...), steps...)
	on := func(literal, rest term.Term) term.Term {
		s := make(term.Subst, int(fresh))
		s[l.(term.Var)] = rest
		return s.Apply(literal)
	}
	byClauses := func(g *draft.Goal, _ *draft.Rule) bool {
		return draft.All(g.Unfold(0), func(g *draft.Goal) bool { return g.Conclude() })
	}
	if stops == transform.False || proceeds == transform.False {
		return nil
	}
	stopped := t.Prove(draft.Lemma{Premises: all(stops), Cases: draft.One(tr.atom)}, byClauses)
	passed := t.Prove(draft.Lemma{Premises: all(proceeds, tr.atom), Cases: draft.One(on(tr.atom, cons(x, l)))}, byClauses)
	at := func(rest term.Term) []term.Term {
		return append(all(atom(t.seam, beginning, position, rest, l), transform.Negate(on(stops, rest))), t.Position(position)...)
	}
	lemma := draft.Lemma{Name: "stuck", Premises: all(t.List(l), transform.Negate(tr.atom)), Cases: [][]term.Term{
		at(term.Nil), append(at(cons(x, tail)), transform.Negate(proceeds)),
	}}
	return t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return stopped != nil && passed != nil && draft.All(g.Unfold(0), func(g *draft.Goal) bool {
			const rest = 2 // the fact that the tail is proper
			s := make(term.Subst, int(fresh))
			s.Match(transform.Negate(tr.atom), g.Facts[1])
			if side := g.Split(s.Apply(stops)); !side.Use(stopped, side.Last())[0].Clash(0) {
				return false
			}
			head, others, ok := uncons(g.Arg(0, 0))
			if !ok {
				return g.Conclude()
			}
			s[x.(term.Var)], s[l.(term.Var)] = head, others
			past := g.Split(s.Apply(proceeds))
			found := past.Split(s.Apply(tr.atom))
			return found.Use(passed, found.Last()-1, found.Last())[0].Clash(0) && g.Conclude() &&
				draft.All(past.Use(hypothesis, rest, past.Last()), func(g *draft.Goal) bool { return g.Conclude() })
		})
	})
}

// locateFailure states [Theory.stuck] for a negated search that no denial does justice to.
func (c *Case) locateFailure(fact int, negated term.Term) ([]*Case, bool) {
	if transform.Given(negated) || c.t.Unfoldable(negated) {
		return nil, false
	}
	tr := c.t.traversalOf(negated)
	lemma := c.t.stuck(tr)
	if lemma == nil {
		return nil, false
	}
	proper, ok := c.Proper(term.Args(negated)[tr.having(walked)[0]])
	if !ok {
		return nil, false
	}
	n := c.inherited(fact)
	return c.spawn(c.Use(lemma, proper, fact), n), true
}
