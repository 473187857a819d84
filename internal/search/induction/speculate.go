package induction

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// A lemma about an accumulator or a rotation often holds for any value of a term,
// but only if something else changes with that term. The strategies here guess
// what. They are tried when the plain lemma has failed.

// Bounds on speculation.
const (
	speculationCost  = lemmaCost + detourCost
	maxSpeculations  = 3 // tried for one goal
	maxSpeculatedIn  = 3 // the nesting of claims
	maxSpeculatedFor = 7 // variables
	sampleSteps      = 60
)

// maySpeculate keeps wild guesses near the top of a proof, and for deep rounds.
func (s *search) maySpeculate(depth int) bool {
	return s.top().driver >= 0 && len(s.stack) <= maxSpeculatedIn && s.affords(depth, speculationCost)
}

// speculate proves g by a lemma that no generalisation of g alone would give.
func (s *search) speculate(g *goal, depth int) *proofTree {
	if !s.maySpeculate(depth) {
		return nil
	}
	d := newDraft(g, s.residual(g, []term.Term{g.head}, false))
	if len(d.right) != 1 || d.size() > maxConjecture {
		return nil
	}
	d = s.weaken(s.narrow(g, d), func(f fact) bool { return f.used })
	tried := 0
	for _, guess := range slices.Concat(s.withUnits(s.generalise(d)), s.withConclusions(d)) {
		in := guess.instance()
		if in.conjecture.size() > 2*d.size() || s.isOpen(in.conjecture) {
			continue
		}
		// The lemma is worth proving only if it would end the goal.
		next := g.clone()
		next.add(fact{atom: in.values.Apply(s.headFor(in.conjecture)), derived: true})
		rest := s.within(glanceSteps, func() *proofTree { return s.solve(next, 0) })
		if rest == nil {
			continue
		}
		if f, ok := s.prove(in, depth-lemmaCost); ok {
			return rest.after(append(guess.units, f))
		}
		if tried++; tried == maxSpeculations {
			break
		}
	}
	return nil
}

// A guess is a draft, with the folds that give those of its premises that the goal lacks.
type guess struct {
	draft
	units []eval.Fold
}

// withUnits reads a constant c in d as the unit of one of its operations, as in
// op(c, Y, Y). It puts A for c and B for one Y, and adds op(A, Y, B).
func (s *search) withUnits(d draft) (guesses []guess) {
	for _, f := range d.left {
		for _, c := range s.program.Of(f.atom).Clauses {
			unit, first, second, ok := unitOf(c)
			if !ok {
				continue
			}
			for _, at := range [][2]int{{first, second}, {second, first}} {
				y, ok := argument(f.atom, at[0]).(term.Var)
				if !ok {
					continue
				}
				args := term.Args(c.Head)
				general := d.abstract(args[unit], everywhere)
				args[unit], args[at[0]], args[at[1]] = term.Var(d.fresh+len(d.stand)), y, term.Var(d.fresh+len(d.stand)+1)
				for i := range maxOccurrences {
					next := general.abstract(y, 1<<i)
					if !next.mentions(args[unit]) || !next.mentions(args[at[1]]) {
						break
					}
					link := term.New(terms.Functor(c.Head).Name, args...)
					if next.left = append(next.left, fact{atom: link}); s.plausible(next) {
						guesses = append(guesses, guess{next, []eval.Fold{{Clause: c, Head: term.Map(link, next.value)}}})
					}
				}
			}
		}
	}
	return guesses
}

// unitOf finds the positions of c and of Y in a fact such as op(c, Y, Y).
func unitOf(c *program.Clause) (unit, first, second int, ok bool) {
	args := term.Args(c.Head)
	if len(args) != 3 || len(c.Body) > 0 {
		return 0, 0, 0, false
	}
	for unit := range args {
		first, second = (unit+1)%3, (unit+2)%3
		if _, free := args[first].(term.Var); free && args[first] == args[second] && term.Ground(args[unit]) {
			return unit, first, second, true
		}
	}
	return 0, 0, 0, false
}

func (d draft) mentions(t term.Term) (found bool) {
	d.rewrite(func(part term.Term) term.Term {
		found = found || term.Equal(part, t)
		return nil
	})
	return found
}

// withConclusions puts a variable for one argument on the left of d, and looks
// for an atom that follows from that.
func (s *search) withConclusions(d draft) (guesses []guess) {
	d.right = nil
	var tried []term.Term
	for _, f := range d.left {
		for _, arg := range term.Args(f.atom) {
			if !isCompound(arg) || among(tried, arg) {
				continue
			}
			tried = append(tried, arg)
			general := d.abstract(arg, everywhere)
			for _, atom := range s.consequences(general) {
				if general.right = (disjunction{{atom}}); s.plausible(general) {
					guesses = append(guesses, guess{draft: general})
				}
			}
		}
	}
	return guesses
}

// consequences returns the atoms that have the newest variable of d among their
// distinct arguments, and that hold in one large solution of its left side.
func (s *search) consequences(d draft) (atoms []term.Term) {
	var left []term.Term
	for _, f := range d.left {
		left = append(left, f.atom)
	}
	_, vars := term.Renumber(left...)
	if len(vars) > maxSpeculatedFor {
		return nil
	}
	newest := term.Var(d.fresh + len(d.stand) - 1)
	sample, variety := make(term.Subst, newest+1), 0
	v := &eval.Solver{Meter: s.whole}
	v.Reset(len(sample), trialSteps)
	v.Enumerate(s.program.Atoms(connected(left)...), trialCost, func() bool {
		if n := v.Len(); n > variety {
			variety = n
			for _, x := range vars {
				sample[x] = freeze(v.Apply(x), math.MaxInt)
			}
		}
		return false
	})
	var extend func(pred *program.Predicate, args []term.Term)
	extend = func(pred *program.Predicate, args []term.Term) {
		if len(args) < pred.Arity {
			for _, x := range vars {
				if !among(args, x) {
					extend(pred, append(slices.Clip(args), x))
				}
			}
		} else if atom := term.New(pred.Name, args...); among(args, newest) && !among(left, atom) {
			if v.Reset(0, sampleSteps); v.Decide(s.program.Atoms(sample.Apply(atom))) == eval.True {
				atoms = append(atoms, atom)
			}
		}
	}
	for _, pred := range s.scope().recursive {
		if pred.Arity <= 3 && variety > 0 && !s.exhausted() {
			extend(pred, nil)
		}
	}
	return atoms
}
