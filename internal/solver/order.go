package solver

import (
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
	"github.com/pleat/pleat/transform"
)

// The kernel knows that @< is a total order, what it is on numbers, and how to evaluate it.
// It does not know how terms compare by their parts, so neither do these lemmas.

// prepareOrdering turns a negated ordering into an equation or the converse.
func (s *Solver) prepareOrdering(l Lit) {
	s.unlinked = append(s.unlinked, l)
	if a, b := s.table.Sides(s.atoms[l.Var()].node); a == b {
		s.addLaw(False, transform.Irreflexivity, False, l.Positive())
	} else if l.Negated() {
		s.addLaw(l, transform.Totality, s.relate(dag.Equals, a, b), l, s.relate(dag.Before, b, a).Not())
	}
}

// linkOrdering tells arithmetic what a true ordering says of numbers: they differ, and are
// not the other way round.
func (s *Solver) linkOrdering(l Lit) {
	if l.Negated() {
		return
	}
	a, b := s.table.Sides(s.atoms[l.Var()].node)
	converse, cycle := s.relate(dag.Before, b, a), s.relate(dag.Before, a, a)
	s.addLemma(l, l.Not(), s.equate(a, b).Not())
	s.addLaw(False, transform.Irreflexivity, False, cycle)
	s.addLaw(l, transform.Transitivity, cycle, l, converse)
	s.addLaw(l, transform.NumericOrder, converse, s.test(b, arithmetic.Rational), s.test(a, arithmetic.Rational), s.relate(dag.AtMost, a, b).Not())
}

// examineOrdering sees to one that the model breaks.
func (s *Solver) examineOrdering(l Lit) {
	a, b := s.table.Sides(s.atoms[l.Var()].node)
	mayBeNumber := func(n dag.Node) bool {
		_, isNumber := s.number(n)
		return isNumber || s.anchor(n) == 0
	}
	switch {
	case l.Negated():
	case mayBeNumber(a) && mayBeNumber(b):
		s.linkOrdering(l)
		s.considerNumbers(l)
	case s.areEqual(a, b):
		s.addLemma(l, l.Not(), s.equate(a, b).Not())
	}
}

// addTransitivity joins the true orderings among some literals, end to end.
func (s *Solver) addTransitivity(literals []Lit) {
	for _, first := range literals {
		for _, second := range literals {
			s.work += 10
			f, g := s.atoms[first.Var()], s.atoms[second.Var()]
			if first.Negated() || second.Negated() || f.kind != ordering || g.kind != ordering {
				continue
			}
			a, b := s.table.Sides(f.node)
			c, d := s.table.Sides(g.node)
			if !s.areEqual(b, c) {
				continue
			}
			joined := s.relate(dag.Before, b, d)
			if joined != second {
				s.addCongruence(second, joined)
			}
			s.addLaw(first, transform.Transitivity, s.relate(dag.Before, a, d), first, joined)
		}
	}
}
