package induction

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// The effort of one trial. Most false conjectures fail on one of their first few
// instances, so these figures set the cost of a true one.
const (
	trialSteps     = 800 // to find the smallest instances
	trialInstances = 12  // of those
	trialCost      = 8   // of one, and two more for each atom
	trialDoubts    = 3
	trialProbes    = 12 // random instances
	probeSteps     = 80 // to find one, and eight more for each atom
)

// A trial is the result of testing a conjecture on some instances.
type trial struct {
	refuted bool
	doubts  int // small instances whose right side was not decided
}

// test tries the conjecture of d. The variables left in a solution of the left
// side become new constants: if the right side holds of those, it holds of anything.
func (s *search) test(d draft) trial {
	k := d.instance().conjecture
	s.whole.Spend(k.size() / 2)
	t, ok := s.trials[k.key]
	if ok {
		return t
	}
	if !s.definite(k.literals()...) {
		s.trials[k.key] = s.probeTrial(k)
		return s.trials[k.key]
	}
	right := &eval.Solver{Meter: s.whole}
	s.instances(k, func(left *eval.Solver, small bool) bool {
		steps := 3 * probeSteps
		if small {
			steps = checkSteps(left)
		}
		verdict := s.check(right, k, &left.Unifier, steps)
		if verdict == eval.Undecided && small {
			t.doubts++
		}
		t.refuted = verdict == eval.False
		return t.refuted || t.doubts == trialDoubts
	})
	s.trials[k.key] = t
	return t
}

// instances visits solutions of the left side of k until visit returns true: the
// smallest, and then some at random. With many atoms, the smallest are all so
// degenerate that nearly anything holds of them.
func (s *search) instances(k *conjecture, visit func(v *eval.Solver, small bool) bool) {
	goal, seen, done := s.program.Atoms(connected(k.left)...), 0, false
	v := &eval.Solver{Meter: s.whole}
	v.Reset(k.universals, trialSteps)
	v.Enumerate(goal, trialCost+2*len(k.left), func() bool {
		seen++
		done = visit(v, true)
		return done || seen == trialInstances
	})
	if seen < trialInstances && !v.Cut() && v.Err() == nil { // those were all
		return
	}
	random := rand.New(rand.NewPCG(1, 2))
	steps := probeSteps + 8*len(goal)
	for probe := 0; probe < trialProbes && !done; probe++ {
		// Growing at first and shrinking later makes a solution large, but finite.
		growth := steps * (1 + probe%4) / 8
		v.First = func(clauses []*program.Clause) int {
			i, j := random.IntN(len(clauses)), random.IntN(len(clauses))
			if v.Len() >= growth {
				return slices.Index(clauses, slices.MinFunc(clauses, func(a, b *program.Clause) int { return len(a.Calls) - len(b.Calls) }))
			}
			if probe%3 > 0 && len(clauses[i].Calls) == 0 {
				return j
			}
			return i
		}
		v.Reset(k.universals, steps)
		done = v.Search(goal, steps, v.Printable) && visit(v, false)
	}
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
