// Package invariant proves that no size of a parameterized system reaches a bad
// state, or finds a run that does.
//
// It searches the smallest sizes first. That finds most bugs, and otherwise
// gives samples of the reachable states. From them it infers a regular type,
// the shape, and proves it invariant (shape.go). It then keeps a set of
// forbidden patterns, and tries to prove, for each pattern p in use,
//
//	shape(X), bad(X) => some pattern holds of X
//	init(X), p(X) => false
//	shape(X), trans(X, Y), p(Y) => some pattern holds of X
//
// For ag(implies(P, Q)) the first is shape(X), P(X) => Q(X) or some pattern holds.
// When one fails for a state X, it forbids a generalisation of X that no sample
// matches (strengthen.go). The search for a bug goes on in ever larger sizes
// beside the proof. Either result is handed to the kernel (conclude.go),
// so nothing here is trusted.
//
// The shape and the patterns of a proved property stay as lemmas. A later one may
// use those patterns on the right of its obligations, and owes no proof for them.
// If the search gives up, it tries again with the patterns that theorems and
// assumptions give (helper.go), and with those that rest on assumptions.
//
// Budgets count steps, so a problem always gives the same trace. Every loop spends
// from a meter, and a result is kept only if that meter has not ended by then.
package invariant

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/pattern"
	"github.com/pleat/pleat/internal/search/invariant/internal/regular"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
)

// A prover decides the invariants of one system. What it proves for one is at
// hand for the next.
type prover struct {
	rec      *proof.Recorder
	clauses  []syntax.Clause
	words    *pattern.Vocabulary // of the clauses; nil until an invariant is described
	states   automaton.Table
	emitter  *tupling.Emitter
	shape    *typing      // nil until a property has been proved
	settled  []*forbidden // the patterns that are lemmas
	proved   int          // properties
	reviewed *typing      // the shape that Review found, which is no lemma
}

func (pr *prover) compile(m *budget.Meter, about term.Var, atoms ...flow.Atom) (*automaton.State, error) {
	language, err := regular.Compile(m, &pr.states, about, atoms...)
	if err != nil {
		return nil, err
	}
	return language.State, nil
}

// finalWork is what the search for a bug gets when the proof has failed, and
// shorterWork what it gets to improve on a bad run that is known.
const finalWork, shorterWork = 40_000_000, 3_000_000

// A search is the work on one property.
type search struct {
	*prover
	ctx context.Context
	// effort counts the steps of the proof, which decide when it moves on to other
	// patterns. upkeep counts all else but the search for a bug, only so that it stops.
	effort, upkeep *budget.Meter

	alone   strategy.Turn
	problem *system.View
	program *flow.Program
	system  *explore.System
	bugs    *explore.Search
	samples []term.Term
	tupler  *tupling.Prover
	good    *regular.Language // of Q in ag(Q) or ag(implies(P, Q)); nil if there is none

	shortcut     []explore.Move // a run to a bad state that a survey came upon, perhaps not a shortest
	stuck        *failure       // the last obligation that could not be repaired
	divergences  int
	provedBefore int // the prover's count when this search began
	owed         int // work that the search for a bug has still to get
}

// search does some work on a view. If ctx ends first, the outcome has no verdict.
func (pr *prover) search(ctx context.Context, alone strategy.Turn, v *system.View, work func(*search) (strategy.Outcome, error)) (strategy.Outcome, error) {
	p := v.Problem
	s := &search{prover: pr, ctx: ctx, effort: budget.NewMeter(ctx), upkeep: budget.NewMeter(ctx), alone: alone, problem: v, provedBefore: pr.proved}
	var err error
	if s.program, err = flow.New(s.upkeep, explore.Clauses(p)); err != nil {
		return strategy.Outcome{Reason: err.Error()}, nil
	}
	s.tupler = tupling.New(s.program, pr.compile)
	s.system = explore.New(budget.Scaled(ctx, stepsPerWork), p, s.program)
	defer s.system.Close()
	s.bugs = s.system.Search()

	outcome, err := work(s)
	if context.Cause(ctx) == strategy.ErrOvertaken {
		return strategy.Outcome{}, nil
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, eval.ErrUnbounded)) {
		return strategy.Outcome{Reason: s.explain(err)}, nil
	}
	return outcome, err
}

func (s *search) sample() (err error) {
	s.samples, err = s.bugs.Sample()
	return err
}

// found reports whether a bad state has been reached.
func (s *search) found() bool { return s.bugs.Found() || s.shortcut != nil }

// errOutdated says that another property has been proved meanwhile, which may make this one easy.
var errOutdated = errors.New("there are new lemmas")

func (s *search) outdated() error {
	if s.proved > s.provedBefore && !s.found() {
		return errOutdated
	}
	return nil
}

// write uses the kernel, which first learns the predicates of the view.
func (s *search) write(steps func() error) error {
	return s.alone(func() error {
		s.emitter.SetMeter(s.upkeep)
		if err := s.problem.Define(); err != nil {
			return err
		}
		return steps()
	})
}

func (s *search) decide() (strategy.Outcome, error) {
	var why giveUp
	if !s.bugs.Found() {
		proof, err := s.findProof(s.samples)
		if proof != nil {
			return s.conclude(proof)
		}
		if err != nil && !errors.As(err, &why) {
			return strategy.Outcome{}, err
		}
	}
	work := finalWork + s.owed
	if s.shortcut != nil {
		work = shorterWork
	} else if s.divergences > 0 {
		work = finalWork/4 + s.owed // the failure is no sign of a bug
	}
	for ; work > 0 && !s.bugs.Found(); work -= tierWork {
		if err := cmp.Or(s.bugs.Continue(min(work, tierWork)), s.outdated()); err != nil {
			return strategy.Outcome{}, err
		}
	}
	if s.found() {
		return s.refute()
	}
	return strategy.Outcome{Reason: s.explain(why)}, nil
}

// refute has the kernel check the bad run.
func (s *search) refute() (_ strategy.Outcome, err error) {
	run := s.shortcut
	if s.bugs.Found() {
		if run, err = s.bugs.Run(); err != nil {
			return strategy.Outcome{}, err
		}
	}
	return s.system.Refute(s.alone, s.problem, run)
}

// findProof returns neither a proof nor an error if it comes upon a bug.
func (s *search) findProof(samples []term.Term) (*inductive, error) {
	if len(samples) == 0 {
		if g, _, _ := s.tupler.Prove(s.effort.Sub(shapeSteps), s.program.Atom(s.initAtom()), nil, nil); g != nil {
			return nil, strategy.ErrNoInitialState
		}
		return nil, giveUp("no small initial state was found")
	}
	if then := s.problem.System.Then; then.Name != "" {
		good, err := regular.Compile(s.upkeep, &s.states, current, s.program.Atom(term.New(then.Name, current)))
		if err != nil {
			return nil, err
		}
		s.good = good
	}
	t, err := s.findShape(samples)
	if err != nil {
		return nil, err
	}
	// Assumptions come last, so that a proof rests on none unless the search fails without.
	certain := slices.DeleteFunc(slices.Clone(s.settled), func(k *forbidden) bool { return len(k.never.Basis()) > 0 })
	proof, err := s.strengthen(t, samples, certain)
	if _, gaveUp := errors.AsType[giveUp](err); gaveUp {
		if err := s.adoptHelpers(t, samples); err != nil {
			return nil, err
		}
		if len(s.settled) > len(certain) {
			s.stuck, s.divergences = nil, 0
			return s.strengthen(t, samples, s.settled)
		}
	}
	return proof, err
}
