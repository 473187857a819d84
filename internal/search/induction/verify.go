package induction

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// definite reports whether some literals depend on no given literal.
func (s *search) definite(literals ...term.Term) bool {
	return !slices.ContainsFunc(literals, func(literal term.Term) bool { return !s.program.Of(literal).Definite() })
}

// widen is [search.deepen] for a task with given literals.
func (s *search) widen(t *task, steps int) *claim {
	s.arithmetic = true
	defer func() { s.arithmetic = false }()
	if steps > firstSlice { // it may want no induction at all, but a long computation
		c := s.newClaim(t.clause, -1)
		c.conjecture, s.patience = exactly(t.clause), steps/8
		s.allow(steps / 4)
		proved := s.attemptBy(c, false, func(g *goal) *proofTree { return s.reason(g.atAGlance(true), basicDepth) })
		s.patience = closingSteps
		if proved {
			return c
		}
	}
	s.allow(2*steps + t.bonus)
	for ; t.depth <= lastDepth; t.depth++ {
		c := s.newClaim(t.clause, -1)
		c.conjecture, c.depth, s.obstacles = exactly(t.clause), t.depth, nil
		if s.attemptBy(c, false, func(g *goal) *proofTree { return s.unwrap(g, t.depth) }) {
			return c
		}
		if c.refuted {
			s.knowledge().suspects[terms.Key(terms.Atoms(t.clause)...)] = c.counter
			t.depth = lastDepth
		}
		if len(s.obstacles) > 0 {
			t.obstacles = s.obstacles
		}
		if s.exhausted() {
			break
		}
	}
	return nil
}

// unwrap unfolds the facts of g that only pass a call on, and makes a claim of the rest. Failing
// that, it tries the claim without its arithmetic, and with variables for its numbers.
func (s *search) unwrap(g *goal, depth int) *proofTree {
	for i, f := range g.facts {
		if f.spent || transform.Given(f.atom) || s.program.Of(f.atom).Recursive() {
			continue
		}
		if n, _ := s.cases(f.atom, g.span); n <= 1 && s.spend(g) {
			return s.expand(g, i, false, func(child *goal) *proofTree { return s.unwrap(child, depth) })
		}
	}
	d := newDraft(g, nil)
	if g.head != transform.False {
		d.right = disjunction{{g.head}}
	}
	rest := func(next *goal) *proofTree { return s.reason(next, basicDepth) }
	p := s.byLemma(g, d, depth, rest)
	if in := d.instance(); s.claimOf(in.conjecture).counter != nil {
		s.inherit(g, in, s.claimOf(in.conjecture))
	}
	if p != nil || depth < wideDepth || s.top().refuted {
		return p
	}
	pure := d
	pure.left = slices.DeleteFunc(slices.Clone(d.left), func(f fact) bool { return !s.definite(f.atom) })
	if s.definite(g.head) && s.plausible(pure) {
		p = s.byLemma(g, pure, depth, rest)
	}
	if p != nil {
		return p
	}
	if general := s.withoutConstants(d); len(general.stand) > 0 {
		return s.byLemma(g, general, depth, rest)
	}
	return nil
}

// byLemma proves a draft whose premises are facts of g, and then g with its conclusion, by rest.
func (s *search) byLemma(g *goal, d draft, depth int, rest func(*goal) *proofTree) *proofTree {
	fold, ok := s.lemma(d.instance(), depth)
	if !ok {
		return nil
	}
	use := inference{folds: []eval.Fold{fold}}
	for _, premise := range use.folds[0].Premises {
		if at := g.find(premise); at >= 0 { // or else it is plainly true
			use.support = use.support.and(supportOf(g.facts[at].id))
		}
	}
	return s.infer(g, []inference{use}, rest)
}

// lemma proves the conjecture of an instance, and returns the fold that applies it. One
// that has no given literals gets the search for definite clauses, and its guesses.
func (s *search) lemma(in instance, depth int) (eval.Fold, bool) {
	k := in.conjecture
	if s.isOpen(k) {
		return eval.Fold{}, false
	}
	if s.definite(k.literals()...) && s.claimOf(k).standard == nil {
		s.arithmetic = false
		defer func() { s.arithmetic = true }()
		clear(in.counted)
		return s.prove(in, 2*lemmaCost*depth)
	}
	c := s.claimOf(k)
	if c.clause == nil || !s.verify(c, false, depth) || c.assumes != settled {
		return eval.Fold{}, false
	}
	return in.fold(c), true
}

