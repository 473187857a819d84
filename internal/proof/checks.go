package proof

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The closing checks look only at the form of the current program. Each is
// expanded into a block, in which every claim is unfolded once and then folded.

// An implication says that from(X1..Xn) implies to(X1..Xn), or false if to is zero.
type implication struct{ from, to term.Functor }

func (i implication) clause() transform.Clause {
	c := transform.Clause{Head: transform.False, Body: []term.Term{terms.MostGeneral(i.from)}}
	if i.to != (term.Functor{}) {
		c.Head = terms.MostGeneral(i.to)
	}
	return c
}

// A hypotheses function returns the claim of an implication, adding it to the
// block if it is not there yet.
type hypotheses func(implication) (*transform.Rule, error)

// induct proves root in a block of its own. It unfolds each claim once, which
// leaves a goal whose facts from 1 on are a clause's body, and has derive add the
// goal's head.
func (r *Recorder) induct(rule string, root implication, derive func(implication, *Goal, hypotheses) error) (*transform.Rule, error) {
	if r.open != nil {
		return nil, refuse(rule, "a block is open, and blocks do not nest")
	}
	defer r.Abandon()
	claims := map[implication]*transform.Rule{}
	var order []implication
	var goals []*Goal
	claim := func(i implication) (*transform.Rule, error) {
		if claims[i] == nil {
			c, g, err := r.Claim(i.clause(), 0)
			if err != nil {
				return nil, err
			}
			claims[i], order, goals = c, append(order, i), append(goals, g)
		}
		return claims[i], nil
	}
	if _, err := claim(root); err != nil {
		return nil, err
	}
	for n := 0; n < len(goals); n++ {
		cases, err := goals[n].Unfold(0, true)
		if err != nil {
			return nil, err
		}
		for _, g := range cases {
			if err := derive(order[n], g, claim); err != nil {
				return nil, err
			}
			if err := g.Close(); err != nil {
				return nil, err
			}
		}
	}
	return claims[root], r.Finish()
}

// Empty proves the lemma false :- p(X1..Xn), if p is in a set of predicates every
// clause of which calls one of the set.
func (r *Recorder) Empty(p term.Functor) (*transform.Rule, error) {
	barren := program.Barren(program.Current(r.kernel, p))
	for _, c := range r.kernel.Clauses(p) {
		if barren.In(c.Body()) < 0 {
			return nil, refuse("empty", "%s, %s, calls no predicate that is empty by its form", c.ID(), briefClause(c.Clause()))
		}
	}
	return r.induct("empty", implication{from: p}, func(_ implication, g *Goal, claim hypotheses) error {
		at := 1 + barren.In(g.Case().Body())
		hypothesis, err := claim(implication{from: terms.Functor(g.Fact(at))})
		if err == nil {
			_, err = g.Fold(hypothesis, []int{at}, nil)
		}
		return err
	})
}

// implies proves q(X1..Xn) :- p(X1..Xn), if each clause of p is subsumed by a
// clause of q once predicates are renamed, and the same holds of each renaming.
func (r *Recorder) implies(rule string, p, q term.Functor) (*transform.Rule, error) {
	if p.Arity != q.Arity {
		return nil, refuse(rule, "the predicates have different arities, %d and %d", p.Arity, q.Arity)
	}
	s, root := simulation{kernel: r.kernel, failed: map[implication]*transform.Rule{}}, implication{p, q}
	for !s.attempt(root) {
		if s.exhausted() {
			return nil, refuse(rule, tooManyPairs)
		}
		if c := s.failed[root]; c != nil {
			return nil, refuse(rule, "%s, %s, has no counterpart in %s", c.ID(), briefClause(c.Clause()), formatTerm(q.Indicator()))
		}
	}
	s.matcher = matcher{}
	return r.induct(rule, root, func(i implication, g *Goal, claim hypotheses) error {
		d, on := s.counterpart(g.Case(), i.to)
		if d == nil {
			return refuse(rule, tooManyPairs)
		}
		for j, atom := range d.Body() {
			on[j]++
			if renaming := (implication{terms.Functor(g.Fact(on[j])), terms.Functor(atom)}); renaming.from != renaming.to {
				hypothesis, err := claim(renaming)
				if err != nil {
					return err
				}
				if on[j], err = g.Fold(hypothesis, on[j:j+1], nil); err != nil {
					return err
				}
			}
		}
		_, err := g.Fold(d, on, g.Head())
		return err
	})
}

const tooManyPairs = "there are too many ways to pair the clauses"
