package prove

import (
	"context"
	"slices"

	"github.com/pleat/pleat/internal/search/invariant"
	"github.com/pleat/pleat/transform/statement"
)

// invariant decides a property of all reachable states. If it is not easy, the
// claims that were passed over are proved first, in case it needs them.
func (p *Prover) invariant(ctx context.Context, problem *statement.Problem) (Result, error) {
	if len(p.earlier) > 0 {
		if found, err := p.invariants.Try(ctx, problem); found.Result.Verdict != "" || err != nil {
			return p.invariantResult(ctx, problem, found), err
		}
		if err := p.proveEarlier(ctx); err != nil {
			return Result{}, err
		}
	}
	found, inducted, err := p.strengthenOrInduct(ctx, problem)
	if inducted {
		return resultOf(found.Result), err
	}
	return p.invariantResult(ctx, problem, found), err
}

// proveEarlier leaves at least half of the time to the chosen claim.
func (p *Prover) proveEarlier(ctx context.Context) (err error) {
	if p.opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.opts.Timeout/2)
		defer cancel()
	}
	for ; len(p.earlier) > 0; p.earlier = p.earlier[1:] {
		problem := p.earlier[0]
		if problem.Invariant() {
			_, _, err = p.strengthenOrInduct(ctx, problem)
		} else if problem.System == nil {
			_, err = p.theorems.Try(ctx, problem)
		}
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// strengthenOrInduct falls back on the search for theorems. That finds no
// invariant and is slow to give up, but it can use any theorem or assumption.
func (p *Prover) strengthenOrInduct(ctx context.Context, problem *statement.Problem) (found invariant.Outcome, inducted bool, err error) {
	found, err = p.invariants.Prove(ctx, problem)
	if found.Result.Verdict != "" || err != nil || ctx.Err() != nil || !p.hasImplications(problem.Name) {
		return found, false, err
	}
	second, err := p.theorems.Try(ctx, problem)
	if second.Result.Verdict != "" {
		return invariant.Outcome{Result: second.Result}, true, err
	}
	return found, false, err
}

// hasImplications reports whether the file has an assumption, or a theorem before a claim.
func (p *Prover) hasImplications(claim string) bool {
	first := slices.IndexFunc(p.file.Claims, func(c statement.Claim) bool { return c.Kind == statement.Theorem || c.Name == claim })
	return len(p.file.Assumptions) > 0 || p.file.Claims[first].Name != claim
}
