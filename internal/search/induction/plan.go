package induction

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// A plan is one way to do the induction.
type plan struct {
	driver int
	// shape, if not nil, is counted instead: the driver with only the argument on
	// which it recurs. That gives induction on the argument, where the hypothesis
	// is wanted for other values of the rest than the driver's own proof has.
	shape term.Term
}

// plans ranks the atoms as drivers. One that continues the enclosing induction
// comes first, unless a hypothesis of that has been applied, and then one whose unfolding lets
// the most other atoms follow.
func (s *search) plans(in instance) []plan {
	k := in.conjecture
	var plans, shapes []plan
	scores := make([]int, len(k.left))
	for i, atom := range k.left {
		pred := s.program.Of(atom)
		if !pred.Recursive() {
			continue
		}
		plans = append(plans, plan{driver: i})
		for at, arg := range term.Args(atom) {
			if v, ok := arg.(term.Var); ok && pred.DescendsOn(at) {
				scores[i] += s.influence(k, i, v)
			}
		}
		if in.counted[i] && !in.lemma {
			scores[i] += 100
		}
		if shape := shapeOf(atom, pred, k.universals); shape != nil {
			shapes = append(shapes, plan{i, shape})
		}
	}
	if len(plans) == 0 {
		return []plan{{driver: -1}}
	}
	slices.SortStableFunc(plans, func(a, b plan) int { return cmp.Compare(scores[b.driver], scores[a.driver]) })
	return slices.Concat(plans[:min(len(plans), 4)], shapes)
}

// influence scores splitting v in left atom i: it frees the atoms that recur on v,
// and spoils the hypothesis for those that only pass it along.
func (s *search) influence(k *conjecture, i int, v term.Var) (score int) {
	for _, atom := range slices.Concat(without(k.left, i), slices.Concat(k.right...)) {
		for at, arg := range term.Args(atom) {
			switch {
			case isEquation(atom) || !terms.Contains(arg, v):
			case s.program.Of(atom).DescendsOn(at):
				score += 2
			default:
				score -= 2
			}
		}
	}
	return score
}

// shapeOf returns atom with fresh variables for all but its first recursive
// argument, or nil if its arguments are distinct variables already.
func shapeOf(atom term.Term, pred *program.Predicate, fresh int) term.Term {
	args := term.Args(atom)
	keep := -1
	for at, arg := range slices.Backward(args) {
		if _, ok := arg.(term.Var); ok && pred.DescendsOn(at) {
			keep = at
		}
	}
	_, distinct := term.Renumber(atom)
	if keep < 0 || len(distinct) == len(args) && term.Size(atom) == 1+len(args) {
		return nil
	}
	for at := range args {
		if at != keep {
			args[at] = term.Var(fresh + at)
		}
	}
	return term.New(pred.Name, args...)
}
