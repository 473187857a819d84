package induction

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// The effort of one trial. Most false conjectures fail on one of their first few
// instances, so these figures set the cost of a true one.
const (
	trialSteps     = 2500
	trialInstances = 80
	trialDoubts    = 3
	trialCost      = 8 // of an instance, and two more for each atom
)

// A trial is the result of testing a conjecture on its smallest instances.
type trial struct {
	refuted bool
	doubts  int // instances whose right side was not decided
}

// test tries the conjecture of d. The variables left in a solution of the left
// side become new constants: if the right side holds of those, it holds of anything.
func (s *search) test(d draft) trial {
	k := d.instance().conjecture
	s.whole.Spend(k.size() / 2)
	if t, ok := s.trials[k.key]; ok {
		return t
	}
	var t trial
	left, right, instances := &eval.Solver{Meter: s.whole}, &eval.Solver{Meter: s.whole}, 0
	left.Reset(k.universals, trialSteps)
	left.Enumerate(s.program.Atoms(connected(k.left)...), trialCost+2*len(k.left), func() bool {
		switch s.check(right, k, &left.Unifier, checkSteps(left)) {
		case eval.False:
			t.refuted = true
		case eval.Undecided:
			t.doubts++
		}
		instances++
		return t.refuted || t.doubts == trialDoubts || instances == trialInstances
	})
	s.trials[k.key] = t
	return t
}

// checkSteps is the effort worth spending on the right side for the solution at
// which v stands.
func checkSteps(v *eval.Solver) int { return 600 + v.Len()*(20+v.Len()/4) }

// plausible reports whether every instance tried bears d out.
func (s *search) plausible(d draft) bool { return !s.exhausted() && s.test(d) == trial{} }

// check decides the right side of k for the universal variables as u binds them.
func (s *search) check(v *eval.Solver, k *conjecture, u *term.Unifier, steps int) eval.Truth {
	values := make(term.Subst, k.universals)
	for i := range values {
		values[i] = freeze(u.Apply(term.Var(i)), math.MaxInt)
	}
	s.whole.Spend(sizeOf(values) / 4)
	span := 0
	alternatives := make([][]program.Atom, len(k.right))
	for i, atoms := range k.right {
		alternatives[i] = s.program.Atoms(mapTerms(atoms, values.Apply)...)
		span = max(span, terms.Span(atoms))
	}
	v.Reset(span, steps)
	return v.Decide(alternatives...)
}

// connected orders atoms so that each shares a variable with an earlier one, if
// it can. The solver then extends one instance instead of multiplying several.
func connected(atoms []term.Term) []term.Term {
	seen := map[term.Var]bool{}
	var ordered []term.Term
	for len(atoms) > 0 {
		i := max(0, slices.IndexFunc(atoms, func(atom term.Term) bool {
			return slices.ContainsFunc(slices.Collect(term.Vars(atom)), func(v term.Var) bool { return seen[v] })
		}))
		for v := range term.Vars(atoms[i]) {
			seen[v] = true
		}
		ordered, atoms = append(ordered, atoms[i]), without(atoms, i)
	}
	return ordered
}
