package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// NoParameter is the parameter of the weights that have none.
const NoParameter = term.Nil

// A Weight gives each element an integer, which is 0 unless one of its shares applies.
// It is never positive if Negative, and otherwise never negative.
type Weight struct {
	Shares   []Share
	Negative bool

	known       map[string]linear.Number // for ground elements and parameters
	test, value term.Functor             // test(X, Parameter), value(X, Parameter, W)
}

// A Share gives an amount to the elements that match a pattern and meet some flat conditions.
// The amount is 1, or a variable of the pattern.
type Share struct {
	Element, Amount term.Term
	Parameter       term.Term // nil if the weight has none
	Conditions      []term.Term
}

func (s Share) terms() []term.Term {
	ts := append(all(s.Element, s.Amount), s.Conditions...)
	if s.Parameter != nil {
		ts = append(ts, s.Parameter)
	}
	return ts
}

// Weight returns the weight with some shares, which must agree where they overlap.
func (t *Theory) Weight(negative bool, shares ...Share) *Weight {
	const x, parameter, amount term.Var = 0, 1, 2
	var tests, values [][]term.Term
	for _, s := range shares {
		apart := func(part term.Term) term.Term { return term.Shift(part, int(amount)+1) }
		body := append(all(equal(x, apart(s.Element))), mapTerms(s.Conditions, apart)...)
		if s.Parameter != nil {
			body = append(body, equal(parameter, apart(s.Parameter)))
		}
		tests, values = append(tests, body), append(values, append(slices.Clip(body), equal(amount, apart(s.Amount))))
	}
	test := t.Name("weighs", all(x, parameter), tests...)
	if test == transform.False {
		return nil
	}
	value := terms.Functor(t.Name("weight", all(x, parameter, amount), append(values, all(transform.Negate(test), equal(amount, term.Int(0))))...))
	if t.weights[value] == nil {
		t.weights[value] = &Weight{Shares: shares, Negative: negative, test: terms.Functor(test), value: value, known: map[string]linear.Number{}}
	}
	return t.weights[value]
}

// Count returns the weight that is 1 for the elements that match a pattern.
func (t *Theory) Count(pattern, parameter term.Term) *Weight {
	return t.Weight(false, Share{Element: pattern, Amount: term.Int(1), Parameter: parameter})
}

// Length returns the weight that is always 1.
func (t *Theory) Length() *Weight { return t.Count(term.Var(0), nil) }

// Others returns the weight that counts the elements to which none of some weights applies.
func (t *Theory) Others(weights []*Weight) *Weight {
	s := Share{Element: term.Var(0), Amount: term.Int(1)}
	for _, w := range weights {
		s.Conditions = append(s.Conditions, transform.Negate(atom(w.test, s.Element, NoParameter)))
	}
	return t.Weight(false, s)
}

// Of returns the weight of an element if that is the same for all its instances, and otherwise nil.
func (t *Theory) Of(w *Weight, element, parameter term.Term) term.Term {
	t.Spend(200 * len(w.Shares))
	given, open := term.List(element, parameter), false
	for _, s := range w.Shares {
		var u term.Unifier
		apart := func(part term.Term) term.Term { return term.Shift(part, term.Span(given)) }
		if !u.Unify(element, apart(s.Element)) || s.Parameter != nil && !u.Unify(parameter, apart(s.Parameter)) {
			continue
		}
		amount := u.Apply(apart(s.Amount))
		if term.Ground(amount) && u.Apply(given) == given && (s.Conditions == nil || t.Valid(atom(w.value, element, parameter, amount))) {
			return amount
		}
		open = true
	}
	if open && !t.Valid(transform.False, atom(w.test, element, parameter)) {
		return nil
	}
	return term.Int(0)
}

// A Gauge is some weights that are summed over a list together, for one value of their parameter.
type Gauge struct {
	Weights []*Weight

	sums, weigh term.Functor // sums(L, Parameter, N1..Nk), weigh(X, Parameter, W1..Wk)
}

// Gauge returns the gauge of some weights.
func (t *Theory) Gauge(weights []*Weight) *Gauge {
	var fresh draft.Vars
	k := len(weights)
	x, parameter, l, own, rest, totals := fresh.New(), fresh.New(), fresh.New(), fresh.Many(k), fresh.Many(k), fresh.Many(k)
	var values, additions, zeros []term.Term
	for j, w := range weights {
		values, zeros = append(values, atom(w.value, x, parameter, own[j]), integer(own[j])), append(zeros, term.Int(0))
		additions = append(additions, integer(rest[j]), integer(totals[j]), same(totals[j], plus(rest[j], own[j])))
	}
	weigh := t.Name("weights", append(all(x, parameter), own...), values)
	if g := t.gaugeOf[terms.Functor(weigh)]; g != nil {
		return g
	}
	g := &Gauge{Weights: weights, sums: t.Fresh("list_sums", k+2), weigh: terms.Functor(weigh)}
	t.gaugeOf[g.weigh], t.gaugeOf[g.sums] = g, g
	t.Define(transform.Clause{Head: g.Sums(term.Nil, parameter, zeros)},
		transform.Clause{Head: g.Sums(cons(x, l), parameter, totals), Body: append(all(g.Sums(l, parameter, rest), weigh), additions...)})
	return g
}

// Sums returns the atom that gives the totals of g for a list.
func (g *Gauge) Sums(l, parameter term.Term, totals []term.Term) term.Term {
	return atom(g.sums, append(all(l, parameter), totals...)...)
}

func (g *Gauge) weighing(x, parameter term.Term, amounts []term.Term) term.Term {
	return atom(g.weigh, append(all(x, parameter), amounts...)...)
}

// Totals returns the numbers in an atom of [Gauge.Sums].
func Totals(sums term.Term) []term.Term { return term.Args(sums)[2:] }

// hasWeight is the lemma that every element has a weight.
func (t *Theory) hasWeight(w *Weight) *draft.Rule {
	lemma := draft.Lemma{Name: "has_weight", Free: all(vX, vP), Cases: draft.One(atom(w.value, vX, vP, vI), integer(vI))}
	return t.Prove(lemma, func(g *draft.Goal, self *draft.Rule) bool {
		side := g.Split(atom(w.test, self.Free()...))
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
				goal = goal.UseFor(t.hasWeight(w), self.Free())[0]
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
					parameter := goal.Carry(hypothesis.Free()[0])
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
	return t.induct("same_sums", all(g.Sums(vL, vP, a), g.Sums(vL, vP, b)), draft.One(equal(term.List(a...), term.List(b...))))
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
		return t.induct("balance", premises, draft.One(equations...), func() *draft.Rule { return t.sameSums(g) }, func() *draft.Rule { return t.bounds(g, 0) })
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
		return t.induct("counts", c.premises, draft.One(literals...), func() *draft.Rule { return t.bounds(g, cells-1) })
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
	return t.induct("witness", c.premises, [][]term.Term{accounted, another}, func() *draft.Rule { return t.witness(g, cells-1, chosen) })
}

// Total returns the sum of a weight over some ground elements.
func (t *Theory) Total(w *Weight, elements []term.Term, parameter term.Term) term.Term {
	var total linear.Number
	for _, x := range elements {
		t.key = term.AppendKey(term.AppendKey(t.key[:0], x), parameter)
		amount, known := w.known[string(t.key)]
		if !known {
			amount, _ = linear.NumberOf(t.Of(w, x, parameter))
			w.known[string(t.key)] = amount
		}
		total = total.Add(amount)
	}
	t.Spend(80 * len(elements))
	return total.Term()
}
