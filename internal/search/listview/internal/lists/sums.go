package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// hasWeight is the lemma that every element has a weight.
func (t *Theory) hasWeight(w *Weight) *draft.Rule {
	lemma := draft.Lemma{Name: "has_weight", Free: all(vX, vP), Cases: draft.One(atom(w.value, vX, vP, vI), integer(vI))}
	return t.Prove(lemma, func(g *draft.Goal, self *draft.Rule) bool {
		side := g.Split(atom(w.test, self.Free...))
		return draft.All(append(side.Unfold(0), g), func(g *draft.Goal) bool { return g.Conclude() })
	})
}

// hasWeights is the lemma that an element has all the weights of g. It gives those that are numbers, and
// defines the others.
func (t *Theory) hasWeights(g *Gauge, element, parameter term.Term) *draft.Rule {
	return t.remember("weights", all(g.weigh.Name, element, parameter), func() *draft.Rule {
		amounts := draft.Beyond(element, parameter).Many(len(g.Weights))
		var definitions []term.Term
		for j, w := range g.Weights {
			if amount := t.Of(w, element, parameter); amount != nil {
				amounts[j] = amount
			} else {
				definitions = append(definitions, atom(w.value, element, parameter, amounts[j]), integer(amounts[j]))
			}
		}
		lemma := draft.Lemma{Name: "has_weights", Free: all(element, parameter), Cases: draft.One(append(definitions, g.weighing(element, parameter, amounts))...)}
		return t.Prove(lemma, func(goal *draft.Goal, self *draft.Rule) bool {
			for j, w := range g.Weights {
				if !terms.IsVar(amounts[j]) {
					continue
				}
				if t.hasWeight(w) == nil {
					return false
				}
				goal = goal.UseFor(t.hasWeight(w), self.Free)[0]
			}
			return goal.Conclude()
		})
	})
}

// hasSums is the lemma that a proper list has totals.
func (t *Theory) hasSums(g *Gauge) *draft.Rule {
	return t.remember("sums", all(g.sums.Name), func() *draft.Rule {
		totals := draft.Beyond(vQ).Many(len(g.Weights))
		literals := append(all(g.Sums(vL, vP, totals)), mapTerms(totals, integer)...)
		lemma, weights := draft.Lemma{Name: "has_sums", Premises: all(t.List(vL)), Free: all(vP), Cases: draft.One(literals...)}, t.hasWeights(g, vX, vP)
		return t.Prove(lemma, func(goal *draft.Goal, hypothesis *draft.Rule) bool {
			return weights != nil && draft.All(goal.Unfold(0), func(goal *draft.Goal) bool {
				if x, _, ok := uncons(goal.Arg(0, 0)); ok {
					parameter := goal.Carry(hypothesis.Free[0])
					goal = goal.UseFor(hypothesis, all(parameter), 1)[0].UseFor(weights, all(x, parameter))[0]
				}
				return goal.Conclude()
			})
		})
	})
}

// sameSums is the lemma that a list has only one set of totals.
func (t *Theory) sameSums(g *Gauge) *draft.Rule {
	fresh := draft.Beyond(vQ)
	a, b := fresh.Many(len(g.Weights)), fresh.Many(len(g.Weights))
	return t.inductOnSums(g, "same_sums", all(g.Sums(vL, vP, a), g.Sums(vL, vP, b)), draft.One(equal(term.List(a...), term.List(b...))), nil)
}

// inductOnSums proves a lemma that holds whatever the weights of g are, but for their signs.
// That spares the solver their definitions.
func (t *Theory) inductOnSums(g *Gauge, name string, premises []term.Term, cases [][]term.Term, support func() []*draft.Rule) *draft.Rule {
	return t.Prove(draft.Lemma{Name: name, Premises: premises, Cases: cases}, func(goal *draft.Goal, hypothesis *draft.Rule) bool {
		var rules []*draft.Rule
		if support != nil {
			rules = support()
		}
		return draft.All(goal.Cases(0), func(goal *draft.Goal) bool {
			return draft.All(t.forgetWeights(g, goal, 0), func(goal *draft.Goal) bool { return goal.Finish(append(rules, hypothesis)...) })
		})
	})
}

// forgetWeights retires the facts with the weights of g, from a position on. It keeps their signs, and unifies those of one element.
func (t *Theory) forgetWeights(g *Gauge, goal *draft.Goal, from int) []*draft.Goal {
	fresh := draft.Beyond(vQ)
	a, b := fresh.Many(len(g.Weights)), fresh.Many(len(g.Weights))
	bySolver := func(goal *draft.Goal, _ *draft.Rule) bool { return goal.Conclude() }
	at := from + slices.IndexFunc(goal.Facts[from:], func(fact term.Term) bool { return terms.Functor(fact) == g.weigh })
	if at < from {
		return []*draft.Goal{goal}
	}
	twin := slices.IndexFunc(goal.Facts[:at], func(fact term.Term) bool {
		return terms.Functor(fact) == g.weigh && term.Equal(term.Args(fact)[0], goal.Arg(at, 0))
	})
	lemma, on := draft.Lemma{Name: "signs", Premises: all(g.weighing(vX, vP, a)), Cases: draft.One(t.signs(g, a)...)}, []int{at}
	if twin >= 0 {
		lemma = draft.Lemma{Name: "same_weights", Premises: all(g.weighing(vX, vP, a), g.weighing(vX, vP, b)), Cases: draft.One(equal(term.List(a...), term.List(b...)))}
		on = []int{twin, at}
	}
	goal.Retire(at)
	return draft.Each(goal.Use(t.Prove(lemma, bySolver), on...), func(goal *draft.Goal) []*draft.Goal { return t.forgetWeights(g, goal, at+1) })
}

