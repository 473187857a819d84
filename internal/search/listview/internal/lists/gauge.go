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
	Leftover bool // it counts the elements that are of none of some kinds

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
	w := t.Weight(false, s)
	w.Leftover = len(weights) > 0
	return w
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
