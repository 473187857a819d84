package induction

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Bounds on showing that the right side of one instance fails.
const (
	maxSuspects = 3       // instances tried in one round whose right side may only be slow
	maxExhaust  = 2000    // unfoldings along one branch
	leastDenial = 1 << 15 // steps
)

// refute looks through the instances of the body of o, smallest first, for one
// whose head fails. It returns the claims that the kernel wants for that: each
// atom of the body, and that the head implies false.
func (s *search) refute(o transform.Clause, steps int) []*claim {
	if !s.definite(terms.Atoms(o)...) {
		if claims := s.refuteBy(&eval.Solver{Meter: s.whole}, o, steps/2); claims != nil {
			return claims
		}
		return s.refuteByProbes(o, max(steps/2, 4*(steps-firstSlice/2)))
	}
	if claims := s.refuteBy(&eval.Solver{Meter: s.whole}, o, steps*3/4); claims != nil {
		return claims
	}
	return s.refuteBy(&eval.Solver{Meter: s.whole, Order: eval.Newest}, o, steps/4)
}

func (s *search) refuteBy(left *eval.Solver, o transform.Clause, steps int) (claims []*claim) {
	span := max(term.Span(o.Head), terms.Span(o.Body))
	k := &conjecture{right: disjunction{{o.Head}}, universals: span}
	right := &eval.Solver{Meter: s.whole}
	left.Reset(span, steps)
	end, suspects := s.whole.Steps()+steps, 0
	left.Enumerate(s.program.Atoms(o.Body...), steps, func() bool {
		if verdict := s.check(right, k, &left.Unifier, checkSteps(left)+steps/64); verdict != eval.True {
			suspects++
			if !s.stopped() && (verdict == eval.False || suspects <= maxSuspects) {
				claims = s.counterexample(o, left, verdict, max(steps/(2*maxSuspects), leastDenial))
			}
		}
		return claims != nil || s.whole.Steps() > end
	})
	return claims
}

// counterexample makes the claims for the solution at which left stands, or
// returns nil if its head cannot be shown to fail within steps.
func (s *search) counterexample(o transform.Clause, left *eval.Solver, verdict eval.Truth, steps int) []*claim {
	constants := map[term.Var]term.Term{}
	taken := 0
	constant := func(v term.Var) term.Term {
		for ; constants[v] == nil; taken++ {
			if name := constantName(taken); !s.mentions(name) {
				constants[v] = name
			}
		}
		return constants[v]
	}
	ground := func(atom term.Term) term.Term { return term.Map(left.Apply(atom), constant) }
	body := mapTerms(o.Body, ground)
	if !s.definite(terms.Atoms(o)...) {
		return s.refutation(transform.Clause{Head: ground(o.Head), Body: body}, verdict, steps)
	}

	claims := []*claim{}
	if o.Head != transform.False {
		denial := s.deny(ground(o.Head), verdict, steps)
		if denial == nil {
			return nil
		}
		claims = append(claims, denial)
	}
	folds := derivation(left, constant)
	for i, atom := range body {
		c := s.newClaim(transform.Clause{Head: atom}, -1)
		c.proof = &proofTree{folds: needed(folds, atom)}
		claims = slices.Insert(claims, i, c)
	}
	return claims
}

// constantName returns a, b, ... z, a1, b1, ...
func constantName(n int) term.Atom {
	name := term.Atom(rune('a' + n%26))
	if n >= 26 {
		name += term.Atom(fmt.Sprint(n / 26))
	}
	return name
}

// needed returns the folds on which atom rests.
func needed(folds []eval.Fold, atom term.Term) (kept []eval.Fold) {
	wanted := map[string]bool{terms.Key(atom): true}
	for _, f := range slices.Backward(folds) {
		if wanted[terms.Key(f.Head)] {
			kept = append(kept, f)
			for _, premise := range f.Premises {
				wanted[terms.Key(premise)] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// deny proves false :- atom, by unfolding alone if the atom fails finitely, and
// otherwise as any other theorem.
func (s *search) deny(atom term.Term, verdict eval.Truth, steps int) *claim {
	source := transform.Clause{Head: transform.False, Body: []term.Term{atom}}
	g := newGoal(source.Head, source.Body)
	g.fuel = maxExhaust
	s.allow(steps)
	c := s.newClaim(source, -1)
	if verdict == eval.False {
		c.proof = s.exhaust(g)
		if c.proof != nil {
			return c
		}
	}
	return s.deepen(&task{clause: source, approach: s.approach}, steps)
}

// exhaust unfolds g until no case is left, taking the most constrained atom first.
func (s *search) exhaust(g *goal) *proofTree {
	g.facts = g.live()
	if !s.spend(g) || g.fuel <= 0 {
		return nil
	}
	best, least := -1, 0
	for i, f := range g.facts {
		n, ready := s.cases(f.atom, g.span)
		if !ready {
			n += maxExhaust
		}
		if best < 0 || n < least {
			best, least = i, n
		}
	}
	if best < 0 {
		return nil
	}
	return s.unfold(g, best, s.exhaust)
}
