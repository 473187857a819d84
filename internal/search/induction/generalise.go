package induction

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// Each function here makes a draft stronger, one step at a time, and keeps a step
// only if testing bears it out. A wrong guess costs time, never soundness.

// narrow strengthens the right side: it drops the disjuncts that are not needed,
// and takes witnesses from the facts of g.
func (s *search) narrow(g *goal, d draft) draft {
	for i := len(d.right) - 1; i >= 0; i-- {
		fewer := d
		fewer.right = without(d.right, i)
		if s.plausible(fewer) {
			d = fewer
		}
	}
	for i := range d.right {
		for more := true; more; {
			d, more = s.takeWitness(g, d, i)
		}
	}
	return d
}

// takeWitness removes an atom from disjunct i by matching it with a fact.
func (s *search) takeWitness(g *goal, d draft, i int) (draft, bool) {
	for j, atom := range d.right[i] {
		if term.Span(atom) <= d.locals {
			continue
		}
		for _, f := range g.facts {
			values := append(identity(d.locals), make(term.Subst, d.fresh-d.locals)...)
			if !values.Match(atom, f.atom) {
				continue
			}
			next := d
			next.right = slices.Clone(d.right)
			next.right[i] = mapTerms(without(d.right[i], j), values.Apply)
			if s.plausible(next) {
				return next, true
			}
		}
	}
	return d, false
}

// weaken drops the facts that are not needed, the expendable ones first.
func (s *search) weaken(d draft, expendable func(fact) bool) draft {
	fewer := d
	fewer.left = slices.DeleteFunc(slices.Clone(d.left), expendable)
	if s.plausible(fewer) {
		d = fewer
	}
	for _, first := range []bool{true, false} {
		for i := 0; i < len(d.left); i++ {
			if expendable(d.left[i]) != first {
				continue
			}
			fewer.left = without(d.left, i)
			if s.plausible(fewer) {
				d = fewer
				i--
			}
		}
	}
	return d
}

// Bounds on the generalisations tried for one draft.
const (
	maxOccurrences     = 6
	maxGeneralisations = 8
)

// generalise puts fresh variables for subterms, largest first, and takes apart
// the occurrences of variables that need not be the same.
func (s *search) generalise(d draft) draft {
	rejected := map[string]bool{}
	for _, f := range d.left {
		if v := guarded(f.atom); v != nil { // no test would miss the guard of the part that lost it
			rejected[terms.Key(v)] = true
		}
	}
	for range maxGeneralisations {
		next, ok := s.generaliseOnce(d, rejected)
		if !ok {
			break
		}
		d = next
	}
	return d
}

func (s *search) generaliseOnce(d draft, rejected map[string]bool) (draft, bool) {
	var parts []term.Term
	occurrences := map[string]int{}
	d.rewrite(func(t term.Term) term.Term {
		key := terms.Key(t)
		occurrences[key]++
		if occurrences[key] == 1 && !rejected[key] && !slices.ContainsFunc(slices.Collect(term.Vars(t)), d.isLocal) {
			parts = append(parts, t)
		}
		return nil
	})
	slices.SortStableFunc(parts, func(a, b term.Term) int { return cmp.Compare(term.Size(b), term.Size(a)) })
	for _, t := range parts {
		for _, chosen := range choices(t, occurrences[terms.Key(t)]) {
			next := d.abstract(t, chosen)
			if s.plausible(next) && !(term.Ground(t) && s.isFixed(next, d.nextVariable())) {
				return next, true
			}
		}
		rejected[terms.Key(t)] = true
	}
	return d, false
}

// isFixed reports whether the premises of d hold only if v is the ground term that
// it stands for. Then d is no more general for v, and only hides the term.
func (s *search) isFixed(d draft, v term.Var) bool {
	if len(d.right) == 0 {
		return false
	}
	d.right = disjunction{{term.New("=", v, d.value(v))}}
	return !s.test(d).refuted
}

// everywhere chooses all the occurrences of a term, however many.
const everywhere = ^uint(0)

// choices lists, as bit sets and largest first, which of the n occurrences of t to
// replace. A variable keeps its first, since the rest would be mere renamings.
func choices(t term.Term, n int) (sets []uint) {
	_, isVar := t.(term.Var)
	if !isVar {
		sets = append(sets, everywhere)
	}
	if n > maxOccurrences {
		return sets
	}
	for set := uint(1); set < 1<<n-1; set++ {
		if !isVar || set&1 == 0 {
			sets = append(sets, set)
		}
	}
	slices.SortStableFunc(sets, func(a, b uint) int { return bits.OnesCount(b) - bits.OnesCount(a) })
	return sets
}

// abstract puts one fresh variable for the chosen occurrences of t.
func (d draft) abstract(t term.Term, chosen uint) draft {
	v, n := term.Var(d.fresh+len(d.stand)), 0
	d.stand = append(slices.Clip(d.stand), t)
	return d.rewrite(func(part term.Term) term.Term {
		if !term.Equal(part, t) {
			return nil
		}
		n++
		if chosen == everywhere || chosen>>(n-1)&1 == 1 {
			return v
		}
		return part
	})
}

// rewrite is [replaceValues] on every literal, from left to right.
func (d draft) rewrite(f func(term.Term) term.Term) draft {
	d.left, d.right = slices.Clone(d.left), slices.Clone(d.right)
	for i := range d.left {
		d.left[i].atom = replaceValues(d.left[i].atom, f)
	}
	for i, atoms := range d.right {
		d.right[i] = mapTerms(atoms, func(atom term.Term) term.Term { return replaceValues(atom, f) })
	}
	return d
}
