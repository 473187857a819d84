package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
)

// maxConjecture bounds the symbols in a goal that is worth a claim of its own.
const maxConjecture = 400

// nest makes the rest of g a claim of its own, or several.
func (s *search) nest(g *goal, depth int) *proofTree {
	head := []term.Term{g.head}
	if s.test(newDraft(g, disjunction{head})).refuted {
		// Unfolding loses nothing, so the claim itself is false.
		s.top().refuted = true
		return nil
	}
	return s.establish(g, head, depth, func(next *goal) *proofTree { return s.solve(next, 0) })
}

// establish proves atoms from the facts of g by nested claims, from the most general
// to the goal as it stands, and then goes on with rest.
func (s *search) establish(g *goal, atoms []term.Term, depth int, rest func(*goal) *proofTree) *proofTree {
	exact := newDraft(g, s.residual(g, atoms, false))
	if exact.size() > maxConjecture {
		return nil
	}
	in := exact.instance()
	if sizeOf(in.conjecture.left) <= sizeOf(s.top().Body) && s.isNewState(exact, in.conjecture) {
		// The goal is the next state of an automaton. That needs no guess, but many steps.
		if f, ok := s.prove(in, depth); ok {
			return rest(g.with([]eval.Fold{f})).after([]eval.Fold{f})
		}
	}
	bold, absurd := exact, exact
	absurd.right = nil
	if atoms[0] != g.head && s.plausible(absurd) {
		// The facts contradict each other, so every test passes until some are dropped.
		bold = s.weaken(bold, func(f fact) bool { return f.used })
	}
	if folds, ok := s.proveParts(g, s.narrow(g, bold), depth); ok {
		return rest(g.with(folds)).after(folds)
	}
	for _, d := range []draft{exact, newDraft(g, s.residual(g, atoms, true))} {
		if f, ok := s.proveDraft(d, depth, 2*detourCost); ok {
			return rest(g.with([]eval.Fold{f})).after([]eval.Fold{f})
		}
	}
	return nil
}

// proveParts proves each independent part of the right side of d by a lemma.
func (s *search) proveParts(g *goal, d draft, depth int) (folds []eval.Fold, ok bool) {
	parts := []disjunction{d.right}
	if len(d.right) == 1 {
		parts = nil
		facts := s.solverFor(g)
		for _, part := range components(d.right[0], d.locals) {
			if !s.derives(facts, g.span, part...) {
				parts = append(parts, disjunction{part})
			}
		}
	}
	for _, d.right = range parts {
		f, ok := s.proveLemma(d, depth)
		if !ok {
			return nil, false
		}
		folds = append(folds, f)
	}
	return folds, true
}

// proveLemma tries the two natural lemmas for d: the one that starts from what the
// hypotheses gave, and the one that makes no use of it.
func (s *search) proveLemma(d draft, depth int) (eval.Fold, bool) {
	for rank, expendable := range []func(fact) bool{
		func(f fact) bool { return f.used },
		func(f fact) bool { return f.derived },
	} {
		if !s.affords(depth, stateCost+rank) {
			break
		}
		lemma := s.generalise(s.weaken(d, expendable))
		if f, ok := s.proveDraft(lemma, depth, rank); ok {
			return f, true
		}
		if len(s.stack) == 2 {
			s.obstacles = append(s.obstacles, lemma.instance().conjecture)
		}
	}
	// Generalising can go too far, to a lemma that is true but out of reach.
	if !s.affords(depth, lemmaCost+2*detourCost) {
		return eval.Fold{}, false
	}
	return s.proveDraft(s.weaken(d, func(f fact) bool { return f.used }), depth, 2*detourCost)
}

// proveDraft proves d as it is. The detour is charged for having passed over
// other drafts, unless d is just another state of the induction.
func (s *search) proveDraft(d draft, depth, detour int) (eval.Fold, bool) {
	in, cost := d.instance(), lemmaCost+detour
	switch {
	case s.isNewState(d, in.conjecture):
		cost = stateCost
	case len(s.stack) == 1 || d.size() < s.top().conjecture.size():
		cost = stateCost + detour
	case !d.followsHypothesis() && slices.ContainsFunc(s.stack[1:], func(c *claim) bool { return in.conjecture.outgrows(c.conjecture) }):
		cost += detourCost // the next would most likely be larger still
	}
	if s.proved[in.conjecture.key] != nil {
		cost = min(cost, depth)
	}
	if !s.affords(depth, cost) || s.exhausted() || s.test(d).refuted {
		return eval.Fold{}, false
	}
	return s.prove(in, depth-cost)
}

// isNewState reports whether k carries on the enclosing induction without having
// grown out of one of its claims. By Kruskal's theorem such chains are finite.
func (s *search) isNewState(d draft, k *conjecture) bool {
	if !slices.ContainsFunc(d.left, func(f fact) bool { return f.counted }) ||
		slices.ContainsFunc(d.left, func(f fact) bool { return f.derived }) {
		return false
	}
	return !slices.ContainsFunc(s.stack[s.top().reach:], func(c *claim) bool { return k.outgrows(c.conjecture) })
}

// followsHypothesis reports whether d has a premise or a conclusion of a hypothesis.
func (d draft) followsHypothesis() bool {
	return slices.ContainsFunc(d.left, func(f fact) bool { return f.used || f.derived })
}

// outgrows reports whether every atom of an earlier conjecture is embedded in one of k.
func (k *conjecture) outgrows(earlier *conjecture) bool {
	return allEmbed(earlier.left, k.left) && allEmbed(slices.Concat(earlier.right...), slices.Concat(k.right...))
}

func allEmbed(small, large []term.Term) bool {
	e := terms.Embedding{}
	for _, a := range small {
		if !slices.ContainsFunc(large, func(b term.Term) bool { return e.Embedded(a, b) }) {
			return false
		}
	}
	return true
}
