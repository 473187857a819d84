package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
)

// examineProducts sees to the comparisons that multiply variables. If the model breaks one,
// package certify may refute those that are asserted, or find better numbers for the model.
func (s *Solver) examineProducts() {
	if !slices.ContainsFunc(s.survey.products, func(l Lit) bool { return !s.Holds(l) }) {
		return
	}
	switch s.allowance.products--; {
	case s.allowance.products < 0:
		s.doubt = true
	case s.isHosted:
		s.linearize(false)
		s.doubt = true
	default:
		s.corrected = s.decideProducts(s.assertedComparisons())
	}
}

// decideProducts adds a lemma that refutes some comparisons, or returns numbers that meet them. Otherwise it has doubts.
func (s *Solver) decideProducts(asserted []Lit) map[term.Var]linear.Number {
	literals := make([]term.Term, len(asserted))
	var variables []dag.Node
	for i, l := range asserted {
		literals[i], variables = s.literalTerm(l), s.table.Variables(variables, s.atoms[l.Var()].node)
	}
	for _, x := range variables {
		literals = append(literals, s.literalTerm(s.trueGuard(x)))
	}
	switch decision := certify.Decide(s.meter, literals); decision.Result {
	case linear.Feasible:
		return decision.Values
	case linear.Infeasible:
		var lemma []Lit
		for _, at := range decision.Core {
			lemma = append(lemma, asserted[at].Not())
			for _, x := range s.table.Variables(nil, s.atoms[asserted[at].Var()].node) {
				lemma = append(lemma, s.trueGuard(x).Not())
			}
		}
		s.addLemma(False, lemma...)
	}
	s.doubt = true
	return nil
}

func (s *Solver) assertedComparisons() (asserted []Lit) {
	s.work += 10 * len(s.atoms)
	for l := range Lit(2 * len(s.atoms)) {
		if active, _ := s.arithmetic.IsActive(l); active && s.sat.IsTrue(l) && s.sat.IsTold(l) {
			asserted = append(asserted, l)
		}
	}
	return asserted
}

func (s *Solver) literalTerm(l Lit) term.Term { return signed(l, s.term(s.atoms[l.Var()].node)) }

// signed returns an atom with the sign of l.
func signed(l Lit, atom term.Term) term.Term {
	if l.Negated() {
		return transform.Negate(atom)
	}
	return atom
}
