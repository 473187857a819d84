package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform"
)

// emit proves that no reachable state is outside.
func (h *helper) emit() (*transform.Rule, error) {
	if err := h.emitter.Define(h.outside, "worse"); err != nil {
		return nil, err
	}
	toP, err := h.language.Emit(h.upkeep, h.rec, h.emitter)
	if err != nil {
		return nil, err
	}
	if err := h.emitter.Emit([]*tupling.Goal{h.initial, h.link}); err != nil {
		return nil, err
	}
	invariant, err := h.induct(toP)
	if err != nil {
		return nil, err
	}
	const reachable, outside = 0, 1
	claim := transform.Clause{Head: transform.False, Body: []term.Term{h.reach(current), h.emitter.Atom(h.outside, current)}}
	return h.lemma(claim, func(g *proof.Goal) error {
		if h.kept {
			p, err := g.Fold(invariant, []int{reachable}, nil)
			if err != nil {
				return err
			}
			return h.emitter.Use(g, h.link, p, closed)
		}
		p, err := g.Fold(toP, []int{outside}, nil)
		if err != nil {
			return err
		}
		return closeBy(g, invariant, reachable, p)
	})
}

// induct proves p(S) :- reach(S), or else false :- reach(S), p(S). The lemma toP
// takes the automaton of p to p.
func (h *helper) induct(toP *transform.Rule) (*transform.Rule, error) {
	claim := transform.Clause{Head: h.atom(), Body: []term.Term{h.reach(current)}}
	if !h.kept {
		claim.Head, claim.Body = transform.False, append(claim.Body, h.atom())
	}
	hypothesis, g, err := h.rec.Claim(claim, 0)
	if err != nil {
		return nil, err
	}
	first := g.Len() // init in the base case; reach and then trans in the step
	cases, err := g.Unfold(0, true)
	if err != nil {
		return nil, err
	}
	base, step := cases[0], cases[1]
	premises := func(p int) []int { return slices.Insert([]int{p}, h.trans, first+1) }
	var before int // p of the state before the step
	if h.kept {
		err = h.emitter.Use(base, h.initial, first, func(at *proof.Goal, _, fact int) error { return closeBy(at, toP, fact) })
		if err == nil {
			before, err = step.Fold(hypothesis, []int{first}, nil)
		}
		if err == nil {
			err = closeBy(step, h.rule, premises(before)...)
		}
	} else {
		const p = 1
		err = h.emitter.Use(base, h.link, p, func(at *proof.Goal, _, _ int) error { return h.emitter.Use(at, h.initial, first, closed) })
		if err == nil {
			before, err = step.Fold(h.rule, premises(p), nil)
		}
		if err == nil {
			err = closeBy(step, hypothesis, first, before)
		}
	}
	if err != nil {
		return nil, err
	}
	return hypothesis, h.rec.Finish()
}
