package induction

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// evaluated returns a claim that the kernel is to get by evaluation: a ground literal,
// or that one implies false.
func (s *search) evaluated(source transform.Clause) *claim {
	c := s.newClaim(source, -1)
	c.proof, c.evaluated = new(proofTree), true
	return c
}

// refutation returns the claims for a ground instance whose body is true, or nil if its
// head cannot be shown to fail within steps.
func (s *search) refutation(instance transform.Clause, verdict eval.Truth, steps int) []*claim {
	claims := []*claim{}
	for _, literal := range instance.Body {
		claims = append(claims, s.evaluated(transform.Clause{Head: literal}))
	}
	if instance.Head == transform.False {
		return claims
	}
	denial := transform.Clause{Head: transform.False, Body: []term.Term{instance.Head}}
	if verdict == eval.False {
		return append(claims, s.evaluated(denial))
	}
	if c := s.deepen(&task{clause: denial, approach: s.approach}, steps); c != nil {
		return append(claims, c)
	}
	return nil
}

// furtherProbes is how many more are made after the first counterexample, in the hope of a smaller one.
const furtherProbes = 200

// refuteByProbes looks for a counterexample to o among random instances, whose numbers and
// terms are larger than enumeration comes to. They grow with the probes made so far.
func (s *search) refuteByProbes(o transform.Clause, steps int) []*claim {
	l, span := s.knowledge(), terms.Span(terms.Atoms(o))
	literals, end := s.inOrderOfFlow(o.Body), s.whole.Steps()+steps
	var best term.Subst
	for further := furtherProbes; further > 0 && s.whole.Steps() < end && !s.stopped(); l.probes++ {
		scale, growth := scales[l.probes%len(scales)], 1+l.probes/64%(2+l.probes/512)
		scale.Low, scale.High, scale.Depth = scale.Low*int64(growth*growth), scale.High*int64(growth*growth), scale.Depth+growth-1
		scale.Steps = stepsPerProbe*growth + 30*len(literals)
		values := l.prober.Solution(literals, span, scale, uint64(l.probes))
		if best != nil {
			further--
		}
		if values == nil || best != nil && bulk(values) >= bulk(best) {
			continue
		}
		if s.decideAny(disjunction{{o.Head}}, values, decideSteps*growth) == eval.False {
			best = values
		}
	}
	if best == nil {
		return nil
	}
	return s.refutation(transform.Clause{Head: best.Apply(o.Head), Body: mapTerms(o.Body, best.Apply)}, eval.False, 0)
}

// bulk says how hard some values are to read.
func bulk(values []term.Term) int {
	n := 4 * sizeOf(values)
	eachSubterm(term.List(values...), func(t term.Term) {
		if number, ok := linear.NumberOf(t); ok {
			n += number.Bits()
		}
	})
	return n
}

// compute closes the goal if something that it wants is ground, and evaluation shows it to be true.
func (d *deriver) compute(w fact) *proofTree {
	l, key := d.knowledge(), terms.Key(w.atom)
	if !term.Ground(w.atom) || transform.Given(w.atom) || l.computed[key] >= d.patience {
		return nil
	}
	v := &eval.Solver{Meter: d.whole}
	if !d.derives(v, 0, w.atom) {
		l.computed[key] = d.patience
		return nil
	}
	c := d.evaluated(transform.Clause{Head: w.atom})
	return &proofTree{folds: []eval.Fold{{Clause: c.clause, Head: w.atom}}, support: supportOf(w.id)}
}
