package induction

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// solverFor returns a solver that knows the facts of g, and tries the live ones first.
func (s *search) solverFor(g *goal) *eval.Solver {
	v := &eval.Solver{Meter: s.whole, Facts: map[*program.Predicate][]term.Term{}}
	for _, spent := range []bool{false, true} {
		for _, f := range g.facts {
			pred := s.program.Of(f.atom)
			if f.spent == spent {
				v.Facts[pred] = append(v.Facts[pred], freeze(f.atom, g.span))
			}
		}
	}
	return v
}

const closingSteps = 1500 // the usual patience

// derives reports whether the facts that v knows give an instance of atoms, in
// which the variables from span up are existential.
func (s *search) derives(v *eval.Solver, span int, atoms ...term.Term) bool {
	patience := s.patience
	for _, atom := range atoms {
		patience = max(patience, eval.MaxChainWork*s.program.Of(atom).Component.Longest+closingSteps/2)
	}
	v.Reset(max(span, terms.Span(atoms)), patience)
	frozen := mapTerms(atoms, func(atom term.Term) term.Term { return freeze(atom, span) })
	return v.Decide(s.program.Atoms(frozen...)) == eval.True
}

// close derives the head of g by goal-directed search, which finds the witnesses
// of an existential right side on the way.
func (s *search) close(g *goal) *proofTree {
	v := s.solverFor(g)
	v.Offers = map[*program.Predicate][]eval.Offer{}
	for _, o := range s.offers(g) {
		if !isEquation(o.Clause.Head) { // it would unify with every equation
			pred := s.program.Of(o.Clause.Head)
			v.Offers[pred] = append(v.Offers[pred], o)
		}
	}
	if !s.derives(v, g.span, g.head) || !v.Printable() {
		return nil
	}
	return &proofTree{folds: derivation(v, whatever)}
}

// derivation returns the solution at which v stands as folds, premises first. Its
// free variables get their values from anything.
func derivation(v *eval.Solver, anything func(term.Var) term.Term) (folds []eval.Fold) {
	for f := range v.Derivation() {
		folds = append(folds, f.Map(func(atom term.Term) term.Term { return thaw(term.Map(atom, anything)) }))
	}
	return folds
}

// whatever fills a variable on which a derivation does not depend.
func whatever(term.Var) term.Term { return term.Nil }
