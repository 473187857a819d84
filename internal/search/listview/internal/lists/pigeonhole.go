package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// A Flock is some kinds of element that each name a position in another list: their hole.
// If no two have one hole, there are no more of them than holes.
type Flock struct {
	At   []*Weight // for each kind, the count of those whose hole is the parameter
	UpTo *Weight   // the count of all whose hole is a position up to the parameter
}

// Flock returns the weights for some patterns, given the field that holds the hole of each.
func (t *Theory) Flock(kinds []Field) *Flock {
	f := new(Flock)
	var shares []Share
	for _, k := range kinds {
		bound := draft.Beyond(k.Pattern).New()
		f.At = append(f.At, t.Count(k.Pattern, k.Value))
		shares = append(shares, Share{k.Pattern, term.Int(1), bound, append(t.Position(k.Value), integer(bound), atMost(k.Value, bound))})
	}
	f.UpTo = t.Weight(false, shares...)
	return f
}

// crowded is the lemma that the holes up to a cell have room for their part of a flock, or else one has two.
// Its premises are the cell, that the flock's list is proper, and its reading at the cell's position.
func (t *Theory) crowded(g *Gauge, f *Flock) *draft.Rule {
	fresh := draft.Beyond(vQ)
	a, b := newScale(g, vI, fresh), newScale(g, vJ, fresh)
	upTo := func(totals []term.Term) term.Term { return totals[slices.Index(g.Weights, f.UpTo)] }
	at := func(totals []term.Term) term.Term {
		var counts []term.Term
		for _, w := range f.At {
			counts = append(counts, totals[slices.Index(g.Weights, w)])
		}
		return sum(counts...)
	}
	two := func(totals []term.Term) term.Term { return atMost(term.Int(2), at(totals)) }
	numbers := func() *draft.Rule { return t.bounds(g, 0) }
	first := t.induct("first_hole", all(g.Sums(vL, t.First, a.totals)), draft.One(same(upTo(a.totals), at(a.totals))), numbers)
	next := t.induct("next_hole", slices.Concat(all(a.reading(), b.reading(), integer(vI)), t.Position(vJ), all(same(vI, plus(vJ, term.Int(1))))),
		draft.One(same(upTo(a.totals), plus(upTo(b.totals), at(a.totals)))), numbers)
	lemma := draft.Lemma{Name: "crowded", Premises: all(t.At(vM, vI, vX), t.List(vL), a.reading()), Cases: [][]term.Term{
		{atMost(upTo(a.totals), plus(vI, 1-t.First))},
		slices.Concat(all(b.reading()), mapTerms(b.totals, integer), t.Position(vJ), all(atMost(vJ, vI), two(b.totals))),
	}}
	return t.Prove(lemma, func(goal *draft.Goal, hypothesis *draft.Rule) bool {
		const proper, reading, earlier = 1, 2, 3 // the last is the cell in the tail
		return first != nil && next != nil && draft.All(goal.Unfold(0), func(goal *draft.Goal) bool {
			var goals []*draft.Goal
			goal = goal.Use(numbers(), reading)[0]
			if goal.Arg(0, 1) == t.First {
				goals = goal.Use(first, reading)
			} else {
				goal = goal.Use(t.placed(t.at), earlier)[0]
				from := len(goal.Facts)
				goal = goal.UseFor(t.hasSums(g), all(goal.Arg(earlier, 1)), proper)[0]
				before := from + slices.IndexFunc(goal.Facts[from:], func(fact term.Term) bool { return terms.Functor(fact) == g.sums })
				goals = goal.Use(next, reading, before)[0].Use(hypothesis, earlier, proper, before)
			}
			return draft.All(goals, func(goal *draft.Goal) bool {
				return goal.Split(two(Totals(goal.Facts[reading]))).Conclude() && goal.Conclude()
			})
		})
	})
}

// Pigeonhole returns the cases in which some flocks of a list fit into their holes, and in which one hole has two.
// Unless there are no holes, each has a cell for the last, and for the crowded one. The reading of the holes
// must have their length, and that of the flocks their weights.
func (c *Case) Pigeonhole(holes, birds Reading, flocks []*Flock) (cases []*Case) {
	c.take(holes)
	proper, ok := c.Proper(birds.List)
	if c.Read(holes) < 0 || !ok {
		return []*Case{c}
	}
	birds.Parameter = c.Let(plus(Totals(c.Facts[c.Read(holes)])[slices.Index(holes.Gauge.Weights, c.t.Length())], c.t.First-1))
	for _, c := range c.LookUp(holes, birds.Parameter) {
		last := c.CellAt(holes.List, birds.Parameter)
		for i := 0; last >= 0 && i < len(flocks); i++ {
			c.take(birds)
			from := len(c.Facts)
			goals := c.Use(c.t.crowded(birds.Gauge, flocks[i]), last, proper, c.Read(birds))
			if len(goals) < 2 {
				continue
			}
			for _, full := range c.possible(goals[1]) {
				cases = append(cases, full.LookUp(holes, full.Arg(from+1, 1))...) // the first fact of the lemma's second case
			}
			c.become(goals)
		}
		cases = append(cases, c)
	}
	return cases
}

// Reconcile unifies the readings of a gauge that have come to have one list and one parameter.
func (c *Case) Reconcile(g *Gauge) { c.become(c.Apply(c.t.sameSums(g))) }
