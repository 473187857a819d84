package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxNested bounds the lemmas that are made from the goals of one branch.
const maxNested = 3

// maxRedrafts bounds how often a lemma is drafted again, after its proof has shown its tests to be wrong.
const maxRedrafts = 3

// nestGoal proves what the goal lacks as a lemma, as general as testing allows, and goes on with that.
func (d *deriver) nestGoal(depth int) *proofTree {
	if d.goal.guesses >= maxNested {
		return nil
	}
	tried := map[string]bool{}
	rest := func(next *goal) *proofTree {
		next.guesses++
		return d.reason(next, depth)
	}
	for _, lack := range d.lacks() {
		p := d.naming(d.goal, d.letsIn(lack...), func(g *goal) *proofTree {
			for redrafts, lemmas := 0, d.lemmasFor(g, lack); len(lemmas) > 0 && !d.exhausted(); {
				lemma, k := lemmas[0], lemmas[0].instance().conjecture
				lemmas = lemmas[1:]
				if tried[k.key] {
					continue
				}
				tried[k.key] = true
				if p := d.byLemma(g, lemma, depth-1, rest); p != nil {
					return p
				}
				if d.trials[k.key].refuted && redrafts < maxRedrafts {
					redrafts, lemmas = redrafts+1, d.lemmasFor(g, lack)
				} else if len(d.stack) == 2 {
					d.obstacles = append(d.obstacles, k)
				}
			}
			return nil
		})
		if p != nil {
			return p
		}
	}
	return nil
}

// maxLacks bounds the ways to derive a head, or to apply a hypothesis, for which lemmas are made.
const maxLacks = 3

// lacks returns conjunctions, each of which would help to derive the head of the goal or to apply
// a hypothesis. The last is empty, and stands for the conditions that the goal has denied.
func (d *deriver) lacks() (all [][]term.Term) {
	m := manner{opening: true, leaving: true}
	collect := func() bool {
		parts := components(mapTerms(d.left, d.u.Apply), d.base)
		if len(parts) > 0 && !slices.ContainsFunc(all, func(other []term.Term) bool { return skeleton(other...) == skeleton(parts[0]...) }) {
			all = append(all, parts[0])
		}
		return len(all) >= maxLacks
	}
	for _, t := range d.triggers() {
		if t.fact.anchors == 0 && len(all) < maxLacks-1 {
			d.blockedInstances(t, m, collect)
		}
	}
	if d.goal.head != transform.False && len(all) < maxLacks {
		d.derive(d.goal.head, m, collect)
	}
	if slices.ContainsFunc(d.goal.facts, func(f fact) bool { return f.denied }) {
		return slices.Insert(all, 0, nil)
	}
	return append(all, nil)
}

// blockedInstances calls found once, where the premises of a hypothesis are derived as far as they go.
func (d *deriver) blockedInstances(t trigger, m manner, found func() bool) {
	d.reset(m)
	premise := term.Shift(t.premise, d.next)
	todo := slices.DeleteFunc(d.enter(t.claim.clause, deriveRoom), func(sub subgoal) bool { return term.Equal(sub.atom, premise) })
	if d.match(premise, t.fact.atom) && d.run(todo, func() bool { return true }) {
		found()
	}
}

// lemmasFor drafts lemmas that conclude what g lacks from its facts, the likeliest first.
func (d *deriver) lemmasFor(g *goal, lack []term.Term) (lemmas []draft) {
	exact := draft{locals: d.base, fresh: max(d.base, terms.Span(lack))}
	for _, f := range g.live() {
		if f.denied && lack == nil {
			exact.right = append(exact.right, []term.Term{transform.Negate(f.atom)})
		} else {
			exact.left = append(exact.left, f)
		}
	}
	if lack != nil {
		exact.right = disjunction{lack}
	}
	if exact.size() > maxConjecture || !d.plausible(exact) {
		return nil
	}
	for i := 0; i < len(exact.right) && len(exact.right) > 1; i++ {
		fewer := exact
		fewer.right = without(exact.right, i)
		if d.plausible(fewer) {
			exact = fewer
			i--
		}
	}
	for _, expendable := range []func(fact) bool{
		func(f fact) bool { return f.used || f.guessed },
		func(f fact) bool { return f.derived },
	} {
		lemmas = append(lemmas, d.withoutConstants(d.generalise(d.withoutNeedless(exact, expendable))))
	}
	return lemmas
}

// withoutNeedless is [search.weaken] for a draft with guards. Those of the variables that are
// compared must stay, though no test shows it: an expression too may stand for a variable.
func (s *search) withoutNeedless(d draft, expendable func(fact) bool) draft {
	isGuard := func(f fact) bool { return guarded(f.atom) != nil }
	guards := slices.DeleteFunc(slices.Clone(d.left), func(f fact) bool { return !isGuard(f) })
	// keeping returns d with some other facts, and the guards of the variables in the literals that count.
	keeping := func(others []fact, counts func(term.Term) bool) draft {
		literals := slices.Concat(d.right...)
		for _, f := range others {
			literals = append(literals, f.atom)
		}
		variables := terms.Variables(slices.DeleteFunc(literals, func(t term.Term) bool { return !counts(t) })...)
		next := d
		next.left = slices.Concat(others, slices.DeleteFunc(slices.Clone(guards), func(f fact) bool { return !among(variables, guarded(f.atom)) }))
		return next
	}
	every := func(term.Term) bool { return true }
	others := slices.DeleteFunc(slices.Clone(d.left), func(f fact) bool { return isGuard(f) || term.Ground(f.atom) && transform.Given(f.atom) })
	for _, dropped := range []func(fact) bool{expendable, func(f fact) bool { return isConstraint(f.atom) }, func(f fact) bool { return f.guessed }} {
		fewer := slices.DeleteFunc(slices.Clone(others), dropped)
		if len(fewer) < len(others) && s.plausible(keeping(fewer, every)) {
			others = fewer
		}
	}
	for _, first := range []bool{true, false} {
		for i := len(others) - 1; i >= 0; i-- {
			if expendable(others[i]) == first && s.plausible(keeping(without(others, i), every)) {
				others = without(others, i)
			}
		}
	}
	if least := keeping(others, isComparison); s.plausible(least) {
		return least
	}
	return keeping(others, every)
}

// withoutConstants puts variables for the integers among the arguments of d, where tests bear
// that out for all integers, or for those that are no less.
func (s *search) withoutConstants(d draft) draft {
	var constants []term.Term
	d.rewrite(func(t term.Term) term.Term {
		if _, ok := t.(term.Int); ok && !among(constants, t) && len(constants) < maxOccurrences {
			constants = append(constants, t)
		}
		return nil
	})
	for _, n := range constants {
		v := d.nextVariable()
		general := d.abstract(n, everywhere)
		for _, premise := range []term.Term{term.New(s.knowledge().guard, v), atMost(n, v)} {
			general.left = append(general.left, fact{atom: premise})
			if s.plausible(general) && !s.isFixed(general, v) {
				d = general
				break
			}
		}
	}
	return d
}
