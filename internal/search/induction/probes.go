package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/search/induction/internal/probe"
	"github.com/pleat/pleat/internal/terms"
)

// A conjecture with given literals is tested on random ground solutions, from package probe.

// scales are those of the probes for a test, in turn. A narrow range makes numbers coincide.
var scales = []probe.Scale{
	{Depth: 3, Low: -2, High: 5, Eager: true},
	{Depth: 4, Low: 0, High: 2},
	{Depth: 1, Low: 0, High: 3, Open: true},
	{Depth: 4, Low: -6, High: 9},
	{Depth: 2, Low: -1, High: 3},
	{Depth: 5, Low: 0, High: 9, Eager: true},
	{Depth: 3, Low: -3, High: 3, Open: true, Eager: true},
	{Depth: 2, Low: -9, High: 20, Eager: true},
	{Depth: 2, Low: 0, High: 1, Eager: true},
	{Depth: 2, Low: 0, High: 2, Open: true},
}

// The effort of testing with probes.
const (
	probeSolutions = 64
	maxProbes      = 160
	stepsPerProbe  = 300 // and some for each literal
	decideSteps    = 2000
)

// eachSolution visits random solutions of some literals, until visit returns true.
func (s *search) eachSolution(literals []term.Term, visit func(term.Subst) bool) {
	l, span := s.knowledge(), terms.Span(literals)
	if len(literals) > 1 {
		literals = s.inOrderOfFlow(literals)
	}
	seen, end := map[string]bool{}, s.whole.Steps()+maxProbes*stepsPerProbe/4
	for seed := 0; seed < maxProbes && len(seen) < probeSolutions && !s.stopped(); seed++ {
		if seed >= maxProbes/4 && (len(seen) == 0 || s.whole.Steps() > end) {
			return
		}
		scale := scales[seed%len(scales)]
		scale.Steps = stepsPerProbe + 30*len(literals)
		if values := l.prober.Solution(literals, span, scale, uint64(seed)); values != nil && !seen[terms.Key(values...)] {
			seen[terms.Key(values...)] = true
			if visit(values) {
				return
			}
		}
	}
}

// solutionsOf returns random solutions of some literals.
func (s *search) solutionsOf(literals ...term.Term) []term.Subst {
	l, key := s.knowledge(), terms.Key(literals...)
	found, ok := l.solutions[key]
	if !ok {
		s.eachSolution(literals, func(values term.Subst) bool {
			found = append(found, values)
			return false
		})
		l.solutions[key] = found
	}
	return found
}

// decideAny says whether some disjunct has a solution, once some variables have values.
func (s *search) decideAny(right disjunction, values term.Subst, steps int) eval.Truth {
	truth := eval.False
	for _, atoms := range right {
		_, verdict := s.knowledge().prober.Decide(mapTerms(atoms, values.Apply), terms.Span(atoms), steps)
		if verdict == eval.True {
			return verdict
		}
		if verdict == eval.Undecided {
			truth = verdict
		}
	}
	return truth
}

// probeTrial is [search.test] for a conjecture with given literals.
func (s *search) probeTrial(k *conjecture) (t trial) {
	// A variable that is only on the right gets its value as the argument of an equation.
	left := slices.Clone(k.left)
	for v := terms.Span(left); v < k.universals; v++ {
		left = append(left, term.New("=", term.Var(v), term.Var(v)))
	}
	doubts, passed := 0, 0
	s.eachSolution(left, func(values term.Subst) bool {
		switch s.decideAny(k.right, values, decideSteps) {
		case eval.False:
			t.refuted = true
		case eval.Undecided:
			doubts++
		default:
			passed++
		}
		return t.refuted || doubts > passed+trialDoubts
	})
	if doubts > passed/4 {
		t.doubts = doubts
	}
	return t
}

// always reports whether there are solutions, and some disjunct holds in each.
func (s *search) always(solutions []term.Subst, right ...[]term.Term) bool {
	return len(solutions) > 0 && !slices.ContainsFunc(solutions, func(values term.Subst) bool {
		return s.decideAny(right, values, decideSteps) != eval.True
	})
}
