package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// With given literals the depth of a search says which lemmas it has.
const (
	basicDepth   = iota // the standard lemmas about single predicates
	wideDepth           // all the standard lemmas
	nestingDepth        // also lemmas made from goals, nested more deeply from here on
	lastDepth    = nestingDepth + 4
)

// Bounds along one branch. Those on splits and visits grow with the depth.
const (
	maxPasses     = 40
	maxConditions = 20
	maxUnguided   = 3
	maxVisits     = 60
	maxHelper     = 16 // cases
)

// reason is [search.solve] for a goal with given literals. None of its steps loses anything,
// so it takes the first that applies, and fails as soon as one case does.
func (s *search) reason(g *goal, depth int) *proofTree {
	if !s.spend(g) || s.top().refuted {
		return nil
	}
	next := func(child *goal) *proofTree { return s.reason(child, depth) }
	u := s.unfoldables(g)
	if u.forced >= 0 {
		return s.expand(g, u.forced, s.counts(g.facts[u.forced]), next)
	}
	s.top().visits++
	if s.top().visits > maxVisits*(1+4*depth) {
		return nil
	}
	d := s.newDeriver(g)
	if p := d.close(); p != nil {
		return p
	}
	if inferences := d.news(depth); len(inferences) > 0 {
		return s.infer(g, inferences, func(child *goal) *proofTree {
			child.passes++
			return next(child)
		})
	}
	if u.helper >= 0 {
		return s.expand(g, u.helper, false, next)
	}
	if u.guided >= 0 {
		return s.expand(g, u.guided, s.counts(g.facts[u.guided]), next)
	}
	if i := d.decided(); i >= 0 {
		return s.unguided(g, i, next)
	}
	if condition := d.condition(depth); condition != nil {
		return s.naming(g, d.letsIn(condition), func(g *goal) *proofTree { return s.branchOn(g, condition, next) })
	}
	if u.anchor >= 0 {
		return s.expand(g, u.anchor, true, next)
	}
	return d.venture(depth)
}

// wanted returns what would close the goal: its head, and the atoms that its facts deny,
// each with the id of that fact.
func (d *deriver) wanted() (all []fact) {
	if d.goal.head != transform.False {
		all = append(all, fact{atom: d.goal.head})
	}
	for _, f := range slices.Backward(d.goal.facts) {
		if atom, negated := transform.AtomOf(f.atom); negated && !transform.Given(atom) && !d.theory.reads(f.atom) {
			all = append(all, fact{atom: atom, id: f.id})
		}
	}
	return all
}

// close ends the goal if its constraints are contradictory, or if something wanted follows.
func (d *deriver) close() *proofTree {
	if v := d.theory.contradiction(d.goal); v.follows {
		return &proofTree{support: supportOf(v.facts...)}
	}
	for _, w := range d.wanted() {
		if d.derive(w.atom, manner{demanding: true}, func() bool { return true }) {
			d.needs = append(d.needs, w.id)
			return d.conclude(d.goal, d.inference(), w.atom)
		}
		if p := d.compute(w); p != nil {
			return p
		}
	}
	if slices.ContainsFunc(d.goal.facts, func(f fact) bool { return terms.Callee(f.atom).Name == transform.Before }) {
		return d.bySolver()
	}
	return nil
}

// news returns what claims add to the goal. Results are merged first, since other lemmas
// would say everything twice, and the costlier kinds of lemma come last.
func (d *deriver) news(depth int) []inference {
	if d.goal.passes >= maxPasses {
		return nil
	}
	if all := d.consequences(d.standardTriggers(functionality, depth)); len(all) > 0 {
		return all
	}
	if all := d.consequences(append(d.triggers(), d.standardTriggers(basic, depth)...)); len(all) > 0 {
		return all
	}
	if all := d.consequences(d.knownTriggers()); len(all) > 0 {
		d.goal.lemmaRounds++
		return all
	}
	return d.consequences(d.standardTriggers(wide, depth))
}

// knownTriggers returns those of the earlier theorems and the assumptions.
func (d *deriver) knownTriggers() (all []trigger) {
	if d.goal.lemmaRounds > maxLemmaRounds {
		return nil
	}
	for _, c := range d.approach.known {
		all = append(all, trigger{claim: c})
	}
	return all
}

// condition returns a literal on which it depends whether something wanted follows, or
// whether a claim applies, or nil.
func (d *deriver) condition(depth int) term.Term {
	if d.goal.conditions >= maxConditions {
		return nil
	}
	if equation := d.theory.equalFactors(); equation != nil && d.goal.find(transform.Negate(equation)) < 0 {
		return equation
	}
	d.fallback = nil
	for _, w := range d.wanted() {
		if d.derive(w.atom, manner{opening: true}, func() bool { return len(d.open) > 0 }) {
			return d.open[0]
		}
	}
	fallback := d.fallback
	if condition := d.missingPremise(slices.Concat(d.triggers(), d.knownTriggers(), d.standardTriggers(wide, depth))); condition != nil {
		return condition
	}
	return fallback
}

// venture is for a goal that is stuck. It unfolds the likeliest fact, or makes a lemma of the goal.
func (d *deriver) venture(depth int) *proofTree {
	g, likeliest := d.goal, d.likeliest()
	split := func(inner int) *proofTree {
		if likeliest < 0 || g.splits >= maxUnguided+depth || g.glancing && g.splits >= depth || g.fuel <= 0 {
			d.falsify()
			return nil
		}
		return d.unguided(g, likeliest, func(child *goal) *proofTree {
			child.splits++
			return d.reason(child, inner)
		})
	}
	if likeliest < 0 {
		if p := d.bySolver(); p != nil {
			return p
		}
	}
	p := split(min(depth, wideDepth))
	if p == nil && depth >= nestingDepth && !d.top().refuted {
		p = d.nestGoal(depth)
	}
	if p == nil && depth > nestingDepth && g.splits == 0 {
		p = split(depth - 1)
	}
	return p
}

// bySolver closes the goal by the general solver, which is slower than a theory, but knows the
// standard order of terms, and the definitions that are not recursive.
func (d *deriver) bySolver() *proofTree {
	meter := unpaced(d.ctx).Sub(4 * querySteps)
	defer func() { d.whole.Spend(meter.Steps() / stepTime) }()
	v := solver.New(meter, solver.Options{Program: d.program})
	if d.goal.head != transform.False {
		v.Assert(transform.Negate(d.goal.head))
	}
	assumed := make([]solver.Lit, len(d.goal.facts))
	for i, f := range d.goal.facts {
		assumed[i] = v.Lit(f.atom)
	}
	if result, err := v.Check(assumed...); err != nil || result != solver.Unsat {
		return nil
	}
	p, core := &proofTree{bySolver: true}, v.Core()
	for i, f := range d.goal.facts {
		if slices.Contains(core, assumed[i]) {
			p.support = p.support.and(supportOf(f.id))
		}
	}
	return p
}
