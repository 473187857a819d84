package numeric

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// The steps for seeing whether a problem suits, for one that does, and for one of which only a part can be seen.
const (
	glance   = 20 * millisecond
	patience = 10_000 * millisecond
	longShot = 100 * millisecond
)

// numbers is the strategy.
type numbers struct {
	strategy.Setting
	// idle is the prover that has learned most. It is nil while an attempt has it,
	// since attempts on other problems may run whenever that one spends.
	idle *Prover
}

// NewStrategy returns the strategy for claims about recursions over numbers.
func NewStrategy(setting strategy.Setting) strategy.Strategy { return &numbers{Setting: setting} }

func (st *numbers) borrow() (p *Prover, giveBack func()) {
	p, st.idle = st.idle, nil
	if p == nil {
		p = New(program.New(program.FromKernel(st.Recorder.Kernel())))
	}
	return p, func() { st.idle = cmp.Or(st.idle, p) }
}

func (st *numbers) Start(problem *statement.Problem) strategy.Attempt {
	p, giveBack := st.borrow()
	defer giveBack()
	fit, suits := p.fit(problem)
	if !suits {
		return strategy.Attempt{}
	}
	return strategy.Attempt{Fit: fit, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		p, giveBack := st.borrow()
		defer giveBack()
		a := attempt{st, p, problem, ctx, budget.NewMeter(ctx), alone}
		if fit == strategy.Possible {
			o, err := a.decide(longShot)
			if !o.Decided() {
				o.Reason = "" // it would speak of a part as if it were the whole
			}
			return o, err
		}
		return a.decide(patience)
	}}
}

// Review makes the strategy a [strategy.Reviewer]. It finds the invariant again, if that is to be described.
func (st *numbers) Review(ctx context.Context, problem *statement.Problem, known trace.Verdict, describe bool) (o strategy.Outcome, _ error) {
	if known != trace.Proved || !describe {
		return o, nil
	}
	p, giveBack := st.borrow()
	defer giveBack()
	if fit, suits := p.fit(problem); !suits || fit != strategy.Made {
		return o, nil
	}
	a := attempt{numbers: st, problem: problem}
	if inv, err := p.Solve(budget.NewMeter(ctx).Sub(patience), problem.Obligations[0].Clause); err == nil {
		o.Result, o.Learned = proof.Result{Claim: problem.Name, Verdict: known}, a.learned(inv)
	}
	return o, nil
}

// fit declines a problem that has no arithmetic, no recursion, or a conclusion that needs
// a recursion to be run. Lists hide most of a theorem, and nearly all of a system.
func (p *Prover) fit(problem *statement.Problem) (fit strategy.Fit, suits bool) {
	if p.system.Program.Definite(problem.Statement) {
		return 0, false
	}
	fit = strategy.Made
	m := budget.NewMeter(context.Background()).Sub(glance)
	for _, o := range problem.Obligations {
		if !p.system.Closed(o.Head) {
			return 0, false
		}
		query, err := p.system.Query(m, o.Clause)
		if err != nil {
			return strategy.Possible, errors.Is(err, budget.ErrSteps)
		}
		unknowns := query.Reachable()[1:]
		suits = suits || len(unknowns) > 0
		if slices.ContainsFunc(unknowns, func(u *horn.Predicate) bool { return !u.Shape.Bounded() }) {
			fit = strategy.Possible
		}
	}
	return fit, suits && (fit == strategy.Made || problem.System == nil)
}

// An attempt is the work on one problem.
type attempt struct {
	*numbers
	prover  *Prover
	problem *statement.Problem
	ctx     context.Context
	meter   *budget.Meter
	alone   strategy.Turn
}

func (a *attempt) decide(steps int) (o strategy.Outcome, err error) {
	var invariants []*Invariant
	for _, obligation := range a.problem.Obligations {
		inv, err := a.prover.Solve(a.meter.Sub(steps), obligation.Clause)
		if unsafe, ok := errors.AsType[*Unsafe](err); ok {
			return a.refute(unsafe, obligation.Clause), nil
		}
		if stuck, ok := errors.AsType[*Stuck](err); ok {
			return strategy.Outcome{Reason: a.explain(stuck)}, nil
		}
		if a.problem.Invariant() && inv.vacuous() {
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
	if len(lines) == 0 {
		return []string{"the shape of the states"}
	}
	return lines
}

// refute leaves a system to the search for runs, which finds the shortest.
func (a *attempt) refute(u *Unsafe, claim transform.Clause) (o strategy.Outcome) {
	if a.problem.System != nil {
		if len(u.Derivation) > 0 {
			o.Reason = "there may be a run to the bad state " + a.format(u.Derivation[len(u.Derivation)-1])
		}
		return o
	}
	// If this fails, the counterexample rests on something that the search could not see.
	_ = a.alone(func() error {
		lemmas, err := u.lemmas(a.meter.Sub(patience), a.Recorder, claim)
		if err == nil {
			o.Result, err = a.Recorder.Refuted(a.problem.Name, lemmas...)
		}
		return err
	})
	return o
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
