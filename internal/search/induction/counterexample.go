package induction

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// refutation returns the claims for a ground instance that seems to have a true body and a
// false head, or nil if that cannot be shown within steps. It is evaluated afresh, since the
// standard order tells new constants apart.
func (s *search) refutation(instance transform.Clause, verdict eval.Truth, steps int) []*claim {
	l, key := s.knowledge(), terms.Key(terms.Atoms(instance)...)
	again := s.decideAny(disjunction{{instance.Head}}, nil, steps/2)
	if again == eval.True || s.decideAny(disjunction{instance.Body}, nil, steps/2) == eval.False {
		return nil
	}
	claims := []*claim{}
	for _, literal := range instance.Body {
		claims = append(claims, s.evaluated(transform.Clause{Head: literal}))
	}
	denial, offered := transform.Clause{Head: transform.False, Body: []term.Term{instance.Head}}, l.offered[key]
	switch {
	case instance.Head == transform.False && offered:
		return nil
	case instance.Head == transform.False:
	case !offered && (verdict == eval.False || again == eval.False):
		claims = append(claims, s.evaluated(denial))
	default:
		c := s.deepen(&task{clause: denial, approach: s.approach}, steps)
		if c == nil {
			return nil
		}
		claims = append(claims, c)
	}
	l.offered[key] = true
	return claims
}

// furtherProbes is how many more are made after the first counterexample, in the hope of a smaller one.
const furtherProbes = 200

// refuteByProbes looks for a counterexample to o among random instances, whose numbers and
// terms are larger than enumeration comes to. They grow with the probes made so far.
func (s *search) refuteByProbes(o transform.Clause, steps int) []*claim {
	l, span := s.knowledge(), terms.Span(terms.Atoms(o))
	literals, end := s.inOrderOfFlow(o.Body), s.whole.Steps()+steps
	var best term.Subst
	s.tabulate()
	if key := terms.Key(terms.Atoms(o)...); l.suspects[key] != nil {
		best, l.suspects[key] = l.suspects[key], nil
	}
	for further := furtherProbes; further > 0 && s.whole.Steps() < end && !s.stopped(); l.probes++ {
		scale, growth := scales[l.probes%len(scales)], 1+l.probes/64%(2+l.probes/512)
		scale.Low, scale.High, scale.Depth = scale.Low*int64(growth*growth), scale.High*int64(growth*growth), scale.Depth+growth-1
		scale.Steps = stepsPerProbe*growth*growth + 30*len(literals)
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
	best = s.shrink(o, literals, best)
	return s.refutation(transform.Clause{Head: best.Apply(o.Head), Body: mapTerms(o.Body, best.Apply)}, eval.False, decideSteps)
}

// shrink tries some integers nearer to 0 for each that a counterexample has. The other
// integers are found afresh, since they may be computed from it.
func (s *search) shrink(o transform.Clause, literals []term.Term, best term.Subst) term.Subst {
	const tries = 8
	scale := scales[0]
	scale.Steps = 8 * decideSteps
	for v := range best {
		n, ok := best[v].(term.Int)
		for k := min(max(n, -n), tries); ok && k > 0 && !s.stopped(); k-- {
			fixed := []term.Term{term.New("=", term.Var(v), n-k*term.Int(cmp.Compare(n, 0)))}
			for w, value := range best {
				if _, number := value.(term.Int); !number {
					fixed = append(fixed, term.New("=", term.Var(w), value))
				}
			}
			values := s.lore.prober.Solution(append(fixed, literals...), len(best), scale, 0)
			if values != nil && bulk(values) <= bulk(best) && s.decideAny(disjunction{{o.Head}}, values, scale.Steps) == eval.False {
				best, ok = values, false
			}
		}
	}
	return best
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

// falsifyProbes are made for a goal at which a proof has failed.
const falsifyProbes = 20

// falsify looks for values that make the goal false, and so its claim too. The goal has been
// split so far, and its theory has such a model, that this finds what tests of the claim miss.
func (d *deriver) falsify() {
	g, c := d.goal, d.top()
	if g.glancing {
		return
	}
	var literals []term.Term
	for _, f := range g.live() {
		if terms.Functor(f.atom).Name != transform.Natural {
			literals = append(literals, f.atom)
		}
	}
	literals = d.inOrderOfFlow(literals)
	for seed := 0; seed < falsifyProbes && !c.refuted; seed++ {
		scale, fixed := scales[seed%len(scales)], slices.Clip(literals)
		scale.Steps, scale.Depth = stepsPerProbe+10*len(literals), scale.Depth/2
		for v := 0; seed < 2 && v < g.span && len(d.theory.models) > 0; v++ {
			if n, ok := d.theory.models[0][term.Var(v)]; ok {
				fixed = slices.Insert(slices.Clone(fixed), 0, term.New("=", term.Var(v), n.Term()))
			}
		}
		values := d.knowledge().prober.Solution(fixed, g.span, scale, uint64(seed))
		if values != nil && d.decideAny(disjunction{{g.head}}, values, decideSteps) == eval.False {
			c.refute(values.Apply(g.instance))
		}
	}
}

// inherit takes the counterexample of a lemma that says the same as g for one of the claim in hand.
func (s *search) inherit(g *goal, in instance, lemma *claim) {
	values := make(term.Subst, g.span)
	if values.Match(term.List(in.values...), term.List(lemma.counter...)) {
		s.top().refute(term.Map(values.Apply(g.instance), whatever))
	}
}

// refute notes that c is false for a list of values.
func (c *claim) refute(values term.Term) {
	items, _ := term.Items(values)
	c.counter, c.refuted = append(term.Subst{}, items...), true
}
