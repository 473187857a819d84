package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// shortChain is how far a chain of calls is followed before a look at whether the
// goal needs the rest.
const shortChain = 8

// longChain is how many unfoldings in a row, of predicates that are not recursive,
// show that a goal has run out of fuel only because the program is long.
const longChain = 30

// relay hands the rest of a long chain of calls to a claim of its own. A goal keeps
// every fact that it has had, so one goal for the whole chain would take quadratic
// time, here and in the kernel. Nothing is lost if no fact can anchor a hypothesis.
func (s *search) relay(g *goal, depth int) (p *proofTree, tried bool) {
	if g.fuel > 0 || g.chain < longChain || slices.ContainsFunc(g.facts, func(f fact) bool { return f.counted }) {
		return nil, false
	}
	var premises []term.Term
	for _, f := range g.live() {
		premises = append(premises, f.atom)
	}
	if !slices.ContainsFunc(premises, func(atom term.Term) bool { return !s.program.Of(atom).Recursive() }) {
		return nil, false
	}
	atoms, _ := term.Renumber(append(slices.Clip(premises), g.head)...)
	source := transform.Clause{Head: atoms[len(premises)], Body: atoms[:len(premises)]}
	c := s.newClaim(source, -1)
	if c.clause == nil {
		return nil, false
	}
	c.conjecture = exactly(source)
	if !s.attempt(c, false, depth) {
		s.top().refuted = c.refuted
		return nil, true
	}
	return &proofTree{folds: []eval.Fold{{Clause: c.clause, Head: g.head, Premises: premises}}}, true
}

// sift returns the few atoms, of a body too long for a goal, that are likeliest to
// give head: itself, one that fails, and those of predicates that it depends on.
func (s *search) sift(body []term.Term, head term.Term, span int) (kept []term.Term) {
	const most = 32
	useful := topic{}
	for _, pred := range program.Reachable(s.program.Of(head)) {
		useful[pred.Functor] = true
	}
	for _, atom := range body {
		if n, _ := s.cases(atom, span); n == 0 || term.Equal(atom, head) {
			return []term.Term{atom}
		}
		if useful[terms.Functor(atom)] && len(kept) < most {
			kept = append(kept, atom)
		}
	}
	return kept
}

// exactly returns a clause as a conjecture.
func exactly(c transform.Clause) *conjecture {
	return &conjecture{left: c.Body, right: disjunction{{c.Head}}, universals: max(term.Span(c.Head), terms.Span(c.Body))}
}