// claimOf returns the one claim that stands for a conjecture, proved or not.
func (s *search) claimOf(k *conjecture) *claim {
	claims := s.knowledge().claims
	if claims[k.key] == nil {
		claims[k.key] = s.claimFor(k, s.headFor(k), plan{driver: -1})
	}
	return claims[k.key]
}

// verify proves c, at the least depth that does it. If linked, the claim above applies it
// only to counted atoms.
func (s *search) verify(c *claim, linked bool, depth int) bool {
	key := c.conjecture.key
	for c.depth = 0; c.depth <= depth && s.proved[key] == nil && !c.refuted; c.depth++ {
		if failedAt, tried := s.failed[key]; tried && failedAt >= c.depth {
			continue
		}
		if s.tryInductions(c, linked) {
			s.proved[key] = c
		} else if c.refuted {
			s.disbelieve(c)
		} else if s.exhausted() {
			return false
		} else {
			s.failed[key] = c.depth
		}
	}
	return s.proved[key] == c
}

// disbelieve notes that a claim is false, so that the guesses which rested on its tests are made again.
func (s *search) disbelieve(c *claim) {
	s.trials[c.conjecture.key] = trial{refuted: true}
	if c.standard != nil {
		delete(s.lore.standard, c.standard.owner)
	}
}

// maxDrivers bounds the atoms of one claim on which an induction is tried.
const maxDrivers = 3

func (s *search) tryInductions(c *claim, linked bool) bool {
	k := c.conjecture
	var drivers []int
	if c.standard != nil && s.program.Of(c.Body[c.standard.premise]).Recursive() {
		drivers = []int{c.standard.premise}
	}
	for _, p := range s.plans(instance{conjecture: k, counted: make([]bool, len(k.left))}) {
		if p.shape == nil && p.driver >= 0 && !slices.Contains(drivers, p.driver) && len(drivers) < maxDrivers {
			drivers = append(drivers, p.driver)
		}
	}
	tried := 0
	// try passes over an attempt that failed before the steps ran out.
	try := func(driver int, solve func(*goal) *proofTree) bool {
		tried++
		key := fmt.Sprint(tried, c.depth, k.key)
		if _, failed := s.failed[key]; failed || c.refuted || s.exhausted() {
			return false
		}
		c.driver = driver
		proved := s.attemptBy(c, linked && c.standard != nil && driver == c.standard.premise, solve)
		if !proved && !s.exhausted() {
			s.failed[key] = c.depth
		}
		return proved
	}
	// It may follow from lemmas alone.
	if c.standard == nil && try(-1, func(g *goal) *proofTree {
		return s.reason(g.atAGlance(len(drivers)+len(s.ranks(c)) > 0), min(c.depth, wideDepth))
	}) {
		return true
	}
	return slices.ContainsFunc(drivers, func(driver int) bool {
		return try(driver, func(g *goal) *proofTree { return s.reason(g, c.depth) })
	}) || slices.ContainsFunc(s.ranks(c), func(rank term.Term) bool {
		return try(-1, func(g *goal) *proofTree { return s.byRank(g, rank) })
	})
}

func (g *goal) atAGlance(glancing bool) *goal {
	g.glancing = glancing
	return g
}

// discharge proves the standard lemmas that the proof of c has used, and reports whether
// all of them hold. One that fails is not offered again at that depth.
func (s *search) discharge(c *claim) bool {
	if !s.arithmetic {
		return true
	}
	loose := c.proof.support.loose
	lemmas := slices.Clone(loose) // first, so that none of them is proved on the strength of c
	c.proof.eachClaim(func(d *claim) {
		if d.standard != nil && !slices.Contains(lemmas, d) && !slices.Contains(s.stack, d) {
			lemmas = append(lemmas, d)
		}
	})
	return !slices.ContainsFunc(lemmas, func(d *claim) bool {
		return !s.verify(d, c.driver >= 0 && !slices.Contains(loose, d), lemmaDepth(c.depth))
	})
}

// lemmaDepth returns the depth for the standard lemmas of a claim.
func lemmaDepth(depth int) int { return max(min(depth, wideDepth), depth-1) }
