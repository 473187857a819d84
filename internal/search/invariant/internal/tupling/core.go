package tupling

import (
	"iter"
	"slices"
)

// settle makes a block of goals that rest only on one another and on settled
// goals. Their cores are a fixpoint, reached from below: a disjunct that is
// merely handed round a cycle is not needed. A small core folds more often, and
// each use of it costs the kernel fewer cases.
func (p *Prover) settle(block []*Goal) {
	p.blocks++
	for _, g := range block {
		g.block, g.core = p.blocks, g.core[:0]
	}
	for changed := true; changed; {
		changed = false
		for _, g := range slices.Backward(block) {
			for leaf := range g.proof.leaves() {
				if !p.spend(1 + len(g.core)) {
					return
				}
				for _, r := range leaf.argument.needs(false) {
					if !slices.Contains(g.core, int(r)) {
						g.core, changed = append(g.core, int(r)), true
					}
				}
			}
		}
	}
	for _, g := range block {
		slices.Sort(g.core)
		for leaf := range g.proof.leaves() {
			leaf.argument.needs(true)
		}
	}
}

func (s *step) leaves() iter.Seq[*step] {
	return func(yield func(*step) bool) { s.eachLeaf(yield) }
}

func (s *step) eachLeaf(yield func(*step) bool) bool {
	if s.argument != nil {
		return yield(s)
	}
	for _, c := range s.cases {
		if !c.eachLeaf(yield) {
			return false
		}
	}
	return true
}

// needs returns the reasons that a relies on, given the cores as they stand. If the
// argument for a conjunct turns out not to need that conjunct, it closes the leaf
// by itself. With prune, it then takes the place of a.
func (a *argument) needs(prune bool) (reasons []reason) {
	if a.goal != nil {
		for _, i := range a.goal.core {
			if next := a.onward[i]; next != nil {
				reasons = append(reasons, next.needs(prune)...)
			} else {
				reasons = append(reasons, a.reasons[i])
			}
		}
		return reasons
	}
	for _, sub := range a.conjuncts {
		needed := sub.needs(prune)
		if !slices.Contains(needed, a.label) {
			if prune {
				*a = *sub
			}
			return needed
		}
		for _, r := range needed {
			if r != a.label && !slices.Contains(reasons, r) {
				reasons = append(reasons, r)
			}
		}
	}
	return append(reasons, a.wanted)
}

// uses reports whether a mentions a label.
func (a *argument) uses(label reason) bool {
	if a.goal != nil {
		return slices.ContainsFunc(a.goal.core, func(i int) bool {
			next := a.onward[i]
			return next == nil && a.reasons[i] == label || next != nil && next.uses(label)
		})
	}
	return slices.ContainsFunc(a.conjuncts, func(sub *argument) bool { return sub.uses(label) })
}
