// Package cubes decides the invariants of array systems, such as Cubicle's models, for any number of processes.
//
// Beneath it, package model recovers the system from the kernel's clauses, and forward
// samples its small instances. Package backward searches from the bad states, over the sets
// of states of package cube, and guesses from the samples which are out of reach. It ends
// with an inductive set of cubes or a run, of which package certificate makes a theorem.
package cubes

import (
	"context"
	"errors"
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/backward"
	"github.com/pleat/pleat/internal/search/cubes/internal/certificate"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/forward"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// The nanoseconds for a search, for its certificate, and for the samples behind the doubts about a kept proof.
const searchTime, certificateTime, doubtTime = 120_000_000_000, 120_000_000_000, 5_000_000

type prover struct {
	recorder *proof.Recorder
	doubts   map[term.Functor]strategy.Doubts // by the predicate of the reachable states
}

// New returns the strategy.
func New(setting strategy.Setting) strategy.Strategy {
	return &prover{setting.Recorder, map[term.Functor]strategy.Doubts{}}
}

func (st *prover) claim(p *statement.Problem) (c certificate.Claim, ok bool) {
	system, layout := model.Lift(st.recorder, p)
	return certificate.Claim{Recorder: st.recorder, Problem: p, System: system, Layout: layout}, system != nil
}

func (st *prover) Start(p *statement.Problem) strategy.Attempt {
	c, ok := st.claim(p)
	switch {
	case !ok && p.Invariant() && p.System.Parts != nil: // other strategies would give their reasons in terms of the translation
		return strategy.Attempt{Fit: strategy.Made, Run: func(context.Context, strategy.Turn) (strategy.Outcome, error) {
			return strategy.Outcome{Reason: "the search for an invariant does not suit this model: it takes arrays of up to two indexes, and enumerations of up to 4,096 values"}, nil
		}}
	case !ok:
		return strategy.Attempt{}
	}
	return strategy.Attempt{Fit: strategy.Sole, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		found, o := st.search(ctx, c)
		if o.Reason != "" {
			return o, nil
		}
		err := alone(func() (err error) {
			if m := budget.NewMeter(ctx).Sub(certificateTime); found.Run != nil {
				o.Result, err = c.Refute(m, o.States, o.Actions)
			} else {
				o.Result, err = c.Prove(m, found.Invariant)
			}
			return err
		})
		if err != nil && ctx.Err() == nil && found.Run != nil && forward.Inexact(found.Run) {
			return strategy.Outcome{Reason: "no invariant was found, and no run to a bad state: the model's numbers are too large for the search, which keeps them in 60 bits"}, nil
		}
		if err != nil {
			return strategy.Outcome{}, err
		}
		return o, nil
	}}
}

// search returns what it finds with an outcome that describes it, or else has a reason.
func (st *prover) search(ctx context.Context, c certificate.Claim) (found backward.Result, o strategy.Outcome) {
	m := budget.NewMeter(ctx).Sub(searchTime)
	samples := forward.NewSamples(m, c.System)
	found, err := backward.Search(m, c.System, samples)
	switch {
	case errors.Is(err, backward.ErrSpurious):
		o.Reason = "no invariant was found, and no run to a bad state: the search reaches one only by steps that it could not carry out, as when it ignores a universal guard for some processes, or needs a number of more than 60 bits"
	case errors.Is(err, cube.ErrTooWide):
		o.Reason = fmt.Sprintf("the search for an invariant relates at most %d processes at once, and no bad state is among %d reachable ones", cube.MaxProcs, samples.Len())
	case err != nil:
		o.Reason = fmt.Sprintf("no invariant was found, and no bad state among %d reachable ones", samples.Len())
	case found.Run != nil:
		found.Run = samples.Shortest(found.Run)
		o.States, o.Actions = c.Terms(found.Run)
		for _, step := range found.Run.Steps {
			o.Clauses = append(o.Clauses, step.Transition)
		}
	default:
		o.Learned = c.Words(found.Invariant)
		if _, known := st.doubts[c.Problem.System.Reach]; !known {
			st.doubts[c.Problem.System.Reach] = doubtsOf(samples)
		}
	}
	return found, o
}

// Review makes the strategy a [strategy.Reviewer]. It searches again for a run, or for an invariant to describe.
func (st *prover) Review(ctx context.Context, p *statement.Problem, known trace.Verdict, describe bool) (o strategy.Outcome, err error) {
	c, ok := st.claim(p)
	if !ok {
		return o, nil
	}
	if known == trace.Refuted || describe {
		_, o = st.search(ctx, c)
	}
	o.Result, o.Reason = proof.Result{Claim: p.Name, Verdict: known}, ""
	return o, nil
}

// Doubts makes the strategy a [strategy.Doubter].
func (st *prover) Doubts(ctx context.Context, p *statement.Problem) (strategy.Doubts, bool) {
	if doubts, known := st.doubts[p.System.Reach]; known {
		return doubts, true
	}
	c, ok := st.claim(p)
	if !ok {
		return strategy.Doubts{}, false
	}
	samples := forward.NewSamples(budget.NewMeter(ctx), c.System)
	for samples.Steps() < doubtTime && samples.Grow() {
	}
	st.doubts[p.System.Reach] = doubtsOf(samples)
	return st.doubts[p.System.Reach], true
}

func doubtsOf(samples *forward.Samples) strategy.Doubts {
	idle, procs := samples.Idle()
	d := strategy.Doubts{Idle: idle, Sampled: fmt.Sprintf("sizes up to %d", procs), Empty: samples.Empty()}
	if procs == 1 {
		d.Sampled = "size 1"
	}
	return d
}
