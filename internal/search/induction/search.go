package induction

import (
	"context"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// The depth of a search is spent on nested claims, and on passing over a likelier
// choice for another, so that each round goes furthest where the odds are best.
const (
	stateCost  = 1 // a claim of a kind of which there are only finitely many
	lemmaCost  = 2 // any other
	detourCost = 2
)

// A search holds what is learnt while one statement is decided.
type search struct {
	ctx       context.Context
	meter     *budget.Meter // with the limit of the attempt in hand
	whole     *budget.Meter // with none
	program   *program.Program
	constants constants
	*approach
	obligations  []transform.Obligation
	dependencies *scope                        // nil until asked for
	heads        map[string]*program.Predicate // invented predicates, by their definitions
	trials       map[string]trial
	proved       map[string]*claim
	laws         map[string]*law // nil where there is none
	guessed      map[guessing][]guess
	speculated   map[string]int // the depth to which the guesses for a conjecture have been tried
	allowance    int            // the steps of the attempt in hand, at its start
	guessers     []*guesser
	stack        []*claim      // the claims being proved, outermost first
	pending      []*claim      // proved, but with a hypothesis that is still on the stack
	patience     int           // the steps allowed for deriving an atom from facts
	shallow      bool          // more depth might have helped
	obstacles    []*conjecture // lemmas that the outermost induction wanted

	arithmetic bool            // the claim in hand has given literals
	lore       *lore           // nil until asked for
	isNatural  *transform.Rule // the kernel's law
}

func newSearch(ctx context.Context, p *prover, problem *statement.Problem) *search {
	meter := budget.NewMeter(ctx)
	return &search{
		ctx:         ctx,
		meter:       meter,
		whole:       meter,
		program:     p.program.View(loading(ctx)),
		constants:   p.constants,
		obligations: problem.Obligations,
		patience:    closingSteps,
		heads:       map[string]*program.Predicate{},
		trials:      map[string]trial{},
		proved:      map[string]*claim{},
		laws:        map[string]*law{},
		guessed:     map[guessing][]guess{},
		speculated:  map[string]int{},
		guessers:    newGuessers(),
		isNatural:   p.recorder.Law(transform.IsNatural),
	}
}

// An approach is a choice of lemmas to work with. Earlier theorems can lead the
// search astray, so one approach does without them.
type approach struct {
	known  []*claim       // earlier theorems and assumptions
	failed map[string]int // the greatest depth at which a conjecture failed
}

// solve proves g within the claim on top of the stack, or returns nil.
func (s *search) solve(g *goal, depth int) *proofTree {
	if !s.spend(g) || s.top().refuted {
		return nil
	}
	next := func(child *goal) *proofTree { return s.solve(child, depth) }
	forced, cases, ready := s.triage(g)
	if forced >= 0 && g.chain == shortChain && len(s.stack) == 1 {
		if p := s.close(g); p != nil {
			return p
		}
	}
	if forced >= 0 {
		return s.unfold(g, forced, next)
	}
	if p, tried := s.relay(g, depth); tried {
		return p
	}
	if p := s.close(g); p != nil {
		return p
	}
	if cases >= 0 {
		return s.unfold(g, cases, next)
	}
	if p, tried := s.useHypotheses(g, depth); tried {
		return p
	}
	if ready < 0 {
		return s.stuck(g, depth)
	}
	// Splitting is nearly always right, but may tear up the very goal that
	// would make a good lemma, so the first split on a branch can be undone.
	p := s.unfold(g, ready, func(child *goal) *proofTree {
		child.committed = true
		if s.program.Of(g.facts[ready].atom).Recursive() {
			child.forks--
		}
		return next(child)
	})
	if p == nil && !g.committed {
		return s.stuck(g, depth)
	}
	return p
}

// triage picks facts to unfold, or -1: one that is forced, as it has at most one
// case; one that holds the cases of a lemma's conclusion; and the ready one with
// the fewest cases.
func (s *search) triage(g *goal) (forced, cases, ready int) {
	forced, cases, ready = -1, -1, -1
	fewest := 0
	for i, f := range g.facts {
		if f.spent {
			continue
		}
		n, isReady := s.cases(f.atom, g.span)
		switch {
		case n == 0:
			return i, -1, -1
		case !isReady || g.fuel <= 0 && !isEquation(f.atom):
		case n == 1 && !s.mayAnchor(f):
			if forced < 0 {
				forced = i
			}
		case f.derived && !s.program.Of(f.atom).Recursive():
			if cases < 0 {
				cases = i
			}
		case n > 1 && g.forks <= 0 && s.program.Of(f.atom).Recursive(): // two atoms can keep each other ready for ever
		case ready < 0 || n < fewest:
			ready, fewest = i, n
		}
	}
	return forced, cases, ready
}

// stuck tries in turn the strategies that guess.
func (s *search) stuck(g *goal, depth int) *proofTree {
	if g.rewriting {
		return s.distribute(g, depth)
	}
	if p, tried := s.useEquality(g, depth); tried {
		return p
	}
	if p := s.within(glanceSteps, func() *proofTree { return s.splitOnDemand(g) }); p != nil {
		return p
	}
	if p := s.within(2*glanceSteps, func() *proofTree { return s.useLemmas(g, 0) }); p != nil {
		return p
	}
	if depth < stateCost {
		s.shallow = true
		return nil
	}
	if p, tried := s.mergeResults(g, depth); tried {
		return p
	}
	p, tried := s.contrapose(g, depth)
	if p != nil {
		return p
	}
	if tried { // the goal as it stands is weaker, and much less likely to do better
		if !s.affords(depth, detourCost+stateCost) {
			return nil
		}
		depth -= detourCost
	}
	for _, strategy := range []func(*goal, int) *proofTree{s.distribute, s.supplyPremises, s.supplyCases, s.nest, s.useLemmas, s.supplyType, s.splitCases} {
		if s.exhausted() || s.top().refuted {
			break
		}
		if p := strategy(g, depth); p != nil {
			return p
		}
	}
	return nil
}

// affords reports whether depth pays for cost, and notes it if not.
func (s *search) affords(depth, cost int) bool {
	s.shallow = s.shallow || depth < cost
	return depth >= cost
}
