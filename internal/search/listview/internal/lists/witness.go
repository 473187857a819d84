package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/solver"
)

// Witness returns the cases in which a list's known cells account for one total of a reading,
// and in which there is another. If that cannot be stated, c counts as the first.
func (c *Case) Witness(r Reading, w *Weight) (accounted, another []*Case) {
	fact, cells, j := c.Read(r), c.Cells(r.List), slices.Index(r.Gauge.Weights, w)
	if fact < 0 || j < 0 || len(cells) >= maxCounted {
		return []*Case{c}, nil
	}
	on := c.count(fact, cells)
	goals := c.Use(c.t.witness(r.Gauge, len(cells), []int{j}), on...)
	if len(goals) != 2 {
		return []*Case{c}, nil
	}
	return c.possible(goals[0]), c.possible(goals[1])
}

// possible returns the case for a goal, unless that can be closed.
func (c *Case) possible(g *draft.Goal) []*Case {
	if g.Refute() {
		return nil
	}
	return c.spawn([]*draft.Goal{g}, note{})
}

// LookUp returns the cases in which the list of a reading has a cell at a position, and in which
// that is out of range. The reading must have the length.
func (c *Case) LookUp(r Reading, position term.Term) []*Case {
	length := slices.Index(r.Gauge.Weights, c.t.Length())
	c.take(r)
	if c.CellAt(r.List, position) >= 0 || length < 0 || c.Read(r) < 0 {
		return []*Case{c}
	}
	fact := c.Read(r)
	side := c.Split(c.t.inRange(position, Totals(c.Facts[fact])[length]))
	return append(c.possible(side.Use(c.t.occupied(r.Gauge, length), fact, side.Last())[0]), c.possible(c.Goal)...)
}

// inRange returns the atom that a list of some length has a position.
func (t *Theory) inRange(position, length term.Term) term.Term {
	body := append(t.Position(vI), integer(vJ), Less(vI, plus(vJ, t.First)))
	return term.Subst{vI: position, vJ: length}.Apply(t.Name("in_range", all(vI, vJ), body))
}

// occupied is the lemma that a list has a cell at each position in its range.
func (t *Theory) occupied(g *Gauge, length int) *draft.Rule {
	totals := draft.Beyond(vQ).Many(len(g.Weights))
	lemma := draft.Lemma{Name: "occupied", Premises: all(g.Sums(vL, vP, totals), t.inRange(vI, totals[length])), Cases: draft.One(append(t.Position(vI), t.At(vL, vI, vX))...)}
	return t.Prove(lemma, func(goal *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(goal.Unfold(0), func(goal *draft.Goal) bool {
			if goal.Refute() {
				return true
			}
			const tail = 2 // the fact with the totals of the list's tail
			goal.Establish(integer(goal.Arg(1, 0)))
			side := goal.Split(t.inRange(goal.Let(minus(goal.Arg(1, 0), term.Int(1))), Totals(goal.Facts[tail])[length]))
			return side.Use(hypothesis, tail, side.Last())[0].Conclude() && goal.Conclude()
		})
	})
}

// compare relates the readings of a list that have parameters to each other, and to the one that has none.
func (c *Case) compare(l term.Term) {
	facts := c.readings(l)
	for _, whole := range facts {
		for n, a := range facts {
			first, _ := c.reading(a)
			global, _ := c.reading(whole)
			if global.Parameter != NoParameter || first.Parameter == NoParameter {
				continue
			}
			var cells []int
			if !draft.Mentions(first.Parameter, c.Positions()...) { // the cells seldom matter to a count of who names them
				cells = c.toldApart(l)[:min(len(c.toldApart(l)), maxCounted-1)]
			}
			if c.meet(a, meeting{-len(cells), -whole}) {
				on := append([]int{a, whole}, c.count(a, cells)[1:]...)
				on = append(on, c.count(whole, cells)[1+len(cells):]...)
				c.become(c.Use(c.t.within(first.Gauge, global.Gauge, len(cells)), on...))
			}
			for _, b := range facts[n+1:] {
				if second, _ := c.reading(b); first.Gauge == second.Gauge && c.meet(a, meeting{b, -whole}) {
					c.become(c.Use(c.t.apart(first.Gauge, global.Gauge), a, b, whole))
				}
			}
		}
	}
}

