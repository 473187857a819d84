package induction

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// Bounds on conjecturing premises.
const (
	maxGuesses = 3  // along one branch
	maxCases   = 6  // in a disjunction of premises
	maxMatches = 64 // partial matches looked at for one hypothesis
)

// A gap is what a goal lacks for a hypothesis to apply.
type gap struct {
	missing []term.Term // its variables from the goal's span up are existential
	matched []int       // the facts that serve as the other premises
}

// supplyPremises is for a hypothesis that is blocked: its driver is there, but
// not all its other premises. Those become a nested claim. This is how the search
// comes to need that a predicate is total, or that it distributes over another.
func (s *search) supplyPremises(g *goal, depth int) *proofTree {
	if g.noHypotheses || g.guesses >= maxGuesses {
		return nil
	}
	tried := map[string]bool{}
	right := s.residual(g, []term.Term{g.head}, false)
	gaps := s.allGaps(g, right)
	if len(gaps) > 0 && len(right) == 1 && len(right[0]) > 1 { // a fact may say at which witness to aim
		d := newDraft(g, right)
		for more := true; more; {
			d, more = s.takeWitness(g, d, 0)
		}
		gaps = s.allGaps(g, d.right)
	}
	for _, gap := range gaps {
		detour := len(tried) * detourCost
		if !s.affords(depth, detour+stateCost) {
			break
		}
		d := newDraft(g, disjunction{gap.missing})
		key := d.instance().conjecture.key
		if tried[key] || !s.plausible(d) {
			continue
		}
		tried[key] = true
		next := g.clone()
		next.guesses++
		for _, i := range gap.matched {
			next.facts[i].used = true
		}
		if p := s.establish(next, gap.missing, depth-detour, func(g *goal) *proofTree { return s.solve(g, depth-detour) }); p != nil {
			return p
		}
	}
	return nil
}

// supplyCases is for a right side with cases, of which hypotheses would give some.
// It proves that the premises of one of those hold, or else another of the cases.
func (s *search) supplyCases(g *goal, depth int) *proofTree {
	if g.noHypotheses || g.guesses >= maxGuesses || !s.affords(depth, lemmaCost) {
		return nil
	}
	right, next := s.residual(g, []term.Term{g.head}, true), g.clone()
	next.guesses = maxGuesses
	var premises disjunction
	for _, gap := range s.allGaps(g, right) {
		known := slices.ContainsFunc(premises, func(atoms []term.Term) bool { return slices.EqualFunc(atoms, gap.missing, term.Equal) })
		if !known && terms.Span(gap.missing) <= g.span {
			premises = append(premises, gap.missing)
			for _, i := range gap.matched {
				next.facts[i].used = true
			}
		}
	}
	if len(premises) == 0 || len(premises)+len(right) < 2 || len(premises)+len(right) > maxCases {
		return nil
	}
	d := newDraft(next, slices.Concat(premises, right))
	if d.size() > maxConjecture || !s.plausible(d) {
		return nil
	}
	// A single case is left to supplyPremises. Without a premise among the cases, the
	// lemma would be the goal again.
	d = s.narrow(next, d)
	if len(d.right) < 2 || !slices.ContainsFunc(premises, func(atoms []term.Term) bool { return slices.EqualFunc(atoms, d.right[0], term.Equal) }) {
		return nil
	}
	f, ok := s.proveLemma(d, depth)
	if !ok {
		return nil
	}
	return s.solve(next.with([]eval.Fold{f}), depth-stateCost).after([]eval.Fold{f})
}

// allGaps returns the gaps of every hypothesis, smallest first.
func (s *search) allGaps(g *goal, right disjunction) (gaps []gap) {
	for i, f := range g.facts {
		for _, c := range s.hypotheses() {
			if f.anchors < maxAnchors && c.drives(f) {
				gaps = append(gaps, s.gaps(g, c, i, right)...)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(s.difficulty(a), s.difficulty(b)) })
	return gaps
}

// difficulty counts the missing atoms, other than types, and counts again each whose
// recursion rests on other predicates.
func (s *search) difficulty(g gap) (n int) {
	for _, atom := range g.missing {
		pred := s.program.Of(atom)
		if pred.Arity > 1 {
			n += 2
		}
		if slices.ContainsFunc(pred.Callees, func(callee *program.Predicate) bool { return callee != pred }) {
			n++
		}
	}
	return n
}

// gaps matches the driver of c with a fact, and its other premises with facts or
// with nothing. Instances that conclude what the goal wants come first.
func (s *search) gaps(g *goal, c *claim, anchor int, right disjunction) (gaps []gap) {
	v := s.solverFor(g)
	premises := without(c.Body, c.driver)
	var budget int
	var beside []term.Term
	var match func(i int, missing []term.Term, matched []int)
	match = func(i int, missing []term.Term, matched []int) {
		if budget == 0 {
			return
		}
		if i == len(premises) {
			budget--
			if len(missing) > 0 {
				for _, atom := range beside {
					if sharesVariable(v.Apply(atom), v.Apply(term.List(missing...))) {
						missing = append(slices.Clip(missing), atom)
					}
				}
				gaps = append(gaps, gap{mapTerms(missing, func(atom term.Term) term.Term {
					return thaw(term.Shift(v.Apply(atom), g.span))
				}), matched})
			}
			return
		}
		mark := v.Mark()
		for j, f := range g.facts {
			if terms.Functor(f.atom) == terms.Functor(premises[i]) && v.Unify(premises[i], freeze(f.atom, g.span)) {
				identical := v.Mark() == mark
				match(i+1, missing, append(slices.Clip(matched), j))
				v.Undo(mark)
				if identical {
					return
				}
			}
		}
		match(i+1, append(slices.Clip(missing), premises[i]), matched)
	}
	aims := s.aims(g, c, right)
	if g.facts[anchor].anchors == 0 { // any instance is better than none
		aims = append(aims, aim{given: term.Nil, wanted: term.Nil})
	}
	for _, a := range aims {
		v.Reset(c.clause.Span, 0)
		budget, beside = maxMatches, a.beside
		if v.Unify(c.driverAtom(), freeze(g.facts[anchor].atom, g.span)) && a.take(v) {
			match(0, nil, []int{anchor})
		}
	}
	return gaps
}
