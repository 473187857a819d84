package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A claim that a recursion on integers ends has no atom to count. So it gets one: '$natural'(K),
// with a rank, an expression of its variables, that is at most K. That is strong induction on the rank.

// maxRanks bounds those that are tried for one claim.
const maxRanks = 4

// ranks returns expressions that may fall in the recursions of the conclusion of c: how
// far a test before a recursive call is from failing, and the sum of the inputs.
func (s *search) ranks(c *claim) (ranks []term.Term) {
	if slices.ContainsFunc(c.Body, func(atom term.Term) bool { return terms.Functor(atom).Name == transform.Natural }) {
		return nil
	}
	isInteger := func(v term.Term) bool { return among(c.Body, integer(v)) }
	add := func(rank term.Term) {
		variables := terms.Variables(rank)
		if len(variables) > 0 && len(ranks) < maxRanks && !among(ranks, rank) && !slices.ContainsFunc(variables, func(v term.Term) bool { return !isInteger(v) }) {
			ranks = append(ranks, rank)
		}
	}
	for _, aim := range s.aimsOf(c) {
		pred := s.program.Of(aim)
		if !s.loops(pred) {
			continue
		}
		var total term.Term = term.Int(0)
		for _, arg := range terms.Variables(aim) {
			if isInteger(arg) {
				total = term.New("+", total, arg)
			}
		}
		for _, test := range s.testsOf(aim) {
			atom, negated := transform.AtomOf(test)
			if negated {
				add(term.New("-", argument(atom, 0), argument(atom, 1)))
			} else {
				add(term.New("+", term.New("-", argument(atom, 1), argument(atom, 0)), term.Int(1)))
			}
			if len(ranks) == 1 {
				add(total)
			}
		}
		add(total)
	}
	return ranks
}

// maxHelperDepth bounds the helpers, one within another, in which tests are looked for.
const maxHelperDepth = 3

// testsOf returns the inequalities that the recursive clauses for an atom have, themselves
// or in their helpers. Those of a helper that is negated are reversed.
func (s *search) testsOf(atom term.Term) (tests []term.Term) {
	var u term.Unifier
	span := term.Span(atom) + maxLets
	var look func(atom term.Term, negated bool, depth int)
	look = func(atom term.Term, negated bool, depth int) {
		pred, base := s.program.Of(atom), span
		for c := range pred.Resolve(nil, &u, atom, base) {
			if recurses, _ := pred.Recursion(c); depth == 0 && !recurses || len(tests) > maxAims {
				continue
			}
			span = max(span, base+c.Span)
			for _, call := range c.Calls {
				inner, denied := transform.AtomOf(u.Apply(term.Shift(call.Term, base)))
				switch callee := call.Pred.Mentioned(); {
				case callee.Given == program.AtMost && denied == negated:
					tests = append(tests, inner)
				case callee.Given == program.AtMost:
					tests = append(tests, transform.Negate(inner))
				case !callee.Recursive() && len(callee.Clauses) <= maxHelper && depth < maxHelperDepth:
					look(inner, denied != negated, depth+1)
				}
			}
		}
	}
	look(atom, false, 0)
	return tests
}

// byRank proves g, the first goal of the claim in hand, by induction on a rank.
func (s *search) byRank(g *goal, rank term.Term) *proofTree {
	outer, bound := s.top(), term.Var(g.span)
	natural := term.New(transform.Natural, bound)
	source := transform.Clause{Head: g.head, Body: append(slices.Clip(outer.Body), integer(bound), atMost(rank, bound), natural)}
	c := s.newClaim(source, len(source.Body)-1)
	c.conjecture, c.depth = exactly(source), outer.depth
	if !s.attemptBy(c, false, func(g *goal) *proofTree { return s.reason(g, c.depth) }) {
		return nil
	}
	law := s.learn([]*transform.Rule{s.isNatural})[0]
	use := func(value term.Term) []eval.Fold {
		values := append(identity(g.span), value)
		return []eval.Fold{
			eval.Fold{Clause: law.clause, Head: law.Head, Premises: law.Body}.Map(term.Subst{value}.Apply),
			eval.Fold{Clause: c.clause, Head: c.Head, Premises: c.Body}.Map(values.Apply),
		}
	}
	return &proofTree{atom: atMost(term.Int(0), rank), split: true, cases: []branch{
		{proof: &proofTree{lets: []let{{variable: bound, value: rank}}, folds: use(bound)}},
		{proof: &proofTree{folds: use(term.Int(0))}},
	}}
}
