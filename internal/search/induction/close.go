package induction

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// solverFor returns a solver that knows the facts of g, and tries the live ones first.
func (s *search) solverFor(g *goal) *solver {
	v := &solver{meter: s.whole, facts: map[*predicate][]term.Term{}}
	for _, spent := range []bool{false, true} {
		for _, f := range g.facts {
			if pred := s.program.of(f.atom); f.spent == spent {
				v.facts[pred] = append(v.facts[pred], freeze(f.atom, g.span))
			}
		}
	}
	return v
}

const closingSteps = 1500 // the usual patience

// derives reports whether the facts that v knows give an instance of atoms, in
// which the variables from span up are existential.
func (s *search) derives(v *solver, span int, atoms ...term.Term) bool {
	patience := s.patience
	for _, atom := range atoms {
		patience = max(patience, maxChainWork*s.program.of(atom).longest+closingSteps/2)
	}
	v.reset(max(span, terms.Span(atoms)), patience)
	frozen := mapTerms(atoms, func(atom term.Term) term.Term { return freeze(atom, span) })
	return v.decide(s.program.calls(frozen)) == holds
}

// close derives the head of g by goal-directed search, which finds the witnesses
// of an existential right side on the way.
func (s *search) close(g *goal) *proofTree {
	v := s.solverFor(g)
	v.offers = map[*predicate][]offer{}
	for _, o := range s.offers(g) {
		if !isEquation(o.clause.head) { // it would unify with every equation
			pred := s.program.of(o.clause.head)
			v.offers[pred] = append(v.offers[pred], o)
		}
	}
	if !s.derives(v, g.span, g.head) || !v.printable() {
		return nil
	}
	return &proofTree{folds: v.derivation(whatever)}
}
