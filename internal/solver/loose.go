package solver

import (
	"slices"

	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
)

// examineLoose sees to the orderings, and to the comparisons whose guards are not all true.
func (s *Solver) examineLoose() {
	loose := s.survey.loose
	wrong := slices.DeleteFunc(slices.Clone(loose), s.Holds)
	if len(wrong) == 0 {
		return
	}
	s.doubt = true
	for _, l := range wrong {
		n := s.atoms[l.Var()].node
		opposite := slices.IndexFunc(loose, func(other Lit) bool {
			return other.Negated() != l.Negated() && s.value(s.atoms[other.Var()].node) == s.value(n)
		})
		if lemma, ok := s.whyGround(nil, n, false); ok {
			s.addLemma(l, append(lemma, l.Not())...)
		} else if opposite >= 0 {
			s.addCongruence(l, loose[opposite].Not())
		}
		if s.atoms[l.Var()].kind == ordering {
			s.examineOrdering(l)
		} else if !s.reread(l) {
			s.considerNumbers(l)
		}
	}
	if !s.hasBacklog() {
		s.addTransitivity(loose)
	}
	if !s.hasBacklog() && s.allowance.guesses > 0 {
		s.allowance.guesses--
		for _, l := range wrong {
			if lemma, ok := s.whyGround(nil, s.atoms[l.Var()].node, true); ok {
				s.addLemma(l, append(lemma, l.Not())...)
			}
		}
	}
}

// considerNumbers has the search try numbers for the variables of l that are nothing in particular.
// It denies the guards of those that are no numbers, which may make l irrelevant.
func (s *Solver) considerNumbers(l Lit) {
	for _, x := range s.table.Variables(nil, s.atoms[l.Var()].node) {
		if anchor := s.anchor(x); anchor != 0 {
			if _, isNumber := s.number(x); !isNumber {
				s.denyGuards(x, s.classes.Explain(nil, x, anchor)...)
			}
			continue
		}
		for _, k := range kinds[s.kindFor(x):] {
			if test := s.test(x, k); s.isNew(l, []Lit{test, test.Not()}) {
				s.consider(l, test)
			}
		}
	}
}

// reread reads a comparison again if it was taken for one of integers, and is one of rationals.
func (s *Solver) reread(l Lit) bool {
	variables := s.table.Variables(nil, s.atoms[l.Var()].node)
	if active, _ := s.arithmetic.IsActive(l); active || slices.ContainsFunc(variables, func(x dag.Node) bool { return !s.arithmetic.Is(x, arithmetic.Rational) }) {
		return false
	}
	key := []Lit{l.Positive()}
	for _, x := range variables {
		if !s.arithmetic.Is(x, arithmetic.Integer) {
			s.loosen(x)
		}
		key = append(key, s.test(x, s.kindFor(x)))
	}
	if !s.isNew(l.Positive(), key) {
		return false
	}
	s.unread = append(s.unread, l.Positive())
	return true
}

// whyGround appends the negations of equations that make n the ground term that it is in the
// model. Unless it may guess, it fails where that takes the value of a numeric variable.
func (s *Solver) whyGround(lemma []Lit, n dag.Node, guess bool) (_ []Lit, ok bool) {
	anchor := s.anchor(n)
	if anchor == 0 || s.table.IsVariable(anchor) && !guess {
		return nil, false
	}
	lemma = s.classes.Explain(lemma, n, anchor)
	if s.table.IsVariable(anchor) {
		return append(lemma, s.equate(anchor, s.numberNode(s.numberOf(anchor))).Not()), true
	}
	for _, arg := range s.table.Args(anchor) {
		if lemma, ok = s.whyGround(lemma, arg, guess); !ok {
			return nil, false
		}
	}
	return lemma, true
}
