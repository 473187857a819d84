package induction

import (
	"context"
	"math"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/tidy"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

const (
	// stepTime is about how many nanoseconds a step takes.
	stepTime = 1200
	// assumptionSteps is the effort of testing one assumption.
	assumptionSteps = 1 << 15
)

// A prover decides the theorems, and the ef and eu properties, of one file. What
// it proves becomes a lemma for what it is asked next.
type prover struct {
	setting   strategy.Setting
	recorder  *proof.Recorder
	program   *program.Program
	constants constants

	// The file's assumptions, its theorems that are proved, and all the kernel's lemmas.
	assumed, stated, invented catalogue[*transform.Rule]
}

// New returns the strategy. The program must not change while it is in use.
func New(setting strategy.Setting) strategy.Strategy {
	p := newProver(setting.Recorder)
	p.setting = setting
	return p
}

func newProver(recorder *proof.Recorder) *prover {
	p := &prover{recorder: recorder, program: program.NewSolved(program.FromKernel(recorder.Kernel())), constants: constants{}}
	for _, r := range slices.Backward(recorder.Kernel().Assumptions()) {
		p.assumed.add(r, r.Clause())
	}
	return p
}

func (p *prover) Start(problem *statement.Problem) strategy.Attempt {
	fit := strategy.General
	if queries := tidy.Queries(p.setting, problem); queries != nil {
		if tidy.Suits(p.program, queries) {
			return strategy.Attempt{Fit: fit, Endless: true, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
				return p.decideHorn(ctx, problem, queries, alone)
			}}
		}
		fit = strategy.Possible
	}
	return strategy.Attempt{Fit: fit, Endless: true, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		return p.decide(p.newJob(budget.Scaled(ctx, stepTime), problem, alone), math.MaxInt)
	}}
}

// decide gives j rounds up to the last slice, each with the lemmas that there are by then.
func (p *prover) decide(j *job, last int) (strategy.Outcome, error) {
	for j.slice <= last && j.ctx.Err() == nil {
		found, err := j.round(func() []*transform.Rule { return p.lemmasFor(j.scope().topic) })
		if found.Decided() || err != nil {
			return found, err
		}
		if len(j.todo) == 0 { // the proof did not get through the kernel
			break
		}
	}
	if context.Cause(j.ctx) == strategy.ErrOvertaken {
		return strategy.Outcome{}, nil
	}
	return j.giveUp(), nil
}

// lemmasFor ranks the rules that may help with a topic: what the file states of
// its predicates, then the lemmas invented on the way, then the file's other
// statements that are linked to these.
func (p *prover) lemmasFor(about topic) (ranked []*transform.Rule) {
	for _, r := range p.recorder.Kernel().LemmasAfter(len(p.invented.items)) {
		p.invented.add(r, r.Clause())
	}
	for _, r := range p.recorder.TheoremsAfter(len(p.stated.items)) {
		p.stated.add(r, r.Clause())
	}
	const most = 2 * maxKnown // some are found twice, or are not trusted
	candidates := slices.Concat(p.assumed.covered(about, most), p.stated.covered(about, most), p.invented.covered(about, most))
	for _, r := range append(candidates, linked(about, most, &p.assumed, &p.stated)...) {
		if len(ranked) < maxKnown && p.recorder.Trusts(r.Basis()...) && !slices.Contains(ranked, r) {
			ranked = append(ranked, r)
		}
	}
	return ranked
}

// A Tester looks for counterexamples to the assumptions of one recorder. They share
// a kernel of their own, since a trace decides only claims.
type Tester struct{ trial *prover }

// Test looks briefly for a counterexample to an assumption. If the
// kernel accepts one, the verdict is refuted and the assumption is no longer used.
func (t *Tester) Test(ctx context.Context, recorder *proof.Recorder, assumption *statement.Problem) (proof.Result, error) {
	if t.trial == nil {
		scratch, err := recorder.Trial(ctx)
		if ctx.Err() != nil {
			return proof.Result{}, nil
		} else if err != nil {
			return proof.Result{}, err
		}
		t.trial = newProver(scratch)
	}
	t.trial.recorder.Within(ctx)
	defer t.trial.recorder.Abandon()
	found, err := t.trial.newJob(ctx, assumption, func(write func() error) error { return write() }).disprove(assumptionSteps)
	if found.Decided() {
		recorder.Distrust(assumption.Name)
	}
	return found.Result, err
}