// A scale is a reading in a lemma, of which the totals stand for the weights of one element as well.
type scale struct {
	*Gauge
	parameter term.Term
	totals    []term.Term
}

func newScale(g *Gauge, parameter term.Term, fresh *draft.Vars) scale {
	return scale{g, parameter, fresh.Many(len(g.Weights))}
}

func (s scale) reading() term.Term { return s.Sums(vL, s.parameter, s.totals) }
func (s scale) weights() term.Term { return s.weighing(vX, s.parameter, s.totals) }

// shareOut returns, for each of some wholes, a bound by it on the sum of as many of some
// parts as it can take, given some facts about one element. It asks for at least so many parts.
func (t *Theory) shareOut(wholes, parts []term.Term, least int, facts ...term.Term) (bounds []term.Term) {
	s := t.Solver()
	s.Assert(facts...)
	for _, whole := range wholes {
		var taken []term.Term
		for _, part := range parts {
			result, err := s.Check(s.Lit(Less(whole, sum(append(taken, part)...))))
			t.Check(err)
			if result == solver.Unsat {
				taken = append(taken, part)
			}
		}
		if len(taken) >= least {
			bounds = append(bounds, atMost(sum(taken...), whole))
		}
	}
	return bounds
}

// within is the lemma that bounds the totals for one parameter by those that have none, even apart from
// so many cells. Its premises are the two readings, the cells, and their weights by each gauge.
func (t *Theory) within(g, global *Gauge, cells int) *draft.Rule {
	if cells < 0 {
		return nil
	}
	return t.remember("within", all(g.sums.Name, global.sums.Name, term.Int(cells)), func() *draft.Rule {
		c := t.census(g, cells)
		part, whole := scale{g, vP, c.totals}, newScale(global, NoParameter, c.fresh)
		besides := make(term.Subst, term.Span(whole.reading()))
		for j, total := range c.totals {
			besides[total.(term.Var)] = minus(total, c.known[j])
		}
		var weighings []term.Term
		for _, cell := range c.premises[1 : 1+cells] {
			own := c.fresh.Many(len(global.Weights))
			weighings = append(weighings, global.weighing(term.Args(cell)[2], NoParameter, own))
			for j, total := range whole.totals {
				besides[total.(term.Var)] = minus(besides.Apply(total), own[j])
			}
		}
		bounds := mapTerms(t.shareOut(whole.totals, part.totals, 1, part.weights(), whole.weights()), besides.Apply)
		if len(bounds) == 0 {
			return nil
		}
		premises := slices.Concat(all(part.reading(), whole.reading()), c.premises[1:1+2*cells], weighings, c.premises[1+2*cells:])
		return t.induct("within", premises, draft.One(bounds...), func() *draft.Rule { return t.within(g, global, cells-1) })
	})
}

// apart is the lemma about the totals for two different parameters: those of one weight add up to at most
// a total that has no parameter, and those for the higher are within a total for the lower.
func (t *Theory) apart(g, global *Gauge) *draft.Rule {
	return t.remember("apart", all(g.sums.Name, global.sums.Name), func() *draft.Rule {
		fresh := draft.Beyond(vQ)
		a, b, whole := newScale(g, vI, fresh), newScale(g, vJ, fresh), newScale(global, NoParameter, fresh)
		premises := all(a.reading(), b.reading(), whole.reading(), integer(vI), integer(vJ), Differ(vI, vJ))
		facts := append(all(a.weights(), b.weights(), whole.weights()), premises[3:]...)
		var bounds []term.Term
		for j := range g.Weights {
			bounds = append(bounds, t.shareOut(whole.totals, all(a.totals[j], b.totals[j]), 2, facts...)...)
		}
		up, down := t.shareOut(a.totals, b.totals, 1, append(facts, Less(vI, vJ))...), t.shareOut(b.totals, a.totals, 1, append(facts, Less(vJ, vI))...)
		if up != nil {
			bounds = append(bounds, t.Name("nested", slices.Concat(all(vI, vJ), a.totals, b.totals), append(up, Less(vI, vJ)), append(down, Less(vJ, vI))))
		}
		if bounds == nil {
			return nil
		}
		return t.induct("apart", premises, draft.One(bounds...))
	})
}
