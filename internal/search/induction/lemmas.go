package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Bounds on the use of earlier theorems and assumptions.
const (
	maxKnown        = 64 // lemmas that are looked at
	maxLemmaRounds  = 2  // along one branch
	maxLemmaResults = 8  // added in one round
)

// learn makes claims of the rules that the search can use.
func (s *search) learn(rules []*transform.Rule) (known []*claim) {
	for _, r := range rules {
		if c := s.newClaim(r.Clause(), -1); c.clause != nil {
			c.rule, c.definite = r, s.definite(terms.Atoms(c.Clause)...)
			known = append(known, c)
		}
	}
	return known
}

// definiteLemmas returns the known claims that have no given literals.
func (s *search) definiteLemmas() []*claim {
	return slices.DeleteFunc(slices.Clone(s.known), func(c *claim) bool { return !c.definite })
}

// useLemmas adds to g what earlier theorems and assumptions make of its facts, and
// lets the closing search use them backwards. It then takes out each that the proof
// can do without, so that a verdict rests only on the assumptions that it needs.
func (s *search) useLemmas(g *goal, depth int) *proofTree {
	if len(s.known) == 0 || g.lemmaRounds >= maxLemmaRounds || depth > 0 && !s.affords(depth, lemmaCost) {
		return nil
	}
	v := s.solverFor(g)
	var found []application
	for _, c := range s.definiteLemmas() {
		room := min(maxAnchors, maxLemmaResults-len(found))
		if room > 0 && !s.exhausted() && len(c.clause.Calls) > 0 {
			// An instance that uses none of the facts says nothing about the goal.
			found = append(found, slices.DeleteFunc(s.applications(v, g, c, -1, room), func(a application) bool {
				return !slices.ContainsFunc(a.conclusion().Premises, func(atom term.Term) bool { return g.find(atom) >= 0 })
			})...)
		}
	}
	if len(found) == 0 && (depth > 0 || g.lemmaRounds > 0) {
		return nil
	}
	try := func(applications []application) *proofTree {
		next := g.apply(applications...)
		next.lemmaRounds++
		return s.solve(next, max(0, depth-stateCost)).after(foldsOf(applications))
	}
	p := try(found)
	for i := len(found) - 1; i >= 0 && p != nil; i-- {
		if shorter := try(without(found, i)); shorter != nil {
			p, found = shorter, without(found, i)
		}
	}
	return p
}
