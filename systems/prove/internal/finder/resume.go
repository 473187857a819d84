package finder

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Resume replays a trace, whose theorems [Finder.Find] then returns without a search.
func (p *Finder) Resume(ctx context.Context, text syntax.Source) (Store, error) {
	ctx, release := p.opts.resuming(p.file).Limit(ctx)
	defer release()
	store, err := proof.OpenStore(ctx, p.theory.Root(), text)
	if err != nil {
		return Store{}, err
	}
	rests := func(s transform.Statement) bool {
		kept, _ := store.Result(s.Name)
		return len(kept.Basis) > 0
	}
	if len(p.file.Assumptions) > 0 && slices.ContainsFunc(p.theory.Root().Source().Statements, rests) {
		p.pending = append(p.pending, p.testAssumptions(ctx)...)
		if err := store.Withdraw(ctx, p.doubt); err != nil {
			return Store{}, err
		}
	}
	recorder, err := store.Recorder(ctx)
	if err != nil {
		return Store{}, err
	}
	for _, a := range p.file.Assumptions {
		if !p.recorder.Trusts(a.Name) {
			recorder.Distrust(a.Name)
		}
	}
	p.store = store
	p.searchWith(recorder)
	return Store{store, p.theory}, nil
}

// resuming returns the options for replaying a stored trace. It may hold a proof of
// every claim, and has the time of all, so that what one run wrote the next can read.
func (o Options) resuming(file *statement.File) Options {
	o = o.Loading()
	claims := time.Duration(max(1, len(file.Claims)))
	o.Timeout = min(o.Timeout, math.MaxInt64/claims) * claims
	return o
}

// doubt returns why a stored verdict must not be kept, or nil.
func (p *Finder) doubt(r proof.Result) error {
	for _, name := range r.Basis {
		if !p.recorder.Trusts(name) {
			return fmt.Errorf("it rests on the assumption %s, which is refuted", name)
		}
	}
	return nil
}

func (p *Finder) stores(claim string) (kept bool) {
	if p.store != nil {
		_, kept = p.store.Result(claim)
	}
	return kept
}

// kept returns the stored verdict on a claim, if there is one.
func (p *Finder) kept(ctx context.Context, problem *statement.Problem) (result Finding, ok bool) {
	if p.store == nil {
		return result, false
	}
	stored, ok := p.store.Result(problem.Name)
	if !ok {
		return result, false
	}
	result = findingOf(stored)
	result.Kept = true
	if problem.Invariant() {
		result = p.review(ctx, problem, stored.Verdict, result)
	} else if stored.Verdict == trace.Proved {
		result.Model = p.scheduler.Model(ctx, problem)
	}
	return result, true
}

// review adds to the stored verdict on an invariant what a trace does not hold: the
// warnings about a proof, or the run behind a refutation.
func (p *Finder) review(ctx context.Context, problem *statement.Problem, known trace.Verdict, kept Finding) Finding {
	found, err := p.scheduler.Review(ctx, problem, known, p.opts.Describe)
	if err != nil || found.Result.Verdict != known {
		return kept
	}
	more := p.invariantResult(ctx, problem, found)
	p.blame(ctx, problem, &more.Run)
	kept.Run, kept.Learned, kept.Warnings = more.Run, more.Learned, more.Warnings
	return kept
}
