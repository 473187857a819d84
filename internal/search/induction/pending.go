package induction

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform"
)

// A claim is a clause to be proved by induction on the proof of one body atom,
// its driver, which is the only atom that it counts.
type claim struct {
	transform.Clause
	conjecture *conjecture // nil for an earlier theorem
	clause     *program.Clause
	driver     int // a position in Body, or -1 if there is no induction
	proof      *proofTree
	rule       *transform.Rule // once the kernel has it
	definite   bool            // it is an earlier theorem, and has no given literals

	// Levels are positions in the search's stack.
	level   int  // its own, while it is there
	reach   int  // the lowest whose claim it may take as a hypothesis
	assumes int  // the lowest on which its proof rests, or settled
	refuted bool // one of its goals has a counterexample

	// These are for claims with given literals.
	evaluated  bool        // it is ground, and evaluation takes the place of its proof
	milestones []term.Term // of that evaluation
	depth      int         // of the attempt in hand
	counter    term.Subst  // if it is refuted, values for which it is false
	visits     int         // the goals that it has had
	standard   *standard   // nil unless it is a standard lemma
	aims       []term.Term // the atoms that its head stands for; nil until asked for
}

// settled is the level assumed by a claim that rests on no open one.
const settled = math.MaxInt

// Rule makes c a [program.Claim].
func (c *claim) Rule() *transform.Rule { return c.rule }

func (c *claim) driverAtom() term.Term { return c.Body[c.driver] }

func (s *search) top() *claim { return s.stack[len(s.stack)-1] }

// isOpen reports whether an induction on k is under way.
func (s *search) isOpen(k *conjecture) bool {
	return slices.ContainsFunc(s.stack, func(c *claim) bool { return c.conjecture.key == k.key })
}

func (s *search) newClaim(source transform.Clause, driver int) *claim {
	c := &claim{Clause: source, driver: driver, assumes: settled}
	c.clause = s.program.Prepare(source, c)
	return c
}

// attempt proves c, or reports that it has not. If linked, the claim above uses c
// on a counted atom, so that c may lean on it in turn: they will share a block.
func (s *search) attempt(c *claim, linked bool, depth int) bool {
	return s.attemptBy(c, linked, func(g *goal) *proofTree { return s.solve(g, depth) })
}

// attemptBy is [search.attempt] with a given way to prove each case.
func (s *search) attemptBy(c *claim, linked bool, solve func(*goal) *proofTree) bool {
	c.level, c.reach, c.assumes = len(s.stack), len(s.stack), len(s.stack)
	if linked {
		c.reach = s.top().reach
	}
	s.stack = append(s.stack, c)
	mark := len(s.pending)
	s.begin(c, solve)
	for c.proof != nil && !s.discharge(c) {
		s.begin(c, solve)
	}
	s.stack = s.stack[:c.level]
	if c.proof == nil {
		s.retract(mark)
		return false
	}
	s.settle(c, mark)
	return true
}

// begin unfolds the driver of c, if it has one, and solves the cases.
func (s *search) begin(c *claim, solve func(*goal) *proofTree) {
	g := newGoal(c.Head, c.Body)
	if s.arithmetic {
		c.visits, g.instance = 0, term.List(identity(g.span)...)
	}
	if c.driver < 0 {
		c.proof = solve(g)
		return
	}
	i := g.find(c.driverAtom())
	g.facts[i].counted = true
	c.proof = s.unfold(g, i, solve)
	if c.proof != nil {
		for _, b := range c.proof.cases {
			c.proof.support = c.proof.support.and(b.proof.support)
		}
	}
}

// retract forgets the claims that were proved on the strength of one that failed.
func (s *search) retract(mark int) {
	for _, c := range s.pending[mark:] {
		if key := c.conjecture.key; s.proved[key] == c {
			delete(s.proved, key)
		}
	}
	s.pending = s.pending[:mark]
}

// settle passes on to the claims that assumed c whatever c itself assumes.
func (s *search) settle(c *claim, mark int) {
	outer := func(level int) int {
		if level >= c.level {
			return settled
		}
		return level
	}
	c.proof.eachClaim(func(d *claim) { c.assumes = min(c.assumes, d.assumes) })
	c.assumes = outer(c.assumes)
	inner := append(slices.Clone(s.pending[mark:]), c)
	s.pending = s.pending[:mark]
	for _, d := range inner {
		d.assumes = min(outer(d.assumes), c.assumes)
		if d.assumes != settled {
			s.pending = append(s.pending, d)
		}
	}
}

// prove proves the conjecture of an instance, and returns the fold that applies it.
func (s *search) prove(in instance, depth int) (eval.Fold, bool) {
	k := in.conjecture
	if c := s.proved[k.key]; c != nil && (c.assumes == settled || s.top().reach <= c.assumes && in.counts(c)) {
		return in.fold(c), true
	}
	plans, reopened := s.plans(in), false
	for _, c := range s.stack {
		// An open conjecture can come up again only to carry on its own induction
		// on another atom, as when two predicates take turns.
		if c.conjecture.key == k.key {
			reopened = true
			plans = slices.DeleteFunc(plans, func(p plan) bool { return p.driver == c.driver || p.driver < 0 || !in.counted[p.driver] })
		}
	}
	failedAt, tried := s.failed[k.key]
	if tried && failedAt >= depth && !reopened {
		s.shallow = s.shallow || failedAt != settled
		return eval.Fold{}, false
	}
	var c *claim
	if !tried && depth > 0 { // any plan that needs no lemma comes first
		c = s.induce(in, plans, 0)
	}
	// A guess takes longer to make than a shallow induction, but less than a deep one.
	guessing, early := !reopened && !in.guessed, depth > lemmaCost
	if c == nil && guessing && early {
		c = s.speculate(k, depth)
	}
	if c == nil && guessing && early && s.hasGuesses(k) {
		s.shallow = true
		c = s.induce(in, plans, depth-detourCost)
	} else if c == nil {
		c = s.induce(in, plans, depth)
	}
	if c == nil && guessing && !early {
		c = s.speculate(k, depth)
	}
	if c != nil {
		s.proved[k.key] = c
		return in.fold(c), true
	}
	if !s.exhausted() && !reopened {
		s.failed[k.key] = max(depth, s.failed[k.key])
	}
	return eval.Fold{}, false
}

// induce tries plans in turn, each with less depth than the one before.
func (s *search) induce(in instance, plans []plan, depth int) *claim {
	k := in.conjecture
	for rank, p := range plans {
		if s.failed[k.key] == settled || depth > 0 && !s.affords(depth, rank*detourCost+1) {
			break
		}
		c := s.claimFor(k, s.headFor(k), p)
		if s.attempt(c, in.counts(c), max(0, depth-rank*detourCost)) {
			return c
		}
		if c.refuted {
			s.failed[k.key], s.trials[k.key] = settled, trial{refuted: true}
		}
	}
	return nil
}

func (s *search) claimFor(k *conjecture, head term.Term, p plan) *claim {
	body, driver := k.left, p.driver
	if p.shape != nil {
		body, driver = append(slices.Clone(body), p.shape), len(body)
	}
	c := s.newClaim(transform.Clause{Head: head, Body: body}, driver)
	c.conjecture = k
	return c
}
