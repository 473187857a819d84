// Package search decides problems, by racing all the strategies that suit each.
// Nothing here or beneath is trusted: a verdict is a theorem of the kernel.
//
// The attempts on a problem run on several cores (race.go), each as a coroutine
// (runner.go). Only their steps decide who wins, so a file gives the same trace on
// every machine. The clock can only end a search.
package search

import (
	"context"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes"
	"github.com/pleat/pleat/internal/search/induction"
	"github.com/pleat/pleat/internal/search/invariant"
	"github.com/pleat/pleat/internal/search/listview"
	"github.com/pleat/pleat/internal/search/measures"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/search/runs"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/typing"
	"github.com/pleat/pleat/internal/solver/arrays"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// strategies has a line for each strategy. Of two that fit equally, the first leads.
var strategies = []func(strategy.Setting) strategy.Strategy{
	cubes.New,
	typing.New,
	invariant.New,
	numeric.NewStrategy,
	listview.New,
	induction.New,
	measures.New,
	runs.New,
	numeric.NewUnrolling,
}

// A Scheduler decides the problems of one file. What it proves is a lemma for what follows.
type Scheduler struct {
	// Impatient makes every search give up in the end. Otherwise that for a theorem never does.
	Impatient bool

	recorder   *proof.Recorder
	program    *program.Program // for its call graph
	strategies []strategy.Strategy
	tester     induction.Tester
	deferred   []*statement.Problem
	hasLemmas  bool // there has been an assumption or a theorem
	wantsModel bool
}

// New returns a scheduler that records its proofs and refutations in the setting's recorder.
func New(setting strategy.Setting) *Scheduler {
	s := &Scheduler{recorder: setting.Recorder, program: program.New(program.FromKernel(setting.Recorder.Kernel())), wantsModel: setting.Model}
	s.hasLemmas = len(s.recorder.Kernel().Assumptions())+len(s.recorder.TheoremsAfter(0)) > 0
	for _, start := range strategies {
		s.strategies = append(s.strategies, start(setting))
	}
	return s
}

// Defer notes a problem that is worth deciding only if a later one turns out to be hard.
func (s *Scheduler) Defer(p *statement.Problem) {
	s.deferred, s.hasLemmas = append(s.deferred, p), s.hasLemmas || p.System == nil
}

// Test looks briefly for a counterexample to an assumption. If the kernel accepts
// one, the verdict is refuted and no search uses the assumption.
func (s *Scheduler) Test(ctx context.Context, assumption *statement.Problem) (proof.Result, error) {
	return s.tester.Test(ctx, s.recorder, assumption)
}

// Review asks each [strategy.Reviewer] in turn about an invariant that a stored trace decides.
func (s *Scheduler) Review(ctx context.Context, p *statement.Problem, known trace.Verdict, describe bool) (strategy.Outcome, error) {
	if known == trace.Proved && !describe { // a search can use it only in the form that it finds itself
		s.Defer(p)
	}
	for _, st := range s.strategies {
		reviewer, ok := st.(strategy.Reviewer)
		if !ok {
			continue
		}
		if o, err := reviewer.Review(ctx, p, known, describe); o.Decided() || err != nil {
			return o, err
		}
	}
	return strategy.Outcome{}, nil
}

// Doubts returns the doubts about a proved invariant that its prover has left to others.
func (s *Scheduler) Doubts(ctx context.Context, p *statement.Problem) strategy.Doubts {
	for _, st := range s.strategies {
		doubter, ok := st.(strategy.Doubter)
		if !ok {
			continue
		}
		if doubts, suits := doubter.Doubts(ctx, p); suits {
			return doubts
		}
	}
	return strategy.Doubts{}
}

// hard is the number of steps after which deferred problems get their share.
const hard = headStart

// Decide searches until p is decided, every strategy has given up, or ctx ends.
// An error means that the kernel refused a step, or is [strategy.ErrNoInitialState].
func (s *Scheduler) Decide(ctx context.Context, p *statement.Problem) (strategy.Outcome, error) {
	o, err := s.decide(ctx, p)
	if o.Result.Verdict == trace.Proved {
		o.Model = s.Model(ctx, p)
	}
	return o, err
}

// Model returns the answer to get-model for a problem that is proved, if that is asked for and one is found.
func (s *Scheduler) Model(ctx context.Context, p *statement.Problem) (model string) {
	for _, st := range s.strategies {
		if modeller, ok := st.(strategy.Modeller); ok && s.wantsModel && model == "" {
			model = modeller.Model(ctx, p)
		}
	}
	return model
}

func (s *Scheduler) decide(ctx context.Context, p *statement.Problem) (strategy.Outcome, error) {
	if err := arrays.Prove(budget.NewMeter(ctx), s.recorder, p.Obligations...); err != nil && ctx.Err() == nil {
		return strategy.Outcome{}, err
	}
	patience := s.patience(p)
	s.hasLemmas = s.hasLemmas || p.System == nil
	main := s.start(ctx, p, patience)
	main.advance(hard)
	if main.winner != nil || ctx.Err() != nil {
		main.stop(nil)
		return main.result()
	}
	aside := helpers{Scheduler: s, ctx: ctx, patience: patience, waiting: related(s.program, p, s.deferred)}
	defer aside.stop()
	for slice := hard; main.winner == nil && aside.open() && ctx.Err() == nil; slice += slice / 4 {
		if aside.advance(slice) {
			main.revive()
		}
		main.advance(slice)
	}
	main.advance(math.MaxInt)
	return main.result()
}

// patience returns the steps after which an attempt that never gives up is stopped.
func (s *Scheduler) patience(p *statement.Problem) int {
	switch {
	case p.Invariant() && !s.hasLemmas: // its author is better served by the counterexample to induction, soon
		return 500 * millisecond
	case p.Invariant() || s.Impatient:
		return 5000 * millisecond
	}
	return math.MaxInt
}

// helpers are the deferred problems that a hard one may need.
type helpers struct {
	*Scheduler
	ctx      context.Context
	patience int
	waiting  []*statement.Problem
	races    []*race
}

func (h *helpers) open() bool { return len(h.waiting)+len(h.races) > 0 }

// advance shares out some steps, and reports whether that decided a problem. Each
// may need those before it, so the first gets half.
func (h *helpers) advance(steps int) (learned bool) {
	for i := 0; steps >= millisecond && h.ctx.Err() == nil && (i < len(h.races) || len(h.waiting) > 0); {
		if i == len(h.races) {
			h.races, h.waiting = append(h.races, h.start(h.ctx, h.waiting[0], h.patience)), h.waiting[1:]
		}
		r, share := h.races[i], steps/2
		if i > 0 {
			share = max(steps/(len(h.races)+len(h.waiting)-i), millisecond)
		}
		steps -= r.advance(share)
		if !r.over() {
			i++
			continue
		}
		h.races = slices.Delete(h.races, i, i+1)
		if r.decided() {
			learned = true
			h.deferred = slices.DeleteFunc(h.deferred, func(p *statement.Problem) bool { return p == r.problem })
		}
	}
	return learned
}

func (h *helpers) stop() {
	for _, r := range h.races {
		r.stop(strategy.ErrOvertaken)
	}
}
