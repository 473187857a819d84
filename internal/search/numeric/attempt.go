package numeric

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// The steps for a problem of which only a part can be seen, for a try with or without others'
// lemmas, and in all. The author of a system is better served by the counterexample to induction, soon.
const (
	longShot       = 100 * millisecond
	briefly        = 300 * millisecond
	systemPatience = 3000 * millisecond
	patience       = 10_000 * millisecond
)

// An attempt is the work on one problem.
type attempt struct {
	*numbers
	problem *statement.Problem
	ctx     context.Context
	meter   *budget.Meter
	alone   strategy.Turn
}

// run uses others' lemmas only if it fails without, since they slow the solver and may be assumptions.
func (a *attempt) run(p *Prover) (strategy.Outcome, error) {
	sight, unknowns := p.survey(a.meter.Sub(patience), a.problem)
	switch sight {
	case nothing, unsure:
		return strategy.Outcome{}, nil
	case partial:
		o, err := a.decide(p, longShot)
		o.Reason = "" // it would speak of a part as if it were the whole
		return o, err
	}
	if lemmas := a.helpful(p, unknowns); len(lemmas) > 0 {
		informed := a.newProver()
		informed.Assume(lemmas...)
		for _, p := range []*Prover{p, informed} {
			if o, err := a.decide(p, briefly); o.Decided() || err != nil {
				return o, err
			}
		}
	}
	if a.problem.Invariant() {
		return a.decide(p, systemPatience)
	}
	if isHorn(a.problem) {
		return a.decide(p, math.MaxInt)
	}
	return a.decide(p, patience)
}

func (a *attempt) decide(p *Prover, steps int) (o strategy.Outcome, err error) {
	var invariants []*Invariant
	for _, obligation := range a.problem.Obligations {
		inv, err := p.Solve(a.meter.Sub(steps), obligation.Clause)
		if unsafe, ok := errors.AsType[*Unsafe](err); ok {
			return a.refute(p, unsafe, obligation.Clause), nil
		}
		if stuck, ok := errors.AsType[*Stuck](err); ok {
			return strategy.Outcome{Reason: a.explain(stuck)}, nil
		}
		if a.problem.Invariant() && p.lemmas == nil && inv.vacuous() {
			return o, strategy.ErrNoInitialState
		}
		invariants = append(invariants, inv)
	}
	err = a.alone(func() (err error) {
		lemmas := make([]*transform.Rule, len(invariants))
		for i, inv := range invariants {
			if lemmas[i], err = inv.Certify(a.meter, a.Recorder); err != nil {
				return err
			}
		}
		o.Result, err = a.Recorder.Proved(a.problem.Name, lemmas...)
		if p.lemmas == nil {
			a.own = append(a.own, lemmas...)
		}
		return err
	})
	if errors.Is(err, ErrUncertified) || a.ctx.Err() != nil && err != nil {
		return strategy.Outcome{Reason: cmp.Or(budget.Err(a.ctx), err).Error()}, nil
	}
	if a.problem.Invariant() && err == nil {
		o.Learned = a.learned(invariants[0])
	}
	return o, err
}

// vacuous reports whether the first predicate that the claim calls has been shown to be empty.
func (inv *Invariant) vacuous() bool {
	return len(inv.preds) > 1 && (inv.preds[1].Root == nil || inv.preds[1].Excluding(nil, step.Proved) != nil)
}

// shown returns the state in an atom of the reachable states, and any other atom as it is.
func (a *attempt) shown(atom term.Term) term.Term {
	if a.problem.System != nil && terms.Functor(atom) == a.problem.System.Reach {
		return term.Args(atom)[0]
	}
	return atom
}

func (a *attempt) learned(inv *Invariant) []string {
	lines := newGlossary(a.Text).describe(inv.conjuncts(inv.earlier), a.shown)
	if inv.prover.lemmas != nil {
		return append(lines, "what earlier claims and assumptions say")
	}
	if len(lines) == 0 {
		return []string{"the shape of the states"}
	}
	return lines
}

// refute leaves a system to the search for runs, which finds the shortest.
func (a *attempt) refute(p *Prover, u *Unsafe, claim transform.Clause) (o strategy.Outcome) {
	if a.problem.System != nil {
		if len(u.Derivation) > 0 {
			o.Reason = "there may be a run to the bad state " + a.format(u.Derivation[len(u.Derivation)-1])
		}
		return o
	}
	return p.confirm(a.meter, a.Recorder, a.alone, a.problem.Name, claim, u.steps)
}

func (a *attempt) format(atom term.Term) string {
	return syntax.Style{Names: slices.Repeat([]string{"_"}, term.Span(atom)), Quoted: true, Spaced: true}.Format(a.shown(atom))
}

// explain writes the reason for an outcome without a verdict.
func (a *attempt) explain(s *Stuck) string {
	why := cmp.Or(budget.Err(a.ctx), s.Cause).Error()
	if errors.Is(s.Cause, budget.ErrSteps) {
		why = "found no invariant of linear comparisons"
	}
	if s.Head == nil {
		return why
	}
	var from []string
	for _, atom := range s.Body {
		from = append(from, a.format(atom))
	}
	obligation, verb := "every clause of "+syntax.Format(terms.Functor(s.Head).Indicator())+" preserves the claim", " gives "
	if a.problem.Invariant() {
		obligation, verb = "every step preserves the property", " steps to "
	}
	if len(from) == 0 {
		return why + "\ncould not rule out " + a.format(s.Head)
	}
	return why + "\ncould not show that " + obligation + "\ncounterexample to induction: " + strings.Join(from, " with ") + verb + a.format(s.Head)
}
