package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// The strategies here unfold an atom that is not ready. Unlike a nested claim, that
// keeps the hypotheses at hand, and so gives induction on several arguments at once.

// maxSplits bounds the splits on demand along one branch.
const maxSplits = 2

// splitOnDemand splits a variable that the right side is waiting for, provided
// that every case then closes without a lemma.
func (s *search) splitOnDemand(g *goal) *proofTree {
	if g.splits >= maxSplits || g.fuel <= 0 {
		return nil
	}
	for _, i := range s.demanded(g) {
		if p := s.unfold(g, i, func(child *goal) *proofTree {
			return s.solve(child.afresh(), 0)
		}); p != nil {
			return p
		}
	}
	return nil
}

// splitCases is the last resort: it splits any fact that is likely to matter.
func (s *search) splitCases(g *goal, depth int) *proofTree {
	const cost = lemmaCost + detourCost
	if s.top().driver < 0 || g.fuel <= 0 || !s.affords(depth, cost) {
		return nil
	}
	likely := s.demanded(g)
	for i, f := range g.facts {
		if !f.spent && !slices.Contains(likely, i) && (f.counted || slices.ContainsFunc(term.Args(f.atom), isCompound)) {
			likely = append(likely, i)
		}
	}
	for _, i := range likely {
		if p := s.unfold(g, i, func(child *goal) *proofTree { return s.solve(child.afresh(), (depth-cost)/2) }); p != nil {
			return p
		}
	}
	return nil
}

// afresh lets the hypotheses apply again after a split, which gives them new instances.
func (g *goal) afresh() *goal {
	next := g.clone()
	next.splits++
	next.noHypotheses = false
	for i := range next.facts {
		next.facts[i].anchors = min(next.facts[i].anchors, 1)
	}
	return next
}

// demanded returns the facts that recur on a variable whose value decides which
// case of the right side applies.
func (s *search) demanded(g *goal) (facts []int) {
	var waiting []term.Term
	for _, atom := range slices.Concat(s.residual(g, []term.Term{g.head}, true)...) {
		if e, ok := equation(atom); ok {
			if _, free := e.Arg(1).(term.Var); !free {
				waiting = append(waiting, e.Arg(0))
			}
		}
	}
	for i, f := range g.facts {
		for at, arg := range term.Args(f.atom) {
			if !f.spent && among(waiting, arg) && s.program.Of(f.atom).DescendsOn(at) {
				facts = append(facts, i)
				break
			}
		}
	}
	return facts
}