// signs returns what holds of the weights of any element.
func (t *Theory) signs(g *Gauge, amounts []term.Term) (literals []term.Term) {
	for j, w := range g.Weights {
		sign := atMost(term.Int(0), amounts[j])
		if w.Negative {
			sign = atMost(amounts[j], term.Int(0))
		} else if w == t.Length() {
			sign = equal(amounts[j], term.Int(1))
		}
		literals = append(literals, integer(amounts[j]), sign)
	}
	return literals
}

// balance is the lemma that relates the totals of a link's lists. Its premises are the link,
// the totals in order, and the weights of the link's elements.
func (t *Theory) balance(g *Gauge, p term.Functor) *draft.Rule {
	return t.remember("balance", all(g.sums.Name, p.Name), func() *draft.Rule {
		fresh, k := draft.Beyond(vQ), len(g.Weights)
		b, l, m, x, y := fresh.Many(k), fresh.Many(k), fresh.Many(k), fresh.Many(k), fresh.Many(k)
		premises := all(atom(t.seam, vB, vK, vM, vL), g.Sums(vB, vP, b), g.Sums(vM, vP, m), g.Sums(vL, vP, l))
		equation := func(j int) term.Term { return same(l[j], plus(b[j], m[j])) }
		switch p {
		case t.put:
			premises = all(atom(p, vL, vK, vX, vY, vM), g.Sums(vL, vP, l), g.Sums(vM, vP, m), g.weighing(vX, vP, x), g.weighing(vY, vP, y))
			equation = func(j int) term.Term { return same(m[j], plus(minus(l[j], x[j]), y[j])) }
		case t.cut:
			premises = all(atom(p, vL, vK, vX, vM), g.Sums(vL, vP, l), g.Sums(vM, vP, m), g.weighing(vX, vP, x))
			equation = func(j int) term.Term { return same(l[j], plus(m[j], x[j])) }
		}
		var equations []term.Term
		for j, w := range g.Weights {
			equations = append(equations, equation(j))
			if p == t.seam && w == t.Length() {
				equations = append(equations, same(vK, plus(b[j], t.First)))
			}
		}
		return t.inductOnSums(g, "balance", premises, draft.One(equations...), func() []*draft.Rule { return []*draft.Rule{t.sameSums(g), t.bounds(g, 0)} })
	})
}

// A census is the premises that a list has some totals, and some cells that differ, with their weights.
type census struct {
	premises, totals, positions []term.Term
	known                       []term.Term // for each weight, its sum over those cells
	fresh                       *draft.Vars
}

func (t *Theory) census(g *Gauge, cells int) census {
	fresh, k := draft.Beyond(vQ), len(g.Weights)
	c := census{totals: fresh.Many(k), positions: fresh.Many(cells), fresh: fresh}
	c.premises = all(g.Sums(vL, vP, c.totals))
	var weighings, differences []term.Term
	amounts := make([][]term.Term, k)
	for n, i := range c.positions {
		x, own := fresh.New(), fresh.Many(k)
		c.premises, weighings = append(c.premises, t.At(vL, i, x)), append(weighings, g.weighing(x, vP, own))
		for _, earlier := range c.positions[:n] {
			differences = append(differences, Differ(earlier, i))
		}
		for j := range amounts {
			amounts[j] = append(amounts[j], own[j])
		}
	}
	for _, ts := range amounts {
		c.known = append(c.known, sum(ts...))
	}
	c.premises = slices.Concat(c.premises, weighings, differences)
	return c
}

// bounds is the lemma that the totals of a list include the weights of so many cells.
func (t *Theory) bounds(g *Gauge, cells int) *draft.Rule {
	if cells < 0 {
		return nil
	}
	return t.remember("bounds", all(g.sums.Name, term.Int(cells)), func() *draft.Rule {
		c := t.census(g, cells)
		var literals []term.Term
		for j, w := range g.Weights {
			bound := atMost(c.known[j], c.totals[j])
			if w.Negative {
				bound = atMost(c.totals[j], c.known[j])
			}
			literals = append(literals, integer(c.totals[j]), bound)
			if w == t.Length() {
				literals = append(literals, mapTerms(c.positions, func(i term.Term) term.Term { return Less(i, plus(c.totals[j], t.First)) })...)
			}
		}
		return t.inductOnSums(g, "counts", c.premises, draft.One(literals...), func() []*draft.Rule { return []*draft.Rule{t.placed(t.at), t.bounds(g, cells-1)} })
	})
}

// witness is the lemma that so many cells account for some totals, or else there is another cell that adds to one.
func (t *Theory) witness(g *Gauge, cells int, chosen []int) *draft.Rule {
	if cells < 0 {
		return nil
	}
	c := t.census(g, cells)
	own := c.fresh.Many(len(g.Weights))
	var accounted []term.Term
	size := term.Term(term.Int(0))
	for _, j := range chosen {
		accounted = append(accounted, integer(c.totals[j]), same(c.totals[j], c.known[j]))
		if g.Weights[j].Negative {
			size = minus(size, own[j])
		} else {
			size = plus(size, own[j])
		}
	}
	another := slices.Concat(all(t.At(vL, vK, vX), g.weighing(vX, vP, own), atMost(term.Int(1), size)), mapTerms(own, integer), t.Position(vK),
		mapTerms(c.positions, func(i term.Term) term.Term { return Differ(i, vK) }))
	return t.inductOnSums(g, "witness", c.premises, [][]term.Term{accounted, another}, func() []*draft.Rule {
		return []*draft.Rule{t.placed(t.at), t.witness(g, cells-1, chosen)}
	})
}
