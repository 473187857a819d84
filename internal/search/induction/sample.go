package induction

import (
	"cmp"
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

const (
	maxSamples  = 3
	sampleSteps = 150 // to decide an atom in one
)

// A sample is a few ground solutions of a conjunction. It rules out most guesses
// for far less than a trial costs.
type sample []term.Subst

// sampleOf picks, among some solutions of the left side of k, those whose
// values differ most, as they have the fewest coincidences.
func (s *search) sampleOf(k *conjecture) sample {
	type solution struct {
		values  term.Subst
		variety int
	}
	var found []solution
	s.instances(k, func(v *eval.Solver, _ bool) bool {
		next := solution{values: make(term.Subst, k.universals)}
		for i := range next.values {
			value := freeze(v.Apply(term.Var(i)), math.MaxInt)
			if !among(next.values[:i], value) {
				// Middling sizes score best: large values are slow to compute with.
				next.variety += 8 + min(term.Size(value), 6) - term.Size(value)/4
			}
			next.values[i] = value
		}
		s.whole.Spend(sizeOf(next.values) / 4)
		found = append(found, next)
		return false
	})
	slices.SortStableFunc(found, func(a, b solution) int { return cmp.Compare(b.variety, a.variety) })
	var best sample
	for _, f := range found[:min(len(found), maxSamples)] {
		best = append(best, f.values)
	}
	return best
}

// holdsIn reports whether there are solutions, and atom holds in each.
func (s *search) holdsIn(solutions sample, atom term.Term) bool {
	v := &eval.Solver{Meter: s.whole}
	for _, values := range solutions {
		v.Reset(term.Span(atom), sampleSteps)
		if v.Decide(s.program.Atoms(values.Apply(atom))) != eval.True {
			return false
		}
	}
	return len(solutions) > 0
}

// atomsOver returns the atoms of pred whose arguments are distinct members of args.
func atomsOver(pred *program.Predicate, args []term.Term) (atoms []term.Term) {
	var extend func(chosen []term.Term)
	extend = func(chosen []term.Term) {
		if len(chosen) == pred.Arity {
			atoms = append(atoms, term.New(pred.Name, chosen...))
			return
		}
		for _, arg := range args {
			if !among(chosen, arg) {
				extend(append(slices.Clip(chosen), arg))
			}
		}
	}
	extend(nil)
	return atoms
}

// maxVocabulary bounds the predicates of one arity that guesses are made of.
const maxVocabulary = 8

// vocabulary returns the recursive predicates of an arity that are nearest to the statement.
func (s *search) vocabulary(arity int) (preds []*program.Predicate) {
	for _, pred := range s.scope().recursive {
		if pred.Arity == arity && (s.arithmetic || pred.Definite()) && len(preds) < maxVocabulary {
			preds = append(preds, pred)
		}
	}
	return preds
}

// withArgument returns atom with another argument at a position.
func withArgument(atom term.Term, at int, arg term.Term) term.Term {
	args := term.Args(atom)
	args[at] = arg
	return term.New(atom.(*term.Compound).Name(), args...)
}

func sharesVariable(a, b term.Term) bool {
	return len(terms.Variables(a, b)) < len(terms.Variables(a))+len(terms.Variables(b))
}
