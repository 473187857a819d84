package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
)

// Bounds on the instances of claims that are added to one goal.
const (
	maxAnchors   = 3   // for one counted fact
	premiseSteps = 200 // to derive the premises of one
	premiseCost  = 8
	// So many instances that need choices show that the solver is making values up.
	arbitrary = 4
)

// An application is the folds that derive the premises of a claim, and last the
// fold with the claim itself.
type application struct {
	folds  []eval.Fold
	anchor int // the fact that the driver matched, or -1
}

func (a application) conclusion() eval.Fold { return a.folds[len(a.folds)-1] }

// hypotheses returns the open claims that the innermost may use, itself first.
func (s *search) hypotheses() (claims []*claim) {
	for _, c := range slices.Backward(s.stack[s.top().reach:]) {
		if c.driver >= 0 && c.clause != nil {
			claims = append(claims, c)
		}
	}
	return claims
}

func (c *claim) drives(f fact) bool {
	driver := c.driverAtom()
	return f.counted && make(term.Subst, term.Span(driver)).Match(driver, f.atom)
}

// mayAnchor reports whether unfolding f would waste a chance of a hypothesis.
func (s *search) mayAnchor(f fact) bool {
	return f.counted && f.anchors == 0 && slices.ContainsFunc(s.hypotheses(), func(c *claim) bool { return c.drives(f) })
}

// offers returns the claims that a goal-directed search may use as clauses.
func (s *search) offers(g *goal) (offers []eval.Offer) {
	for _, c := range s.hypotheses() {
		for _, f := range g.facts {
			if c.drives(f) {
				offers = append(offers, eval.Offer{Clause: c.clause, Premise: c.driverAtom(), Anchor: freeze(f.atom, g.span)})
			}
		}
	}
	for _, c := range g.laws {
		offers = append(offers, eval.Offer{Clause: c})
	}
	if g.lemmaRounds > 0 {
		for _, c := range s.definiteLemmas() {
			offers = append(offers, eval.Offer{Clause: c.clause})
		}
	}
	return offers
}

// useHypotheses adds the conclusions of induction hypotheses to g, if there are
// new ones, and goes on from there.
func (s *search) useHypotheses(g *goal, depth int) (p *proofTree, tried bool) {
	if g.noHypotheses {
		return nil, false
	}
	v := s.solverFor(g)
	var chosen []application
	for i, f := range g.facts {
		taken := len(chosen)
		for _, c := range s.hypotheses() {
			if f.anchors >= maxAnchors || !c.drives(f) {
				continue
			}
			found := s.applications(v, g, c, i, maxAnchors-f.anchors)
			if len(chosen) == taken && (f.anchors == 0 || c == s.top()) {
				chosen = append(chosen, found...)
				continue
			}
			// A further hypothesis multiplies the cases, so it is used only if it closes the goal.
			for _, a := range found {
				last := g.apply(a)
				last.noHypotheses = true
				if p := s.within(glanceSteps, func() *proofTree { return s.solve(last, 0) }); p != nil {
					return p.after(a.folds), true
				}
			}
		}
	}
	if len(chosen) == 0 {
		return nil, false
	}
	p = s.solve(g.apply(chosen...), depth).after(foldsOf(chosen))
	if p == nil && slices.ContainsFunc(chosen, s.hasCases) {
		plain := g.clone()
		plain.noHypotheses = true
		p = s.solve(plain, depth)
	}
	return p, true
}

func (s *search) hasCases(a application) bool {
	pred := s.program.Of(a.conclusion().Head)
	return !pred.Recursive() && len(pred.Clauses) > 1
}

func foldsOf(applications []application) (folds []eval.Fold) {
	for _, a := range applications {
		folds = append(folds, a.folds...)
	}
	return folds
}

func (g *goal) apply(applications ...application) *goal {
	next := g.with(foldsOf(applications))
	next.rewriting = false
	for _, a := range applications {
		if a.anchor >= 0 {
			next.facts[a.anchor].anchors++
		}
		for _, f := range a.folds {
			for _, premise := range f.Premises {
				if i := g.find(premise); i >= 0 {
					next.facts[i].used, next.facts[i].derived = true, false
				}
			}
		}
	}
	return next
}

// applications finds up to limit instances of c whose premises follow from the
// facts, which v knows, and whose conclusions are new.
func (s *search) applications(v *eval.Solver, g *goal, c *claim, anchor, limit int) (found []application) {
	var seen []term.Term
	open := false
	// collect adds the instances whose premises cost at most so many choices.
	collect := func(seed func() bool, choices, limit int) {
		v.Reset(c.clause.Span, premiseSteps)
		v.Begin(c.clause)
		if anchor >= 0 && !v.Unify(c.driverAtom(), freeze(g.facts[anchor].atom, g.span)) || !seed() {
			return
		}
		v.Enumerate(c.clause.Calls, choices, func() bool {
			head := v.Apply(c.clause.Head)
			if !term.Ground(head) {
				open = true
				return false
			}
			head = thaw(head)
			if g.find(head) < 0 && !among(seen, head) && !isIdentity(head) {
				seen = append(seen, head)
				found = append(found, application{derivation(v, whatever), anchor})
			}
			return len(found) >= limit
		})
	}
	try := func(seed func() bool) {
		collect(seed, 0, limit)
		plain := len(found)
		if plain == limit {
			return
		}
		collect(seed, premiseCost, plain+arbitrary)
		if len(found) == plain+arbitrary {
			found, seen, open = found[:plain], seen[:plain], true
		}
		found = found[:min(len(found), limit)]
	}
	try(func() bool { return true })
	if open && len(found) == 0 && c.conjecture != nil {
		// The premises leave variables in the conclusion, so match it with a wanted atom.
		for _, a := range s.aims(g, c, s.residual(g, []term.Term{g.head}, false)) {
			if len(found) < limit {
				try(func() bool { return a.take(v) })
			}
		}
	}
	return found
}

func isIdentity(atom term.Term) bool {
	e, ok := equation(atom)
	return ok && term.Equal(e.Arg(0), e.Arg(1))
}

// An aim pairs an atom that a claim concludes with one that a goal wants. The
// claim keeps its universal variables, and all existential ones lie above them.
type aim struct {
	given, wanted term.Term
	beside        []term.Term // what else is wanted of its witnesses, and the claim cannot give
}

func (a aim) take(v *eval.Solver) bool {
	v.Next = max(v.Next, term.Span(a.given), term.Span(a.wanted), terms.Span(a.beside))
	return v.Unify(a.given, a.wanted)
}

func (s *search) aims(g *goal, c *claim, right disjunction) (aims []aim) {
	k := c.conjecture
	concluded := topic{}
	concluded.add(slices.Concat(k.right...)...)
	for _, given := range slices.Concat(k.right...) {
		given = term.Map(given, func(v term.Var) term.Term {
			if int(v) < k.universals {
				return v
			}
			return v + term.Var(c.clause.Span)
		})
		apart := func(atom term.Term) term.Term {
			return term.Shift(freeze(atom, g.span), max(c.clause.Span, term.Span(given)))
		}
		for _, atoms := range right {
			for _, atom := range atoms {
				if terms.Functor(atom) != terms.Functor(given) || isEquation(atom) {
					continue
				}
				a := aim{given: given, wanted: apart(atom)}
				for _, other := range mapTerms(atoms, apart) {
					if !concluded[terms.Functor(other)] && !isEquation(other) && sharesVariable(other, a.wanted) {
						a.beside = append(a.beside, other)
					}
				}
				aims = append(aims, a)
			}
		}
	}
	return aims
}
